"""What JSON, or a script's literal, offers to a draft: typed values, lists and keyed records."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from .._json_tree import Item, Kind, Path, written
from ._candidate import Field
from ._offer import (
    LONGEST_VALUE,
    ROWS_SAMPLED,
    Column,
    Offer,
    Secrets,
    records,
    short_names,
    telling_name,
    typed,
)
from ._packed import Packed, unpack_each
from ._packed_offers import cell_shaping
from ._quantities import publish_number
from ._shaping import is_code
from ._unit_guard import in_object, may_be_rescaled, with_stricter
from ._wording import identity_rank, is_state, words_of

_NUMBERED = re.compile(r"([\w:#-]*?)\d+")  # switch:0, port1, 3
_UNIT_MEMBER = re.compile(r"(.*?)[_ ]?(?:units?|uom|einheit)", re.IGNORECASE)
_VALUE_MEMBERS = ("value", "values", "val", "v", "wert", "reading")
_MOST_WEIGHED = 2000
_MOST_COLUMNS = 64
_MANY_ROWS = 8

_Found = tuple[Path, Offer]  # which has no name yet
_Rows = dict[str | int, Item]


def _text(item: Item) -> str:
    return "" if item.kind == Kind.NULL else item.text


def _is_reading(item: Item) -> bool:
    """Or may be one later, as a null may."""
    return item.kind == Kind.NULL or item.is_value and len(item.text) <= LONGEST_VALUE


def _units(item: Item) -> dict[str | int, str | None]:
    """The members that another gives a unit to, as in {"Value": 5, "Unit": "W"}; None for that."""
    units: dict[str | int, str | None] = {}
    names = {str(name).lower(): name for name in item.children}
    for name, child in item.children.items():
        found = _UNIT_MEMBER.fullmatch(str(name))
        if found and child.is_value and child.kind not in (Kind.NUMBER, Kind.BOOLEAN):
            owners = [found[1].lower()] if found[1] else _VALUE_MEMBERS
            measured = [names[owner] for owner in owners if owner in names]
            numbers = [key for key, it in item.children.items() if it.kind == Kind.NUMBER]
            if measured := measured or (numbers if len(numbers) == 1 and not found[1] else []):
                units |= {name: None, **dict.fromkeys(measured, child.text.strip())}
    if _is_abbreviated(item):
        return dict.fromkeys(item.children) | {"v": item.children["u"].text.strip()}
    return units


def _is_abbreviated(item: Item) -> bool:
    """As {"v": 5.25, "u": "W", "d": 2} is, where `d` is the number of decimals to show."""
    names = item.children.keys()
    return {"v", "u"} <= names <= {"v", "u", "d", "max"} and item.children["u"].kind == Kind.STRING


def _members(item: Item, unit: str) -> Iterator[tuple[str | int, Item, str]]:
    """Each with its unit, which may come from further up."""
    units = _units(item)
    for name, child in item.children.items():
        if (own := units.get(name, unit)) is not None:
            yield name, child, own


def _readings(item: Item, path: Path = (), unit: str = "") -> Iterator[tuple[Path, Item, str]]:
    if _is_reading(item):
        yield path, item, unit
    for step, child, own in _members(item, unit):
        yield from _readings(child, (*path, step), own)


def _numbered_members(item: Item) -> dict[str, _Rows]:
    """The objects whose names differ only in a number, by the start that takes them and no more."""
    groups: dict[str, _Rows] = defaultdict(dict)
    for name, child in item.children.items():
        if child.children and not _units(child) and (found := _NUMBERED.fullmatch(str(name))):
            groups[found[1]][name] = child
    return {
        start: rows
        for start, rows in groups.items()
        if 1 < len(rows) == sum(str(name).startswith(start) for name in item.children)
    }


class JsonOffers:
    def __init__(
        self,
        locate: Callable[[str], Field],
        secrets: Secrets,
        mark: str | None = None,
        source: bytes = b"",
    ) -> None:
        """`locate` makes the field for a path, and `mark` is the decimal mark in strings.

        Given the `source`, fields also check the units that stand in members of their own.
        """
        self._source = source
        self._locate = locate
        self._secrets = secrets
        self._mark = mark
        self._root_name = ""

    def of(self, root: Item, root_name: str = "") -> Iterator[Offer]:
        self._root_name = root_name
        found = list(islice(self._walk(root, ()), _MOST_WEIGHED))
        paths = [[root_name] * bool(root_name) + list(map(str, path)) for path, _ in found]
        for name, path, (_, offer) in zip(short_names(paths), paths, found, strict=True):
            # The whole path counts, as in "password.current".
            if not self._secrets.withholds(" ".join(path), offer.shown):
                yield offer._replace(name=name or "values")

    def _shaping(self, path: Path, items: list[Item], unit: str = "") -> Field:
        name = telling_name((self._root_name, *path))
        kinds = {item.kind for item in items} - {Kind.NULL}
        mark = None if kinds == {Kind.NUMBER} else self._mark
        field = typed(list(map(_text, items)), unit, name, mark)
        is_decimal = kinds == {Kind.NUMBER} and not any("x" in it.text.lower() for it in items)
        if is_decimal and not field and not is_code(name):  # such as 1e-3
            field = {"type": "float", "publish": publish_number(name, unit)}
        return field | ({"default": None} if any(it.kind == Kind.NULL for it in items) else {})

    def _walk(self, item: Item, path: Path, unit: str = "") -> Iterator[_Found]:
        children = item.children
        values = [child for child in children.values() if child.kind != Kind.NULL]
        if _is_reading(item):
            field = self._locate(written(path)) | self._shaping(path, [item], unit)
            is_measure = unit and path and str(path[-1]).lower() in _VALUE_MEMBERS
            if _text(item).strip() or "type" in field:
                yield path[:-1] if is_measure else path, Offer("", field, _text(item), True)
        elif item.kind == Kind.OBJECT:
            yield from self._object(item, path, unit)
        elif len(children) == 1 and not _is_one_of_many(children[0]):
            for inner, offer in self._walk(children[0], (*path, 0), unit):
                yield path + inner[len(path) + 1 :], offer
        elif values and all(value.is_value for value in values):
            if len({value.kind for value in values}) > 1:
                return  # with no names, nothing says what each is
            name = " ".join((self._root_name, *map(str, path)))
            if self._secrets.withholds(name, *(it.text for it in values[:ROWS_SAMPLED])):
                return
            field = self._locate(written(path)) | self._shaping(path, [*children.values()], unit)
            yield path, Offer("", field, f"{values[0].text}, ...")
        elif (cells := _cells(item)) and "type" in (shaping := self._shaping(path, cells, unit)):
            # A list of lists takes far less heap than records do.
            yield path, Offer("", self._locate(written(path)) | shaping, f"{cells[0].text}, ...")
        elif values and all(value.children and not _wraps_a_table(value) for value in values):
            yield from self.records(path, written(path), children)
        else:
            for step, child in children.items():
                yield from self._walk(child, (*path, step), unit)

    def _object(self, item: Item, path: Path, unit: str) -> Iterator[_Found]:
        groups = _numbered_members(item)
        grouped = {name for rows in groups.values() for name in rows}
        for start, rows in groups.items():
            where = f"{written(path)}[{start}*]"
            yield from self.records((*path, start) if start else path, where, rows)
        for name, child, own in _members(item, unit):
            for inner, offer in (
                self._walk(child, (*path, name), own) if name not in grouped else ()
            ):
                if may_be_rescaled(offer, own) and _is_reading(child):
                    offer = with_stricter(offer, in_object(self._source, item, child, own))
                yield inner, offer

    def records(self, path: Path, where: str, rows: _Rows) -> Iterator[_Found]:
        """`where` is the path as a field writes it, and `rows` are the items that it takes."""
        sample = list(islice(rows.values(), ROWS_SAMPLED))
        items, units = _columns(sample)
        # An item's number is a mere position, so a member that names it is the better key.
        key = _key_member(items, len(sample)) if 0 in rows else None
        are_alike = all(len(set(found)) == 1 for found in units.values())
        offer = self._table(path, where, sample, key) if are_alike or not key else None
        if offer:
            yield path, offer
        elif key:
            yield from self._one_by_one(path, where, sample, key)

    def _table(self, path: Path, where: str, rows: list[Item], key: Path | None) -> Offer | None:
        items, units = _columns(rows)
        columns: list[Column] = []
        for inner, found in islice(items.items(), _MOST_COLUMNS):
            unit = units[inner][0] if len(set(units[inner])) == 1 else ""
            subject = _text(items[key][0]) if key and len(rows) == 1 else telling_name(path)
            shaping = {} if inner == key else self._shaping((subject, *inner), found, unit)
            names = tuple(map(str, inner if isinstance(inner[0], str) else ("column", *inner)))
            names = names[:-1] if unit and names[1:] and names[-1] == "v" else names
            field, texts = {"json": written(inner)} | shaping, list(map(_text, found))
            if inner != key and (packed := unpack_each(texts)):
                columns += _packed_columns(names, written(inner), packed)
            elif "type" in field or any(map(str.strip, texts)):
                columns.append(Column(names, field, texts, inner == key))
        locator = self._locate(where)
        locator = locator | ({"path": where} if "js" in locator else {}) | {"key": "@name"}
        return records(locator, columns, len(rows), self._secrets)

    def _one_by_one(self, path: Path, where: str, rows: list[Item], key: Path) -> Iterator[_Found]:
        """Rows that are each a quantity of its own. No path says which, but a key's map can."""
        for row in rows:
            name = row.children[key[0]].text
            if measure := self._measure(row, row.children[key[0]]):
                yield (*path, name), measure
            elif (offer := self._table(path, where, [row], key)) and offer.field["key"] != "@name":
                offer.field["fields"][offer.field["key"]] |= {"map": {name: name}, "default": None}
                offer.field["publish"] = {"name": telling_name(path) or "reading"}
                yield (*path, name), offer

    def _measure(self, row: Item, name: Item) -> Offer | None:
        """A row that is only a name, a number and a unit."""
        others = [(item, unit) for _, item, unit in _members(row, "") if item is not name]
        if len(others) != 1:
            return None
        value, unit = others[0]
        shaping = self._shaping((name.text,), [value], unit)
        locator = in_object(self._source, row, value, unit, name)
        return (
            Offer("", locator | shaping, _text(value), True)
            if locator and "type" in shaping
            else None
        )


