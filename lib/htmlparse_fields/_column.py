"""The `column` locator: the cells under a heading."""

from htmlparse_core._viper import const

from ._field import Field

if False:
    from typing import Any

    from ._field import Match

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_FIRST_CELL = const(0x80000)
_TOP = const(25)  # the current element's frame
_NOTES = const(3)  # the listener's, zero at first
_CELL = const(1024)


class Column(Field):
    offset = 0
    keyed = False  # it has a `row`
    columns: "dict[int, int]"  # by the frame of each open table that has the heading

    def begin(self) -> None:
        # Headings outlast a record, since a record may be one row.
        while self.columns:
            self.columns.popitem()
        self.key_cell = 0

    def heading(self, cell: int) -> None:
        engine = self.engine
        grid = engine.grid
        if not engine.words[cell] & _CELL or not engine.selectors[self.owner]:
            return
        table = grid.table_of(cell)
        if table in self.columns:
            return
        column = grid.columns(cell)[0] + self.offset
        if column >= engine.buffers.limits.columns:
            return self.fail(engine.too_wide())
        self.columns[table] = -1
        engine.watch(table, lambda: self.columns.pop(table))

        def heading_row_closed() -> None:
            self.columns[table] = column
            if not self.keyed or not column:
                self.listen(table, table, column)

        engine.watch(cell - _FRAME_SIZE, heading_row_closed)

    def listen(self, table: int, until: int, column: int) -> None:
        grid = self.engine.grid

        def cell_opened(cell: int) -> None:
            if not self.engine.selectors[self.owner]:
                grid.ignore(listener)
            elif self.engine.words[cell] & _CELL and grid.table_of(cell) == table:
                self.read(cell, self.keyed and until == table)

        listener = grid.listen(cell_opened, column)
        self.engine.watch(until, lambda: grid.ignore(listener))

    def read(self, cell: int, is_key: bool) -> None:
        match = self.match(1 if is_key else 0)
        if match:
            self.read_text(match, self.fill_key if is_key else self.fill)

    def fill_key(self, match: "Match", raw: "Any") -> None:
        """The wanted cell is the one that names its row, so it had to be read on the off chance."""
        is_match, self.key_cell = self.key_cell == self.engine.words[_TOP], 0
        self.fill(match, raw)
        self.confirm(match, is_match)

    def row_named(self, cell: int) -> None:
        if self.columns and self.engine.words[cell + _NOTES] & _FIRST_CELL:
            table = self.engine.grid.table_of(cell)
            column = self.columns.get(table, -1)
            if column > 0:
                self.listen(table, cell - _FRAME_SIZE, column)
            elif column == 0:
                self.key_cell = cell
