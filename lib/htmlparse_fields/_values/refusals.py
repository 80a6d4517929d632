"""The sentences for values that fail, loaded with the first failure."""

from .. import Failure

_SENTENCES = {
    "charset": "has bytes that cannot be decoded: set charset to the page's encoding"
    " (a board knows utf-8 and the single-byte ones)",
    "match": "does not fit %s: change match",
    "stack": "is too much for match on a board: narrow it with split and part",
    "steps": "takes match too long: simplify %s, or narrow the text with split and part",
    "cut": "has a sign or digits just beside what %s takes: take them into match",
    "map": "is not in map: add it",
    "bool": "is neither true nor false: use map",
    "empty": "holds no number",
    "split": "is not just one number: use match (with decimal, for 2 000), or base for 0x1F",
    "sign": "has an unclear sign or mark before the number: use match",
    "bound": "is a bound, and no reading: use map, or match to take the number anyway",
    "decimal": 'has unclear marks: set decimal to "." or "," as on the page, or use match',
    "int": "gives a fraction: use type float or exact",
    "range": "is out of range: use type text",
    "si_unit": "is not in %s: change si_unit",
    "base": "is not one number in base %s: change base, or use match",
    "seconds": "is no clear duration, such as 2d 5h or 1:05:00: use match",
    "clock": 'is ambiguous: set clock to "h:mm" or "m:ss"',
}
_LIMITS = ("stack", "steps")
_PLACEHOLDERS = b"n/a na n.a nan inf infinity null nil none undefined unknown ovf \xe2\x88\x9e"


def explain(reason: str, text: "str | bytes", detail: object) -> Failure:
    if isinstance(text, bytes):
        shown = repr(text[:40])
    else:
        shown = quote(text)
        # Bytes that could not be decoded may be the very sign, unit or word that was missed.
        if "\0" in text and reason in ("match", "map", "bool", "sign", "si_unit"):
            reason = "charset"
    sentence = shown + " " + _SENTENCES[reason].replace("%s", quote(str(detail)))
    if reason == "empty" or reason != "charset" and _is_placeholder(text):
        return Failure("empty", sentence, ": if that is normal, give a default")
    kind = "limit" if reason in _LIMITS else "charset" if reason == "charset" else "shape"
    return Failure(kind, sentence)


def _is_placeholder(text: "str | bytes") -> bool:
    """A blank, `--:--`, `N/A` or `--.- kWh`, also after a label."""
    data = (text if isinstance(text, bytes) else text.encode()).lower()
    for dash in "–", "—", "−":
        data = data.replace(dash.encode(), b"-")
    words = data.replace(b"\xc2\xa0", b" ").split(b": ")[-1].split()
    first = words[0].strip(b"-+.,:/_?*#()") if words else b""
    if first in _PLACEHOLDERS.split():
        return True
    has_digits = any(0x30 <= byte <= 0x39 for byte in data)
    return not has_digits and (not first.strip(b"x.,:") or words[0][:2] == b"--")


def quote(text: str) -> str:
    """`text` in quotes, shortened, and without what could steer a terminal or reorder a line."""
    shown = ""
    for char in text[:40]:
        code = ord(char)
        if (
            code < 0x20
            or 0x7F <= code <= 0xA0
            or 0x2028 <= code < 0x202F
            or 0x2066 <= code < 0x206A
        ):
            char = "\\u%04x" % code if code else "\ufffd"
        shown += char
    return '"' + shown + ('..."' if len(text) > 40 else '"')
