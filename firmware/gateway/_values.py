"""A poll's values: exact numbers, and walking and writing them without a large block."""

import json
from binascii import crc32

if False:
    from collections.abc import Iterable, Iterator
    from typing import Any

    Path = tuple[str | int, ...]
    Values = dict[str, Any]

_HOLDERS = (dict, list, tuple)


class Number:
    """A decimal number with every digit, since a board's floats keep only seven digits."""

    def __init__(self, text: str) -> None:
        whole, _, fraction = text.partition(".")
        digits = whole + fraction
        # Two small ints take half the heap of a str, and a page may have hundreds of numbers.
        is_small = len(digits) < 10 and digits[digits.startswith("-") :].isdigit()
        self._digits: "Any" = int(digits) if is_small else text
        self._places = len(fraction) * is_small

    def __repr__(self) -> str:
        return decimal_text(self._digits, self._places) if self._places else str(self._digits)

    def __float__(self) -> float:
        return float(repr(self))

    text = property(__repr__, __init__)


def decimal_text(digits: int, places: int) -> str:
    if not places:
        return str(digits)
    text = "%0*d" % (places + 1, abs(digits))
    return "-" * (digits < 0) + text[:-places] + "." + text[-places:]


def leaves(holder: "Any", path: "Path" = ()) -> "Iterator[tuple[Any, Path]]":
    """The list or dict that holds each plain value, and the keys that lead to the value."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        if isinstance(holder[key], _HOLDERS):
            yield from leaves(holder[key], path + (key,))
        else:
            yield holder, path + (key,)


def field_of(path: "Path") -> str:
    """Which field a value came from: "watts", or "ports.speed" for any record's "speed"."""
    return "%s.%s" % (path[0], path[2]) if len(path) > 2 else str(path[0])


def fingerprint(parts: "Iterable[object]") -> bytes:
    """Four bytes to remember a path, or any other few things, by."""
    checksum = 0
    for part in parts:
        checksum = crc32((repr(part) + ",").encode(), checksum)
    return checksum.to_bytes(4, "big")


def json_pieces(holder: "Any") -> "Iterator[str]":
    """A dict or list as JSON, with no more than one plain value in a piece."""
    keyed = isinstance(holder, dict)
    yield "{" if keyed else "["
    before = ""
    for value in holder:
        if keyed:
            before += json.dumps(str(value)) + ":"
            value = holder[value]
        if isinstance(value, _HOLDERS):
            yield before
            yield from json_pieces(value)
        elif isinstance(value, Number):
            yield before + repr(value)
        elif isinstance(value, float) and value - value != 0:
            yield before + "null"  # JSON has no infinity and no NaN, which a hook may compute
        else:
            yield before + json.dumps(value)
        before = ","
    yield "}" if keyed else "]"
