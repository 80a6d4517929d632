"""Tables: which row holds the headings, which column names the rows, and `column` fields."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from htmlparse_mp import Limits

from ._candidate import COLUMN, DOUBT, Anchor, Candidate, Field, narrowed
from ._document import CELLS, Document, Node, label_key
from ._wording import doubt, is_address

_WIDEST = Limits().columns
_HEADING_CLASS = re.compile(r"head|hdr|title|(?<![a-z])th(?![a-z])", re.IGNORECASE)
_KEY_HEADING = re.compile(
    r"#|\b(?:id|no|nr|number|index|port|channel|ch|kanal|outlet|slot|zone|input|unit)\b", re.I
)
_NAME_HEADING = re.compile(
    r"(?:sensor ?)?(?:name)?|parameter|item|probe|bezeichnung", re.IGNORECASE
)


class Cell(NamedTuple):
    node: Node
    text: str  # "" if too long for a label
    column: int
    end: int


Row = list[Cell]


def is_emphasised(node: Node) -> bool:
    """Whether all of its text is bold or underlined."""
    while node.tag not in ("b", "strong", "u"):
        written = [child for child in node.children[:4] if child.text_end > child.text_start]
        if not written or _length(node) - _length(written[0]) > 2:  # a space and a colon
            return False
        node = written[0]
    return True


def _length(node: Node) -> int:
    return node.text_end - node.text_start


def _span(node: Node, name: str) -> int | None:
    found = re.match(r"\s*\+?(\d{1,4})", node.attrs.get(name, ""))
    return int(found[1]) if found else None


def covering(row: Row, column: int) -> Cell | None:
    return next((cell for cell in row if cell.column <= column < cell.end), None)


class Table:
    def __init__(self, document: Document, node: Node) -> None:
        self.node = node
        self.rows: list[Row] = []
        self.places: dict[Node, tuple[int, Cell]] = {}  # with the number of the cell's row
        self.first: dict[str, tuple[int, Cell]] = {}  # the cell that a heading's text finds
        self._keys: dict[int, int | None] = {}
        for section in node.children:
            self._add_section(document, [row for row in section.children if row.tag == "tr"])

    def _add_section(self, document: Document, rows: list[Node]) -> None:
        taken_until: dict[int, int] = {}  # for each column, the first row that no rowspan covers
        for number, row in enumerate(rows):
            cells, column = [], 0
            for node in (child for child in row.children if child.tag in CELLS):
                while taken_until.get(column, 0) > number:
                    column += 1
                end = column + (_span(node, "colspan") or 1)
                cell = Cell(node, document.label_of(node), column, end)
                if (height := _span(node, "rowspan")) not in (None, 1):
                    for taken in range(column, min(end, _WIDEST)):
                        taken_until[taken] = number + (height or len(rows))
                cells.append(cell)
                self.places[node] = len(self.rows), cell
                self.first.setdefault(label_key(cell.text), self.places[node])
                column = end
            self.rows.append(cells)

    @cached_property
    def heading_rows(self) -> list[int]:
        return [number for number in self._possible_headings() if self._heads_columns(number)]

    def _heads_columns(self, number: int) -> bool:
        """Two titles over a row of six cells head groups of labelled values, and no columns."""
        below = max(self.rows[number + 1 : number + 9], key=lambda r: len(_written(r)), default=[])
        over = [covering(self.rows[number], cell.column) for cell in _written(below)[1:_WIDEST]]
        return 3 * sum(bool(cell and cell.text) for cell in over) >= 2 * len(over)

    def _possible_headings(self) -> list[int]:
        wide = [number for number, row in enumerate(self.rows) if sum(map(_shows, row)) > 1]
        titled = (number for number in wide if _written(self.rows[number])[1:])
        marked = [number for number in titled if _is_set_as_headings(self.rows[number])]
        if marked and len(marked) < len(wide) and len(marked) <= max(3, len(wide) // 2):
            return [number for number in marked if _reads_as_headings(self.rows[number], True)]
        wide = [number for number in wide if _written(self.rows[number])[1:]]
        rows = [self.rows[number] for number in wide[:20]]
        if len(rows) < 2 or not _reads_as_headings(rows[0], False) or _are_pairs(rows):
            return []
        numbered = all(row[0].text.isdecimal() for row in rows[1:])
        has_corner = not rows[0][0].text and all(doubt(row[0].text) == 0 for row in rows[1:])
        return wide[:1] if len(_written(rows[0])) + has_corner > 2 or numbered else []

    def is_heading_row(self, number: int) -> bool:
        """Also where a script has yet to write the rows under it."""
        row = self.rows[number]
        at = bisect_left(self.heading_rows, number)
        is_known = self.heading_rows[at : at + 1] == [number]
        is_likely = len(_written(row)) > 2 and _reads_as_headings(row, False)
        return (is_known or is_likely) and _is_set_as_headings(row)

    def headings_over(self, number: int) -> list[int]:
        """The rows that head this one, nearest first."""
        before = bisect_left(self.heading_rows, number)
        if self.heading_rows[before : before + 1] == [number]:
            return []
        rows = self.heading_rows[max(0, before - 3) : before][::-1]
        return [row for step, row in enumerate(rows) if row == rows[0] - step]

    def rows_under(self, heading_row: int) -> list[Row]:
        following = bisect_left(self.heading_rows, heading_row + 1)
        end = (self.heading_rows[following : following + 1] or [len(self.rows)])[0]
        return [row for row in self.rows[heading_row + 1 : end] if len(row) > 1]

    def key_column(self, heading_row: int) -> int | None:
        """The first column whose texts name the rows, and are not their readings."""
        if heading_row not in self._keys:
            rows = self.rows_under(heading_row)
            keys = (n for n in range(4) if _names_rows(self.rows[heading_row], rows, n))
            self._keys[heading_row] = next(keys, None)
        return self._keys[heading_row]

    def heading(self, number: int, column: int) -> Candidate | None:
        """The `column` and `offset` that lead to this column of this row."""
        ways = []
        for heading_row in self.headings_over(number):
            row = self.rows[heading_row]
            cell = covering(row, column)
            if cell and cell.text and self.first[label_key(cell.text)][1] is cell:
                field: Field = {"column": cell.text.rstrip(": ")}
                if column > cell.column:
                    field["offset"] = column - cell.column
                repeats = sum(other.text == cell.text for other in row) > 1
                ways.append(Candidate(field, COLUMN + (doubt(cell.text, True) or 0) + repeats / 20))
        return min(ways, key=lambda way: way.risk, default=None)


def _shows(cell: Cell) -> bool:
    """Whether it has a text, an icon or a control."""
    inner = islice(cell.node.descendants(), 8)
    return bool(cell.text) or any(node.tag in ("img", "input") for node in inner)


def _written(row: Row) -> Row:
    return [cell for cell in row if cell.text]


def _is_set_as_headings(row: Row) -> bool:
    return all(
        cell.node.tag == "th"
        or is_emphasised(cell.node)
        or any(
            node.tag == "thead" or _HEADING_CLASS.search(node.attrs.get("class", ""))
            for node, _ in zip(cell.node.lineage(), range(3), strict=False)
        )
        for cell in _written(row)
    )


def _reads_as_headings(row: Row, marked: bool) -> bool:
    texts = [cell.text for cell in _written(row) if cell.text != "#"]
    if marked:
        # "Downstream | Channel values", where the second spans the rest, is the table's title.
        is_title = len(row) == 2 and row[1].end - row[1].column > 2
        return not is_title and all(doubt(text, True) is not None for text in texts)
    return (
        all(doubt(text) == 0 for text in texts)
        and len(set(texts)) == len(texts)
        and len({text.endswith(":") for text in texts}) == 1
    )


def _is_a_series(row: Row) -> bool:
    """Whether it is a label and readings of one kind. Then the plain row above may be so too."""
    return len({re.sub(r"[-+.,\d]+", "0", cell.text) for cell in row[1:]}) == 1


def _are_pairs(rows: list[Row]) -> bool:
    """Whether the rows go label, value, label, value."""
    written = [_written(row) for row in rows]
    if len(written[0]) % 2:
        return False
    names = [cell.text for row in written for cell in row[::2]]
    return len(set(names)) == len(names) and all(doubt(name) is not None for name in names)


def _names_rows(headings: Row, rows: list[Row], column: int) -> bool:
    texts = [cell.text for row in rows if (cell := covering(row, column)) and cell.text]
    # A few repeats are allowed: unused channels are all 0.
    if 2 * len(set(texts)) <= len(rows):
        return False
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 7]
    heading = covering(headings, column)
    counts = len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))
    numbered = counts or bool(heading and _KEY_HEADING.search(heading.text))
    kinds = Counter(
        doubt(text) is not None or is_address(text) or (numbered and len(text) < 9)
        for text in texts
    )
    is_named = not column and bool(heading and _NAME_HEADING.fullmatch(heading.text))
    return kinds[True] >= (1 if is_named else 4) * kinds[False]


class Tables:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._tables: dict[Node, Table] = {}
        self._columns: dict[tuple[str, int], dict[str | None, list[int]]] = {}

    def around(self, node: Node) -> Table:
        table = node.closest("table") or node
        if table not in self._tables:
            self._tables[table] = Table(self._document, table)
        return self._tables[table]

    def headed(self, heading: str) -> list[Table]:
        """The tables that have a cell with this text."""
        cells = self._document.by_label.get(label_key(heading), ())
        tables = dict.fromkeys(self.around(cell) for cell in cells if cell.tag in CELLS)
        return [table for table in tables if label_key(heading) in table.first]

    def locators(self, node: Node, anchors: Iterable[Anchor]) -> Iterator[Candidate]:
        table = self.around(node)
        if node not in table.places:
            return
        number, cell = table.places[node]
        locator = table.heading(number, cell.column)
        if not locator:
            return
        row = table.rows[number]
        matches = self._matches(locator.field["column"], locator.field.get("offset", 0))
        if len(row) == 2:  # "Name | Value" says less than the row's own label
            locator = locator.plus({}, 0.2)
        top = table.headings_over(number)[0]
        if not _is_set_as_headings(table.rows[top]) and _is_a_series(row):
            locator = locator.plus({}, 0.5)
        key = row[0]
        key_column = table.key_column(top)
        if key is not cell and key.text and key.column == key_column:
            keyed = locator.plus({"row": key.text.rstrip(": ")})
            yield from narrowed(keyed, matches[label_key(key.text)], node.start, anchors)
        # Any row is a position, the first included, unless it is the only one.
        alone = len(matches[None]) == 1
        for way in narrowed(locator, matches[None], node.start, (), by_name=alone):
            yield way.plus({}, 0 if alone else DOUBT / 2)

    def _matches(self, heading: str, offset: int) -> dict[str | None, list[int]]:
        """Where the cells of a column are: by the key of their row, and under None all of them."""
        if (heading, offset) not in self._columns:
            matches: dict[str | None, list[int]] = defaultdict(list)
            for table in self.headed(heading):
                number, top = table.first[label_key(heading)]
                for row in table.rows[number + 1 :]:
                    if cell := covering(row, top.column + offset):
                        matches[None].append(cell.node.start)
                        matches[label_key(row[0].text)].append(cell.node.start)
            for offsets in matches.values():
                offsets.sort()
            self._columns[heading, offset] = matches
        return self._columns[heading, offset]
