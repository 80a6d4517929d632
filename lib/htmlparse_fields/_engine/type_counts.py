"""Count an element's earlier siblings of the same type, for :nth-of-type()."""

from array import array

from htmlparse_core._viper import const, micropython, ptr32

if False:
    from collections.abc import Callable

    from .engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_COUNTED = const(0x8000)  # its children are being counted by type
_TOP = const(25)  # the current element's frame
_TYPE_COUNTS = const(38)  # the words in use of the counts by type
_NAME_KEY = const(1)
_NOTES = const(3)  # the listener's, zero at first

# The counts are a stack of these records, in order of depth.
_COUNT_PARENT = const(0)
_COUNT_KEY = const(1)
_COUNT = const(2)
_COUNT_SIZE = const(3)


def type_counter(engine: "Engine", records: int) -> "Callable[[], int]":
    counts = array("i", range(_COUNT_SIZE * records))

    def count_type() -> int:
        position: int = _count(engine.words, counts, len(counts))
        if not position:
            engine.past_limit("depth", "the kinds of sibling that :nth-of-type() counts go")
        return position

    return count_type


@micropython.viper
def _count(w: ptr32, counts: ptr32, size: int) -> int:
    parent = w[_TOP] - _FRAME_SIZE
    key = w[w[_TOP] + _NAME_KEY]
    stale = parent + 1 if w[parent + _NOTES] & _COUNTED else parent
    w[parent + _NOTES] |= _COUNTED
    used = w[_TYPE_COUNTS]
    while used and counts[used - _COUNT_SIZE + _COUNT_PARENT] >= stale:
        used -= _COUNT_SIZE
    w[_TYPE_COUNTS] = used
    at = used - _COUNT_SIZE
    while at >= 0 and counts[at + _COUNT_PARENT] == parent:
        if counts[at + _COUNT_KEY] == key:
            counts[at + _COUNT] += 1
            return counts[at + _COUNT]
        at -= _COUNT_SIZE
    if used == size:
        return 0
    counts[used + _COUNT_PARENT] = parent
    counts[used + _COUNT_KEY] = key
    counts[used + _COUNT] = 1
    w[_TYPE_COUNTS] = used + _COUNT_SIZE
    return 1
