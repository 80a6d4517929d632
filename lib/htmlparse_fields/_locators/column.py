"""The `column` locator: the cells under a heading."""

from htmlparse_core._viper import const

from .._engine.capture import end_clip
from .._engine.field import Field, Match, claim, drop, fill, fresh, start_value
from .._engine.rows import Heading, later_rows
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_CONTROLS = const(1)  # in `watches`: a form control may be the value
_FIRST_CELL = const(0x80000)
_HAS_DATA = const(0x80000)  # a row has more than headings; a table has such a row under its heading
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_TOP = const(25)  # the current element's frame
_SPANNING = const(39)  # the words in use of the cells that reach into later rows
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_CELL = const(1024)


class Column(Field):
    offset = 0
    keyed = False  # it has a `row`
    table: "Any" = None  # the `table` field that it is part of
    watches = _CONTROLS

    def forget(self) -> None:
        # Headings outlast a record, since a record may be one row.
        self.headings: dict[int, Heading] = {}  # by the frame of each open table's rows
        self.named = False  # the row that is open is the one wanted

    def heading(self, cell: int) -> None:
        engine = self.engine
        row = cell - _FRAME_SIZE
        if not engine.words[cell] & _CELL or not engine.selectors[self.owner]:
            return
        heading = self.headings.get(row)
        if heading and not (heading.has_rows and self.gives_way(heading)):
            return heading.repeated(cell)
        heading = Heading(engine, cell, self.offset)
        if heading.column >= engine.buffers.limits.columns:
            return self.fail(engine.too_much("columns"))
        self.headings[row] = heading
        run(engine, self.read_table(row, heading))

    def gives_way(self, heading: Heading) -> bool:
        """In a `table`, the last such heading before the rows is the one."""
        return not self.table.records.current if self.table else heading.is_early

    def awaits_mark(self) -> bool:
        field: Field | None = self
        while field:
            for gate in field.marks:
                if not gate.is_open:
                    return True
            field = field.parent
        return False

    def read_table(self, row: int, heading: Heading) -> "Task":
        def read(row: int) -> bool:
            if self.headings.get(row) is not heading or not self.engine.selectors[self.owner]:
                return False
            # Other tables than a `table` field's own may have its sub-fields' headings.
            if (not self.table or self.table.headings) and not (self.keyed and heading.column):
                run(self.engine, self.read_row(row, heading, False))
            return True

        w, table = self.engine.words, row - 2 * _FRAME_SIZE
        is_first = w[row + _FRAME_SIZE + _NOTES] & _FIRST_CELL
        yield row
        is_alone = is_first and heading.end == w[row + _NOTES] >> _COLUMN_SHIFT
        is_title = bool(is_alone) and heading.end > heading.first + 1
        heading.row_ended(row)
        heading.is_early = not self.table and (is_title or self.awaits_mark())
        if not (self.keyed and heading.column):
            run(self.engine, later_rows(self.engine, row, table, read))
        yield table
        self.headings.pop(row, None)

    def row_named(self, cell: int) -> None:
        w, row = self.engine.words, cell - _FRAME_SIZE
        heading = self.headings.get(row)
        if heading and heading.has_rows and w[cell + _NOTES] & _FIRST_CELL:
            first = w[cell + _NOTES] >> _COLUMN_SHIFT
            heading.has_key = heading.has_key or not first
            if heading.column >= w[row + _NOTES] >> _COLUMN_SHIFT:
                run(self.engine, self.read_row(row, heading, first > 0))
            elif heading.column == first == 0:
                self.named = True

    def cell_spans(self, heading: Heading, first: int, end: int) -> None:
        """A cell that spans rows has opened. Where cells are counted, it counts once."""
        if heading.has_rows and first <= heading.column < end and (self.keyed or self.index == 0):
            run(self.engine, self.read_above(heading))

    def read_above(self, heading: Heading) -> "Task":
        heading.above, match = None, Match()
        self.above = match
        start_value(self, match, _FOLDED_TEXT)
        yield self.engine.words[_TOP]
        match.raw = end_clip(self.engine, match.clip)
        drop(self, match)
        heading.above, self.above = match, None

    def read_row(self, row: int, heading: Heading, is_inner_key: bool) -> "Task":
        """An inner key is the row's first cell only since a cell above reaches down beside it."""
        w, column = self.engine.words, heading.column
        # Where the wanted cell is the one that names its row, it is read on the off chance.
        is_key = self.keyed and not column
        is_spanned = w[_SPANNING] and heading.is_spanned(row)
        if is_spanned and (is_key or not heading.above):
            return
        while not is_spanned and w[row + _NOTES] >> _COLUMN_SHIFT <= column:
            yield row + _NEXT_CHILD
            if w[_TOP] == row:
                return
        match = claim(self, False)
        if not match:
            if is_key:
                yield w[_TOP]
                self.named = False
            return
        first_end = 0
        if is_spanned:
            above = heading.above
            raw, match.folded, match.secret = fresh(above.raw), above.folded, above.secret
        else:
            cell = w[_TOP]
            start_value(self, match, _FOLDED_TEXT)
            yield cell
            raw = end_clip(self.engine, match.clip)
            if w[cell + _NOTES] & _FIRST_CELL and not w[cell + _NOTES] >> _COLUMN_SHIFT:
                first_end = w[row + _NOTES] >> _COLUMN_SHIFT
        is_match, self.named = self.named or not is_key, False
        is_th = not (is_spanned or w[row + _NOTES] & _HAS_DATA)
        may_be_heading = heading.is_watching or heading.next_row or is_th
        if heading.is_early or may_be_heading or is_spanned or first_end > 1:
            yield row
            is_match = is_match and heading.has_values(row, 0 if is_key else first_end)
        is_match = is_match and self.headings.get(row) is heading
        if is_match and is_inner_key:
            match.raw = raw  # for a record that ends before the table does
            yield row - 2 * _FRAME_SIZE
            is_match = not heading.has_key
        fill(self, match, raw if is_match else None)
