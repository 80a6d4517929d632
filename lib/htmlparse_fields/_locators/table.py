"""The `table` locator: a record for each row under a heading."""

from htmlparse_core._viper import const

from .._engine.field import Field, claim, drop, fill
from .._engine.grid import free_column, later_rows
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.field import Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_TOP = const(25)  # the current element's frame
_SPANNING = const(39)  # the words in use of the cells that reach into later rows
_NOTES = const(3)  # the listener's, zero at first
_CELL = const(1024)


class Table(Field):
    def reset(self) -> None:
        super().reset()
        self.rows: list[int] = []  # the frame of the rows of each open table that has the heading

    def heading(self, cell: int) -> None:
        row = cell - _FRAME_SIZE
        if self.engine.words[cell] & _CELL and cell >= self.floor:
            if not (self.shut or row in self.rows):
                run(self.engine, self.read_table(cell, row, claim(self)))

    def read_table(self, cell: int, row: int, match: "Match | None") -> "Task":
        engine, rows = self.engine, self.rows
        w = engine.words
        column = w[cell + _NOTES] >> _COLUMN_SHIFT
        # It may be in a record, or `within` an element, that ends before the table does.
        floor = max(row - 2 * _FRAME_SIZE, self.floor)
        rows.append(row)
        if match:
            match.shaped = True
            records: list[Any] = []
            in_heading = True
            if floor <= row:
                yield row
            keys = None if self.records.fields else engine.headings.of_row(match, row)

            def read(row: int) -> bool:
                nonlocal in_heading
                # The heading cell itself may reach down over sub-headings.
                if in_heading and free_column(engine.spans, w[_SPANNING], row, column) == column:
                    in_heading = False
                if not in_heading:
                    run(engine, read_row(row))
                return True

            def read_row(row: int) -> "Task":
                record = self.records.open(row)
                if keys is None:
                    yield row
                else:
                    yield from engine.headings.read_row(self, record, keys)
                self.records.close(self, record)
                if w[row + _NOTES] >> _COLUMN_SHIFT > column and match in self.queue:
                    self.records.keep(self, match, records, record)
                else:
                    drop(self, record)

            if not match.raw:
                yield from later_rows(engine, row, floor, read)
            fill(self, match, match.raw or records)
        if floor <= row and w[_TOP] != floor:
            yield floor
        rows.remove(row)
