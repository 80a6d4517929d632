"""The headings of a `table` without `fields`.

A row is known to be the heading row only when its telling cell has gone by. So until then the text
of every row goes through the folded lane, and heading_cells.py notes where each cell's text lies.
"""

from array import array

from htmlparse_core._viper import const

from .. import Failure
from .._engine.capture import close_lane, end_clip, open_lane
from .._engine.field import shaped, spend, start_value
from .._engine.grid import free_column
from .._values.shape import decode
from .heading_cells import remember

if False:
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Field, Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_COLUMN_BITS = const(10)
_WIDTH_SHIFT = const(20)  # a cell's width lies above where its text starts
_TEXT_MASK = const(0xFFFFF)  # a place in the folded lane is counted modulo this
_STILL_OPEN = const(0x3FFFFFFF)  # in place of where a cell's text ends
_LAST_COLUMN = const(1023)
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_CELL_TEXT_END = const(36)  # where the folded lane ended after the latest text in a cell
_CELLS = const(37)  # the words in use of the remembered cells
_SPANNING = const(39)  # the words in use of the cells that reach into later rows
_NOTES = const(3)  # the listener's, zero at first
_TEXT_START = const(1)
_TEXT_END = const(2)
_CELL_SIZE = const(3)
_FOLDED_TEXT = const(0)
_WANT_HEADINGS = const(128)  # the text of every row, in case it is the heading row
_CELL = const(1024)


class Headings:
    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.size = _CELL_SIZE * (engine.buffers.limits.columns + 1)
        self.cells = array("i", range(self.size))
        self.note = remember
        self.lane: Any = None
        self.tap = self.wrap  # kept, since each look-up makes a new bound method

    def begin(self) -> None:
        self.lane = open_lane(self.engine, _FOLDED_TEXT, self.tap)

    def wrap(self) -> None:
        if not self.engine.words[_WANTS] & _WANT_HEADINGS:
            close_lane(self.engine, _FOLDED_TEXT, self.tap)

    def of_row(self, match: "Match", row: int) -> "list[str | None]":
        """The key of each column, from the row that is closing."""
        engine, cells = self.engine, self.cells
        w = engine.words
        width = w[row + _NOTES] >> _COLUMN_SHIFT
        keys: list[str | None] = [None] * min(width, engine.buffers.limits.columns)
        try:
            if width > len(keys) or w[_CELLS] == len(cells):
                raise engine.too_much("columns")
            for at in range(0, w[_CELLS], _CELL_SIZE):
                if cells[at] >> _COLUMN_BITS != row + _FRAME_SIZE:
                    continue
                first = cells[at] & _LAST_COLUMN
                text = self.text(at)
                for column in range(first, first + (cells[at + _TEXT_START] >> _WIDTH_SHIFT)):
                    key, count = text, 1
                    while key in keys:
                        count += 1
                        key = f"{text} {count}"
                    keys[column] = key
        except Failure as failure:
            match.raw = failure.about("its heading row cannot be read")
        return keys

    def text(self, at: int) -> str:
        lane = self.lane
        end = self.cells[at + _TEXT_END]
        if end == _STILL_OPEN:
            end = self.engine.words[_CELL_TEXT_END]
        now = lane.dropped + lane.used
        start = lane.used - (now - self.cells[at + _TEXT_START] & _TEXT_MASK)
        raw = lane.cut(start, max(start, lane.used - (now - end & _TEXT_MASK)))
        if raw is None:
            raise self.engine.too_much("value")
        return decode(raw.strip(b" "), self.engine.page_charset(), True)

    def read_row(
        self, field: "Field", table: "Match", record: "Match", keys: "list[Any]", above: "Any"
    ) -> "Task":
        """`above` keeps, for each column, what the latest cell that spans rows holds."""
        engine = self.engine
        w = engine.words
        row = w[_TOP]
        for column in range(len(keys)) if w[_SPANNING] else ():
            if column in above and free_column(engine.spans, w[_SPANNING], row, column) != column:
                _put(field, record, keys[column], above[column])
        yield row + _NEXT_CHILD
        while w[_TOP] != row:
            if w[w[_TOP]] & _CELL:
                first = w[w[_TOP] + _NOTES] >> _COLUMN_SHIFT
                start_value(field, table, _FOLDED_TEXT)
                yield w[_TOP]
                cell = end_clip(engine, table.clip), table.folded, table.secret
                for column in range(first, min(w[row + _NOTES] >> _COLUMN_SHIFT, len(keys))):
                    _put(field, record, keys[column], cell)
                    if w[_SPANNING]:
                        above[column] = cell
                if table.secret:
                    table.secret = False
            yield row + _NEXT_CHILD


def _put(field: "Field", record: "Match", key: "str | None", cell: "Any") -> None:
    if key is not None:
        raw, record.folded, record.secret = cell
        spend(field.engine, record, raw)
        record.raw[key] = shaped(field, record, raw[:] if type(raw) is list else raw)
