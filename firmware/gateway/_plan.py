"""The parts of a plan: plain data, which is read only when it is needed.

A plan is what _config/plan.py makes of a config. Each part is a line: a checksum, and JSON.
"""

import json
import struct
from binascii import crc32, unhexlify

from ._system import const

if False:
    from typing import Any

_CHECKSUM_SIZE = const(8)


class Parts:
    def __init__(self, lines: "list[Any]", path: str = "") -> None:
        self.lines = lines  # with a `path`: where each starts in that file, and where the last ends
        self.path = path

    def __len__(self) -> int:
        return len(self.lines) - bool(self.path)

    def between(self, start: int, stop: int) -> "Parts":
        return Parts(self.lines[start : stop + bool(self.path)], self.path)

    def __getitem__(self, number: int) -> "Any":
        number = range(len(self))[number]
        line = self.lines[number]
        if self.path:
            with open(self.path, "rb") as file:
                file.seek(line)
                line = file.read(self.lines[number + 1] - line)
        value, floats = json.loads(checked(line))
        for keys, bits in floats:  # those that JSON would have changed
            holder = value
            for key in keys[:-1]:
                holder = holder[key]
            holder[keys[-1]] = struct.unpack("<d", unhexlify(bits))[0]
        return value


def checked(line: bytes) -> "Any":
    """The line's JSON. Raises ValueError if it is damaged."""
    text = memoryview(line)[_CHECKSUM_SIZE:]
    if line[:_CHECKSUM_SIZE] != checksum(text):
        raise ValueError("the plan is damaged")
    return bytes(text)


def checksum(text: "Any") -> bytes:
    return ("%08x" % crc32(text)).encode()
