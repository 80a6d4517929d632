"""All the memory that reading a page takes, made once.

The kernels work in one arena, so that a call needs one pointer and no attribute look-ups:

    registers | tables | tag name | stack of frames | formatting to reopen | carry, chunk | area

They see it as the words `w`, and from the tables on as the bytes `m`. The tables are read straight
from flash into it, and are nowhere else in RAM.
"""

from array import array

from . import SpecError
from ._limits import Limits
from ._modules import load
from ._viper import byte_view, const, micropython, ptr8

if False:
    from typing import Any, TypeVar

    Buffer = TypeVar("Buffer", bytearray, memoryview)

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_SMALL = const(0x3FFFFFFF)  # the largest word
_LONGEST_REFERENCE = const(32)
_OVERRUN = const(16)  # what decoding may write past its limit
_MOST_OWED = const(32)
_LONGEST_KNOWN_NAME = const(16)  # a name of this length is kept whatever limits.name is
_CHUNK = const(0)  # where new bytes go; bytes carried over from the last chunk lie just below
_NAME_LIMIT = const(1)
_VALUE_LIMIT = const(2)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_AREA_END = const(4)
_STACK = const(5)  # the document's frame
_STACK_END = const(6)  # the deepest frame
_TOP = const(25)  # the current element's frame
_RUNNING = const(34)  # a kernel is in the middle of its work
_LARGEST = const(44)  # holds SMALL, which is too wide to write in a kernel; never zeroed
_BYTES_AT = const(45)  # the word at which m[0] lies
_NAME = const(5964)  # the tag's length, then its name
_TABLES_SIZE = const(5964)

_OTHER_ATTRIBUTES = const(512)
_DOCTYPE_KEPT = const(96)


def read_tables(offset: int, into: "Buffer") -> "Buffer":
    try:
        with open(__file__[: __file__.rfind("_buffers")] + "tables.bin", "rb") as file:
            file.seek(offset)
            file.readinto(into)
    except OSError as error:
        try:
            table = load("htmlparse_core._frozen_tables").TABLE
        except ImportError:
            raise OSError(f"cannot read htmlparse_core/tables.bin: {error}")
        into[:] = memoryview(table)[offset : offset + len(into)]
    return into


@micropython.viper
def copy(target: ptr8, at: int, source: ptr8, start: int, stop: int) -> int:
    """target[at:] = source[start:stop], without the objects that slicing allocates."""
    while start < stop:
        target[at] = source[start]
        at += 1
        start += 1
    return at


@micropython.viper
def copy_lowered(target: ptr8, size: int, source: ptr8, start: int, stop: int) -> int:
    """Fill `target` with source[start:stop] in lower case, and then with spaces."""
    while size:
        size -= 1
        byte = source[start + size] if start + size < stop else 32
        target[size] = byte | 32 if byte >= 65 and byte <= 90 else byte
    return 0


class Buffers:
    """Extractors that are given the same Buffers take turns with them, a page at a time."""

    def __init__(self, limits: "Limits | None" = None) -> None:
        self.limits = limits = limits or Limits()
        if not isinstance(limits, Limits):
            raise SpecError("limits must be made by Limits(...) or Limits.load(path)")
        name = max(limits.name, _LONGEST_KNOWN_NAME)
        stack = _BYTES_AT + (_NAME + name + 8 >> 2) & ~1  # even, to leave a frame a spare bit
        stack_end = stack + _FRAME_SIZE * limits.depth
        owed = 4 * (stack_end + _FRAME_SIZE - _BYTES_AT)
        chunk = owed + 1 + _MOST_OWED + limits.depth + name + _LONGEST_REFERENCE + _OVERRUN
        area = (chunk + limits.chunk + 4) & ~3
        area_end = area + limits.value + max(limits.value >> 1, _OTHER_ATTRIBUTES)

        # A range has a length, so the array is made at its size with nothing to copy from.
        self._words = w = array("i", range(_BYTES_AT + _OVERRUN + (area_end >> 2)))
        self._bytes = m = byte_view(w)[4 * _BYTES_AT :]
        read_tables(0, m[:_TABLES_SIZE])
        w[_RUNNING] = 0
        w[_LARGEST] = _SMALL
        w[_NAME_LIMIT] = name
        w[_VALUE_LIMIT] = limits.value
        w[_STACK] = stack
        w[_STACK_END] = stack_end
        w[_CHUNK] = chunk
        w[_AREA] = area
        w[_AREA_END] = area_end
        w[_TOP] = stack
        self._chunk = m[chunk : chunk + limits.chunk]
        self._doctype = bytearray(_DOCTYPE_KEPT)  # its start; a zero first if the page has none
        self._lanes: list[Any] = []  # the capture area, which an Extractor adds
        self._user: Any = None
        self._holds_xml = False  # its tables, in place of HTML's
        self._awaited: object = None  # stands for the page that aread() is waiting for
