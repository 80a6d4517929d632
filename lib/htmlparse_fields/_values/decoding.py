"""Captured bytes that are not plain ASCII. text.py says what NUL means on either side."""

import sys

from .charsets import WINDOWS_1252
from .text import past_ascii

if sys.implementation.name != "micropython":
    from . import _cpython

# Dashes in the Windows charsets, GBK, EUC-JP, Shift JIS and Big5.
_DASHES = (b"\x96", b"\x97", b"\xa3\xad", b"\xa1\xdd", b"\x81|", b"\xa1\xd0")


def as_text(raw: bytes, charset: "str | None", folded: bool) -> str:
    parts: "list[str]" = []
    for piece in raw.split(b"\0"):
        if parts:
            size = _utf8_size(piece, 0)
            parts.append(piece[:size].decode())
            piece = piece[size:]
        parts.append(_decode(piece, charset or "utf-8"))
    text = "".join(parts)
    if folded and "\xa0" in text:
        return " ".join(word for word in text.replace("\xa0", " ").split(" ") if word)
    return text


def _decode(data: bytes, charset: str) -> str:
    if charset == "windows-1252":
        decoded = bytearray()
        start = 0
        while left := past_ascii(data, start, len(data)):
            byte = data[-left]
            decoded += data[start:-left]
            decoded += (WINDOWS_1252[byte - 0x80] if byte < 0xA0 else chr(byte)).encode()
            start = len(data) - left + 1
        return str(decoded + data[start:], "utf-8")
    if charset != "utf-8" and sys.implementation.name != "micropython":
        text: str | None = _cpython.decode(data, charset)
        if text:
            return text
    decoded = bytearray()
    start = at = 0
    while left := past_ascii(data, at, len(data)):
        at = len(data) - left
        size = charset == "utf-8" and _utf8_size(data, at)
        if not size:
            decoded += data[start:at]
            # What may be a minus leaves a dash behind, so that no number loses its sign unseen.
            if data[at : at + 1] in _DASHES or data[at : at + 2] in _DASHES:
                decoded += b"-"
            decoded += b"\0"
            start = at + 1
        at += size or 1
    return str(decoded + data[start:], "utf-8")


def _utf8_size(data: bytes, at: int) -> int:
    """The length of the multi-byte character there, or 0 if it is ill-formed.

    MicroPython's own check lets overlong forms, surrogates and codes past U+10FFFF through.
    """
    lead = data[at : at + 2]
    size = 2 if lead < b"\xe0" else 3 if lead < b"\xf0" else 4
    tail = data[at + 1 : at + size]
    well_formed = (
        len(tail) == size - 1
        and min(tail) >= 0x80
        and max(tail) < 0xC0
        and (
            b"\xc2" < lead < b"\xe0"
            or b"\xe0\xa0" <= lead < b"\xed\xa0"
            or b"\xee" < lead < b"\xf0"
            or b"\xf0\x90" <= lead < b"\xf4\x90"
        )
    )
    return size if well_formed else 0
