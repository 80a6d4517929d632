"""The values of an XML reply, and `css` fields that go by names and identifying attributes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ._candidate import ID, NAMED, PATH, Candidate, Field
from ._document import Document, Node, label_key
from ._selectors import escaped, quoted
from ._wording import doubt, identity_rank, is_state, name_doubt

_NAME = re.compile(rb"<([^\s/>]+)")
# These tell repeated elements apart, as in <value type="AC_Power">, but may be readings elsewhere.
_KINDS = ("type", "kind", "class", "tag", "var", "param", "n", "desc", "description", "title")


class Value(NamedTuple):
    node: Node
    attr: str | None  # None for the element's text
    text: str


class Identity(NamedTuple):
    """What tells the elements of one name and parent apart: an attribute, or a child's text."""

    name: str
    is_attribute: bool


class _Step(NamedTuple):
    node: Node
    attr: str | None = None  # which identifies it
    nth: int | None = None

    def __str__(self) -> str:
        name = escaped(self.node.tag)
        if self.attr:
            return f"{name}[{escaped(self.attr)}={quoted(self.node.attrs[self.attr])}]"
        return f"{name}:nth-of-type({self.nth})" if self.nth else name

    def takes(self, node: Node) -> bool:
        is_same = not self.attr or node.attrs.get(self.attr) == self.node.attrs[self.attr]
        return node.tag == self.node.tag and is_same and self.nth in (None, node.nth)


def _selector(steps: Sequence[_Step]) -> str:
    return " > ".join(map(str, steps))


def _is_selected(node: Node, steps: Sequence[_Step]) -> bool:
    taken = (step.takes(outer) for step, outer in zip(steps[::-1], node.lineage(), strict=False))
    return sum(taken) == len(steps)


def from_root(node: Node) -> list[Node]:
    """Less the implied html and body."""
    return list(node.lineage())[-3::-1]


