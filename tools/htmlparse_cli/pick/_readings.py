"""What may be meant by a click on one value, and suggest's candidates for each."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from ..suggest._candidate import Candidate
from ..suggest._controls import Control
from ..suggest._cuts import cuts
from ..suggest._document import CELLS, Node
from ..suggest._offer import Offer, short_names
from ..suggest._places import Search
from ..suggest._scripts import Literal
from ..suggest._survey import Survey
from ..suggest._wording import MEASURE, is_address
from ._marking import Mark, in_attribute, in_element, in_literal
from ._spots import Attribute, Input, OneValue, ScriptValue, Span, Spot, Text, XmlValue

_MOST_NUMBERS = 3
_LONGEST_TEXT = 200
_NUMBER = re.compile(rf"(?<![\w.,:/-]){MEASURE.pattern}(?![\w:/-]|[.,]\d)")
_NAMING = ("name", "label", "key")
_NAME_BEFORE = re.compile(r"([^\W\d][^:=|;,\n]{0,40}?)\s*[:=]\s*$")


class Reading(NamedTuple):
    text: str
    candidates: list[Candidate]
    mark: Mark | None  # None if it has no character to change
    hint: str = ""  # for its name, where the field has none
    drafted: Offer | None = None


def readings(survey: Survey, spot: OneValue) -> list[Reading]:
    """The likeliest first."""
    match spot:
        case Text():
            spans = dict.fromkeys([spot.span, *_others(survey, spot)])
            return [_text(survey, span, spot.pre) for span in spans]
        case Attribute():
            return [_attribute(survey, spot.node, name) for name in spot.names]
        case Input():
            return list(_control(survey, spot.control))
        case ScriptValue():
            spans = dict.fromkeys([spot.span, *_numbers(spot.literal.text, spot.span)])
            return [_literal(survey, spot, span) for span in spans]
        case XmlValue():
            return [_xml(survey, spot)]


def is_label_of(survey: Survey, spot: Spot, after: Spot) -> bool:
    """Whether the sturdiest field for `after` goes by this text."""
    if not isinstance(spot, Text) or spot.pre or not isinstance(after, Text):
        return False
    text = survey.document.text[slice(*spot.span)]
    if MEASURE.match(text):
        return False
    best = min(
        _text(survey, after.span, after.pre).candidates, key=lambda it: it.risk, default=None
    )
    return bool(best and best.field.get("label") == text and "offset" not in best.field)


def _others(survey: Survey, spot: Text) -> Iterator[Span]:
    document = survey.document
    yield from _numbers(document.verbatim[spot.pre] if spot.pre else document.text, spot.span)
    if spot.whole[1] - spot.whole[0] <= _LONGEST_TEXT:
        yield spot.whole


def _numbers(text: str, span: Span) -> Iterator[Span]:
    if not is_address(text[slice(*span)]):
        for found in islice(_NUMBER.finditer(text, *span), _MOST_NUMBERS):
            if text[span[0] : found.start()].strip() not in ("-", "−"):  # it would lose its sign
                yield found.span()


def _text(survey: Survey, span: Span, pre: Node | None) -> Reading:
    document = survey.document
    if pre:
        node, whole, start = pre, document.verbatim[pre], 0
        search = Search(survey, whole[slice(*span)])
        candidates = search._pre_candidates(pre, whole, span)
    else:
        node, start = document.holder(*span), document.line(*span)[0]
        whole, search = document.text, Search(survey, document.text[slice(*span)])
        candidates = search.text_candidates(node, *span)
    own = (0, len(whole)) if pre else (node.text_start, node.text_end)
    mark = in_element(document, node, whole[slice(*own)], (span[0] - own[0], span[1] - own[0]))
    hint = _name_before(whole, start, span[0]) or _row_and_column(survey, node)
    return Reading(whole[slice(*span)], list(candidates), mark, hint)


def _name_before(text: str, first: int, start: int) -> str:
    found = _NAME_BEFORE.search(text, max(first, start - 50), start)
    return found[1] if found else ""


def _row_and_column(survey: Survey, node: Node) -> str:
    cell = node.closest(*CELLS)
    table = survey.tables.around(node)
    if not cell or cell not in table.places:
        return ""
    number, place = table.places[cell]
    heading = table.heading(number, place.column)
    if not heading:
        return ""
    key = table.key_column(table.headings_over(number)[0])
    row = next((it.text for it in table.rows[number] if it.column == key and it is not place), "")
    column = heading.field["column"]
    return f"{column} {row}" if row[:1].isdigit() else f"{row} {column}"


def _attribute(survey: Survey, node: Node, name: str) -> Reading:
    whole = node.attrs[name]
    size = re.search(r"(?<![-\w])(?:width|height)\s*:\s*([\d.]+\s*%)", whole)
    span = size.span(1) if size and name == "style" else (0, len(whole))
    locators = Search(survey, whole)._attribute_locators(node, name)
    candidates = _cut(list(locators), cuts(whole, *span))
    file = PurePosixPath(node.attrs.get("src", "")[-60:]).stem if name != "src" else ""
    hint = _row_and_column(survey, node) or file
    return Reading(
        whole[slice(*span)], candidates, in_attribute(survey.document, node, name, span), hint
    )


def _control(survey: Survey, control: Control) -> Iterator[Reading]:
    if control.kind == "radio":
        name = control.node.attrs.get("name")
        group = [it for it in survey.controls.all if it.kind == "radio"]
        group = [it for it in group if it.node.attrs.get("name") == name]
        if not group:
            return
        control = min(group, key=lambda it: abs(it.node.start - control.node.start))
    node, value = control.node, control.value
    candidates = list(Search(survey, value)._control_locators(control))
    if any(text != sent for sent, text in control.choices.items()):
        shown = [candidate.plus({"map": control.choices}) for candidate in candidates]
        yield Reading(control.choices[value], shown, None)
    has_own = control.kind != "checkbox" and node.tag == "input"
    mark = in_attribute(survey.document, node, "value", (0, len(value))) if has_own else None
    yield Reading(value, candidates, mark)


def _literal(survey: Survey, spot: ScriptValue, span: Span) -> Reading:
    literal = spot.literal
    ways = cuts(literal.text, *span, False, literal.part is None, bool(literal.name))
    candidates = _cut(list(survey.scripts.locators(literal)), ways)
    hint = _name_before(literal.text, 0, span[0]) or _name_beside(survey, literal)
    hint = hint or _name_by_path(survey, literal)
    mark = in_literal(survey.document, literal, span)
    return Reading(literal.text[slice(*span)], candidates, mark, hint)


def _name_beside(survey: Survey, literal: Literal) -> str:
    """As in [{"name": "Power", "value": 5}]."""
    if str(literal.path[-1] if literal.path else "").lower() not in ("value", "val"):
        return ""
    row = literal.name, literal.path[:-1]
    beside = (it for it in survey.scripts.literals if it.path and (it.name, it.path[:-1]) == row)
    return next((it.text for it in beside if str(it.path[-1]).lower() in _NAMING), "")


def _name_by_path(survey: Survey, literal: Literal) -> str:
    def steps(it: Literal) -> tuple[str, ...]:
        return tuple(filter(None, (it.name, *map(str, it.path))))

    if not literal.path:
        return ""
    return short_names(list(dict.fromkeys(map(steps, (literal, *survey.scripts.literals)))))[0]


def _xml(survey: Survey, spot: XmlValue) -> Reading:
    assert survey.xml
    node, attr, text = spot.value
    span = 0, len(text)
    document = survey.document
    mark = (
        in_attribute(document, node, attr, span) if attr else in_element(document, node, text, span)
    )
    identity = survey.xml.identity(node)
    key = identity and survey.xml.key_of(node, identity)
    hint = f"{key.text if key else survey.xml.name(node)} {attr or ''}"
    return Reading(text, list(survey.xml.locators(spot.value)), mark, hint)


def _cut(locators: list[Candidate], ways: list[Candidate]) -> list[Candidate]:
    return [locator.plus(*way) for locator in locators for way in ways]
