"""The types int, float and exact. Until the last step a number is exact: digits * 10 ** power."""

import re

from ._shape import as_text, refuse

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from ._shape import Raw

    # What makes the value from decimal text; whether a number in JSON's form needs nothing more;
    # `decimal`; the marks that group thousands; `si_unit`; `base`; `scale` as digits and power.
    Options: TypeAlias = tuple[Callable[[str], Any], bool, bytes, bytes, str, int, int, int]

_DIGITS = b"0123456789"
# `re` recurses for each repeat, so patterns that have one see only short texts.
_USUAL = re.compile(r"((?:-?[1-9][0-9]*|0)(?:\.[0-9]+)?)(?: [%/A-DF-Za-df-z]+)?$")
_START = re.compile(rb"[^\w.,][.,]?\d")
_EXPONENT = re.compile(rb"[eE][-+]?\d+")
# Before a number: Ch-5, --5, +/-5, -$5.
_DOUBTFUL_SIGN = re.compile(rb"[\w+/]- ?$|-[^\w ]+ ?$")
# After a number: 5-, 0xFF, 1.5 E3, and 1h30 or 4k7, but not 5m3.
_CONTINUED = re.compile(rb"[.,]?-[^A-Za-z]|[xX][A-Fa-f]| [eE]\d|[.,]*\w*\d")
_AREA = re.compile(rb"[ckm]?m_?[23]\W")


def as_digits(raw: "Raw", charset: "str | None", folded: bool) -> str:
    return "1" if raw is True else "0" if raw is False else as_text(raw, charset, folded)


def read_number(text: str, options: "Options") -> "Any":
    make = options[0]
    if options[1] and len(text) < 24 and (usual := _USUAL.match(text)):
        number = usual.group(1)
        if make is not int or "." not in number:
            return make(number)
    return _read_any(text, options)


def _read_any(text: str, options: "Options") -> "Any":
    make, plain, mark, separators, unit = options[:5]
    data = b" " + respell(text) + b" "
    start = _START.search(data) or refuse("empty", text)
    at = data.find(start.group(0)) + 1
    before = data[max(0, at - 8) : at]
    end = len(data) - len(data[at:].lstrip(_DIGITS + b".," + separators))
    written = data[at:end].rstrip(b".,' ")
    after = data[at + len(written) :]
    power = 0
    if exponent := _EXPONENT.match(after[:12]):
        power = int(exponent.group(0)[1:])
        after = after[len(exponent.group(0)) :]
    if _START.search(after) or _CONTINUED.match(after[:12]) and not _AREA.match(after):
        refuse("split", text)
    if _DOUBTFUL_SIGN.search(before):
        refuse("sign", text)
    digits, places = read_digits(text, written, mark, separators)
    if make is int and plain and places == 3 and not (mark or power) and 999 < digits < 1000000:
        refuse("decimal" if digits % 1000 == 0 else "int", text)  # 1.000 may be a thousand.
    if unit:
        from ._unit import prefix_power

        power += prefix_power(text, after, unit)
    negative = before.rstrip().endswith(b"-")
    return finish(text, -digits if negative else digits, power - places, make, options)


def respell(text: str) -> bytes:
    """`text` with single plain spaces, and ASCII for the other characters that matter."""
    data = text.encode()
    if len(data) != len(text):
        from ._typography import respell

        data = respell(text)
    return b" ".join(data.split())


def read_digits(text: str, written: bytes, mark: bytes, separators: bytes) -> "tuple[int, int]":
    """The digits of an unsigned number, and how many of them follow the decimal mark."""
    whole, pointed, fraction = written.partition(mark or b".")
    for at in range(len(separators)):
        groups = whole.split(separators[at : at + 1])
        if len(groups) > 1:
            grouped = (
                0 < len(groups[0]) < 4
                and groups[0] >= b"1"
                and all(len(group) == 3 for group in groups[1:])
            )
            # A lone comma, as in 21,145, may as well be the decimal mark.
            if grouped and (mark or pointed or whole.count(b",") != 1):
                whole = b"".join(groups)
            break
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
    digits *= options[6]
    power += options[7]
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
