"""Write a part of a plan as the line that ../_plan.py reads."""

import json
import struct
import sys
from binascii import hexlify

from .._paths import leaves
from .._plan import checksum

if False:
    from typing import Any


def as_line(part: "Any") -> bytes:
    # MicroPython does not write every float exactly, so such a one is given by its bits.
    floats = []
    for holder, keys in leaves(part):
        value = holder[keys[-1]]
        if _is_inexact(value):
            floats.append((keys, hexlify(struct.pack("<d", value)).decode()))
    # Nor would it join the two halves in which CPython escapes an emoji.
    options: "Any" = {} if sys.implementation.name == "micropython" else {"ensure_ascii": False}
    whole = (_without_inexact(part) if floats else part, floats)
    text = json.dumps(whole, separators=(",", ":"), **options) + "\n"
    data = text.encode("utf-8", "surrogatepass")
    return checksum(data) + data


def _is_inexact(value: object) -> bool:
    return isinstance(value, float) and (value - value != 0 or float(repr(value)) != value)


def _without_inexact(value: "Any") -> "Any":
    if isinstance(value, dict):
        return {key: _without_inexact(value[key]) for key in value}
    if isinstance(value, (list, tuple)):
        return [_without_inexact(item) for item in value]
    return None if _is_inexact(value) else value
