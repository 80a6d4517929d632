"""Which column each cell of a table is in, following colspan and rowspan."""

from array import array

from htmlparse_core._viper import const, micropython, ptr8, ptr32

if False:
    from collections.abc import Callable
    from typing import Any
    from typing import Any as object  # viper accepts no other name for a Python object

    from ._engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_FIRST_CELL = const(0x80000)
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_LAST_COLUMN = const(1023)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_OUT = const(19)  # the end of what the area holds
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_SPANNING = const(39)  # the words in use of the cells that reach into later rows
_BYTES_AT = const(40)  # the word at which m[0] lies
_NOTES = const(3)  # the listener's, zero at first
_WANT_HEADINGS = const(0x8000)  # the text of every row, in case it is the heading row
_TABLE = const(128)
_CELL = const(1024)
_CR_CLASS = const(1)  # this class and the one below it are white space
_TR_TAG = const(2512)

# A cell that reaches into later rows takes two words: its row's frame and how many rows it still
# covers; then its first column and the one after its last.
_HALF = const(12)
_LOW = const((1 << _HALF) - 1)
_TO_THE_END = const(_LOW)


class Grid:
    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.width = columns = engine.buffers.limits.columns
        self.spans = array("i", range(2 * columns))
        self.wanted = bytearray(
            columns + 1
        )  # a flag for each column, and one for every row and cell
        self.listeners: list[tuple[Callable[[int], None], int]] = []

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

    def too_wide(self) -> None:
        self.engine.past_limit("columns", "the cells that span rows at once go")

    def tell(self, frame: int, first: int, end: int) -> None:
        # From the last, since a listener may remove itself.
        at = len(self.listeners)
        while at:
            at -= 1
            callback, column = self.listeners[at]
            if column < 0 or first <= column < end:
                callback(frame)


@micropython.viper
def place(w: ptr32, m: ptr8, grid: object) -> int:
    """Follow the table, section, row or cell that has just opened."""
    spans = ptr32(grid.spans)
    wanted = ptr8(grid.wanted)
    columns = int(grid.width)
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
        if w[_WANTS] & _WANT_HEADINGS:
            grid.remember(grid.engine.words, grid.headings)
        if row == top and wanted[columns]:
            grid.tell(top, 0, 0)
        return 0

    # The only attributes that a grid asks for are colspan and rowspan, but other fields may.
    width = 1
    height = 1
    record = w[_AREA]
    while record < w[_OUT]:
        name = record + _RECORD_NAME
        end = w[_BYTES_AT + (record >> 2)] & ~_VALUE_CUT
        # Their names fill two words, after the length.
        if w[_BYTES_AT + 1 + (name >> 2)] == int(0x6E617073):  # span
            at = name + 8
            while at < end and (m[m[at]] <= _CR_CLASS or m[at] == 43):  # +
                at += 1
            number = -1
            while at < end and m[at] >= 48 and m[at] <= 57 and number < _LAST_COLUMN:
                number = (0 if number < 0 else number * 10) + m[at] - 48
                at += 1
            if w[_BYTES_AT + (name >> 2)] == int(0x6C6F6307) and number > 0:  # col
                width = number
            elif w[_BYTES_AT + (name >> 2)] == int(0x776F7207) and number >= 0:  # row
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
            grid.too_wide()
            return 0
        spans[used] = row << _HALF | height - 1
        spans[used + 1] = column << _HALF | end
        w[_SPANNING] = used + 2
    if w[_WANTS] & _WANT_HEADINGS:
        grid.remember(grid.engine.words, grid.headings)
    at = column
    while at < end and at < columns and not wanted[at]:
        at += 1
    if wanted[at if at < end and at < columns else columns]:
        grid.tell(top, column, end)
    return 0
