"""Which texts are labels, which value each one names, and `label` fields."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from .._parsing import BLOCKS
from ._candidate import DOUBT, LABEL, Anchor, Candidate, Field, narrowed
from ._document import CELLS, LONGEST_LABEL, TABLE_PARTS, Document, Node, label_key
from ._tables import Tables, is_emphasised
from ._wording import MEASURE, NUMBERED, doubt, is_address, is_unit

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption", "legend")

_LABEL_TAGS = HEADINGS + ("th", "dt", "label", "summary")
_ITEM_TAGS = ("li", "option", "dd", "a", "button", "select", "textarea", "title", "head")
_LABEL_CLASS = re.compile(r"label|lbl|key|title|caption|head", re.IGNORECASE)
_VALUE_CLASS = re.compile(r"val(?:ue)?(?![a-z])|reading", re.IGNORECASE)
_STATES_OR_NAMES = ("alarm", "error", "fault", "warning", "heating", "cooling", "charging")
_FARTHEST_SIBLING = 3


@dataclass(slots=True, eq=False)
class Piece:
    """A cell of a row; or elsewhere a child that has text, or the bare text between two."""

    node: Node | None
    start: int  # in Document.text
    end: int
    text: str  # "" if too long for a label
    label: "Piece | None" = None  # what names it; a label names itself
    risk: float = 0  # of leaning on a label
    under_heading: bool = False

    @property
    def is_label(self) -> bool:
        return self.label is self


def is_marked(node: Node) -> bool:
    """Whether its markup says that it is a label."""
    names = node.attrs.get("class", "")
    return node.tag in _LABEL_TAGS or bool(
        _LABEL_CLASS.search(names) and not _VALUE_CLASS.search(names)
    )


def _looks_alike(one: Piece, other: Piece) -> bool:
    def look(node: Node | None) -> object:
        return node and (node.tag, node.attrs.get("class"), is_emphasised(node))

    return look(one.node) == look(other.node)


class Labels:
    def __init__(self, document: Document, tables: Tables) -> None:
        self._document = document
        self._tables = tables
        self._pieces: dict[Node, list[Piece]] = {}
        self._matches: dict[tuple[str, int], list[int]] = {}

    def pieces(self, parent: Node) -> list[Piece]:
        if parent not in self._pieces:
            pieces = self._pieces[parent] = list(self._cut(parent))
            if not (parent.tag == "tr" and self._name_by_key(pieces)):
                self._name_in_turn([piece for piece in pieces if piece.end > piece.start])
                for previous, piece in pairwise(pieces):
                    if piece.end == piece.start:  # it may hold an image or a control
                        piece.label = previous.label
        return self._pieces[parent]

    def piece_at(self, parent: Node, at: int) -> Piece | None:
        """The last piece that starts at or before this place in the text."""
        pieces = self.pieces(parent)
        count = bisect_right(pieces, at, key=lambda piece: piece.start)
        return pieces[count - 1] if count else None

    def around(self, node: Node, at: int) -> Iterator[tuple[Node, Piece]]:
        """For the node and each of its ancestors, the piece of it at this place in the text."""
        for parent in node.lineage():
            if piece := self.piece_at(parent, at):
                yield parent, piece

    def locators(
        self, label: Piece, start: int, end: int, anchors: Callable[[Node], Iterable[Anchor]]
    ) -> Iterator[tuple[Candidate, tuple[int, int]]]:
        """The fields that read this much of the text by this label, and all that each reads."""
        node = label.node
        if not node:
            return
        for offset, (span, _) in enumerate(self.followers(node), 1):
            if span[0] <= start and end <= span[1]:
                field: Field = {"label": label.text.rstrip(": ")}
                risk = LABEL + label.risk
                if offset > 1:
                    field["offset"] = offset
                    risk += 0.3 if node.tag in CELLS else DOUBT
                matches = self.matches(label.text, offset)
                for way in narrowed(Candidate(field, risk), matches, node.end, anchors(node)):
                    yield way, span
                return

    def of_element(
        self, node: Node, anchors: Callable[[Node], Iterable[Anchor]]
    ) -> Iterator[Candidate]:
        """The fields whose value is this cell or sibling, which need have no text."""
        assert node.parent
        pieces = self.pieces(node.parent)
        if node.tag in CELLS:
            label = next((piece.label for piece in pieces if piece.node is node), None)
        else:
            before = (p for p in reversed(pieces) if p.end <= node.text_start)
            label = next(before, None)
        if not label or not label.node or label.node.start >= node.start:
            return
        # With no text between them, the second of two labels was taken for the first one's value.
        if not label.is_label and not (is_marked(label.node) and doubt(label.text, True) == 0):
            return
        siblings = node.parent.children
        offset = siblings.index(node) - siblings.index(label.node)
        if offset == 1 or node.tag in CELLS:
            field: Field = {"label": label.text.rstrip(": ")}
            field |= {"offset": offset} if offset > 1 else {}
            locator = Candidate(field, LABEL + label.risk + 0.3 * (offset > 1))
            matches = sorted(it.end for it in self._document.by_label[label_key(label.text)])
            yield from narrowed(locator, matches, label.node.end, anchors(label.node))

    def matches(self, text: str, offset: int) -> list[int]:
        key = label_key(text), offset
        if key not in self._matches:
            self._matches[key] = sorted(
                node.end
                for node in self._document.by_label.get(key[0], ())
                if any(count == offset for count, _ in enumerate(self.followers(node), 1))
            )
        return self._matches[key]

    def followers(self, label: Node) -> Iterator[tuple[tuple[int, int], Node | None]]:
        """What the library reads after a label, at each `offset` in turn."""
        assert label.parent
        siblings = label.parent.children
        place = bisect_left(siblings, label.start, key=lambda node: node.start)
        later = (siblings[n] for n in range(siblings.index(label, place) + 1, len(siblings)))
        if label.tag in CELLS:
            yield from ((self._document.span(node), node) for node in later if node.tag in CELLS)
        else:
            runs = self._runs(label, label.parent, later)
            yield from (run for _, run in zip(range(_FARTHEST_SIBLING), runs, strict=False))

    def _runs(
        self, label: Node, parent: Node, later: Iterable[Node]
    ) -> Iterator[tuple[tuple[int, int], Node | None]]:
        at, bare = label.text_end, False
        for node in later:
            bare = bare or self._bare(at, node.text_start) is not None
            if bare and node.tag not in BLOCKS:
                continue
            if bare:
                yield self._bare(at, node.text_start) or (at, at), None
            elif (
                node.tag == "table"
                and parent.tag in CELLS
                and label.text_start == parent.text_start
            ):
                return
            if self._bare(node.text_start, node.text_end):
                yield self._document.span(node), node
            at, bare = node.text_end, False
        if span := self._bare(at, parent.text_end):
            yield span, None

    def _bare(self, start: int, end: int) -> tuple[int, int] | None:
        """This much of the text, less the colon of a label before it."""
        start, end = self._document.trimmed(start, end)
        if start < end and self._document.text[start] == ":":
            start, end = self._document.trimmed(start + 1, end)
        return (start, end) if start < end else None

    def _cut(self, parent: Node) -> Iterator[Piece]:
        document = self._document
        if parent.tag in TABLE_PARTS:
            for cell in (child for child in parent.children if child.tag in CELLS):
                yield Piece(cell, *document.span(cell), document.label_of(cell))
            return
        at = parent.text_start
        for child in [*parent.children, None]:
            if span := self._bare(at, child.text_start if child else parent.text_end):
                is_short = span[1] - span[0] <= LONGEST_LABEL
                yield Piece(None, *span, document.text[slice(*span)] if is_short else "")
            if child:
                at = child.text_end
                if self._bare(child.text_start, at):
                    yield Piece(child, *document.span(child), document.label_of(child))

    def _name_by_key(self, cells: list[Piece]) -> bool:
        """Under headings, every cell is a reading but the one that names the row."""
        if not cells or not cells[0].node:
            return False
        table = self._tables.around(cells[0].node)
        if cells[0].node not in table.places:
            return False
        number = table.places[cells[0].node][0]
        if table.is_heading_row(number):
            return True
        headings = table.headings_over(number)
        if not headings:
            return False
        column, key = table.key_column(headings[0]), None
        for piece, cell in zip(cells, table.rows[number], strict=True):
            if cell.column == column and (doubt(cell.text) is not None or is_address(cell.text)):
                key = piece
            piece.label, piece.under_heading = key, True
        return True

    def _name_in_turn(self, pieces: list[Piece]) -> None:
        if _have_labels_last(pieces):
            return
        label = None
        for number, piece in enumerate(pieces):
            node = piece.node
            marked = self._has_colon(piece) or bool(node and is_marked(node))
            # "Alarm" may be a state, but not at the start of the row "Alarm, No".
            leads = not number and len(pieces) == 2 and piece.text.lower() in _STATES_OR_NAMES
            leads = leads and pieces[1].text.lower() in ("yes", "no", "on", "off", "none")
            risk = doubt(piece.text, marked or leads) if self._may_be_label(piece) else None
            if risk is not None and (
                not label
                or self._has_colon(piece)
                or _starts_a_pair(label, pieces[number - 1], piece, pieces[number + 1 : number + 2])
            ):
                label, piece.risk = piece, risk
                if not marked and not _stands_out(piece, pieces, number):
                    piece.risk += 2 * DOUBT
            piece.label = label

    def _has_colon(self, piece: Piece) -> bool:
        text = self._document.text
        return text.startswith((":", "：", " :"), piece.end) or text[piece.end - 1] in ":："

    def _may_be_label(self, piece: Piece) -> bool:
        node = piece.node
        if not node or self._has_colon(piece):
            return True
        if node.tag in _ITEM_TAGS or node.tag in TABLE_PARTS:
            return False
        if _VALUE_CLASS.search(node.attrs.get("class", "")) or self._document.is_compound(node):
            return False
        # An element that holds a label and its value is no label.
        return node.tag in CELLS or not any(p.label and not p.is_label for p in self.pieces(node))


def _have_labels_last(pieces: list[Piece]) -> bool:
    """As in "21.5, Temperature, 45, Humidity", where a label is no name for what follows it."""
    if len(pieces) < 4 or len(pieces) % 2 or not _looks_alike(pieces[1], pieces[-1]):
        return False
    if _looks_alike(pieces[0], pieces[1]):  # as in a row that starts with its number
        return False
    return all(bool(MEASURE.fullmatch(piece.text)) != n % 2 for n, piece in enumerate(pieces))


def _starts_a_pair(label: Piece, previous: Piece, piece: Piece, following: list[Piece]) -> bool:
    """Whether a text that could be a label is one, though there is a label before it."""
    marked = bool(piece.node and is_marked(piece.node))
    if previous is label:
        under_heading = bool(label.node and label.node.tag in HEADINGS)
        return bool(following) and (under_heading or marked and _looks_alike(label, piece))
    if marked or _looks_alike(label, piece) and not _looks_alike(previous, piece):
        return True
    if is_unit(piece.text) or not following:
        return False
    if NUMBERED.fullmatch(label.text) and not NUMBERED.fullmatch(piece.text):
        return False  # all of the row is about "Fan 1"
    # Label, reading, label, reading. In "5 W, Charging, Fast" the second text is no label.
    after_reading = doubt(previous.text) is None or is_unit(previous.text)
    return after_reading and doubt(following[0].text) is None


def _stands_out(piece: Piece, pieces: list[Piece], number: int) -> bool:
    """Whether an unmarked text is more than one of several lines that are all alike."""
    node = piece.node
    if not node or node.tag in CELLS or len(pieces) == 2 or number + 1 == len(pieces):
        return True
    following = pieces[number + 1]
    return not _looks_alike(piece, following) or doubt(following.text) is None
