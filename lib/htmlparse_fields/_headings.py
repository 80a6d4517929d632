"""The headings of a `table` without `fields`.

A row is known to be the heading row only when its telling cell has gone by. So until then the text
of every row goes through the folded lane, and this notes where each cell's text starts and ends.
"""

from array import array

from htmlparse_core._viper import const, micropython, ptr32

from . import Unreadable
from ._capture import Clip
from ._shape import decode

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

    from ._engine import Engine
    from ._field import Field, Match

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_SMALL = const(0x3FFFFFFF)  # the largest word
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_LAST_COLUMN = const(1023)
_TOP = const(25)  # the current element's frame
_CELL_TEXT_END = const(36)  # where the folded lane ended after the latest text in a cell
_CELLS = const(37)  # the words in use of the remembered cells
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_WANT_HEADINGS = const(0x8000)  # the text of every row, in case it is the heading row
_CELL = const(1024)

# A stack of these records, for the cells of the open rows.
_CELL_PLACE = const(0)  # its frame, above its first column
_TEXT_START = const(1)
_TEXT_END = const(2)
_CELL_SIZE = const(3)
_COLUMN_BITS = const(10)
_WIDTH_SHIFT = const(20)  # its width lies above where its text starts
_POSITION = const((1 << _WIDTH_SHIFT) - 1)
_STILL_OPEN = const(_SMALL)


class Headings(Clip):
    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.source = _FOLDED_TEXT
        self.cells = array("i", range(_CELL_SIZE * (engine.buffers.limits.columns + 1)))
        self.size = len(self.cells)
        engine.grid.headings = self
        engine.grid.remember = _remember

    def begin(self) -> None:
        self.lane = self.engine.open_lane(_FOLDED_TEXT, self)

    def drain(self) -> int:
        """Keep as much of the latest text as one value may take, while any table needs it."""
        if not self.engine.needs & _WANT_HEADINGS:
            self.engine.close_lane(_FOLDED_TEXT, self)
        return self.lane.used - self.lane.limit  # type: ignore[no-any-return]

    def of_row(self, field: "Field", match: "Match") -> "list[str | None]":
        """The key of each column, from the row that is closing."""
        engine, cells = self.engine, self.cells
        w = engine.words
        frame = w[_TOP] + _FRAME_SIZE
        own = [at for at in range(0, w[_CELLS], _CELL_SIZE) if cells[at] >> _COLUMN_BITS == frame]
        width = w[w[_TOP] + _NOTES] >> _COLUMN_SHIFT
        keys: list[str | None] = [None] * min(width, engine.buffers.limits.columns)
        try:
            if width > len(keys) or w[_CELLS] == len(cells):
                raise Unreadable(engine.too_wide())
            for at in own:
                first = cells[at] & _LAST_COLUMN
                text = self.text(at)
                for column in range(first, first + (cells[at + _TEXT_START] >> _WIDTH_SHIFT)):
                    key, count = text, 1
                    while key in keys:
                        count += 1
                        key = f"{text} {count}"
                    keys[column] = key
        except Unreadable as failure:
            match.raw = Unreadable(f"its heading row cannot be read: {failure}")
        return keys

    def text(self, at: int) -> str:
        lane = self.lane
        end = self.cells[at + _TEXT_END]
        if end == _STILL_OPEN:
            end = self.engine.words[_CELL_TEXT_END]
        now = lane.dropped + lane.used
        self.start = now - (now - self.cells[at + _TEXT_START] & _POSITION)
        end = max(self.start, now - (now - end & _POSITION))
        raw = self.cut(end - lane.dropped)
        if isinstance(raw, Unreadable):
            raise raw
        return decode(raw, self.engine.charset_for(raw), True)

    def read_cell(self, field: "Field", row: "Match", keys: "list[str | None]") -> None:
        engine = self.engine
        clip = Clip(engine, _FOLDED_TEXT)

        def cell_closed() -> None:
            value = field.shaped_in(row, clip.finish(), True)
            for key in keys:
                if key is not None:
                    row.raw[key] = value

        engine.watch(engine.words[_TOP], cell_closed)


@micropython.viper
def _remember(w: ptr32, headings: object) -> int:
    cells = ptr32(headings.cells)
    lane = headings.lane
    position = int(lane.dropped) + int(lane.used)
    top = w[_TOP]
    used = w[_CELLS]
    if used and cells[used - _CELL_SIZE + _TEXT_END] == _STILL_OPEN:
        cells[used - _CELL_SIZE + _TEXT_END] = w[_CELL_TEXT_END]
    while used and cells[used - _CELL_SIZE + _CELL_PLACE] >> _COLUMN_BITS > top:
        used -= _CELL_SIZE
    if w[top] & _CELL and used < int(headings.size):
        first = w[top + _NOTES] >> _COLUMN_SHIFT
        width = (w[top - _FRAME_SIZE + _NOTES] >> _COLUMN_SHIFT) - first
        cells[used + _CELL_PLACE] = top << _COLUMN_BITS | first
        cells[used + _TEXT_START] = width << _WIDTH_SHIFT | position & _POSITION
        cells[used + _TEXT_END] = _STILL_OPEN
        w[_CELL_TEXT_END] = position & _POSITION
        used += _CELL_SIZE
    w[_CELLS] = used
    return 0
