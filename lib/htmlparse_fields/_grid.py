"""Which column each cell of a table is in, following colspan and rowspan."""

from array import array

from htmlparse_core import LimitError
from htmlparse_core._viper import const, micropython, ptr8, ptr32

if False:
    from collections.abc import Callable
    from typing import Any

    from ._engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)
_FIRST_CELL = const(0x80000)
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_LAST_COLUMN = const(1023)
_NOTES = const(3)  # the listener's, zero at first
_TABLE = const(128)
_CELL = const(1024)
_CR_CLASS = const(1)  # this class and the one below it are white space
_TR_TAG = const(2512)
_AREA = const(1422)  # where the tag's attributes, a comment or decoded text go
_OUT = const(1440)  # the end of what the area holds
_TOP = const(1447)  # the current element's frame
_OPENED = const(1448)  # the entry of the element just opened
_SPANNING = const(1457)  # how many cells reach into later rows

# A cell that reaches into later rows takes two words: its row's frame and how many rows it still
# covers; then its first column and the one after its last.
_HALF = const(12)
_LOW = const((1 << _HALF) - 1)
_TO_THE_END = const(_LOW)

_TELL = const(1)
_TOO_WIDE = const(2)


class Grid:
    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        columns = engine.buffers.limits.columns
        self.spans = array("i", range(2 * columns))
        self.wanted = bytearray(
            columns + 1
        )  # a flag for each column, and one for every row and cell
        self.listeners: list[tuple[Callable[[int], None], int]] = []
        self.remember: Any = None  # for tables that are keyed by their headings

    def begin(self) -> None:
        while self.listeners:
            self.ignore(self.listeners[-1])

    def listen(self, callback: "Callable[[int], None]", column: int = -1) -> "Any":
        """Call back with the frame of each cell in that column, or of each row and cell."""
        listener = callback, column
        self.listeners.append(listener)
        self.wanted[column] = 1
        return listener

    def ignore(self, listener: "Any") -> None:
        if listener in self.listeners:
            self.listeners.remove(listener)
            self.wanted[listener[1]] = 0
            for _, column in self.listeners:
                self.wanted[column] = 1

    def columns(self, cell: int) -> "tuple[int, int]":
        """The first column of the row's latest cell, and the one after its last."""
        w = self.engine.words
        return w[cell + _NOTES] >> _COLUMN_SHIFT, w[cell - _FRAME_SIZE + _NOTES] >> _COLUMN_SHIFT

    def table_of(self, frame: int) -> int:
        w = self.engine.words
        while not w[frame] & _TABLE:
            frame -= _FRAME_SIZE
        return frame

    def place(self) -> None:
        engine = self.engine
        outcome = _place(engine.words, engine.bytes, self.spans, self.wanted, len(self.wanted) - 1)
        if self.remember:
            self.remember()
        if outcome:
            self.tell(outcome)

    def tell(self, outcome: int) -> None:
        if outcome == _TOO_WIDE:
            raise LimitError(
                f"more than limits.columns = {len(self.wanted) - 1} cells span rows at once: pass a"
                " greater Limits(columns=...)"
            )
        top = self.engine.words[_TOP]
        first, end = self.columns(top)
        for callback, column in tuple(self.listeners):
            if column < 0 or first <= column < end:
                callback(top)


@micropython.viper
def _place(w: ptr32, m: ptr8, spans: ptr32, wanted: ptr8, columns: int) -> int:
    top = w[_TOP]
    used = w[_SPANNING]
    if not w[top] & _CELL:
        # A new row shortens its table's spans. A new table or section ends all that were in it.
        row = top if w[_OPENED] == _TR_TAG else top - 1
        at = used
        while at:
            at -= 2
            if spans[at] >> _HALF == row and spans[at] & _LOW:
                spans[at] -= 0 if spans[at] & _LOW == _TO_THE_END else 1
            elif spans[at] >> _HALF >= row:
                used -= 2
                spans[at] = spans[used]
                spans[at + 1] = spans[used + 1]
        w[_SPANNING] = used
        return wanted[columns] if row == top else 0

    # The only attributes that a grid asks for are colspan and rowspan, but other fields may.
    width = 1
    height = 1
    record = w[_AREA]
    while record < w[_OUT]:
        name = record + _RECORD_NAME
        end = w[record >> 2] & ~_VALUE_CUT
        # Their names fill two words, after the length.
        if w[name + 4 >> 2] == int(0x6E617073):  # span
            at = name + 8
            while at < end and (m[m[at]] <= _CR_CLASS or m[at] == 43):  # +
                at += 1
            number = -1
            while at < end and m[at] >= 48 and m[at] <= 57 and number < _LAST_COLUMN:
                number = (0 if number < 0 else number * 10) + m[at] - 48
                at += 1
            if w[name >> 2] == int(0x6C6F6307) and number > 0:  # col
                width = number
            elif w[name >> 2] == int(0x776F7207) and number >= 0:  # row
                height = number if 0 < number and number < _TO_THE_END else _TO_THE_END + 1
        record = (end + 3) & ~3

    row = top - _FRAME_SIZE
    column = w[row + _NOTES] >> _COLUMN_SHIFT
    w[top + _NOTES] |= 0 if column else _FIRST_CELL
    at = used
    while at:
        at -= 2
        if spans[at] >> _HALF == row and spans[at + 1] >> _HALF <= column:
            if column < spans[at + 1] & _LOW:
                column = spans[at + 1] & _LOW
                at = used
    end = column + width if column + width < _LAST_COLUMN else _LAST_COLUMN
    w[top + _NOTES] |= column << _COLUMN_SHIFT
    w[row + _NOTES] = w[row + _NOTES] & (1 << _COLUMN_SHIFT) - 1 | end << _COLUMN_SHIFT
    if height > 1 and column < columns:
        if used == 2 * columns:
            return _TOO_WIDE
        spans[used] = row << _HALF | height - 1
        spans[used + 1] = column << _HALF | end
        w[_SPANNING] = used + 2
    while column < end and column < columns:
        if wanted[column]:
            return _TELL
        column += 1
    return wanted[columns]
