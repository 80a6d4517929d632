"""Values that are no numbers: `map`, and the types text, bytes and bool."""

from ._shape import as_text, refuse

if False:
    from ._shape import Raw


def read_text(text: "str | bytes", _: None) -> "str | bytes":
    return refuse("charset", text) if isinstance(text, str) and "\0" in text else text


def read_mapped(text: str, entries: "dict[str, object]") -> object:
    return entries[text] if text in entries else refuse("map", text)


def read_bool(text: str, _: None) -> bool:
    word = text.replace("\xa0", " ").strip().lower()
    if word in "true on yes 1 enabled enable up checked".split():
        return True
    if word in "false off no 0 disabled disable down unchecked".split():
        return False
    refuse("bool", text)


def as_bytes(raw: "Raw", charset: "str | None", folded: bool) -> bytes:
    """The page's bytes as they are, and references in UTF-8."""
    if not isinstance(raw, bytes):
        return as_text(raw, None, False).encode()
    if folded and charset == "windows-1252":
        # The A0 in a reference such as &agrave; is no space.
        reference = 0
        spaced = bytearray(raw)
        for at, byte in enumerate(raw):
            if byte == 0xA0 and not reference:
                spaced[at] = 0x20
            elif byte >= 0xC0 and at and not raw[at - 1]:
                reference = 1 + (byte >= 0xE0) + (byte >= 0xF0)
            elif reference:
                reference -= 1
        raw = bytes(spaced)
    elif folded and (charset or "utf-8") == "utf-8":
        raw = raw.replace(b"\xc2\xa0", b" ")
    raw = raw.replace(b"\0", b"")
    return b" ".join(raw.split()) if folded else raw
