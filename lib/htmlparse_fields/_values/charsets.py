"""The names of charsets, and text as a page in one of them would hold it."""

import sys

if sys.implementation.name != "micropython":
    from . import _cpython

# The bytes 0x80 to 0x9F of windows-1252. All others are their own code points.
WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ"


def declared_charset(declaration: bytearray) -> "str | None":
    """`declaration` is a label, or a content attribute that holds one."""
    text = "".join(chr(byte) for byte in declaration)
    if "charset" in text:
        text = text[text.find("charset") + 7 :].lstrip()
        if not text.startswith("="):
            return None
        text = text[1:]
    for separator in "\"';":
        text = text.replace(separator, " ")
    words = text.split()
    return charset_name(words[0]) if words else None


def charset_name(label: str) -> str:
    """The WHATWG name for the two charsets that a board knows; otherwise the label, tidied."""
    label = label.strip().lower()
    if label in "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8".split():
        return "utf-8"
    latin = (
        "ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1"
        " iso88591 iso_8859-1 iso_8859-1:1987 l1 latin1 us-ascii x-cp1252 latin-1"
    )
    return "windows-1252" if label in latin.split() else label


def encode(text: str, charset: "str | None") -> "bytes | None":
    """None if the charset lacks one of the characters, or is not known here."""
    data = text.encode()
    if not charset or charset == "utf-8" or len(data) == len(text):
        return data
    if charset == "windows-1252":
        encoded = b""
        for char in text:
            code = ord(char)
            if char in WINDOWS_1252:
                code = 0x80 + WINDOWS_1252.find(char)
            elif code > 0xFF or 0x80 <= code < 0xA0:
                return None
            encoded += bytes((code,))
        return encoded
    if sys.implementation.name == "micropython":
        return None
    return _cpython.encode(text, charset)
