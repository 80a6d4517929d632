"""A poll's values: exact numbers, and walking and writing them without a large block."""

import json
from binascii import crc32

if False:
    from collections.abc import Iterator
    from typing import Any

    Path = tuple[str | int, ...]
    Values = dict[str, Any]


class Number:
    """A number as decimal text, since a board's floats keep only seven digits."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def __float__(self) -> float:
        return float(self.text)


def leaves(holder: "Any", path: "Path" = ()) -> "Iterator[tuple[Any, Path]]":
    """The list or dict that holds each plain value, and the keys that lead to the value."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        if isinstance(holder[key], (dict, list)):
            yield from leaves(holder[key], path + (key,))
        else:
            yield holder, path + (key,)


def field_of(path: "Path") -> str:
    """Which field a value came from: "watts", or "ports.speed" for any record's "speed"."""
    return "%s.%s" % (path[0], path[2]) if len(path) > 2 else str(path[0])


def fingerprint(value: object) -> bytes:
    """Four bytes to remember a value by."""
    checksum = 0
    for piece in json_pieces(value):
        checksum = crc32(piece.encode(), checksum)
    return checksum.to_bytes(4, "big")


def json_pieces(value: object) -> "Iterator[str]":
    keyed = isinstance(value, dict)
    if keyed or isinstance(value, (list, tuple)):
        items: "Any" = value
        yield "{" if keyed else "["
        comma = ""
        for item in items:
            yield comma + json.dumps(str(item)) + ":" if keyed else comma
            yield from json_pieces(items[item] if keyed else item)
            comma = ","
        yield "}" if keyed else "]"
    elif isinstance(value, float) and value - value != 0:
        yield "null"  # JSON has no infinity and no NaN, which a hook may compute
    else:
        yield value.text if isinstance(value, Number) else json.dumps(value)
