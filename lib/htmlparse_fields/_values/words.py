"""Values that are no numbers: `map`, and the types text, bytes and bool."""

from .shape import as_text
from .text import refuse

if False:
    from .shape import Raw


def read_text(text: "str | bytes", _: None) -> "str | bytes":
    return refuse("charset", text) if isinstance(text, str) and "\0" in text else text


def read_mapped(text: str, entries: "dict[str, object]") -> object:
    return entries[text] if text in entries else refuse("map", text)


def read_bool(text: str, _: None) -> bool:
    word = text.replace("\xa0", " ").encode().strip().lower()
    if word in b"true on yes 1 enabled enable up checked".split():
        return True
    if word in b"false off no 0 disabled disable down unchecked".split():
        return False
    refuse("bool", text)


def as_bytes(raw: "Raw", charset: "str | None", folded: bool) -> bytes:
    """The page's bytes as they are, and references in UTF-8."""
    if not isinstance(raw, bytes):
        return as_text(raw, None, False).encode()
    if folded and charset == "windows-1252":
        pieces = raw.split(b"\0")
        for at, piece in enumerate(pieces):
            # The A0 in a reference such as &agrave; is no space.
            size = at and 2 + (piece >= b"\xe0") + (piece >= b"\xf0")
            pieces[at] = piece[:size] + piece[size:].replace(b"\xa0", b" ")
        raw = b"".join(pieces)
    elif folded and (charset or "utf-8") == "utf-8":
        raw = raw.replace(b"\xc2\xa0", b" ")
    raw = raw.replace(b"\0", b"")
    return b" ".join(raw.split()) if folded else raw
