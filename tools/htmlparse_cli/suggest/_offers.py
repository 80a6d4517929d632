"""All that a page offers to a draft: tables, labelled values, controls, variables and ids."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, pairwise

from ._candidate import ID, Candidate, Field, narrowed
from ._cuts import cuts
from ._document import CELLS, Node, label_key
from ._json_offers import JsonOffers
from ._labels import Piece, is_marked
from ._offer import (
    LONGEST_VALUE,
    ROWS_SAMPLED,
    Offer,
    Secrets,
    identifier,
    single,
    typed,
    unused,
)
from ._places import Search
from ._scripts import with_path
from ._survey import Survey
from ._tables import Table, covering, is_emphasised
from ._wording import MEASURE, doubt, is_unit
from ._xml_offers import XmlOffers

_LITERALS_WEIGHED = 2000
_LINE = re.compile(r"^ *([^\W\d][^:\n]{0,40}?) ?: +([^\s:](?:(?!: ).){0,80}?)\s*$", re.MULTILINE)
_NOT_READINGS = ("a", "button", "option", "select", "textarea", "label", "script", "style", "th")


def _best(candidates: Iterable[Candidate]) -> Candidate | None:
    return min(candidates, key=lambda candidate: candidate.risk, default=None)


def _is_set_off(node: Node) -> bool:
    return is_emphasised(node) or any(map(is_marked, (node, *node.children[:1])))


def _is_operated(node: Node) -> bool:
    return any(inner.tag in ("select", "button") for inner in node.descendants())


def _at_path(root: Field, path: str) -> Field:
    return root if root and path == "$" else with_path(root, path)


def _has_one_head(table: Table) -> bool:
    return all(later == row + 1 for row, later in pairwise(table.heading_rows))


class Offers:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._document = survey.document
        self.secrets = Secrets()
        self._taken: set[Node] = set()  # elements whose text some offer reads

    def __iter__(self) -> Iterator[Offer]:
        xml = self._survey.xml
        offers = XmlOffers(xml, self.secrets, self._survey.decimal_mark) if xml else self._all()
        return (offer for offer in offers if not self.secrets.withholds(offer.name, offer.shown))

    def _all(self) -> Iterator[Offer]:
        """Those that the user sees come first, in case there is no room for all."""
        for offers in self._tables, self._labelled, self._controls, self._named, self._lines:
            yield from offers()
        yield from self._js()
        yield from self._paths()

    def _tables(self) -> Iterator[Offer]:
        for node in self._document.by_tag["table"]:
            table = self._survey.tables.around(node)
            # `table` would take a later row of headings for a record.
            for number in table.heading_rows[-1:] if _has_one_head(table) else ():
                if offer := self._records(table, number):
                    self._taken.update(cell.node for cell in table.rows[number])
                    self._taken.update(c.node for row in table.rows_under(number) for c in row)
                    yield offer

    def _records(self, table: Table, number: int) -> Offer | None:
        rows = table.rows_under(number)[:ROWS_SAMPLED]
        widest = max(map(len, rows), default=0)
        rows = [row for row in rows if 2 * len(row) > widest]
        key_column = table.key_column(number)
        if not rows or len(rows[0]) == 2 and doubt(rows[0][0].text) is not None:
            return None
        fields: Field = {}
        key, headings = {}, []
        for column in range(min(rows[0][-1].end, 64)):
            heading = table.heading(table.places[rows[0][0].node][0], column)
            cells = [cell for row in rows if (cell := covering(row, column)) and cell.text]
            texts = [cell.text for cell in cells if not _is_operated(cell.node)]
            if heading and texts and not self.secrets.withholds(heading.field["column"]):
                name = unused(identifier(heading.field["column"].replace("#", " number")), fields)
                shaping = typed(texts, "", heading.field["column"], self._survey.decimal_mark)
                fields[name] = heading.field | ({} if column == key_column else shaping)
                fields[name]["comment"] = f"now: {texts[0]}"
                headings.append(heading.field["column"])
                if column == key_column and len(set(texts)) == len(rows):
                    key = {"key": name}
            elif column == key_column == 0 and texts:  # under an empty corner
                fields["name"] = {"css": "td, th", "comment": f"now: {texts[0]}"}
                key = {"key": "name"} if len(set(texts)) == len(rows) else {}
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
        return Offer(
            self._title(table, top),
            best.field | key | {"fields": fields},
            f"{len(table.rows_under(number))} row(s)",
        )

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
        return table.node.attrs.get("id") or "rows"

    def _labelled(self) -> Iterator[Offer]:
        for parent in self._document.nodes:
            if parent.children and not parent.closest(*_NOT_READINGS, "head"):
                named: dict[Piece, list[Piece]] = {}
                for piece in self._survey.labels.pieces(parent):
                    if piece.text and piece.label and not piece.is_label and not piece.label.risk:
                        named.setdefault(piece.label, []).append(piece)
                for label, values in named.items():
                    if label.node and label.node not in self._taken and self._is_reading(values[0]):
                        yield from self._by_label(label, label.node, values)

    def _is_reading(self, piece: Piece) -> bool:
        node = piece.node
        if not node or not piece.text:
            return bool(piece.text)
        label = piece.label.node if piece.label and piece.label.text[-1:] != ":" else None
        if label and label.tag == node.tag and doubt(piece.text) == 0:
            if _is_set_off(node) and _is_set_off(label):
                return False  # two headings side by side
        if self._document.is_compound(node) and not MEASURE.fullmatch(piece.text):
            return False
        written = (n for n in (node, *node.descendants()) if n.text_end > n.text_start)
        return not any(inner.tag in (*_NOT_READINGS, "table") for inner in written)

    def _by_label(self, label: Piece, node: Node, values: list[Piece]) -> Iterator[Offer]:
        labels, first = self._survey.labels, values[0]
        ways = list(labels.locators(label, first.start, first.end, self._survey.anchors.before))
        if not ways:
            return
        best, span = min(ways, key=lambda way: way[0].risk)
        self._taken.update([node], (piece.node for piece in values if piece.node))
        name = f"{best.field.get('section', '')} {label.text}"
        unit = values[1].text if values[1:] and is_unit(values[1].text) else ""
        if node.tag in CELLS and len(values) > 1 and not unit and "offset" not in best.field:
            texts = [self._document.text[slice(*span)] for span, _ in labels.followers(node)]
            if (
                len(texts) == len(values)
                and "type" not in typed(texts)
                and "type" in typed(texts[:1])
            ):
                for offset, text in enumerate(texts, 1):  # a number, and then other things
                    yield single(
                        name, best.field | ({"offset": offset} if offset > 1 else {}), text
                    )
                return
            if len(texts) == len(values):
                yield Offer(name, best.field | {"offset": "all"} | typed(texts), ", ".join(texts))
                return
        yield single(
            name, best.field, self._document.text[slice(*span)], unit, self._survey.decimal_mark
        )

    def _controls(self) -> Iterator[Offer]:
        survey = self._survey
        for control in survey.controls.all:
            if control.value and not control.is_button and control.kind != "password":
                if best := _best(
                    survey.controls.locators(control, survey.anchors.before(control.node))
                ):
                    name = best.field["input"]
                    if control.kind == "checkbox":
                        yield Offer(name, best.field | {"type": "bool"}, control.value)
                    elif any(value != text for value, text in control.choices.items()):
                        yield Offer(
                            name,
                            best.field | {"map": control.choices},
                            control.choices[control.value],
                        )
                    else:
                        yield single(name, best.field, control.value)

    def _named(self) -> Iterator[Offer]:
        """Elements with an id, the title, and tags that HTML lacks."""
        survey = self._survey
        for node in self._document.nodes:
            if not 0 < node.text_end - node.text_start <= LONGEST_VALUE or not self._is_free(node):
                continue
            text = self._document.text_of(node)
            if (
                not text
                or text.endswith(":")
                or _LINE.match(text)
                or self._document.is_compound(node)
            ):
                continue
            selector = survey.selectors.unique(node)
            # A class is as likely to be a matter of style.
            if (
                selector
                and node.tag != "table"
                and ("." not in selector or MEASURE.fullmatch(text))
            ):
                self._taken.add(node)
                name = node.attrs.get("id") or selector
                yield single(name, {"css": selector}, text)

    def _is_free(self, node: Node) -> bool:
        return not node.closest(*_NOT_READINGS) and self._taken.isdisjoint(node.lineage())

    def _lines(self) -> Iterator[Offer]:
        """Lines of plain text that go "Name: value"."""
        document = self._document
        for first, last in document.lines():
            found = last - first <= LONGEST_VALUE and _LINE.match(document.text[first:last])
            if found and doubt(found[1], True) is not None:
                start, end = first + found.start(2), first + found.end(2)
                node = document.holder(start, end)
                if (
                    node.tag != "pre"
                    and self._is_free(node)
                    and self._is_free(document.holder(first, first + 1))
                ):
                    search = Search(self._survey, found[2])
                    if best := _best(search.text_candidates(node, start, end)):
                        yield single(found[1], best.field, found[2])
        for node in document.by_tag["pre"]:
            text = document.verbatim.get(node, "")
            best = min(self._survey.selectors.locators(node, ()), key=lambda way: way.risk)
            for found in islice(_LINE.finditer(text), ROWS_SAMPLED):
                for cut in cuts(text, *found.span(2))[:1]:
                    yield single(found[1], best.field | cut.field, found[2])

    def _js(self) -> Iterator[Offer]:
        scripts, arrays = self._survey.scripts, set()
        plain = (literal for literal in scripts.literals if not literal.path)
        for literal in islice(plain, _LITERALS_WEIGHED):
            best = _best(scripts.locators(literal))
            # A name that is given again and again, with nothing to tell by, is a working variable.
            if not best or best.risk >= ID or not literal.text or literal.given_at in arrays:
                continue
            name = f"{best.field.get('after', '').removeprefix('function')} {literal.name}"
            if literal.part is not None:
                arrays.add(literal.given_at)
                yield Offer(
                    name,
                    {k: v for k, v in best.field.items() if k != "part"},
                    f"{literal.text}, ...",
                )
            elif separator := next((s for s in "|;?" if literal.text.count(s) > 2), None):
                yield Offer(name, best.field | {"split": separator}, literal.text)
            elif len(literal.text) <= LONGEST_VALUE and "<" not in literal.text:
                if not literal.in_block:
                    yield single(name, best.field, literal.text)

    def _paths(self) -> Iterator[Offer]:
        scripts = self._survey.scripts
        for root, tree in scripts.roots[:_LITERALS_WEIGHED]:
            locator = scripts.root_locator(root)
            is_plain_list = root.name and all(
                isinstance(step, int) and not child.children
                for step, child in tree.children.items()
            )
            if locator.risk < ID and not root.in_block and not is_plain_list:
                offers = JsonOffers(
                    partial(_at_path, locator.field),
                    self.secrets,
                    self._survey.script_decimal_mark,
                )
                yield from offers.of(tree, root.name)
