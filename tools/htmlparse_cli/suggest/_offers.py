"""All that a page offers to a draft: tables, labelled values, controls, variables and ids."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ._candidate import ID, NAMED, Candidate, Field, narrowed
from ._document import CELLS, Node, label_key
from ._labels import Piece
from ._survey import Survey
from ._tables import Table, covering
from ._types import decimal_marks, shapings
from ._wording import MEASURE, doubt, is_secret, is_unit

_LONGEST_VALUE = 120
_ROWS_SAMPLED = 200
_NOT_READINGS = ("a", "button", "option", "select", "textarea", "label", "script", "style", "th")


class Offer(NamedTuple):
    name: str
    field: Field
    text: str | None = None  # what it must give, where that is one text


def identifier(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))[:40].strip("_") or "value"


def unused(name: str, taken: Iterable[str]) -> str:
    names, count = set(taken), 1
    while (numbered := name if count == 1 else f"{name}_{count}") in names:
        count += 1
    return numbered


def typed(texts: list[str], unit: str = "") -> Field:
    """The shaping and `publish` for a field that has these texts, if they leave no doubt."""
    if all(re.search("[a-z]", t) and shapings(t) == [{"type": "seconds"}] for t in texts):
        return {"type": "seconds", "publish": {"unit": "s"}}
    measures = [found for text in texts if (found := MEASURE.fullmatch(text))]
    units = {found["unit"] or unit for found in measures}
    if len(measures) < len(texts) or len(units) != 1:
        return {}
    numbers = [found["number"] for found in measures]
    ways = [decimal_marks(number) for number in numbers]
    marks = {way[0].get("decimal") for way in ways if len(way) == 1} - {None}
    unit = units.pop()
    is_code = not unit and any(re.match(r"0\d|\d{10}", number) for number in numbers)
    if is_code or len(marks) > 1 or any(len(way) != 1 for way in ways):
        return {}
    # 5 dBmV may be 5.5 tomorrow, and the gateway publishes a float with the page's own digits.
    field: Field = {"type": "float"} | ({"decimal": marks.pop()} if marks else {})
    return field | ({"publish": {"unit": unit}} if unit else {})


def _best(candidates: Iterable[Candidate]) -> Candidate | None:
    return min(candidates, key=lambda candidate: candidate.risk, default=None)


class Offers:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._document = survey.document
        self._taken: set[Node] = set()  # elements whose text some offer reads

    def __iter__(self) -> Iterator[Offer]:
        """Those that the user sees come first, in case there is no room for all."""
        for offers in self._tables(), self._labelled(), self._controls(), self._named(), self._js():
            yield from (offer for offer in offers if not is_secret(offer.name))

    def _tables(self) -> Iterator[Offer]:
        for node in self._document.by_tag["table"]:
            table = self._survey.tables.around(node)
            for number in table.heading_rows:
                if offer := self._records(table, number):
                    self._taken.update(cell.node for cell in table.rows[number])
                    self._taken.update(c.node for row in table.rows_under(number) for c in row)
                    yield offer

    def _records(self, table: Table, number: int) -> Offer | None:
        rows = table.rows_under(number)[:_ROWS_SAMPLED]
        key_column = table.key_column(number)
        if not rows or len(rows[0]) == 2 and doubt(rows[0][0].text) is not None:
            return None
        fields: Field = {}
        key, headings = {}, []
        for column in range(min(rows[0][-1].end, 64)):
            heading = table.heading(table.places[rows[0][0].node][0], column)
            texts = [cell.text for row in rows if (cell := covering(row, column)) and cell.text]
            if heading and texts and not is_secret(heading.field["column"]):
                name = unused(identifier(heading.field["column"]), fields)
                fields[name] = heading.field | ({} if column == key_column else typed(texts))
                headings.append(heading.field["column"])
                if column == key_column and len(set(texts)) == len(rows):
                    key = {"key": name}
        if len(fields) < 2:
            return None
        heading_text = min(headings, key=self._tables_with)
        matches = sorted(
            other.first[label_key(heading_text)][1].node.end
            for other in self._survey.tables.headed(heading_text)
        )
        top = table.first[label_key(heading_text)][1].node
        locator = Candidate({"table": heading_text}, 0)
        best = _best(narrowed(locator, matches, top.end, self._survey.anchors.before(top)))
        assert best
        return Offer(self._title(table, top), best.field | key | {"fields": fields})

    def _tables_with(self, heading: str) -> int:
        return len(self._document.by_label[label_key(heading)])

    def _title(self, table: Table, heading: Node) -> str:
        first = table.rows[0]
        if len(first) == 1 and doubt(first[0].text) == 0:
            return first[0].text
        row_start = table.rows[table.places[heading][0]][0].node
        for anchor in self._survey.anchors.before(row_start):
            if "section" in anchor.keys and table.node.start - anchor.opens < 300:
                return str(anchor.keys["section"])
        return table.node.attrs.get("id") or f"by {table.rows[table.places[heading][0]][0].text}"

    def _labelled(self) -> Iterator[Offer]:
        for parent in self._document.nodes:
            if parent.children and not parent.closest(*_NOT_READINGS, "head"):
                named: dict[Piece, list[Piece]] = {}
                for piece in self._survey.labels.pieces(parent):
                    if piece.label and not piece.is_label and piece.label.risk == 0:
                        named.setdefault(piece.label, []).append(piece)
                for label, values in named.items():
                    if label.node and label.node not in self._taken and self._is_reading(values[0]):
                        yield from self._by_label(label, label.node, values)

    def _is_reading(self, piece: Piece) -> bool:
        node = piece.node
        if not node or not piece.text:
            return bool(piece.text)
        inner = (
            inner for inner in (node, *node.descendants()) if inner.text_end > inner.text_start
        )
        pairs = (p.label and not p.is_label for p in self._survey.labels.pieces(node))
        return not any(n.tag in (*_NOT_READINGS, "table") for n in inner) and not any(pairs)

    def _by_label(self, label: Piece, node: Node, values: list[Piece]) -> Iterator[Offer]:
        labels, first = self._survey.labels, values[0]
        ways = list(labels.locators(label, first.start, first.end, self._survey.anchors.before))
        if not ways:
            return
        best, span = min(ways, key=lambda way: way[0].risk)
        self._taken.update(piece.node for piece in values if piece.node)
        name = f"{best.field.get('section', '')} {label.text}"
        unit = values[1].text if values[1:] and is_unit(values[1].text) else ""
        if node.tag in CELLS and len(values) > 1 and not unit and "offset" not in best.field:
            texts = [self._document.text[slice(*span)] for span, _ in labels.followers(node)]
            if len(texts) == len(values):
                yield Offer(name, best.field | {"offset": "all"} | typed(texts))
                return
        yield self._single(name, best, self._document.text[slice(*span)], unit)

    def _single(self, name: str, locator: Candidate, text: str, unit: str = "") -> Offer:
        is_code = re.search(r"serial|version|firmware|model|\bs/?n\b|_(?:sn|ver)\b", name, re.I)
        return Offer(name, locator.field | ({} if is_code else typed([text], unit)), text)

    def _controls(self) -> Iterator[Offer]:
        survey = self._survey
        for control in survey.controls.all:
            if control.value and not control.is_button and control.kind != "password":
                if best := _best(
                    survey.controls.locators(control, survey.anchors.before(control.node))
                ):
                    name = best.field["input"]
                    if control.kind == "checkbox":
                        yield Offer(name, best.field | {"type": "bool"})
                    elif any(value != text for value, text in control.choices.items()):
                        yield Offer(name, best.field | {"map": control.choices})
                    else:
                        yield self._single(name, best, control.value)

    def _named(self) -> Iterator[Offer]:
        """Elements with an id, the title, and the leaves of an XML file."""
        survey = self._survey
        for node in self._document.nodes:
            size = node.text_end - node.text_start
            if not 0 < size <= _LONGEST_VALUE or not (text := self._document.text_of(node)):
                continue
            if any(self._document.text_of(child) not in ("", text) for child in node.children):
                continue
            if node.closest(*_NOT_READINGS) or not self._taken.isdisjoint(node.lineage()):
                continue
            best = _best(survey.selectors.locators(node, ()))
            piece = node.parent and survey.labels.piece_at(
                node.parent, self._document.span(node)[0]
            )
            names_another = piece and piece.is_label and text.endswith(":")
            is_number = bool(MEASURE.fullmatch(text))
            if best and not names_another and best.risk <= (NAMED + 1 if is_number else ID + 0.1):
                self._taken.add(node)
                yield self._single(best.field["css"], best, text)

    def _js(self) -> Iterator[Offer]:
        scripts, arrays = self._survey.scripts, set()
        for literal in scripts.literals:
            best = _best(scripts.locators(literal))
            # A name that is given again and again, with nothing to tell by, is a working variable.
            if not best or best.risk >= ID or not literal.text or literal.given_at in arrays:
                continue
            name = f"{best.field.get('after', '').removeprefix('function')} {literal.name}"
            if literal.part is not None:
                arrays.add(literal.given_at)
                yield Offer(name, {k: v for k, v in best.field.items() if k != "part"})
            elif separator := next((s for s in "|;?" if literal.text.count(s) > 2), None):
                yield Offer(name, best.field | {"split": separator})
            elif len(literal.text) <= _LONGEST_VALUE and "<" not in literal.text:
                if not literal.in_block:
                    yield self._single(name, best, literal.text)
