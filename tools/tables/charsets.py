"""The single-byte charsets of the WHATWG Encoding standard, from the codecs that CPython ships.

htmlparse_fields/_values/charsets.py reads what this packs.
"""

import struct

import webencodings

from tables.layout import OTHER

_MAY_BE_UNDEFINED = range(0x80, 0xA0)  # where the web has a control character in place of a gap
_NOT_SINGLE_BYTE = "big5 euc gb iso-2022 replacement shift_jis utf x-user-defined".split()
# Where the standard's indexes differ from the vendors' tables.
_ON_THE_WEB = {"koi8-u": {0xAE: 0x45E, 0xBE: 0x40E}, "windows-1255": {0xCA: 0x5BA}}
_SAME_BYTES = {"iso-8859-8-i": "iso-8859-8"}

_OWN_CODES, _NEXT_CODES, _NEAR_CODE, _FAR_CODE = (
    OTHER[name][0] for name in ("OWN_CODES", "NEXT_CODES", "NEAR_CODE", "FAR_CODE")
)
_LONGEST_RUN = _NEXT_CODES - _OWN_CODES - 1


def labels() -> dict[str, list[str]]:
    """Each charset's labels, without their punctuation."""
    found: dict[str, set[str]] = {}
    for label, name in webencodings.LABELS.items():  # type: ignore[attr-defined]
        if not name.startswith(tuple(_NOT_SINGLE_BYTE)):
            key = "".join(filter(str.isalnum, label))
            found.setdefault(_SAME_BYTES.get(name, name), set()).add(key)
    found["windows-1252"] = {"windows1252"}  # charset_name() knows its other labels
    return {name: sorted(keys) for name, keys in sorted(found.items())}


def upper_half(name: str) -> list[int]:
    """The code points of the bytes from 0x80 up, with 0 for one that has none."""
    decode = webencodings.lookup(name).codec_info.decode
    codes = {}
    for byte in range(0x80, 0x100):
        char = decode(bytes([byte]), "ignore")[0]
        codes[byte] = ord(char) if char else byte * (byte in _MAY_BE_UNDEFINED)
    return list((codes | _ON_THE_WEB.get(name, {})).values())


def _run(codes: list[int], first: int) -> int:
    """How many of the codes count up from `first`."""
    size = 0
    while size < min(len(codes), _LONGEST_RUN) and codes[size] == first + size:
        size += 1
    return size


def _steps(codes: list[int]) -> bytes:
    """layout.py names the kinds of step. A byte that is its own code leaves `last` as it was."""
    steps = bytearray()
    at = last = 0
    while at < len(codes):
        if size := _run(codes[at:], 0x80 + at):
            steps.append(_OWN_CODES + size)
            at += size
            continue
        near = _NEAR_CODE + codes[at] - last
        if size := _run(codes[at:], last + 1):
            steps.append(_NEXT_CODES + size)
        elif _NEXT_CODES + _LONGEST_RUN < near < _FAR_CODE:
            steps.append(near)
        elif not _OWN_CODES <= codes[at] >> 8 < _FAR_CODE:
            steps += struct.pack(">H", codes[at])
        else:
            raise ValueError(f"U+{codes[at]:X} would be taken for another step")
        at += size or 1
        last = codes[at - 1]
    return bytes(steps)


def packed(file_offset: int) -> bytes:
    """Halfwords that say where each part starts, and the last ends. Then the parts.

    The first part has a line of labels for each charset. The steps of each charset follow.
    """
    lines = "\n".join(f" {' '.join(keys)} " for keys in labels().values())
    parts = [lines.encode(), *(_steps(upper_half(name)) for name in labels())]
    offsets = [file_offset + 2 * (len(parts) + 1)]
    for part in parts:
        offsets.append(offsets[-1] + len(part))
    return struct.pack(f"<{len(offsets)}H", *offsets) + b"".join(parts)
