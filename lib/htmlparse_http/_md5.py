"""MD5 (RFC 1321), for firmware that has none: a Pico's, before 1.27."""

import struct
from binascii import unhexlify

from ._base import const

if False:
    from typing import Any

# The RFC's table T. A board's floats are too coarse to compute it.
_SINES = const(
    "d76aa478e8c7b756242070dbc1bdceeef57c0faf4787c62aa8304613fd469501"
    "698098d88b44f7afffff5bb1895cd7be6b901122fd987193a679438e49b40821"
    "f61e2562c040b340265e5a51e9b6c7aad62f105d02441453d8a1e681e7d3fbc8"
    "21e1cde6c33707d6f4d50d87455a14eda9e3e905fcefa3f8676f02d98d2a4c8a"
    "fffa39428771f6816d9d6122fde5380ca4beea444bdecfa9f6bb4b60bebfbc70"
    "289b7ec6eaa127fad4ef308504881d05d9d4d039e6db99e51fa27cf8c4ac5665"
    "f4292244432aff97ab9423a7fc93a039655b59c38f0ccc92ffeff47d85845dd1"
    "6fa87e4ffe2ce6e0a30143144e0811a1f7537e82bd3af2352ad7d2bbeb86d391"
)
_SHIFTS = const(b"\x07\x0c\x11\x16\x05\x09\x0e\x14\x04\x0b\x10\x17\x06\x0a\x0f\x15")

on_block: "Any" = int  # may feed a watchdog: a Pico takes a third of a second for 64 bytes


class Md5:
    """As hashlib.md5, for short texts: it holds all that it is given."""

    def __init__(self, data: "bytes | str" = b"") -> None:
        self._data = b""
        self.update(data)

    def update(self, data: "bytes | str") -> None:
        self._data += data.encode() if isinstance(data, str) else bytes(data)

    def digest(self) -> bytes:
        size = len(self._data)
        padded = self._data + b"\x80" + bytes((55 - size) % 64) + struct.pack("<Q", 8 * size)
        sines = unhexlify(_SINES)
        state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
        for start in range(0, len(padded), 64):
            on_block()
            a, b, c, d = state
            for step in range(64):
                if step < 16:
                    mixed, word = d ^ (b & (c ^ d)), step
                elif step < 32:
                    mixed, word = c ^ (d & (b ^ c)), 5 * step + 1
                elif step < 48:
                    mixed, word = b ^ c ^ d, 3 * step + 5
                else:
                    mixed, word = c ^ (b | (d ^ 0xFFFFFFFF)), 7 * step
                mixed += a + struct.unpack_from(">I", sines, 4 * step)[0]
                mixed += struct.unpack_from("<I", padded, start + 4 * (word % 16))[0]
                mixed &= 0xFFFFFFFF
                shift = _SHIFTS[step // 16 * 4 + step % 4]
                turned = mixed << shift | mixed >> (32 - shift)
                a, b, c, d = d, (b + turned) & 0xFFFFFFFF, b, c
            state = [(old + new) & 0xFFFFFFFF for old, new in zip(state, (a, b, c, d))]
        return struct.pack("<4I", *state)
