"""The `table` locator: a record for each row under a heading."""

from htmlparse_core._viper import const

from .._engine.field import Field, claim, drop, fill
from .._engine.rows import Heading, later_rows
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.field import Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_CONTROLS = const(1)  # in `watches`: a form control may be the value
_HAS_DATA = const(0x80000)  # a row has more than headings; a table has such a row under its heading
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_TOKEN_START = const(13)
_TOP = const(25)  # the current element's frame
_NOTES = const(3)  # the listener's, zero at first
_CELL = const(1024)


class Table(Field):
    watches = _CONTROLS

    def reset(self) -> None:
        super().reset()
        self.headings: dict[int, Heading] = {}  # by the frame of the rows of each open table

    def heading(self, cell: int) -> None:
        row = cell - _FRAME_SIZE
        if self.engine.words[cell] & _CELL and cell >= self.floor:
            if row in self.headings:
                self.headings[row].repeated(cell)
            elif not self.shut:
                run(self.engine, self.read_table(cell, row, claim(self)))

    def cell_spans(self, heading: Heading, first: int, end: int) -> None:
        """The reader of its rows keeps what such a cell holds."""

    def read_table(self, cell: int, row: int, match: "Match | None") -> "Task":
        engine, headings = self.engine, self.headings
        w = engine.words
        headings[row] = heading = Heading(engine, cell, 0)
        # It may be in a record, or `within` an element, that ends before the table does.
        floor = max(row - 2 * _FRAME_SIZE, self.floor)
        if match:
            match.shaped = True
            records: list[Any] = []
            in_heading = True
            if floor <= row:
                yield row
            heading.row_ended(row)
            keys = None if self.records.fields else engine.headings.of_row(match, row)
            above: dict[int, Any] = {}  # by column

            def read(row: int) -> bool:
                nonlocal in_heading
                # The heading cell itself may reach down over sub-headings.
                in_heading = in_heading and heading.is_spanned(row)
                if not in_heading:
                    run(engine, read_row(row))
                return True

            def read_row(row: int) -> "Task":
                nonlocal in_heading
                record, heading.first_end = self.records.open(row), 0
                if keys is not None:
                    yield from engine.headings.read_row(self, match, record, keys, above)
                # The sub-fields' own tasks come to wait on the row later, and so end first.
                yield row
                self.records.close(self, record)
                end = w[row + _NOTES] >> _COLUMN_SHIFT
                reaches = end > heading.column or end and heading.is_spanned(row)
                if reaches and heading.has_values(row, heading.first_end) and match in self.queue:
                    self.records.keep(self, match, records, record)
                else:
                    drop(self, record)
                in_heading = heading.skipped == w[_TOKEN_START]
                if in_heading and keys is not None:
                    above.clear()  # a heading that reaches down is no value
                    if heading.column < end and w[row - 2 * _FRAME_SIZE + _NOTES] & _HAS_DATA:
                        keys[:] = engine.headings.of_row(match, row)

            if not match.raw:
                yield from later_rows(engine, row, floor, read)
            fill(self, match, match.raw or records)
        if floor <= row and w[_TOP] != floor:
            yield floor
        del headings[row]
