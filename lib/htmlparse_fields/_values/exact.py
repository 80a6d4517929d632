"""Numbers as digits * 10 ** power, so that they are exact until the last step."""

from .text import UNUSUAL, Refusal, plain_size, refuse

if False:
    from collections.abc import Callable
    from typing import Any

    from .plain import Options


def read_scaled(raw: bytes, options: "Options") -> "Any":
    """What plain.read_plain() is to a number with neither `scale` nor `si_unit`."""
    size = plain_size(raw, len(raw), options[1])
    if not size:
        return None
    whole, _, fraction = raw[:size].partition(options[2] or b".")
    try:
        power = options[6]("", raw[size:] + b" ") if options[6] else 0
        return finish("", int(whole + fraction), power - len(fraction), options[0], options)
    except Refusal:
        return None  # digits.read_any() has the text for the message.


def leave_unread(text: str, options: "Options") -> object:
    """What read_scaled() could not read goes to digits.read_any()."""
    return UNUSUAL


def finish(
    text: str, digits: int, power: int, make: "Callable[[str], Any]", options: "Options"
) -> "Any":
    """The value of digits * 10 ** power, scaled."""
    digits *= options[4]
    power += options[5]
    if abs(power) > 400:
        refuse("range", text)
    if power >= 0:
        if make is int:
            return digits * 10**power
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
