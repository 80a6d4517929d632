"""The sentences for values that fail, loaded with the first failure."""

from . import Unreadable

_SENTENCES = {
    "charset": "has bytes that cannot be decoded: set charset to the page's encoding"
    " (a board knows utf-8 and windows-1252)",
    "match": "does not fit the pattern %s: change match",
    "stack": "is too long for match on a board: narrow it with split and part",
    "map": "is not in map: add it there",
    "bool": "is neither true nor false: use map",
    "empty": "holds no number: give a default if the device shows that at times",
    "split": "is not just one number: pick one with match (for 0x1F set base; for 2 000 set"
    " match and decimal)",
    "sign": "has a dash that may not be a minus: pick the number with match",
    "decimal": 'has unclear marks: set decimal to the page\'s mark, "." or ",", or use match',
    "int": "gives a fraction: use type float or exact",
    "range": "is out of range: use type text",
    "si_unit": "is not in %s, with or without an SI prefix: change si_unit",
    "base": "is not one number in base %s: change base, or pick it with match",
    "seconds": "is no clear duration, such as 2d 5h or 1:05:00: pick one with match"
    " (for h:mm, use type text)",
}


def explain(reason: str, text: "str | bytes", detail: object) -> Unreadable:
    if isinstance(text, bytes):
        shown = repr(text[:40])
    else:
        shown = quote(text)
        # Bytes that could not be decoded may be the very sign, unit or word that was missed.
        if "\0" in text and reason in ("match", "map", "bool", "sign", "si_unit"):
            reason = "charset"
    return Unreadable(shown + " " + _SENTENCES[reason].replace("%s", quote(str(detail))))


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
