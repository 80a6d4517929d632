"""A poll's values: exact numbers, and walking them.

MicroPython looks for each new str among all the names that it knows, which takes half a
millisecond on a Pico. So what runs for every value works in bytes.
"""

from binascii import crc32

if False:
    from collections.abc import Iterable, Iterator
    from typing import Any

    Path = tuple[str | int, ...]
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


def leaves(holder: "Any", path: "Path" = ()) -> "Iterator[tuple[Any, Path]]":
    """The list or dict that holds each plain value, and the keys that lead to the value."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        if isinstance(holder[key], HOLDERS):
            yield from leaves(holder[key], path + (key,))
        else:
            yield holder, path + (key,)


def fingerprint(parts: "Iterable[object]") -> bytes:
    """Four bytes to remember a path, or any other few things, by."""
    checksum = 0
    for part in parts:
        checksum = crc32(
            (part if isinstance(part, str) else repr(part)).encode() + b"\xff", checksum
        )
    return checksum.to_bytes(4, "big")