class Xml:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._groups: dict[Node | None, dict[str, list[Node]]] = {}
        self._identities: dict[tuple[Node | None, str], Identity | None] = {}
        self.roots = [root for body in document.by_tag["body"][:1] for root in body.children]

    def values(self, node: Node) -> Iterator[Value]:
        """Its own, and none of its children's."""
        for name, text in node.attrs.items():
            if not name.startswith(("xmlns", "xsi:")):
                yield Value(node, name, text)
        text = self._document.text
        starts = [node.text_start, *(child.text_end for child in node.children)]
        ends = [*(child.text_start for child in node.children), node.text_end]
        if any(text[start:end].strip() for start, end in zip(starts, ends, strict=True)):
            yield Value(node, None, self._document.text_of(node))

    def name(self, node: Node) -> str:
        """In the case that the page writes it in, and with no prefix."""
        found = _NAME.match(self._document.data, node.start)
        return (self._document.decode(found[1]) if found else node.tag).rpartition(":")[2]

    def namesakes(self, node: Node) -> list[Node]:
        """Itself, and its siblings of the same name."""
        if node.parent not in self._groups:
            groups = self._groups[node.parent] = {}
            for child in node.parent.children if node.parent else [node]:
                groups.setdefault(child.tag, []).append(child)
        return self._groups[node.parent][node.tag]

    def identity(self, node: Node) -> Identity | None:
        if (node.parent, node.tag) not in self._identities:
            self._identities[node.parent, node.tag] = next(self._find_identities(node), None)
        return self._identities[node.parent, node.tag]

    def key_of(self, node: Node, identity: Identity) -> Value | None:
        if identity.is_attribute:
            text = node.attrs.get(identity.name)
            return Value(node, identity.name, text) if text else None
        child = next((child for child in node.children if child.tag == identity.name), None)
        text = self._document.label_of(child) if child and not child.children else ""
        return Value(child, None, text) if child and text else None

    def _find_identities(self, node: Node) -> Iterator[Identity]:
        group = self.namesakes(node)
        first, is_repeated = group[0], len(group) > 1
        if not is_repeated and first in self.roots:
            return
        ways = [Identity(name, True) for name in _identifying(first.attrs)]
        if is_repeated:
            ways += [
                Identity(name, True) for name in _KINDS if doubt(first.attrs.get(name, "")) == 0
            ]
            ways += [Identity(name, False) for name in _identifying(c.tag for c in first.children)]
        for way in ways:
            keys = Counter(key.text if (key := self.key_of(it, way)) else "" for it in group)
            if len(keys) == len(group) and "" not in keys and not all(map(is_state, keys)):
                # The id of a lone element may be that of the reply.
                if is_repeated or name_doubt(first.attrs[way.name]) is not None:
                    yield way

    def locators(self, value: Value) -> Iterator[Candidate]:
        reads: Field = {"attr": value.attr} if value.attr else {}
        nodes = from_root(value.node)
        steps = [self._step(node, value) for node in nodes]
        unnamed = [s.node for s in steps if not s.attr and len(self.namesakes(s.node)) > 1]
        if unnamed and (keyed := self._by_key(value, unnamed[-1], steps)):
            yield keyed.plus(reads)
        if shortest := self._shortest(steps, value.attr):
            # Another record may have this name tomorrow.
            yield Candidate({"css": _selector(shortest)} | reads, NAMED + 0.5 if unnamed else ID)
        if unnamed:
            steps = [s._replace(nth=s.node.nth) if s.node in unnamed else s for s in steps]
            yield Candidate({"css": _selector(steps)} | reads, PATH)

    def records(self, node: Node) -> Field | None:
        """The selector of an element and its namesakes."""
        steps = [*map(self._step, from_root(node)[:-1]), _Step(node)]
        if not (shortest := self._shortest(steps, None, len(self.namesakes(node)))):
            return None
        return {"each": _selector(shortest)}

    def _step(self, node: Node, reading: Value | None = None) -> _Step:
        identity = self.identity(node)
        if not identity or not identity.is_attribute:
            return _Step(node)
        is_read = reading is not None and (reading.node, reading.attr) == (node, identity.name)
        return _Step(node, None if is_read else identity.name)

    def _shortest(self, steps: list[_Step], attr: str | None, count: int = 1) -> list[_Step]:
        """The last steps, if they select no more than is meant. They keep every identifier, and a
        parent that is not the root: in a later reply, the name alone may also be another's."""
        start = max(len(steps) - 2, min(1, len(steps) - 1))
        start = min([start, *(number for number, step in enumerate(steps) if step.attr)])
        nodes = [
            n for n in self._document.by_tag[steps[-1].node.tag] if not attr or attr in n.attrs
        ]
        for first in range(start, -1, -1):
            if sum(_is_selected(node, steps[first:]) for node in nodes) == count:
                return steps[first:]
        return []

    def _by_key(self, value: Value, record: Node, steps: list[_Step]) -> Candidate | None:
        """Where a child names the record, as in <probe><name>Hall</name><temp>21</temp></probe>."""
        identity = self.identity(record)
        key = identity and self.key_of(record, identity)
        if not key or key.node.end > value.node.start:
            return None
        same_text = self._document.by_label[label_key(key.text)]
        place = from_root(record).index(record)
        if not value.attr and value.node.parent is record:
            offset = record.children.index(value.node) - record.children.index(key.node)
            field: Field = {"label": key.text} | ({"offset": offset} if offset > 1 else {})
            if same_text[0] is key.node:
                if offset == 1:
                    return Candidate(field, NAMED)
            elif place and record.parent and (around := self._shortest(steps[:place], None)):
                if next(n for n in same_text if n.start > record.parent.start) is key.node:
                    return Candidate(field | {"within": _selector(around)}, NAMED)
        if same_text[0] is not key.node:
            return None
        return Candidate({"css": _selector(steps[place:]), "section": key.text}, NAMED)


def _identifying(names: Iterable[str]) -> list[str]:
    ranked = ((identity_rank(name), name) for name in names)
    return [name for _, name in sorted((rank, name) for rank, name in ranked if rank)]
