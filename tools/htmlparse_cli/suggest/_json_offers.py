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
    is_code,
    records,
    short_names,
    typed,
)
from ._wording import identity_rank, is_state

_NUMBERED = re.compile(r"([\w:#-]*?)\d+")  # switch:0, port1, 3
_MOST_WEIGHED = 2000
_MOST_COLUMNS = 64

_Found = tuple[Path, Offer]  # which has no name yet
_Rows = dict[str | int, Item]


def _shaping(path: Path, items: list[Item], unit: str = "") -> Field:
    kinds = {item.kind for item in items}
    if kinds == {Kind.BOOLEAN}:
        return {"type": "bool"}
    if path and is_code(str(path[-1])):
        return {}
    shaping = typed([item.text for item in items], unit)
    is_decimal = kinds == {Kind.NUMBER} and not any("x" in item.text.lower() for item in items)
    return shaping or ({"type": "float"} if is_decimal else {})


def _is_reading(item: Item) -> bool:
    return item.is_value and 0 < len(item.text.strip()) and len(item.text) <= LONGEST_VALUE


def _measure(item: Item) -> tuple[str | int, str] | None:
    """The value's name and the unit, of such as {"Value": 5, "Unit": "W"}."""
    names = {str(name).lower(): name for name in item.children}
    if names.keys() != {"value", "unit"} or not item.children[names["value"]].is_value:
        return None
    return names["value"], item.children[names["unit"]].text


def _readings(item: Item, path: Path = ()) -> Iterator[tuple[Path, Item, str]]:
    """Each with its unit."""
    if measure := _measure(item):
        yield (*path, measure[0]), item.children[measure[0]], measure[1]
    elif _is_reading(item):
        yield path, item, ""
    else:
        for step, child in item.children.items():
            yield from _readings(child, (*path, step))


def _numbered_members(item: Item) -> dict[str, _Rows]:
    """The objects whose names differ only in a number, by the start that takes them and no more."""
    groups: dict[str, _Rows] = defaultdict(dict)
    for name, child in item.children.items():
        if child.children and not _measure(child) and (found := _NUMBERED.fullmatch(str(name))):
            groups[found[1]][name] = child
    return {
        start: rows
        for start, rows in groups.items()
        if 1 < len(rows) == sum(str(name).startswith(start) for name in item.children)
    }


class JsonOffers:
    def __init__(self, locate: Callable[[str], Field], secrets: Secrets) -> None:
        """`locate` makes the field for a path."""
        self._locate = locate
        self._secrets = secrets

    def of(self, root: Item, root_name: str = "") -> Iterator[Offer]:
        found = list(islice(self._walk(root, ()), _MOST_WEIGHED))
        paths = [[root_name] * bool(root_name) + list(map(str, path)) for path, _ in found]
        for name, path, (_, offer) in zip(short_names(paths), paths, found, strict=True):
            # The whole path counts, as in "password.current".
            if not self._secrets.withholds(" ".join(path[:-1])):
                yield offer._replace(name=name or "values")

    def _walk(self, item: Item, path: Path) -> Iterator[_Found]:
        children = item.children
        values = [child for child in children.values() if child.kind != Kind.NULL]
        if measure := _measure(item):
            yield path, self._single((*path, measure[0]), children[measure[0]], measure[1])
        elif _is_reading(item):
            yield path, self._single(path, item)
        elif item.kind == Kind.OBJECT:
            yield from self._members(item, path)
        elif len(children) == 1 and _is_reading(children[0]):
            yield path, self._single((*path, 0), children[0])
        elif values and all(value.is_value for value in values):
            has_gaps = len(values) < len(children)
            field = self._locate(written(path)) | _shaping(path, values)
            field |= {"default": None} if has_gaps else {}
            yield path, Offer("", field, f"{values[0].text}, ...", has_gaps=has_gaps)
        elif values and all(value.children for value in values):
            yield from self._records(path, written(path), children)
        else:
            for step, child in children.items():
                yield from self._walk(child, (*path, step))

    def _members(self, item: Item, path: Path) -> Iterator[_Found]:
        groups = _numbered_members(item)
        grouped = {name for rows in groups.values() for name in rows}
        for start, rows in groups.items():
            where = f"{written(path)}[{start}*]"
            yield from self._records((*path, start) if start else path, where, rows)
        for name, child in item.children.items():
            if name not in grouped:
                yield from self._walk(child, (*path, name))

    def _single(self, path: Path, item: Item, unit: str = "") -> Offer:
        return Offer(
            "", self._locate(written(path)) | _shaping(path, [item], unit), item.text, True
        )

    def _records(self, path: Path, where: str, rows: _Rows) -> Iterator[_Found]:
        sample = list(islice(rows.values(), ROWS_SAMPLED))
        items: dict[Path, list[Item]] = defaultdict(list)
        units: dict[Path, set[str]] = defaultdict(set)
        for row in sample:
            for inner, item, unit in islice(_readings(row), _MOST_COLUMNS):
                items[inner].append(item)
                units[inner].add(unit)
        # An item's number is a mere position, so a member that names it is the better key.
        key = _key_member(items, len(sample)) if 0 in rows else None
        columns = []
        for inner, found in islice(items.items(), _MOST_COLUMNS):
            unit = units[inner].pop() if len(units[inner]) == 1 else ""
            shaping = {} if inner == key else _shaping(inner, found, unit)
            names = tuple(map(str, inner if isinstance(inner[0], str) else ("column", *inner)))
            field, texts = {"json": written(inner)} | shaping, [item.text for item in found]
            columns.append(Column(names, field, texts, inner == key))
        locator = self._locate(where) | {"key": "@name"}
        if offer := records(locator, columns, len(sample), self._secrets):
            yield path, offer


def _key_member(columns: dict[Path, list[Item]], rows: int) -> Path | None:
    ranks = {
        path: rank
        for path, items in columns.items()
        if len(path) == 1 and (rank := identity_rank(str(path[0])))
        if len({item.text for item in items}) == rows and not is_state(items[0].text)
    }
    return min(ranks, key=ranks.__getitem__, default=None)
