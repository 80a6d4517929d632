"""Any number that is not written plainly. Until the last step it is exact: digits * 10 ** power."""

import re

from .. import _late as late
from .text import refuse

if False:
    from collections.abc import Callable
    from typing import Any

    from .numbers import Options

# `re` recurses for each repeat, so patterns that have one see only short texts.
_START = re.compile(rb"[^\w.,]\d|\D[.,]\d")
_EXPONENT = re.compile(rb"[eE][-+]?\d+")
# Before a number: Ch-5, --5, +/-5, -$5.
_DOUBTFUL_SIGN = re.compile(rb"[\w+/]- ?$|-[^\w ]+ ?$")
# After a number: 5-, 0xFF, 1.5 E3, 1h30, 4k7. Group 1 is the exception, as in 5m3.
_CONTINUED = re.compile(rb"([ckm]?m_?[23]\W)|[.,]?-[^A-Za-z]|[xX][A-Fa-f]| [eE]\d|[.,]*\w*\d")


def read_any(text: str, options: "Options") -> "Any":
    make, unscaled, mark, separators, _, _, prefix_power = options
    data = b" " + respell(text) + b" "
    start = _START.search(data) or refuse("empty", text)
    at = data.find(start.group(0)) + 1
    before = data[:at][-8:]
    end = len(data) - len(data[at:].lstrip(b"0123456789.," + separators))
    written = data[at:end].rstrip(b".,' ")
    after = data[at + len(written) :]
    power = 0
    if exponent := _EXPONENT.match(after[:12]):
        power = int(exponent.group(0)[1:])
        after = after[len(exponent.group(0)) :]
    continued = _CONTINUED.match(after[:12])
    if _START.search(after) or continued and not continued.group(1):
        refuse("split", text)
    # In No.5 the dot may be no decimal mark.
    if _DOUBTFUL_SIGN.search(before) or written < b"0" and before[-1:] not in b" -+(:=<>~$":
        refuse("sign", text)
    digits, places = read_digits(text, written, options)
    if make is int and unscaled and not (mark or power) and places == 3 and 999 < digits < 10**6:
        refuse("int" if digits % 1000 else "decimal", text)  # 1.000 may be a thousand.
    if prefix_power:
        power += prefix_power(text, after)
    if before.rstrip().endswith(b"-"):
        digits = -digits
    return finish(text, digits, power - places, make, options)


def respell(text: str) -> bytes:
    """`text` with single plain spaces, and ASCII for the other characters that matter."""
    data = text.encode()
    if len(data) != len(text):
        data = late.typography.respell(text)
    return b" ".join(data.split())


def read_digits(text: str, written: bytes, options: "Options") -> "tuple[int, int]":
    """The digits of an unsigned number, and how many of them follow the decimal mark."""
    mark = options[2]
    whole, pointed, fraction = written.partition(mark or b".")
    separator = whole.lstrip(b"0123456789")[:1]
    # A lone comma, as in 21,145, may as well be the decimal mark.
    if separator and separator in options[3] and (mark or pointed or whole.count(b",") != 1):
        groups = whole.split(separator)
        if len(groups[0]) < 4 and groups[0] >= b"1" and set(map(len, groups[1:])) == {3}:
            whole = b"".join(groups)
    digits = whole + fraction
    if not digits.isdigit():
        refuse("split" if b" " in digits else "decimal", text)
    if len(digits) > 400:
        refuse("range", text)
    return int(digits), len(fraction)


def finish(
    text: str, digits: int, power: int, make: "Callable[[str], Any]", options: "Options"
) -> "Any":
    """The value of digits * 10 ** power, scaled."""
    digits *= options[4]
    power += options[5]
    if abs(power) > 400:
        refuse("range", text)
    if power >= 0:
        number = str(digits * 10**power)
    else:
        whole, fraction = divmod(abs(digits), 10**-power)
        number = ("-" if digits < 0 else "") + str(whole)
        if make is not int:
            number += "." + str(10**-power + fraction)[1:]
        elif fraction:
            refuse("int", text)
    value = make(number)
    if isinstance(value, float) and value - value:  # Only infinity less itself is not 0.
        refuse("range", text)
    return value
