"""Arithmetic for a profile's hook. Each function gives None when it cannot know the answer."""

from ._system import now
from ._values import Number as Number
from ._values import decimal_text

if False:
    from collections.abc import Iterable
    from typing import Any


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
    before, then = memory.get(name, (None, 0))
    time = now()
    memory[name] = (counter, time)
    if before is None or time == then:
        return None
    negated = str(before)[1:] if str(before)[0] == "-" else "-%s" % before
    whole, _, fraction = str(total((counter, Number(negated)))).partition(".")
    growth = int(whole + fraction)
    if growth < 0:
        return None  # the counter was reset
    return Number(decimal_text(growth * 1_000_000 // ((time - then) * 10 ** len(fraction)), 3))
