"""`si_unit`: the prefix between a number and its unit."""

import re

from .digits import respell
from .text import refuse

if False:
    from collections.abc import Callable

# K is no SI prefix, but devices write KW and Kbps.
_PREFIXES = b"pnumchkKMGT"
_POWERS = (-12, -9, -6, -3, -2, 2, 3, 3, 6, 9, 12)
# W is not the unit of Wh, W/m2, W·h or W h.
_LONGER_UNIT = re.compile(b"[\\w/*^\xc2\xe2]|[-.]\\w| /| h\\W")


def prefix_reader(unit: str) -> "Callable[[str, bytes], int]":
    wanted = respell(unit)

    def prefix_power(text: str, after: bytes) -> int:
        """The power of ten for the unit that `after` starts with. `after` ends with a space."""
        after = after.lstrip()
        for size in (0, 1):
            end = size + len(wanted)
            prefix = _PREFIXES.find(after[:size])
            if prefix >= 0 and after[size:end] == wanted and not _LONGER_UNIT.match(after[end:]):
                return size and _POWERS[prefix]
        refuse("si_unit", text, unit)

    return prefix_power
