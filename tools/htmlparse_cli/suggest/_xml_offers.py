"""What an XML reply offers to a draft: typed values, and keyed records of repeated elements."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ._candidate import Field
from ._document import Node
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
from ._selectors import escaped
from ._xml import Value, Xml, from_root

_MOST_WEIGHED = 400
_UNITS = ("unit", "units", "uom")

_Place = tuple[
    tuple[str, ...], str | None
]  # in a record: the elements down to it, and an attribute


def _unit(value: Value) -> str:
    is_measure = value.attr in (None, "value", "val")
    return next((value.node.attrs[u] for u in _UNITS if is_measure and u in value.node.attrs), "")


def _shaping(name: str, values: list[Value]) -> Field:
    texts, units = [value.text for value in values], set(map(_unit, values))
    if set(texts) <= {"true", "false"}:
        return {"type": "bool"}
    return {} if is_code(name) else typed(texts, units.pop() if len(units) == 1 else "")


class XmlOffers:
    def __init__(self, xml: Xml, secrets: Secrets) -> None:
        self._xml = xml
        self._secrets = secrets
        self._taken: set[Value] = set()  # by records

    def __iter__(self) -> Iterator[Offer]:
        walks = (found for root in self._xml.roots for found in self._walk(root))
        found = list(islice(walks, _MOST_WEIGHED))
        names = short_names([path for path, _ in found])
        for name, (path, offer) in zip(names, found, strict=True):
            # The whole path counts, as in <password><current>.
            if not self._secrets.withholds(" ".join(path[:-1])):
                yield offer._replace(name=name)

    def _walk(self, node: Node) -> Iterator[tuple[list[str], Offer]]:
        group = self._xml.namesakes(node)
        if node is group[0] and len(group) > 1 and (offer := self._records(group)):
            yield [*self._names(node)[:-1], self._xml.name(node)], offer
        identity = self._xml.identity(node)
        for value in self._readings(node):
            is_key = identity is not None and identity.is_attribute and value.attr == identity.name
            if value not in self._taken and not is_key:
                best = min(self._xml.locators(value), key=lambda way: way.risk)
                names = self._names(node) + ([value.attr] if value.attr else [])
                field = best.field | _shaping(names[-1], [value])
                yield names, Offer("", field, value.text, True)
        for child in node.children:
            yield from self._walk(child)

    def _readings(self, node: Node) -> Iterator[Value]:
        for value in self._xml.values(node):
            if 0 < len(value.text) <= LONGEST_VALUE and value.attr not in _UNITS:
                yield value

    def _names(self, node: Node) -> list[str]:
        names = []
        for step in from_root(node):
            identity = self._xml.identity(step)
            key = identity and self._xml.key_of(step, identity)
            names.append(self._xml.name(step) + (f" {key.text}" if key else ""))
        return names

    def _inside(self, node: Node, tags: tuple[str, ...] = ()) -> Iterator[tuple[_Place, Value]]:
        """A record's values, less those of the records in it."""
        for value in self._readings(node):
            yield (tags, value.attr), value
        for child in node.children:
            if len(self._xml.namesakes(child)) == 1:
                yield from self._inside(child, (*tags, child.tag))

    def _records(self, group: list[Node]) -> Offer | None:
        first, sample = group[0], group[:ROWS_SAMPLED]
        identity, locator = self._xml.identity(first), self._xml.records(first)
        key = identity and self._xml.key_of(first, identity)
        places: dict[_Place, list[Value]] = defaultdict(list)
        for node in sample:
            for place, value in self._inside(node):
                places[place].append(value)
        # What only some have is read by their identifiers. So are records that are each a
        # quantity of its own, as <value id="Power" unit="W"> and <value id="Yield" unit="kWh"> are.
        shared = {
            place: values
            for place, values in places.items()
            if len(values) == len(sample) or key and not key.attr
            if len(set(map(_unit, values))) == 1
        }
        columns = [self._column(first, *it, key) for it in shared.items()]
        if not locator or len(columns) <= bool(key):
            return None
        self._taken.update(
            v for node in group for place, v in self._inside(node) if place in shared
        )
        return records(locator, columns, len(sample), self._secrets)

    def _column(
        self, record: Node, place: _Place, values: list[Value], key: Value | None
    ) -> Column:
        tags, attr = place
        inner = from_root(values[0].node)[len(from_root(record)) :]
        names = (*map(self._xml.name, inner), *([attr] if attr else ())) or ("value",)
        field: Field = {"css": " > ".join(map(escaped, (record.tag, *tags)))} if tags else {}
        field |= {"attr": attr} if attr else {}
        field |= {} if values[0] == key else _shaping(names[-1], values)
        return Column(names, field, [value.text for value in values], values[0] == key)
