"""The named character references, from the list that CPython ships."""

import struct
from html.entities import html5

from tables.layout import OTHER

_COMMONEST = ["nbsp", "amp", "lt", "gt", "quot", "deg"]


def legacy() -> bytes:
    """The names that need no semicolon, all Latin-1: length, code point, name; then a zero."""
    names = _COMMONEST + sorted(n for n in html5 if not n.endswith(";") and n not in _COMMONEST)
    return b"".join(bytes([len(n), ord(html5[n])]) + n.encode() for n in names) + b"\0"


def rare(file_offset: int) -> bytes:
    """An index of buckets by the sum of a name's bytes, then the buckets of `&name;text`."""
    count = OTHER["REFERENCE_BUCKETS"][0]
    buckets = [b""] * count
    for name, text in sorted(html5.items()):
        if name.endswith(";") and name[:-1] not in html5:
            marked = "".join(char if char.isascii() else "\0" + char for char in text)
            buckets[sum(name[:-1].encode()) % count] += f"&{name}{marked}".encode()
    offsets = [file_offset + 2 * (count + 1)]
    for bucket in buckets:
        offsets.append(offsets[-1] + len(bucket))
    return struct.pack(f"<{count + 1}H", *offsets) + b"".join(buckets)


def windows_1252() -> bytes:
    """The code points of the bytes 0x80 to 0x9F."""
    chars = (bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0))
    return struct.pack("<32H", *map(ord, chars))
