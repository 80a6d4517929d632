"""`css` fields: by an id, a naming attribute, a class, a tag, and last a position."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from .._parsing import BLOCKS
from ._candidate import CLASS, ID, NAMED, PATH, TAG, WITHIN, Anchor, Candidate, Field, narrowed
from ._document import Document, Node
from ._wording import name_doubt

_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_NAMING = re.compile(
    r"name|for|key|itemprop|property|http-equiv|rel|aria-label|headers"
    r"|(?:data-(?:.*-)?)?(?:id|key|name|field|label|bind|sensor|metric|port|channel|index)"
)
HTML_TAGS = BLOCKS | frozenset(
    """a abbr b bdi big button code em font frame frameset head html i iframe img input label link
    meta nobr noscript script select small span strong sub sup svg textarea tt u""".split()
)


class _Handle(NamedTuple):
    """A compound selector, and the key under which its elements are indexed."""

    selector: str
    risk: float
    tag: str
    key: tuple[str, str] | None


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def escaped(name: str) -> str:
    return re.sub(r"[^\w-]", r"\\\g<0>", name)


def _handles(node: Node, changing: str | None = None) -> Iterator[_Handle]:
    """`changing` is the attribute that holds the value, and so cannot also find it."""
    tag = escaped(node.tag)
    for name, value in node.attrs.items():
        if name == changing:
            continue
        if name == "class":
            for word in value.split()[:6]:
                if _IDENTIFIER.fullmatch(word) and (risk := name_doubt(word)) is not None:
                    yield _Handle(f"{tag}.{word}", CLASS + risk, node.tag, (name, word))
        elif _NAMING.fullmatch(name) and name_doubt(value) is not None:
            if name != "id":
                yield _Handle(f"{tag}[{name}={quoted(value)}]", NAMED, node.tag, (name, value))
            elif _IDENTIFIER.fullmatch(value):
                yield _Handle(f"#{value}", ID, "", (name, value))
            else:
                yield _Handle(f"[id={quoted(value)}]", ID, "", (name, value))
    # <title> and tags that HTML lacks are names in themselves.
    yield _Handle(tag, TAG if node.tag in HTML_TAGS else ID, node.tag, None)


class Selectors:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._offsets: dict[tuple[str, str | None], list[int]] = {}

    def locators(
        self, node: Node, anchors: Sequence[Anchor], attr: str | None = None
    ) -> Iterator[Candidate]:
        reads: Field = {"attr": attr} if attr else {}
        for handle in _handles(node, attr):
            matches = self._matches(handle, attr)
            risk = handle.risk if handle.key or len(matches) == 1 else TAG
            locator = Candidate({"css": handle.selector} | reads, risk)
            is_name = handle.risk < TAG and len(matches) == 1
            for way in narrowed(locator, matches, node.start, anchors, is_name):
                if outer := way.field.pop("within", None):
                    way.field["css"] = f"{outer} {handle.selector}"
                yield way
        yield Candidate({"css": self.path(node)} | reads, PATH)

    def containers(self, node: Node) -> Iterator[Anchor]:
        """`within` each ancestor that has a name of its own."""
        for distance, outer in enumerate(node.lineage()):
            if distance and (selector := self.unique(outer)):
                yield Anchor(
                    {"within": selector}, WITHIN + distance / 100, outer.start + 1, outer.end
                )

    def unique(self, node: Node) -> str | None:
        handles = sorted(_handles(node), key=lambda handle: handle.risk)
        unique = (h for h in handles if h.risk < TAG and len(self._matches(h, None)) == 1)
        return next((handle.selector for handle in unique), None)

    def path(self, node: Node) -> str:
        steps = []
        for step in node.lineage():
            root = (
                step.tag
                if step.tag in ("html", "body", "head")
                else step is not node and self.unique(step)
            )
            steps.append(root or f"{escaped(step.tag)}:nth-of-type({step.nth})")
            if root:
                break
        return " > ".join(reversed(steps)).replace("tbody:nth-of-type(1)", "tbody")

    def _matches(self, handle: _Handle, attr: str | None) -> list[int]:
        if (handle.selector, attr) not in self._offsets:
            nodes = self._named[handle.key] if handle.key else self._document.by_tag[handle.tag]
            self._offsets[handle.selector, attr] = [
                node.start
                for node in nodes
                if handle.tag in ("", node.tag) and (not attr or attr in node.attrs)
            ]
        return self._offsets[handle.selector, attr]

    @cached_property
    def _named(self) -> dict[tuple[str, str], list[Node]]:
        index = defaultdict(list)
        for node in self._document.nodes:
            for name, value in node.attrs.items():
                if name == "class":
                    for word in set(value.split()):
                        index[name, word].append(node)
                elif _NAMING.fullmatch(name):
                    index[name, value].append(node)
        return index
