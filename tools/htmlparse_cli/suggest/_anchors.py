"""The steady things before an element, from which `section`, `within` and `after` can count."""

import re
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from ._candidate import AFTER, SECTION, Anchor
from ._document import Document, Node, label_key
from ._labels import HEADINGS, Labels, is_marked
from ._selectors import Selectors
from ._tables import is_emphasised
from ._wording import NUMBERED, doubt

_LAST_WORDS = re.compile(r"[^\W\d][\w ]*:?$")
_ELEMENTS_SEARCHED = 400
_CAPTIONS_TRIED = 8


class Anchors:
    def __init__(self, document: Document, labels: Labels, selectors: Selectors) -> None:
        self._document = document
        self._labels = labels
        self._selectors = selectors
        self._first: dict[bytes, int] = {}

    def before(self, node: Node) -> Iterator[Anchor]:
        yield from self._sections(node)
        yield from self._selectors.containers(node)
        yield from self._own_labels(node)
        yield from self._captions(node)

    def after(self, source: bytes, start: int, end: int, risk: float = 0) -> Iterator[Anchor]:
        """`after` this text, if the page first has it between those offsets."""
        for needle in source, b">" + source, b">" + source + b"<":
            if needle not in self._first:
                self._first[needle] = self._document.data.find(needle)
            opens = self._first[needle] + len(needle)
            if start <= self._first[needle] and opens <= end + 1:
                yield Anchor({"after": self._document.decode(needle)}, AFTER + risk, opens)
                return

    def _sections(self, node: Node) -> Iterator[Anchor]:
        count = bisect_left(self._headings, node.start, key=lambda heading: heading.end)
        closes = self._headings[count].start if count < len(self._headings) else sys.maxsize
        for distance, heading in enumerate(reversed(self._headings[max(0, count - 12) : count])):
            text = self._document.label_of(heading)
            risk = doubt(text, heading.tag == "th")
            if risk is not None and self._is_section(heading, text, node):
                # A table's title says more than a column's heading.
                risk += 0.08 * (heading.tag == "th" and heading.nth > 1) + distance / 200
                yield Anchor({"section": text.rstrip(": ")}, SECTION + risk, heading.end, closes)

    def _is_section(self, heading: Node, text: str, node: Node) -> bool:
        """A heading that comes again, or is in another table, may belong to another record."""
        if self._heading_counts[label_key(text)] > 1 or self._document.is_compound(heading):
            return False
        table = heading.closest("table") if heading.tag == "th" else None
        is_title = heading.parent is not None and len(heading.parent.children) == 1
        return not table or table.end > node.start or is_title

    def _own_labels(self, node: Node) -> Iterator[Anchor]:
        for distance, (parent, piece) in enumerate(self._labels.around(node, node.text_start)):
            label = piece.label
            if label and label.end <= node.text_start:
                if label.node:
                    yield from self._after_text(label.text, label.node, label.risk + distance / 50)
                elif words := _LAST_WORDS.search(label.text):
                    text = words[0].split()[-1] if words.start() else words[0]
                    source = text.encode()
                    yield from self.after(source, parent.start, node.start, label.risk)

    def _captions(self, node: Node) -> Iterator[Anchor]:
        nodes = self._document.nodes
        count = bisect_left(nodes, node.start, key=lambda other: other.start)
        tried = 0
        for other in reversed(nodes[max(0, count - _ELEMENTS_SEARCHED) : count]):
            if other.end <= node.start and self._is_caption(other):
                tried += 1
                text = self._document.label_of(other)
                shared = next((up for up in node.lineage() if up.start <= other.start), node)
                risk = tried / 50 + (0 if NUMBERED.fullmatch(text) else 0.2)
                for anchor in self._after_text(text, other, risk):
                    yield anchor._replace(closes=shared.end)
                if tried == _CAPTIONS_TRIED:
                    return

    def _is_caption(self, node: Node) -> bool:
        text = "" if node.children else self._document.label_of(node)
        if doubt(text) != 0 or node.tag == "option":
            return False
        if not (is_marked(node) or is_emphasised(node) or NUMBERED.fullmatch(text)):
            return False
        namesakes = self._document.by_label[label_key(text)][:20]
        if any(other is not node and not other.children for other in namesakes):
            return False
        start, end = self._document.span(node)
        for parent, piece in self._labels.around(node, start):
            if (piece.start, piece.end) != (start, end):
                break
            pieces = self._labels.pieces(parent)
            is_under_a_value = pieces[1:] == [piece] and doubt(pieces[0].text) is None
            if is_under_a_value and parent.tag != "tr":
                return False
            if piece.under_heading:
                return piece.is_label
            if parent is not node and piece.label and not piece.is_label:
                return piece.label.node is not None and is_emphasised(piece.label.node)
        return True

    def _after_text(self, text: str, node: Node, risk: float) -> Iterator[Anchor]:
        source = text.encode()
        if self._document.data.find(source, node.start, node.end) < 0:
            # It is spelt with references or tags in it, so take what comes before the first.
            start = re.match(r"[\w ]*\w", text, re.ASCII)
            source = start[0].encode() if start and len(start[0]) > 3 else b""
        if source:
            yield from self.after(source, node.start, node.end, risk)

    @cached_property
    def _headings(self) -> list[Node]:
        headings = [node for tag in (*HEADINGS, "th") for node in self._document.by_tag[tag]]
        return sorted(headings, key=lambda node: node.end)

    @cached_property
    def _heading_counts(self) -> Counter[str]:
        return Counter(label_key(self._document.label_of(node)) for node in self._headings)
