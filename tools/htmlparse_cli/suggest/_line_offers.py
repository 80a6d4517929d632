"""What plain text offers to a draft: "Name: value", and a name with its number on the next line."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from ._cuts import cuts
from ._document import Node
from ._furniture import has_unit, is_help
from ._offer import LONGEST_VALUE, ROWS_SAMPLED, Offer, single
from ._places import Search
from ._survey import Survey
from ._wording import NUMBER, UNIT, doubt, is_unit

LINE = re.compile(r"^ *([^\W\d][^:\n]{0,40}?) ?: +([^\s:](?:(?!: ).){0,80}?)\s*$", re.MULTILINE)

_MEASURED = rf"{NUMBER} ?{UNIT}(?![\w/])"
_NAME = r"[^\W\d][\w .()/-]{0,40}?"
_PAIR = re.compile(rf"({_NAME}) ?[:=] ?({_MEASURED}|{NUMBER}(?=$|[,;]? [^\W\d]+ ?[:=]))")
_NO_COLON = re.compile(rf"({_NAME}) ({_MEASURED})")
_STARTS_MEASURED = re.compile(rf"({_MEASURED})\D*")
_SPACES = re.compile(rb"(?:\s|&nbsp;?)*")
_ABOUT_A_CONTROL = re.compile(r"(?i)\W*(?:range|default|e\.g|copyright)\b")
_ASSIGNMENT = re.compile(r"^ *([^\W\d][^:=\n]{0,40}?) *= *([^\s=][^=\n]{0,80}?)\s*$", re.MULTILINE)
_MOST_LINES = 200


class LineOffers:
    def __init__(self, survey: Survey, is_free: Callable[[Node, str], bool]) -> None:
        self._survey = survey
        self._document = survey.document
        self._is_free = is_free

    def __iter__(self) -> Iterator[Offer]:
        yield from islice(self._on_one_line(), _MOST_LINES)
        yield from islice(self._on_two_lines(), _MOST_LINES)
        yield from islice(self._tiles(), _MOST_LINES)
        yield from self._preformatted()

    def _on_one_line(self) -> Iterator[Offer]:
        document, mark = self._document, self._survey.decimal_mark
        for first, last in document.lines():
            line = document.text[first:last] if last - first <= LONGEST_VALUE else ""
            pairs = list(_PAIR.finditer(line))
            whole = LINE.match(line) or _NO_COLON.fullmatch(line)
            for found in [whole] if whole and len(pairs) < 2 else pairs:
                start, end = first + found.start(2), first + found.end(2)
                node, named = document.holder(start, end), document.holder(first, first + 1)
                node_of_number = document.holder(start, start + 1)
                is_free = self._is_free(node_of_number, found[2]) and self._is_free(named, found[2])
                is_free = is_free and not is_help(found[1]) and not _ABOUT_A_CONTROL.match(found[1])
                if is_free and node.tag != "pre" and doubt(found[1], True) is not None:
                    ways = Search(self._survey, found[2]).text_candidates(node, start, end)
                    if best := min(ways, key=lambda way: way.risk, default=None):
                        yield single(found[1], best.field, found[2], "", mark)

    def _on_two_lines(self) -> Iterator[Offer]:
        document, data = self._document, self._document.data
        for node in document.by_tag["br"]:
            end = document.trimmed(0, node.text_start)[1]
            start = document.trimmed(node.text_end, len(document.text))[0]
            if not 0 < end < start < len(document.text):
                continue
            name = document.text[document.line(end - 1, end)[0] : end]
            name = re.sub(r"^\d+[:.)] ?", "", name)
            found = _STARTS_MEASURED.fullmatch(
                document.text[slice(*document.line(start, start + 1))]
            )
            if not found or doubt(name) != 0 or not self._is_free(node, found[1]):
                continue
            spaces = _SPACES.match(data, data.rfind(b">", 0, node.start) + 1)
            opener = data[spaces.end() if spaces else 0 : node.inner]
            is_bare = document.holder(start, start + len(found[1])) is node.parent
            if is_bare and not opener.startswith(b"<") and data.count(opener) == 1:
                field = {"between": [document.decode(opener), "<"]}
                offer = single(name, field, found[1], "", self._survey.decimal_mark)
                if "type" in offer.field:
                    yield offer

    def _tiles(self) -> Iterator[Offer]:
        """A number over its caption. The pattern has the caption, in case tiles change places."""
        document, survey = self._document, self._survey
        for node in (it for it in document.nodes if len(it.children) == 2 and it.tag != "tr"):
            value, name = map(document.label_of, node.children)
            is_tile = has_unit(value) and doubt(name) == 0 and not is_unit(name)
            if is_tile and self._is_free(node.children[0], value):
                ways = survey.selectors.locators(node, list(survey.anchors.before(node)))
                field = min(ways, key=lambda way: way.risk).field
                ending = re.sub(r"([][.*+?^$|()\\])", r"\\\1", name)
                yield single(
                    name, field | {"match": f"^(.+?) ?{ending}$"}, value, "", survey.decimal_mark
                )

    def _preformatted(self) -> Iterator[Offer]:
        for node in self._document.by_tag["pre"]:
            text = self._document.verbatim.get(node, "")
            best = min(self._survey.selectors.locators(node, ()), key=lambda way: way.risk)
            for found in islice(
                chain(LINE.finditer(text), _ASSIGNMENT.finditer(text)), ROWS_SAMPLED
            ):
                for cut in cuts(text, *found.span(2))[:1]:
                    field = best.field | cut.field
                    yield single(found[1], field, found[2], "", self._survey.decimal_mark)
