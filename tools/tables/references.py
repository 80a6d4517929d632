"""The named character references, from the list that CPython ships."""

import struct
from html.entities import html5

from tables.layout import OTHER

_COMMONEST = ["nbsp", "amp", "lt", "gt", "quot", "deg"]
_FAMILIAR = "apos bull euro hellip ldquo lsquo mdash minus ndash Omega rdquo rsquo trade".split()


def legacy() -> bytes:
    """The names that need no semicolon, all Latin-1: length, code point, name; then a zero."""
    names = _COMMONEST + sorted(n for n in html5 if not n.endswith(";") and n not in _COMMONEST)
    return b"".join(bytes([len(n), ord(html5[n])]) + n.encode() for n in names) + b"\0"


def familiar() -> bytes:
    """The other names that stay in RAM: length, code point in two bytes, name; then a zero."""
    heads = (struct.pack(">BH", len(name), ord(html5[name + ";"])) for name in _FAMILIAR)
    return b"".join(h + name.encode() for h, name in zip(heads, _FAMILIAR, strict=True)) + b"\0"


def rare(file_offset: int) -> bytes:
    """An index, then buckets by a name's first letter and the sum of the others.

    An entry is the rest of the name, then each code point as three bytes with their top bits set.
    """
    each = OTHER["BUCKETS_A_LETTER"][0]
    buckets = [b""] * (each * (ord("z") - ord("A") + 1))
    for name, text in sorted(html5.items()):
        if name.endswith(";") and name[:-1] not in html5:
            rest = name[1:-1].encode()
            codes = bytes(0x80 | ord(char) >> shift & 0x7F for char in text for shift in (14, 7, 0))
            buckets[(ord(name[0]) - ord("A")) * each + sum(rest) % each] += rest + codes
    offsets = [file_offset + 2 * (len(buckets) + 1)]
    for bucket in buckets:
        offsets.append(offsets[-1] + len(bucket))
    return struct.pack(f"<{len(offsets)}H", *offsets) + b"".join(buckets)


def windows_1252() -> bytes:
    """The code points of the bytes 0x80 to 0x9F."""
    chars = (bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0))
    return struct.pack("<32H", *map(ord, chars))
