"""Walk a poll's values, and remember one by the keys that lead to it."""

from binascii import crc32

from ._values import HOLDERS

if False:
    from collections.abc import Iterable, Iterator
    from typing import Any

    Path = tuple[str | int, ...]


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
