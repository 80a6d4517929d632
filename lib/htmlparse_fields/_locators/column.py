"""The `column` locator: the cells under a heading."""

from htmlparse_core._viper import const

from .._engine.capture import end_clip
from .._engine.field import Field, claim, fill, start_value
from .._engine.grid import later_rows
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_FIRST_CELL = const(0x80000)
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_TOP = const(25)  # the current element's frame
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_CELL = const(1024)


class _Heading:
    has_rows = False  # its own row has ended
    is_early = False  # it is a title, or came before the `section` or `after`: a later one wins

    def __init__(self, column: int) -> None:
        self.column = column


class Column(Field):
    offset = 0
    keyed = False  # it has a `row`
    table: "Any" = None  # the `table` field that it is part of

    def forget(self) -> None:
        # Headings outlast a record, since a record may be one row.
        self.headings: dict[int, _Heading] = {}  # by the frame of each open table's rows
        self.named = False  # the row that is open is the one wanted

    def heading(self, cell: int) -> None:
        engine = self.engine
        row = cell - _FRAME_SIZE
        if not engine.words[cell] & _CELL or not engine.selectors[self.owner]:
            return
        earlier = self.headings.get(row)
        if earlier and not (earlier.has_rows and self.gives_way(earlier)):
            return
        column = (engine.words[cell + _NOTES] >> _COLUMN_SHIFT) + self.offset
        if column >= engine.buffers.limits.columns:
            return self.fail(engine.too_much("columns"))
        self.headings[row] = _Heading(column)
        run(engine, self.read_table(row, self.headings[row]))

    def gives_way(self, heading: _Heading) -> bool:
        """In a `table`, the last such heading before the rows is the one."""
        return not self.table.records.current if self.table else heading.is_early

    def awaits_mark(self) -> bool:
        field: Field | None = self
        while field and all(gate.is_open for gate in field.marks):
            field = field.parent
        return bool(field)

    def read_table(self, row: int, heading: _Heading) -> "Task":
        def read(row: int) -> bool:
            if self.headings.get(row) is not heading or not self.engine.selectors[self.owner]:
                return False
            # Other tables than a `table` field's own may have its sub-fields' headings.
            if not self.table or self.table.rows:
                run(self.engine, self.read_row(row, heading))
            return True

        w, table = self.engine.words, row - 2 * _FRAME_SIZE
        cell, end = w[row + _FRAME_SIZE + _NOTES], w[row + _NOTES] >> _COLUMN_SHIFT
        yield row
        is_alone = cell & _FIRST_CELL and end == w[row + _NOTES] >> _COLUMN_SHIFT
        is_title = bool(is_alone) and end > (cell >> _COLUMN_SHIFT) + 1
        heading.has_rows = True
        heading.is_early = not self.table and (is_title or self.awaits_mark())
        if not (self.keyed and heading.column):
            run(self.engine, later_rows(self.engine, row, table, read))
        yield table
        self.headings.pop(row, None)

    def row_named(self, cell: int) -> None:
        w, row = self.engine.words, cell - _FRAME_SIZE
        heading = self.headings.get(row)
        if heading and heading.has_rows and w[cell + _NOTES] & _FIRST_CELL:
            if heading.column >= w[row + _NOTES] >> _COLUMN_SHIFT:
                run(self.engine, self.read_row(row, heading))
            elif heading.column == w[cell + _NOTES] >> _COLUMN_SHIFT == 0:
                self.named = True

    def read_row(self, row: int, heading: _Heading) -> "Task":
        w, column = self.engine.words, heading.column
        while w[row + _NOTES] >> _COLUMN_SHIFT <= column:
            yield row + _NEXT_CHILD
            if w[_TOP] == row:
                return
        if w[w[_TOP] + _NOTES] >> _COLUMN_SHIFT > column:  # a cell above reaches into it
            return
        # Where the wanted cell is the one that names its row, it is read on the off chance.
        is_key = self.keyed and not column
        match = claim(self, not (is_key or heading.is_early))
        if match:
            clip = start_value(self, match, _FOLDED_TEXT)
            yield w[_TOP]
            raw = end_clip(self.engine, clip)
            is_match, self.named = self.named or not is_key, False
            if heading.is_early:
                yield row
            fill(self, match, raw if is_match and self.headings.get(row) is heading else None)
        elif is_key:
            yield w[_TOP]
            self.named = False
