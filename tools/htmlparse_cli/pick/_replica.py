"""An HTML page as data for static/replica.js, with a spot on everything that can be picked.

It is rebuilt from the tree that the library's own parser gave, so none of the device's markup is
ever parsed by the browser, and what is clicked is what a board would read.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..suggest._controls import CONTROLS, Control
from ..suggest._document import CELLS, Node
from ..suggest._survey import Survey
from ..suggest._wording import MEASURE
from ._assets import Assets
from ._looks import attributes_of, is_svg, tag_of, without_loading
from ._spots import Attribute, Input, Span, Spot, Spots, TableRows, Text, values_in

Part = dict[str, Any] | str

_FRAMES = ("frame", "iframe")
_BAR = re.compile(r"(?<![-\w])(?:width|height)\s*:\s*[\d.]+\s*%")
_LEVELS_IN_A_NUMBER = 4  # as in <b>21<small>.5</small></b> °C


class Replica:
    def __init__(self, survey: Survey, spots: Spots, assets: Assets) -> None:
        self._assets = assets
        self.lacks_styles = False  # it links to a style sheet that is not at hand
        self._survey = survey
        self._document = survey.document
        self._spots = spots
        self._controls = {control.node: control for control in survey.controls.all}
        self._label: tuple[int, Node | None] | None = None  # the last spot, and its row

    def parts(self) -> list[Part]:
        roots = self._document.nodes[:1]
        return [part for root in roots if (part := self._element(root, True))]

    def _element(self, node: Node, is_pickable: bool) -> Part | None:
        tag = tag_of(node)
        if node.tag in _FRAMES:
            address = node.attrs.get("src", "").partition("?")[0]
            return {
                "tag": "x-frame",
                "children": [f"A frame, which is a page of its own: {address}"],
            }
        if node.tag == "link" and node.attrs.get("rel", "").lower().strip() == "stylesheet":
            return self._linked_style(node)
        if not tag:
            return None
        if tag == "style":
            css = self._document.decode(self._document.data[node.inner : node.end])
            return {"tag": tag, "children": [without_loading(css)]}
        part: dict[str, Any] = {"tag": tag, "attributes": attributes_of(node, self._assets)}
        if is_svg(node):
            part["svg"] = True
        if is_pickable and (spot := self._spot_of(node)):
            part["spot"], is_pickable = self._number(spot, node), False
        part["children"] = list(self._content(node, is_pickable))
        return part

    def _linked_style(self, link: Node) -> Part | None:
        if link.attrs.get("media", "").lower() == "print":
            return None
        css = self._assets.style(link.attrs.get("href", ""))
        self.lacks_styles |= css is None
        return {"tag": "style", "children": [without_loading(css)]} if css else None

    def _content(self, node: Node, is_pickable: bool) -> Iterator[Part]:
        verbatim = self._document.verbatim.get(node)
        if verbatim is not None:
            yield from self._verbatim(node, verbatim) if is_pickable else [verbatim]
            return
        at = node.text_start
        for child in [*node.children, None]:
            end = child.text_start if child else node.text_end
            if at < end:
                yield from (
                    self._run(node, at, end) if is_pickable else [self._document.text[at:end]]
                )
            if child:
                at = child.text_end
                if part := self._element(child, is_pickable):
                    yield part

    def _spot_of(self, node: Node) -> Spot | None:
        """For an element that is picked as a whole."""
        if node.tag in CONTROLS:
            # Those that are not listed are radio buttons that are not checked.
            return Input(self._controls.get(node) or Control(node, "radio", "", {}, None))
        if node.tag in CELLS:
            return self._heading(node)
        names = [name for name in _readings_of(node) if node.attrs.get(name)]
        return Attribute(node, tuple(names)) if names else None

    def _heading(self, cell: Node) -> TableRows | None:
        table = self._survey.tables.around(cell)
        if cell not in table.places or not table.places[cell][1].text:
            return None
        row = table.places[cell][0]
        if row not in table.heading_rows:
            return None
        while row + 1 in table.heading_rows:  # the sub-headings under it
            row += 1
        return TableRows(table, row)

    def _run(self, node: Node, start: int, end: int) -> Iterator[Part]:
        """The text between two tags."""
        document = self._document
        text = document.text
        first, last = document.trimmed(start, end)
        if text.startswith(":", first, last):  # of the label before it
            first, last = document.trimmed(first + 1, last)
        spans = [(first + a, first + b) for a, b in values_in(text[first:last])]
        for span in spans:
            if spans == [(first, last)]:
                number = self._whole_number(node, span)
                spot = Text(number, self._around(node, number))
            else:
                spot = Text(span, (first, last))
            yield text[start : span[0]]
            yield self._text(spot, text[slice(*span)], node)
            start = span[1]
        yield text[start:end]

    def _verbatim(self, node: Node, text: str) -> Iterator[Part]:
        at = 0
        for span in values_in(text):
            yield text[at : span[0]]
            yield self._text(Text(span, span, node), text[slice(*span)], node)
            at = span[1]
        yield text[at:]

    def _whole_number(self, node: Node, span: Span) -> Span:
        """Markup may part a number from its sign, its decimals or its unit."""
        document, line = self._document, self._document.line(*span)
        for outer in islice(node.lineage(), _LEVELS_IN_A_NUMBER):
            start, end = document.span(outer)
            start, end = max(start, line[0]), min(end, line[1])
            colon = document.text.rfind(":", start, span[0])
            start, end = document.trimmed(max(start, colon + 1), end)
            found = MEASURE.fullmatch(document.text, start, end)
            # "1" beside "234" is two values, and not 1 234.
            if found and " " not in found["number"]:
                span = start, end
        return span

    def _around(self, node: Node, span: Span) -> Span:
        cell = node.closest(*CELLS)
        line = self._document.line(*span)
        return line if not cell or cell.text_start <= line[0] else span

    def _text(self, spot: Text, text: str, node: Node) -> Part:
        number = self._number(spot, node, is_label=text.endswith((":", "：")))
        if is_svg(node):
            return {"tag": "tspan", "svg": True, "spot": number, "children": [text]}
        return {"tag": "x-text", "spot": number, "children": [text]}

    def _number(self, spot: Spot, node: Node, is_label: bool = False) -> int:
        number, row = self._spots.number(spot), node.closest("tr")
        if self._label and not is_label and self._label[1] is row:
            self._spots.stand_ins[self._label[0]] = number
        self._label = (number, row) if is_label else None
        return number


def _readings_of(node: Node) -> list[str]:
    """The attributes that may be what an icon or a gauge says."""
    if node.tag == "img":
        sizes = [name for name in ("height", "width") if name in node.attrs]
        others = ["src", "alt", "title", "class"]
        return sizes + others if len(sizes) == 1 else others + sizes
    if node.tag in ("meter", "progress"):
        return ["value"]
    is_empty = not node.children and node.text_end - node.text_start < 2
    if is_empty and node.tag in ("div", "span") and _BAR.search(node.attrs.get("style", "")):
        return ["style"]
    return []
