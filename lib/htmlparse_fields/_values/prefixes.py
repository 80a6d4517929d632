"""Numbers that a prefix bears on: `si_unit`, as in 5 kW, and `base`, as in 0x1F."""

import re

from .exact import finish
from .text import refuse
from .written import respell

if False:
    from collections.abc import Callable

    from .plain import Options

# K is no SI prefix, but devices write KW and Kbps.
_PREFIXES = b"pnumchkKMGT"
_POWERS = (-12, -9, -6, -3, -2, 2, 3, 3, 6, 9, 12)
# W is not the unit of Wh, W/m2, W·h or W h.
_LONGER_UNIT = re.compile(b"[\\w/*^\xc2\xe2]|[-.]\\w| /| h\\W")
# A prefix is squared or cubed along with the metre.
_AREA_OR_VOLUME = re.compile(rb"m[_^]?([23])")
_UNITS_OF_DATA = b"b bit bits bps byte bytes bd baud"
_DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyz"


def prefix_reader(unit: str) -> "Callable[[str, bytes], int]":
    wanted = respell(unit)
    allowed, exponent = _PREFIXES, 1
    if raised := _AREA_OR_VOLUME.match(wanted):
        # Gas meters write Mm3 for a thousand cubic metres, or a million.
        allowed, exponent = b"numchk", int(raised.group(1))
    elif wanted.lower().split(b"/")[0] in _UNITS_OF_DATA.split():
        allowed = b"kKMGT"  # mbps is no millibit.

    def prefix_power(text: str, after: bytes) -> int:
        """The power of ten for the unit that `after` starts with. `after` ends with a space."""
        after = after.lstrip()
        for size in (0, 1):
            end = size + len(wanted)
            if after[size:end] == wanted and after[:size] in allowed:
                if end + 1 == len(after) or not _LONGER_UNIT.match(after[end:]):
                    return size and exponent * _POWERS[_PREFIXES.find(after[:1])]
        refuse("si_unit", text, unit)

    return prefix_power


def read_in_base(text: str, options: "Options") -> object:
    base = options[6]
    words = respell(text).lower().split()
    # Letters are digits here, so "bad link" and "N/A" must not pass for text around a number.
    numbers = [word for word in words if _has_digit(word) or not word.strip(b"-" + _DIGITS[:base])]
    if any(word.rstrip(b"=") in (b"<", b">") for word in words):
        refuse("bound", text)
    if len(numbers) == 1 and (len(words) == 1 or _has_digit(numbers[0])):
        word = numbers[0]
        sign = -1 if word.startswith(b"-") else 1
        if word[:1] in b"+-":
            word = word[1:]
        if (word[:2], base) in ((b"0x", 16), (b"0o", 8), (b"0b", 2)):
            word = word[2:]
        if 0 < len(word) <= 400 and not word.strip(_DIGITS[:base]):
            return finish(text, sign * int(word, base), 0, int, options)
    refuse("base", text, base)


def _has_digit(word: bytes) -> bool:
    return any(0x30 <= byte <= 0x39 for byte in word)
