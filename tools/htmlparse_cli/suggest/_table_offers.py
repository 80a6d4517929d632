"""What a table with headings offers to a draft: keyed records, or else its cells one by one."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ._candidate import Candidate, Field, narrowed
from ._document import Node, label_key
from ._furniture import Furniture, is_prose
from ._offer import ROWS_SAMPLED, Column, Offer, Secrets, records, single, typed
from ._quantities import is_quantity, unit_in_name
from ._shaping import pictured, typed_in_part
from ._survey import Survey
from ._tables import Cell, Row, Table, covering
from ._unit_guard import guarded
from ._wording import doubt, is_unit

_MOST_COLUMNS = 64
_PLAIN = re.compile(r"val\w*|\w*wert|reading|current|actual|now|status|state", re.IGNORECASE)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:\w{3} +)+\d\d? \d\d:\d\d")


class _Headed(NamedTuple):
    """A column of the page."""

    number: int
    name: str
    field: Field
    cells: list[Cell]  # those that are not empty

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


def _data_rows(table: Table, number: int) -> list[Row]:
    rows = table.rows_under(number)[:ROWS_SAMPLED]
    widest = max(map(len, rows), default=0)
    return [row for row in rows if 2 * len(row) > widest]


def _has_banners(table: Table, number: int, rows: list[Row]) -> bool:
    """Whether rows such as "Bus A: 121 V" stand among the others, and would pass for records."""
    return len(rows) < min(len(table.rows_under(number)), ROWS_SAMPLED)


def _icon(cell: Cell) -> str:
    images = [node for node in cell.node.descendants() if node.tag == "img"]
    is_shown = len(images) == 1 and not images[0].closest("a") and "onclick" not in images[0].attrs
    return images[0].attrs.get("src", "") if is_shown else ""


class TableOffers:
    def __init__(self, survey: Survey, secrets: Secrets) -> None:
        self._survey = survey
        self._document = survey.document
        self._secrets = secrets
        self._furniture = Furniture(survey.document)
        self.taken: set[Node] = set()  # the cells that some offer reads, or passes over

    def __iter__(self) -> Iterator[Offer]:
        for node in self._document.by_tag["table"]:
            table = self._survey.tables.around(node)
            # `table` would take a later row of headings for a record.
            if all(later == row + 1 for row, later in pairwise(table.heading_rows)):
                for number in table.heading_rows[-1:]:
                    yield from self._offers(table, number)

    def _offers(self, table: Table, number: int) -> Iterator[Offer]:
        rows = _data_rows(table, number)
        if not rows or self._furniture.holds(table.node, ""):
            return
        columns = self._columns(table, rows)
        is_labelled = len(rows[0]) == 2 and doubt(rows[0][0].text) is not None
        key = self._key(table, number, columns)
        values = [column for column in columns if column is not key]
        are_alike = len(rows) > 2 and all("type" in typed(column.texts) for column in values)
        if not values or is_labelled and not (are_alike and key):
            return
        self.taken.update(cell.node for row in (table.rows[number], *rows) for cell in row)
        if _is_a_log(rows):
            return
        offer = self.records(table, number)
        if not key and len(rows) > 1:
            yield from self._by_position(table, number, values)
        elif (
            offer
            and key
            and not _names_quantities(key)
            and not any(map(_has_several_units, values))
        ):
            yield offer
        else:
            yield from self._cell_by_cell(key, values)

    def records(self, table: Table, number: int) -> Offer | None:
        """Of the rows under this row of headings."""
        rows = _data_rows(table, number)
        headed = self._columns(table, rows) if rows else []
        key, mark = self._key(table, number, headed), self._survey.decimal_mark
        columns = [
            Column(
                (it.name,),
                it.field | ({} if it is key else _shaping(it, mark)),
                it.texts,
                it is key,
            )
            for it in headed
        ]
        headings = [it.field["column"] for it in headed if "column" in it.field]
        if not headings:
            return None

        def risk(text: str) -> tuple[bool, int]:
            # `table` would take the row of sub-headings under it for a record.
            row, cell = table.first[label_key(text)]
            is_over_others = "rowspan" not in cell.node.attrs and row + 1 < first_row
            return is_over_others, len(self._document.by_label[label_key(text)])

        first_row = table.places[rows[0][0].node][0]
        heading = min(headings, key=risk)
        top = table.first[label_key(heading)][1].node
        matches = sorted(
            other.first[label_key(heading)][1].node.end
            for other in self._survey.tables.headed(heading)
        )
        anchors = self._survey.anchors.before(top)
        ways = narrowed(Candidate({"table": heading}, 0), matches, top.end, anchors)
        locator = min(ways, key=lambda way: way.risk).field
        if key and len(set(key.texts)) < len(rows):  # unused channels are all 0
            locator = locator | {"default": None}
        if key and _has_banners(table, number, rows) and "".join(key.texts).isdecimal():
            locator = locator | {"default": None}
            numbered = key.field | {"match": r"^(\d+)$"}
            columns = [it._replace(field=numbered) if it.is_key else it for it in columns]
        offer = records(locator, columns, len(rows), self._secrets)
        name = self._title(table, top) or (key and "column" in key.field and key.name) or "rows"
        return offer and offer._replace(name=name)

    def _columns(self, table: Table, rows: list[Row]) -> list[_Headed]:
        first, columns = table.places[rows[0][0].node][0], []
        for number in range(min(rows[0][-1].end, _MOST_COLUMNS)):
            heading = table.heading(first, number)
            cells = [cell for row in rows if (cell := covering(row, number))]
            written = [cell for cell in cells if cell.text]
            icons = [cell._replace(text=icon) for cell in cells if (icon := _icon(cell))]
            if (number or len(rows) == 1) and any(
                self._furniture.is_command(it.node) for it in written
            ):
                continue
            if (
                heading
                and (written or icons)
                and not (written and all(is_prose(c.text) for c in written))
            ):
                field = heading.field | ({} if written else {"attr": "src"})
                name = _name(table, first, number)
                columns.append(_Headed(number, name, field, written or icons))
            elif not heading and not number and written:  # under an empty corner
                columns.append(_Headed(number, "name", {"css": "td, th"}, written))
        return columns

    def _key(self, table: Table, number: int, columns: list[_Headed]) -> _Headed | None:
        return next((it for it in columns if it.number == table.key_column(number)), None)

    def _title(self, table: Table, heading: Node) -> str:
        first = table.rows[0]
        if len(first) == 1 and doubt(first[0].text) == 0:
            return first[0].text
        row_start = table.rows[table.places[heading][0]][0].node
        for anchor in self._survey.anchors.before(row_start):
            if "section" in anchor.keys and table.node.start - anchor.opens < 300:
                return str(anchor.keys["section"])
        return table.node.attrs.get("id", "")

    def _by_position(self, table: Table, number: int, columns: list[_Headed]) -> Iterator[Offer]:
        """Records with no key would get no entities, but the items of a list do."""
        for column in columns:
            shaping = typed(column.texts, "", column.name, self._survey.decimal_mark)
            is_measured = "unit" in shaping.get("publish", ()) or is_quantity(column.name)
            is_alone = len(self._survey.tables.headed(column.field.get("column", ""))) == 1
            if "type" in shaping and is_measured and is_alone:
                field = column.field | {"all": True} | shaping
                yield Offer(column.name, field, ", ".join(column.texts))

    def _cell_by_cell(self, key: _Headed | None, columns: list[_Headed]) -> Iterator[Offer]:
        """Each row is a quantity of its own, or there is only one row."""
        units = next((it for it in columns if _are_units(it)), None)
        values = [column for column in columns if column is not units]
        for column in values:
            for cell in column.cells:
                row = _in_row(key, cell)
                is_plain = column is values[0] and (
                    len(values) == 1 or _PLAIN.fullmatch(column.name)
                )
                name = row if row and is_plain else f"{row} {column.name}"
                if self._secrets.withholds(row, cell.text):
                    continue
                ways = self._survey.tables.locators(
                    cell.node, self._survey.anchors.before(cell.node)
                )
                named = (way for way in ways if "row" in way.field or len(column.cells) == 1)
                best = min(named, key=lambda way: way.risk, default=None)
                if best and "attr" not in column.field:
                    unit = _in_row(units, cell) or unit_in_name(row)
                    offer = single(name, best.field, cell.text, unit, self._survey.decimal_mark)
                    first = _cell_in_row(key, cell)
                    yield (
                        guarded(self._document, offer, first.node, cell.node, unit)
                        if first
                        else offer
                    )


def _name(table: Table, row: int, column: int) -> str:
    """The headings over it, from the top: "Speed Actual"."""
    cells = (covering(table.rows[number], column) for number in table.headings_over(row)[::-1])
    texts = dict.fromkeys(cell.text.rstrip(": ") for cell in cells if cell and cell.text)
    return " ".join(texts).replace("#", "number")


def _cell_in_row(column: _Headed | None, cell: Cell) -> Cell | None:
    cells = column.cells if column else ()
    return next((it for it in cells if it.node.parent is cell.node.parent), None)


def _in_row(column: _Headed | None, cell: Cell) -> str:
    found = _cell_in_row(column, cell)
    return found.text if found else ""


def _shaping(column: _Headed, mark: str | None) -> Field:
    if "attr" in column.field:
        return pictured(column.texts, column.name)
    return typed_in_part(column.texts, "", column.name, mark)


def _is_a_log(rows: list[Row]) -> bool:
    """Its rows come and go, and each would leave entities behind."""
    return len(rows) > 1 and all(_MOMENT.match(row[0].text) for row in rows)


def _names_quantities(key: _Headed) -> bool:
    """Whether its rows are like "Rate (kbit/s)" and "SNR (dB)", and so no records."""
    measured = [text for text in key.texts if unit_in_name(text) or is_quantity(text)]
    return len(measured) > 1 and len(set(map(unit_in_name, key.texts))) > 1


def _are_units(column: _Headed) -> bool:
    is_named = column.name.lower() in ("unit", "units", "einheit", "unité", "unidad", "eenheid")
    return is_named and any(map(is_unit, column.texts))


def _has_several_units(column: _Headed) -> bool:
    units = [typed([text]).get("publish", {}).get("unit") for text in column.texts]
    are_most = 2 * sum(map(bool, units)) >= len(units) and "type" not in typed(column.texts)
    return (
        _are_units(column)
        or are_most
        or len(set(units) - {None}) > 1
        and len(units) < 3 * len(set(units))
    )
