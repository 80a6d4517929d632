"""Arithmetic for a profile's hook. Each function gives None when it cannot know the answer."""

from ._system import const, now
from ._values import Number as Number
from ._values import decimal_text

if False:
    from collections.abc import Iterable
    from typing import Any

_LONGEST_BLIP_MS = const(600_000)


def total(numbers: "Iterable[int | Number | None]") -> "Number | None":
    """The sum, with every digit."""
    result = places = 0
    for number in numbers:
        if number is None:
            return None
        whole, _, fraction = str(number).partition(".")
        if len(fraction) > places:
            result *= 10 ** (len(fraction) - places)
            places = len(fraction)
        result += int(whole + fraction) * 10 ** (places - len(fraction))
    return Number(decimal_text(result, places))


def rate(memory: "dict[str, Any]", name: str, counter: "int | Number | None") -> "Number | None":
    """A counter's growth per second since it was last given under this name, to three places."""
    if counter is None:
        return None
    # `peak` is what it read before it fell, until it is back there.
    before, then, peak = memory.get(name, (None, 0, None))
    time = now()
    memory[name] = (counter, time, peak)
    if before is None or time == then:
        return None
    growth, places = _difference(counter, before)
    if growth < 0:  # a reset, or a blip
        memory[name] = (counter, time, before)
        return None
    if peak is not None and _difference(counter, peak)[0] >= 0:
        memory[name] = (counter, time, None)
        return None
    if not _difference(before, 0)[0]:  # a device that is waking reads zero too
        if growth:
            return None
        if peak is not None and time - then < _LONGEST_BLIP_MS:
            memory[name] = (counter, then, peak)
            return None
    return Number(decimal_text(growth * 1_000_000 // ((time - then) * 10**places), 3))


def _difference(number: "int | Number", less: "int | Number") -> "tuple[int, int]":
    """Its digits, and how many of them follow the point."""
    negated = str(less)[1:] if str(less)[0] == "-" else "-%s" % less
    whole, _, fraction = str(total((number, Number(negated)))).partition(".")
    return int(whole + fraction), len(fraction)