def _packed_columns(names: tuple[str, ...], member: str, packed: Packed) -> Iterator[Column]:
    for at, part in enumerate(packed.columns):
        if any(texts := [row[at] for row in packed.rows]):
            field = {"json": member} | packed.keys | part | cell_shaping(texts, "")
            yield Column((*names, f"column {at + 1}"), field, texts, False)


def _cells(item: Item) -> list[Item]:
    """All that an array of flat arrays holds."""
    rows = item.children.values()
    cells = [cell for row in rows for cell in row.children.values()]
    is_grid = all(0 in row.children for row in rows) and all(cell.is_value for cell in cells)
    return cells if is_grid and all(re.fullmatch(r"-?[\d.]+", it.text) for it in cells) else []


def _columns(rows: list[Item]) -> tuple[dict[Path, list[Item]], dict[Path, list[str]]]:
    """The items and their units, by their path in a row."""
    items, units = defaultdict(list), defaultdict(list)
    for row in rows:
        for inner, item, unit in islice(_readings(row), _MOST_COLUMNS):
            if inner:
                items[inner].append(item)
                units[inner].append(unit)
    return items, units


def _is_one_of_many(row: Item) -> bool:
    """Whether an array's only item may get company, and is no mere object in brackets."""
    return any(identity_rank(str(name)) > 1 for name in row.children) and not _wraps_a_table(row)


def _wraps_a_table(item: Item) -> bool:
    """As the answer to one call of a batch does. Its rows would make too many columns."""
    rows = item.children.values()
    is_table = 0 in item.children and sum(bool(row.children) for row in rows) >= _MANY_ROWS
    return is_table or any(map(_wraps_a_table, rows))


def _key_member(columns: dict[Path, list[Item]], rows: int) -> Path | None:
    # A modem's channel keeps its id when it moves to another port.
    ranks = {
        path: (rank, "channel" not in words_of(str(path[0])))
        for path, items in columns.items()
        if len(path) == 1 and (rank := identity_rank(str(path[0])))
        if len(set(map(_text, items)) - {""}) == rows and not is_state(items[0].text)
    }
    return min(ranks, key=ranks.__getitem__, default=None)
