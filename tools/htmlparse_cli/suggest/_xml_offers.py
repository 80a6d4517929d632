"""What an XML reply offers to a draft: typed values, and keyed records of repeated elements."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ._candidate import Field
from ._document import Document, Node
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
from ._selectors import escaped, quoted
from ._unit_guard import guarded
from ._xml import Value, Xml, from_root

_MOST_WEIGHED = 400
_FEWEST_IN_A_LIST = 4
_UNITS = ("unit", "units", "uom")

_Place = tuple[
    tuple[str, ...], str | None
]  # in a record: the elements down to it, and an attribute


def _unit(value: Value) -> str:
    is_measure = value.attr in (None, "value", "val")
    is_measure = is_measure and value.node.tag not in _UNITS
    written = [value.node.attrs[name] for name in _UNITS if name in value.node.attrs]
    return written[0] if written and is_measure else ""


def _with_unit_in_selector(field: Field, value: Value) -> Field:
    """So that the field fails if the device changes from W to kW."""
    name = next((name for name in _UNITS if name in value.node.attrs), None)
    if not name or not _unit(value) or "css" not in field or "index" in field:
        return field
    return field | {"css": f"{field['css']}[{name}={quoted(value.node.attrs[name])}]"}


class XmlOffers:
    def __init__(
        self, xml: Xml, secrets: Secrets, mark: str | None = None, document: Document | None = None
    ) -> None:
        """Given the `document`, fields also check the units that stand in elements of their own."""
        self._document = document
        self._xml = xml
        self._secrets = secrets
        self._mark = mark
        self._taken: set[Value] = set()  # by records

    def __iter__(self) -> Iterator[Offer]:
        walks = (found for root in self._xml.roots for found in self._walk(root))
        found = list(islice(walks, _MOST_WEIGHED))
        names = short_names([path for path, _ in found])
        for name, (path, offer) in zip(names, found, strict=True):
            # The whole path counts, as in <password><current>.
            if not self._secrets.withholds(" ".join(path), offer.shown):
                yield offer._replace(name=name)

    def _unit_of(self, value: Value) -> str:
        """From an attribute, or from a <unit> beside a <value>."""
        parent = value.node.parent
        if _unit(value) or not parent or value.attr or value.node.tag not in ("value", "val"):
            return _unit(value)
        units = (
            it for node in parent.children if node.tag in _UNITS for it in self._xml.values(node)
        )
        return next((unit.text for unit in units if not unit.attr), "")

    def _shaping(self, name: str, values: list[Value]) -> Field:
        units = set(map(self._unit_of, values))
        unit = units.pop() if len(units) == 1 else ""
        return typed([value.text for value in values], unit, name, self._mark)

    def _walk(self, node: Node) -> Iterator[tuple[list[str], Offer]]:
        group = self._xml.namesakes(node)
        if node is group[0] and len(group) > 1 and (offer := self.records(group)):
            yield [*self._names(node)[:-1], self._xml.name(node)], offer
        identity = self._xml.identity(node)
        if node is group[0] and len(group) >= _FEWEST_IN_A_LIST and not identity:
            yield from self._lists(group)
        for value in self._readings(node):
            is_key = identity is not None and identity.is_attribute and value.attr == identity.name
            if value not in self._taken and not is_key:
                best = min(self._xml.locators(value), key=lambda way: way.risk)
                names = self._names(node) + ([value.attr] if value.attr else [])
                field = _with_unit_in_selector(best.field, value)
                field |= self._shaping(telling_name(names), [value])
                if value.text or "type" in field:
                    is_pair = identity and len(names) > 1 and names[-1] == "value"
                    is_pair = is_pair or self._unit_of(value) != _unit(value)
                    offer = self._guarded(Offer("", field, value.text, True), value)
                    yield names[:-1] if is_pair else names, offer
        for child in node.children:
            yield from self._walk(child)

    def _guarded(self, offer: Offer, value: Value) -> Offer:
        node, parent = value.node, value.node.parent
        if not self._document or not parent or _unit(value):
            return offer
        place = parent.children.index(node) if node.tag in ("value", "val") else 0
        name = parent.children[place - 1] if place else parent
        return guarded(self._document, offer, name, node, self._unit_of(value))

    def _lists(self, group: list[Node]) -> Iterator[tuple[list[str], Offer]]:
        """Records with no key would get no entities, but the items of a list do."""
        locator = self._xml.records(group[0])
        places: dict[_Place, list[Value]] = defaultdict(list)
        for place, value in (found for node in group for found in self._inside(node)):
            places[place].append(value)
        for (tags, attr), values in places.items():
            names = [*self._names(values[0].node), *filter(None, [attr])]
            shaping = self._shaping(telling_name(names), values)
            is_alike = len(values) == len(group) and len(set(map(self._unit_of, values))) == 1
            if len(group) > 2 * _FEWEST_IN_A_LIST:  # too many to read one by one
                self._taken.update(values if locator and is_alike else ())
            if locator and is_alike and "type" in shaping:
                self._taken.update(values)
                field = {"css": " > ".join([locator["each"], *map(escaped, tags)]), "all": True}
                field |= ({"attr": attr} if attr else {}) | shaping
                yield names, Offer("", field, ", ".join(value.text for value in values))

    def _readings(self, node: Node) -> Iterator[Value]:
        for value in self._xml.values(node):
            is_unit = (value.attr or node.tag) in _UNITS and not value.text.isdecimal()
            is_plumbing = (value.attr or "").startswith(("xmlns", "xsi:"))
            is_empty = not value.text and (value.attr or node.children)
            if len(value.text) <= LONGEST_VALUE and not (is_unit or is_plumbing or is_empty):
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

    def records(self, group: list[Node]) -> Offer | None:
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
            if len(set(map(self._unit_of, values))) == 1 and any(value.text for value in values)
        }
        columns = [self._column(first, *it, key) for it in shared.items()]
        if not locator or not key or len(columns) < 2:  # with no key they would get no entities
            return None
        if offer := records(locator, columns, len(sample), self._secrets):
            self._taken.update(
                v for node in group for place, v in self._inside(node) if place in shared
            )
        return offer

    def _column(
        self, record: Node, place: _Place, values: list[Value], key: Value | None
    ) -> Column:
        tags, attr = place
        inner = from_root(values[0].node)[len(from_root(record)) :]
        names = (*map(self._xml.name, inner), *([attr] if attr else ())) or ("value",)
        field: Field = {"css": " > ".join(map(escaped, (record.tag, *tags)))} if tags else {}
        field |= {"attr": attr} if attr else {}
        if values[0] != key:
            field = _with_unit_in_selector(field, values[0])
            field |= self._shaping(telling_name((record.tag, *names)), values)
        return Column(names, field, [value.text for value in values], values[0] == key)
