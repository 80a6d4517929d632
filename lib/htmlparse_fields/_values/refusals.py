"""The sentences for values that fail, loaded with the first failure."""

from .. import Failure

_SENTENCES = {
    "charset": "has bytes that cannot be decoded: set charset to the page's encoding"
    " (a board knows utf-8 and windows-1252)",
    "match": "does not fit %s: change match",
    "stack": "is too much for match on a board: narrow it with split and part",
    "map": "is not in map: add it",
    "bool": "is neither true nor false: use map",
    "empty": "holds no number",
    "split": "is not just one number: use match (with decimal, for 2 000), or base for 0x1F",
    "sign": "has an unclear sign or mark before the number: use match",
    "decimal": 'has unclear marks: set decimal to "." or "," as on the page, or use match',
    "int": "gives a fraction: use type float or exact",
    "range": "is out of range: use type text",
    "si_unit": "is not in %s: change si_unit",
    "base": "is not one number in base %s: change base, or use match",
    "seconds": "is no clear duration, such as 2d 5h or 1:05:00: use match",
    "clock": 'is ambiguous: set clock to "h:mm" or "m:ss"',
}


def explain(reason: str, text: "str | bytes", detail: object) -> Failure:
    if isinstance(text, bytes):
        shown = repr(text[:40])
    else:
        shown = quote(text)
        # Bytes that could not be decoded may be the very sign, unit or word that was missed.
        if "\0" in text and reason in ("match", "map", "bool", "sign", "si_unit"):
            reason = "charset"
    sentence = shown + " " + _SENTENCES[reason].replace("%s", quote(str(detail)))
    if reason == "empty":
        return Failure("empty", sentence, ": if that is normal, give a default")
    return Failure({"charset": "charset", "stack": "limit"}.get(reason, "shape"), sentence)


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
