"""What a table of numbered rows offers where its headings cannot lead to its columns."""

import re
from collections.abc import Iterator

from ._document import Node
from ._offer import ROWS_SAMPLED, Column, Offer, Secrets, records, typed
from ._survey import Survey
from ._tables import Row, Table

_FEWEST_ROWS = 3
_FEWEST_READINGS = 2
_NUMBERED = re.compile(r"(\D*)(\d{1,4}):?")


class GridOffers:
    def __init__(self, survey: Survey, secrets: Secrets, taken: set[Node]) -> None:
        """The cells that are read join `taken`."""
        self._survey = survey
        self._secrets = secrets
        self._taken = taken

    def __iter__(self) -> Iterator[Offer]:
        for node in self._survey.document.by_tag["table"]:
            table = self._survey.tables.around(node)
            rows = [row for row in table.rows if row[1:] and _NUMBERED.fullmatch(row[0].text)]
            if len(rows) < _FEWEST_ROWS or len(set(map(len, rows))) > 1:
                continue
            cells = {cell.node for row in rows for cell in row}
            if self._taken.isdisjoint(cells):
                read = self._under_repeated_headings if table.heading_rows else self._by_position
                if offers := list(read(table, rows)):
                    self._taken |= cells
                    yield from offers

    def _by_position(self, table: Table, rows: list[Row]) -> Iterator[Offer]:
        """A script writes the headings, in the user's language."""
        names, first = [row[0].text for row in rows], rows[0][0].node.parent
        section = first and first.parent
        if not first or not section or len(section.children) - first.nth + 1 != len(rows):
            return
        if len(set(names)) < len(rows) or len({re.sub(r"\d", "", it) for it in names}) > 1:
            return
        columns = []
        for at, cells in enumerate(zip(*rows[:ROWS_SAMPLED], strict=True), 1):
            texts = [cell.text for cell in cells]
            shaping = typed(texts, "", "", self._survey.decimal_mark) if at > 1 else {}
            field = {"css": f"tr > :nth-child({at})"} | shaping
            columns += [Column((f"column {at}",), field, texts, at == 1)] * any(texts)
        if sum(it.field.get("type") == "float" for it in columns) >= _FEWEST_READINGS:
            each = f"{self._survey.selectors.path(section)} > tr:nth-child(n+{first.nth})"
            if offer := records({"each": each}, columns, len(columns[0].texts), self._secrets):
                yield offer._replace(name=table.node.attrs.get("id") or "rows")

    def _under_repeated_headings(self, table: Table, rows: list[Row]) -> Iterator[Offer]:
        """Each group of rows numbers itself anew, so a column is a list."""
        headings = {tuple(cell.text for cell in table.rows[it]) for it in table.heading_rows}
        if len(headings) > 1 or len(table.heading_rows) < 2:
            return
        number = table.places[rows[0][0].node][0]
        for cells in list(zip(*rows, strict=True))[1:]:
            heading = table.heading(number, cells[0].column)
            name, texts = heading.field["column"] if heading else "", [it.text for it in cells]
            shaping = typed(texts, "", name, self._survey.decimal_mark)
            if heading and "type" in shaping and len(self._survey.tables.headed(name)) == 1:
                yield Offer(name, heading.field | {"all": True} | shaping, ", ".join(texts))
