"""`si_unit`: the prefix between a number and its unit."""

import re

from ._number import respell
from ._shape import refuse

# K is no SI prefix, but devices write KW and Kbps.
_PREFIXES = b"pnumchkKMGT"
_POWERS = (-12, -9, -6, -3, -2, 2, 3, 3, 6, 9, 12)
# W is not the unit of Wh, W/m2, W·h or W h.
_LONGER_UNIT = re.compile(b"[\\w/*^\xc2\xe2]|[-.]\\w| /| h\\W")


def prefix_power(text: str, after: bytes, unit: str) -> int:
    """The power of ten for the unit that `after` starts with. `after` ends with a space."""
    after = after.lstrip()
    wanted = respell(unit)
    for size in (0, 1):
        end = size + len(wanted)
        if after[size:end] == wanted and not _LONGER_UNIT.match(after[end:]):
            if not size:
                return 0
            if after[:1] in _PREFIXES:
                return _POWERS[_PREFIXES.find(after[:1])]
    refuse("si_unit", text, unit)
