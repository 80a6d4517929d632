"""Find where a value occurs, and the candidates that may read it there."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from .._json_tree import written
from .._parsing import folded
from ._candidate import CONTROL, DOUBT, Candidate
from ._controls import CONTROLS, Control
from ._cuts import Fit, cuts, fit
from ._document import CELLS, Node
from ._scripts import Literal
from ._survey import Survey
from ._wording import identity_rank
from ._xml import Xml

SOURCE = "source"  # the kind of a last resort

# How much less likely it is that the user means a value in...
_A_FIXTURE = 8  # a label, a button, or an option that is not chosen
_AN_ATTRIBUTE = 3
_THE_LAYOUT = 9
_CODE = 4
_LAYOUT_ATTRIBUTES = frozenset(
    """align bgcolor border cellpadding cellspacing class color cols colspan face for id maxlength
    name rows rowspan size tabindex type valign""".split()
)
_GAUGES = ("img", "div", "span", "rect")  # whose size may be a reading
_CONTEXT = 40
_DEEPEST_IN_A_VALUE = 4


@dataclass
class Place:
    offset: int  # in the source
    kind: str
    context: tuple[str, str]  # what stands before and after the value
    fit: Fit
    penalty: float
    find: Callable[[], Iterable[Candidate]]
    candidates: list[Candidate] = field(default_factory=list)  # best first

    @property
    def unlikeliness(self) -> float:
        return self.fit + self.penalty


def _occurrences(text: str, value: str) -> Iterator[tuple[int, int]]:
    at = text.find(value)
    while at >= 0:
        yield at, at + len(value)
        at = text.find(value, at + 1)


def _context(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT // 2]


def _with_cuts(locators: Iterable[Candidate], ways: list[Candidate]) -> Iterator[Candidate]:
    for locator in locators if ways else ():
        yield from (locator.plus(*way) for way in ways)


class Search:
    def __init__(self, survey: Survey, value: str) -> None:
        self._survey = survey
        self._document = survey.document
        self._value = value
        self.count = 0  # of the places seen that are no mere fragments

    def places(self, most: int) -> list[Place]:
        """The likeliest places of each kind, with their candidates."""
        if self._survey.xml:
            return self._likeliest(self._in_xml(self._survey.xml), most)
        kinds = self._controls(), self._literals(), self._texts(), self._attributes(), self._code()
        return [place for places in kinds for place in self._likeliest(places, most)]

    def last_resorts(self, most: int) -> list[Place]:
        """Anywhere in the source: a comment, a style, or a text too long to be cut."""
        self.count = 0
        return self._likeliest(self._in_source(0, len(self._document.data), SOURCE), most)

    def _likeliest(self, places: Iterable[Place], most: int) -> list[Place]:
        best = heapq.nsmallest(most, self._counted(places), key=lambda place: place.unlikeliness)
        for place in best:
            place.candidates = sorted(map(self._for_boards, place.find()), key=lambda c: c.risk)
        return [place for place in best if place.candidates]

    def _counted(self, places: Iterable[Place]) -> Iterator[Place]:
        for place in places:
            self.count += place.fit < Fit.FRAGMENT
            yield place

    def _for_boards(self, candidate: Candidate) -> Candidate:
        usable = self._document.board_reads(str(candidate.field))
        return candidate if usable else candidate.plus({}, 4 * DOUBT)

    def _place(
        self,
        offset: int,
        kind: str,
        text: str,
        span: tuple[int, int],
        penalty: float,
        locators: Callable[[], Iterable[Candidate]],
        may_split: bool = True,
        has_references: bool = False,
    ) -> Place:
        def find() -> Iterator[Candidate]:
            return _with_cuts(locators(), cuts(text, *span, False, may_split, has_references))

        return Place(offset, kind, _context(text, *span), fit(text, *span), penalty, find)

    def _in_xml(self, xml: Xml) -> Iterator[Place]:
        for node in self._document.nodes[2:]:
            for value in xml.values(node):
                kind = f"{value.attr} of <{node.tag}>" if value.attr else f"<{node.tag}>"
                penalty = _AN_ATTRIBUTE if value.attr and identity_rank(value.attr) else 0
                for span in _occurrences(value.text, self._value):
                    locators = partial(xml.locators, value)
                    yield self._place(node.start, kind, value.text, span, penalty, locators)

    def _controls(self) -> Iterator[Place]:
        for control in self._survey.controls.all:
            penalty = _A_FIXTURE if control.is_button or control.kind == "checkbox" else 0
            for span in _occurrences(control.value, self._value):
                locators = partial(self._control_locators, control)
                kind = f"<{control.node.tag}>"
                yield self._place(control.node.start, kind, control.value, span, penalty, locators)

    def _control_locators(self, control: Control) -> Iterator[Candidate]:
        survey, node = self._survey, control.node
        anchors = list(survey.anchors.before(node))
        labelled = self._by_label(node, lambda other: other.tag in CONTROLS)
        for locator in chain(survey.controls.locators(control, anchors), labelled):
            yield locator.plus({"type": "text"}) if control.kind == "checkbox" else locator
        if control.kind not in ("select", "checkbox", "radio"):
            attr = None if control.kind == "textarea" else "value"
            yield from survey.selectors.locators(node, anchors, attr)

    def _literals(self) -> Iterator[Place]:
        for literal in self._survey.scripts.literals:
            for span in _occurrences(literal.text, self._value):
                yield self._literal_place(literal, span)

    def _literal_place(self, literal: Literal, span: tuple[int, int]) -> Place:
        locators = partial(self._survey.scripts.locators, literal)
        kind, may_split = f"script, {literal.name}", literal.part is None
        if literal.path:
            kind = f"{kind}, {written(literal.path)}" if literal.name else written(literal.path)
        return self._place(
            literal.start, kind, literal.text, span, 0, locators, may_split, bool(literal.name)
        )

    def _attributes(self) -> Iterator[Place]:
        controls = {c.node for c in self._survey.controls.all if c.kind != "checkbox"}
        for node in self._document.nodes:
            for name, text in node.attrs.items():
                if self._value not in text or name == "value" and node in controls:
                    continue
                is_layout = name in _LAYOUT_ATTRIBUTES or node.tag in ("option", "input")
                is_layout |= name in ("width", "height") and node.tag not in _GAUGES
                penalty = _THE_LAYOUT if is_layout else _AN_ATTRIBUTE
                locators = partial(self._attribute_locators, node, name)
                kind = f"{name} of <{node.tag}>"
                for span in _occurrences(text, self._value):
                    yield self._place(node.start, kind, text, span, penalty, locators)

    def _attribute_locators(self, node: Node, name: str) -> Iterator[Candidate]:
        yield from self._survey.selectors.locators(
            node, list(self._survey.anchors.before(node)), name
        )
        for way in self._by_label(node, lambda other: name in other.attrs):
            yield way.plus({"attr": name})

    def _by_label(self, node: Node, is_read: Callable[[Node], bool]) -> Iterator[Candidate]:
        """The labels and columns of the values in which this is the first element to be read."""
        survey = self._survey
        for outer in islice(node.lineage(), _DEEPEST_IN_A_VALUE):
            if next(filter(is_read, chain([outer], outer.descendants()))) is not node:
                return
            yield from survey.labels.of_element(outer, survey.anchors.before)
            if outer.tag in CELLS:
                yield from survey.tables.locators(outer, survey.anchors.before(outer))
                return

    def _texts(self) -> Iterator[Place]:
        document = self._document
        for node, text in document.verbatim.items():
            if node.tag == "pre":
                for span in _occurrences(text, self._value):
                    find = partial(self._pre_candidates, node, text, span)
                    context = _context(text, *span)
                    yield Place(node.start, "<pre>", context, fit(text, *span), 0, find)
        if folded(self._value) != self._value:
            return
        chosen = {c.chosen: c for c in self._survey.controls.all if c.chosen}
        for start, end in _occurrences(document.text, self._value):
            node = document.holder(start, end)
            control = chosen.get(node)
            if node.tag == "textarea" or control and self._value in control.value:
                continue
            line, own = document.line(start, end), document.span(node)
            how = fit(document.text, start, end, max(line[0], own[0]), min(line[1], own[1]))
            if (
                node.tag == "pre"
                and own != (start, end)
                and self._value in document.verbatim.get(node, "")
            ):
                continue
            is_fixture = node.tag in ("th", "button", "option", "label") and not control
            yield Place(
                node.inner,
                f"<{node.tag}>",
                _context(document.text, start, end),
                how,
                _A_FIXTURE * is_fixture,
                partial(self.text_candidates, node, start, end, control),
            )

    def _pre_candidates(self, node: Node, text: str, span: tuple[int, int]) -> Iterator[Candidate]:
        yield from _with_cuts(self._element_locators(node), cuts(text, *span))
        yield from self._from_source(node, text, span[0])

    def _element_locators(self, node: Node) -> Iterator[Candidate]:
        return self._survey.selectors.locators(node, list(self._survey.anchors.before(node)))

    def text_candidates(
        self, node: Node, start: int, end: int, control: Control | None = None
    ) -> Iterator[Candidate]:
        survey, document = self._survey, self._document
        if control:
            yield from self._shown_choice(control, node, start, end)
        ways: dict[tuple[int, int], list[Candidate]] = {}

        def reading(locators: Iterable[Candidate], span: tuple[int, int]) -> Iterator[Candidate]:
            if span not in ways:
                text = document.text[slice(*span)]
                ways[span] = cuts(text, start - span[0], end - span[0], folded=True)
                # An outer element's text has other values in it, which move this one about.
                beyond = span[1] - span[0] - (node.text_end - node.text_start)
                if beyond > 12 or beyond > 0 and fit(document.text, start, end, *span) > Fit.PIECE:
                    ways[span] = [way.plus({}, 3 * DOUBT) for way in ways[span]]
            return _with_cuts(locators, ways.get(span, []))

        for _, piece in islice(survey.labels.around(node, start), 8):
            if piece.label and not piece.is_label:
                for way, span in survey.labels.locators(
                    piece.label, start, end, survey.anchors.before
                ):
                    yield from reading([way], span)
        if cell := node.closest(*CELLS):
            locators = survey.tables.locators(cell, survey.anchors.before(cell))
            yield from reading(locators, document.span(cell))
        for outer in islice(node.lineage(), 3):
            span = document.span(outer)
            if outer is not node and outer.tag in ("body", "html"):
                break
            if outer is node or fit(document.text, start, end, *span) <= Fit.READING:
                risk = 0 if span == document.span(node) else DOUBT / 2
                locators = (way.plus({}, risk) for way in self._element_locators(outer))
                yield from reading(locators, span)
        if document.span(node) != (start, end):
            text = document.text[node.text_start : node.text_end]
            yield from self._from_source(node, text, start - node.text_start)

    def _shown_choice(
        self, control: Control, option: Node, start: int, end: int
    ) -> Iterator[Candidate]:
        """The browser shows an option's text, while `input` gives its value."""
        survey = self._survey
        text, first = self._document.text_of(option), self._document.span(option)[0]
        if control.choices and text == self._value:
            for locator in self._control_locators(control):
                yield locator.plus({"map": control.choices}, 0.2)
        if "selected" in option.attrs and (select := survey.selectors.unique(control.node)):
            chosen = Candidate({"css": f"{select} option[selected]"}, CONTROL + 0.3)
            yield from _with_cuts([chosen], cuts(text, start - first, end - first, folded=True))

    def _from_source(self, node: Node, text: str, start: int) -> Iterator[Candidate]:
        """`between`, if the element's source spells the value as often as its text does."""
        document, source = self._document, self._value.encode()
        if text.count(self._value) != document.data.count(source, node.inner, node.end):
            return
        at = node.inner - len(source)
        for _ in range(text.count(self._value, 0, start) + 1):
            at = document.data.find(source, at + len(source))
        yield from self._survey.between.candidates(at, at + len(source), True)

    def _code(self) -> Iterator[Place]:
        scripts = self._survey.scripts
        for span in scripts.spans:
            for place in self._in_source(*span, "script"):
                is_named = scripts.literal_at(place.offset) or scripts.is_comment(place.offset)
                if place.fit <= Fit.PIECE and not is_named:
                    yield place

    def _in_source(self, first: int, last: int, kind: str) -> Iterator[Place]:
        data, decode = self._document.data, self._document.decode
        source = self._value.encode()
        at = data.find(source, first, last)
        while at >= 0:
            end = at + len(source)
            before = decode(data[max(first, at - _CONTEXT) : at])
            text = before + self._value + decode(data[end : min(last, end + _CONTEXT)])
            span = len(before), len(before) + len(self._value)
            find = partial(self._survey.between.candidates, at, end)
            yield Place(at, kind, _context(text, *span), fit(text, *span), _CODE, find)
            at = data.find(source, at + 1, last)
