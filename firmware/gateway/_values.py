"""A poll's values, and their exact numbers.

MicroPython looks for each new str among all the names that it knows, which takes half a
millisecond on a Pico. So what runs for every value works in bytes.
"""

if False:
    from typing import Any

    Values = dict[str, Any]

HOLDERS = (dict, list, tuple)


class Number:
    """A decimal number with every digit, since a board's floats keep only seven digits."""

    def __init__(self, text: str) -> None:
        whole, _, fraction = text.encode().partition(b".")
        digits = whole + fraction
        # Two small ints take half the heap of a str, and a page may have hundreds of numbers.
        is_small = len(digits) < 10 and digits[digits.startswith(b"-") :].isdigit()
        self._digits: "Any" = int(digits) if is_small else text
        self._places = len(fraction) * is_small

    def __repr__(self) -> str:
        return decimal_text(self._digits, self._places)

    def __float__(self) -> float:
        return float(repr(self))

    text = property(__repr__, __init__)


def decimal_text(digits: int, places: int) -> str:
    if not places:
        return str(digits)
    whole, fraction = divmod(abs(digits), 10**places)
    return ("-%d.%0*d" if digits < 0 else "%d.%0*d") % (whole, places, fraction)
