"""Text beyond ASCII, from and to a page's charset. text.py says what NUL means on either side."""

import sys
from array import array

from htmlparse_core._buffers import read_tables
from htmlparse_core._viper import const

from .text import past_ascii

if sys.implementation.name != "micropython":
    from . import _cpython

if False:
    from .shape import Raw

# Shared constants, written by `make generate` from tools/tables/.
_OWN_CODES = const(40)  # a charset's step: plus a count of bytes that are their own code points
_NEXT_CODES = const(80)  # plus a count of code points that follow the last one
_NEAR_CODE = const(184)  # plus or minus the distance from the last code point
_FAR_CODE = const(248)  # from here up, and below OWN_CODES: a code point's high byte
_CHARSETS_AT = const(0x6AFA)  # where tables.bin has them

# Dashes in the Windows charsets, GBK, EUC-JP, Shift JIS and Big5.
_DASHES = (b"\x96", b"\x97", b"\xa3\xad", b"\xa1\xdd", b"\x81|", b"\xa1\xd0")

_latest: "dict[str, array[int] | None]" = {}  # the one charset that was last asked for


def declared_charset(declaration: bytearray) -> "str | None":
    """`declaration` is a label, or a content attribute that holds one."""
    text = "".join(map(chr, bytes(declaration).rstrip()))
    if "charset" in text:
        text = text[text.find("charset") + 7 :].lstrip()
        if not text.startswith("="):
            return None
        text = text[1:]
    for separator in "\"';":
        text = text.replace(separator, " ")
    words = text.split()
    if not words:
        return None
    charset = charset_name(words[0])
    upper_half(charset)  # now, since the stack is deeper where a value is decoded
    return charset


def charset_name(label: str) -> str:
    """The WHATWG name for UTF-8 and windows-1252; otherwise the label, tidied."""
    label = label.strip().lower()
    if label in "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8".split():
        return "utf-8"
    latin = (
        "ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1"
        " iso88591 iso_8859-1 iso_8859-1:1987 l1 latin1 us-ascii x-cp1252 latin-1"
    )
    return "windows-1252" if label in latin.split() else label


def upper_half(charset: str) -> "array[int] | None":
    """In a single-byte charset, the code points of the bytes from 0x80 up; 0 where there is none.

    tools/tables/charsets.py packs the tables, which stay in flash.
    """
    if charset == "utf-8":
        return None
    if charset not in _latest:
        key = charset.encode()
        for mark in b"-", b"_", b":":
            key = key.replace(mark, b"")
        lines = bytes(_part(0))
        at = lines.find(b" " + key + b" ")
        _latest.clear()
        _latest[charset] = None if at < 0 else _unpack(_part(1 + lines[:at].count(b"\n")))
    return _latest[charset]


def _part(number: int) -> bytearray:
    index = read_tables(_CHARSETS_AT + 2 * number, bytearray(4))
    start, end = index[0] | index[1] << 8, index[2] | index[3] << 8
    return read_tables(start, bytearray(end - start))


def _unpack(packed: bytearray) -> "array[int]":
    codes = array("H", range(0x80, 0x100))
    at = last = 0
    steps = iter(packed)
    for step in steps:
        count = 1
        if not _OWN_CODES <= step < _FAR_CODE:
            last = step << 8 | next(steps)
        elif step < _NEXT_CODES:
            at += step - _OWN_CODES
            continue
        elif step < 2 * _NEXT_CODES - _OWN_CODES:
            count = step - _NEXT_CODES
            last += count
        else:
            last += step - _NEAR_CODE
        for code in range(last - count + 1, last + 1):
            codes[at] = code
            at += 1
    return codes


def encode(text: str, charset: "str | None") -> "bytes | None":
    """None if the charset lacks one of the characters, or is not known here."""
    data = text.encode()
    if not charset or charset == "utf-8" or len(data) == len(text):
        return data
    if codes := upper_half(charset):
        known = list(codes)
        encoded = bytearray()
        for code in map(ord, text):
            if code > 0x7F and code not in known:
                return None
            encoded.append(code if code < 0x80 else 0x80 + known.index(code))
        return bytes(encoded)
    if sys.implementation.name == "micropython":
        return None
    elsewhere: bytes | None = _cpython.encode(text, charset)
    return elsewhere


def encode_for_form(text: str, charset: "str | None") -> "bytes | None":
    """As a browser sends it: a character that a single-byte charset lacks becomes `&#N;`."""
    charset = charset_name(charset or "utf-8")
    if upper_half(charset):
        text = "".join(c if encode(c, charset) else "&#%d;" % ord(c) for c in text)
    return encode(text, charset)


def as_bytes(raw: "Raw", charset: "str | None", folded: bool) -> bytes:
    """The page's bytes as they are, and references in UTF-8."""
    if not isinstance(raw, bytes):
        return (raw if isinstance(raw, str) else str(raw).lower()).encode()
    if folded and charset and upper_half(charset):
        no_break = encode("\xa0", charset) or b" "
        pieces = raw.split(b"\0")
        for at, piece in enumerate(pieces):
            # The A0 in a reference such as &agrave; is no space.
            size = at and 2 + (piece >= b"\xe0") + (piece >= b"\xf0")
            pieces[at] = piece[:size] + piece[size:].replace(no_break, b" ")
        raw = b"".join(pieces)
    elif folded and (charset or "utf-8") == "utf-8":
        raw = raw.replace(b"\xc2\xa0", b" ")
    raw = raw.replace(b"\0", b"")
    return b" ".join(raw.split()) if folded else raw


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
    if codes := upper_half(charset):
        decoded = bytearray()
        start = 0
        while left := past_ascii(data, start, len(data)):
            decoded += data[start:-left]
            decoded += chr(codes[data[-left] - 0x80]).encode()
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
