"""The names that a kernel needs, so that one source serves MicroPython and CPython."""

import sys

if sys.implementation.name != "micropython":
    from ._standin import byte_view, const, micropython, ptr8, ptr16, ptr32
else:
    import uctypes

    # The compiler knows these by name; they need only be importable.
    const = micropython = ptr8 = ptr16 = ptr32 = None  # type: ignore[assignment, misc]

    def byte_view(words: "Any") -> memoryview:
        return memoryview(uctypes.bytearray_at(uctypes.addressof(words), 4 * len(words)))


if False:
    from typing import Any

    __all__ = ["byte_view", "const", "micropython", "ptr8", "ptr16", "ptr32"]
