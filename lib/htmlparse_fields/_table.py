"""The `table` locator: a record for each row under a heading."""

from htmlparse_core._viper import const

from ._field import Field

if False:
    from typing import Any

    from ._field import Match

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_CELL = const(1024)


class Table(Field):
    headings: "Any" = None  # without `fields`, rows are keyed by these

    def reset(self) -> None:
        super().reset()
        self.tables: list[int] = []  # the frames of the open ones that have the heading

    def heading(self, cell: int) -> None:
        engine = self.engine
        if self.shut or cell < self.floor or not engine.words[cell] & _CELL:
            return
        table = engine.grid.table_of(cell)
        if table not in self.tables:
            self.tables.append(table)
            engine.watch(table, self.tables.pop)
            match = self.match()
            if match:
                Rows(self, match, table, cell)


class Rows:
    """Reads the rows of one table."""

    def __init__(self, field: Table, match: "Match", table: int, heading: int) -> None:
        self.field = field
        self.match = match
        self.table = table
        self.column = field.engine.grid.columns(heading)[0]
        self.rows: Any = []
        self.listener = None
        self.reached = False
        match.shaped = True
        field.engine.watch(heading - _FRAME_SIZE, self.start)
        # It may be in a record, or `within` an element, that ends before the table does.
        field.engine.watch(max(table, field.floor), self.end)

    def start(self) -> None:
        field = self.field
        self.keys = field.headings and field.headings.of_row(self.field, self.match)
        self.listener = field.engine.grid.listen(self.opened)

    def opened(self, frame: int) -> None:
        field = self.field
        engine = field.engine
        if engine.grid.table_of(frame) != self.table or self.match not in field.queue:
            return
        if engine.words[frame] & _CELL:
            first, end = engine.grid.columns(frame)
            self.reached = self.reached or first <= self.column < end
            if field.headings:
                field.headings.read_cell(field, self.row, self.keys[first:end])
            return
        self.reached = False
        self.row = field.records.open(field, frame)
        engine.watch(frame, self.row_closed)

    def row_closed(self) -> None:
        records = self.field.records
        records.close(self.field, self.row)
        if self.reached:
            records.keep(self.field, self.match, self.rows, self.row)
        else:
            self.field.engine.kept -= self.row.size

    def end(self) -> None:
        self.field.engine.grid.ignore(self.listener)
        self.field.fill(self.match, self.match.raw or self.rows)
