"""All that a page offers to a draft. Here are its labelled values and its elements with an id."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from ._block_offers import BlockOffers
from ._call_offers import call_offers
from ._candidate import Field
from ._control_offers import ControlOffers, caption_before, unit_after
from ._div_grid_offers import div_grid_offers
from ._document import CELLS, Node, label_key
from ._furniture import Furniture, has_unit, is_help, is_reading
from ._gauges import gauge
from ._grid_offers import GridOffers
from ._halves import halved
from ._labels import Piece, is_marked
from ._line_offers import LINE, LineOffers
from ._member_offers import MemberOffers
from ._offer import LONGEST_VALUE, Offer, Secrets, single, typed
from ._packed_offers import PackedOffers
from ._plain_offers import plain_offers
from ._pre_offers import pre_offers
from ._quantities import is_quantity
from ._script_offers import ScriptOffers
from ._selectors import quoted
from ._survey import Survey
from ._table_offers import TableOffers
from ._tables import Row, covering, is_emphasised
from ._unit_guard import guarded
from ._wording import MEASURE, NUMBERED, doubt, is_unit, words_of
from ._xml_offers import XmlOffers

_NOT_READINGS = ("a", "button", "option", "select", "textarea", "label", "script", "style", "th")
_NOT_A_VALUE = re.compile(r"title|label|lbl|head|caption|\btab\b|wrap|layer|banner|desc|copy")
_MOST_NAMESAKES = 8  # more are the rows of something that could not be keyed
_ROWS_TO_A_CAPTION = 6
_FEWEST_IN_A_TABLE = 2


def _is_set_off(node: Node) -> bool:
    return is_emphasised(node) or any(map(is_marked, (node, *node.children[:1])))


def _is_banner(row: Row) -> bool:
    return bool(row) and len(row) < min(3, row[-1].end) and doubt(row[0].text) == 0


def _measured_columns(offer: Offer) -> int:
    return sum("unit" in it.get("publish", ()) for it in offer.field.get("fields", {}).values())


class Offers:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._document = survey.document
        self._furniture = Furniture(survey.document)
        self.secrets = Secrets()
        self._taken: set[Node] = set()  # elements whose text some offer reads

    def __iter__(self) -> Iterator[Offer]:
        xml, mark = self._survey.xml, self._survey.decimal_mark
        offers = XmlOffers(xml, self.secrets, mark, self._document) if xml else self._all()
        packed = PackedOffers(self._survey, self.secrets)
        members = MemberOffers(self._survey, self.secrets)
        rest = (it for it in offers if not packed.replaces(it) and not members.replaces(it))
        for offer in chain(packed, members, rest):
            if not self.secrets.withholds(offer.name, offer.shown):
                yield from halved(offer, mark)

    def _all(self) -> Iterator[Offer]:
        """Those that the user sees come first."""
        survey, secrets = self._survey, self.secrets
        if pairs := plain_offers(survey):
            yield from pairs
            return
        tables = TableOffers(survey, secrets)
        shown = list(tables)
        yield from shown
        self._taken |= tables.taken
        yield from GridOffers(survey, secrets, self._taken)
        yield from div_grid_offers(survey, secrets, self._taken)
        yield from pre_offers(survey, secrets)
        yield from BlockOffers(survey, secrets, self._taken)
        yield from self._labelled()
        yield from ControlOffers(survey, secrets, self._taken)
        yield from self._gauges()
        yield from self._named()
        yield from LineOffers(survey, self._is_free)
        # Where the device has filled the tables itself, the code to fill them holds only samples.
        is_filled = any(_measured_columns(offer) >= _FEWEST_IN_A_TABLE for offer in shown)
        scripts = ScriptOffers(survey, secrets)
        yield from (it for it in scripts if not (is_filled and scripts.is_in_a_function(it)))
        yield from () if is_filled else call_offers(survey, secrets)

    def _is_free(self, node: Node, text: str) -> bool:
        is_taken = node.closest(*_NOT_READINGS) or not self._taken.isdisjoint(node.lineage())
        return not is_taken and not self._furniture.holds(node, text)

    def _labelled(self) -> Iterator[Offer]:
        named: dict[Piece, list[Piece]] = {}
        for parent in self._document.nodes:
            if parent.children and not parent.closest(*_NOT_READINGS, "head"):
                for piece in self._survey.labels.pieces(parent):
                    if piece.text and piece.label and not piece.is_label and not piece.label.risk:
                        named.setdefault(piece.label, []).append(piece)
        counts = Counter(label_key(label.text) for label in named)
        for label, values in named.items():
            node, count = label.node, counts[label_key(label.text)]
            if (
                node
                and self._taken.isdisjoint(node.lineage())
                and self._is_reading(values[0], node)
            ):
                self._taken.update([node], (piece.node for piece in values if piece.node))
                if self.secrets.withholds(label.text, values[0].text):
                    continue
                if count <= _MOST_NAMESAKES or MEASURE.fullmatch(values[0].text):
                    yield from self._by_label(label, node, values, count > 1)

    def _is_reading(self, piece: Piece, label: Node) -> bool:
        node = piece.node
        if self._furniture.holds(node or label, piece.text) or is_help(
            self._document.text_of(label)
        ):
            return False
        if not node:
            return True
        has_colon = piece.label and piece.label.text.endswith(":")
        if not has_colon and not is_reading(piece.text) and self._furniture.is_aside(node):
            return False
        if not has_colon and doubt(piece.text) == 0 and _is_set_off(node) and _is_set_off(label):
            if label.tag == node.tag or node.tag not in CELLS and is_marked(node):
                return False  # two headings side by side
        if self._document.is_compound(node) and not MEASURE.fullmatch(piece.text):
            return False
        inputs = (it for it in node.descendants() if it.tag == "input")
        if is_unit(piece.text) and any(inputs):
            return False  # that control is the value
        written = (n for n in (node, *node.descendants()) if n.text_end > n.text_start)
        is_pair = LINE.match(piece.text) and not has_unit(piece.text)
        return not is_pair and not any(it.tag in (*_NOT_READINGS, "table") for it in written)

    def _by_label(
        self, label: Piece, node: Node, values: list[Piece], is_repeated: bool
    ) -> Iterator[Offer]:
        labels, first, mark = self._survey.labels, values[0], self._survey.decimal_mark
        ways = list(labels.locators(label, first.start, first.end, self._survey.anchors.before))
        if not ways:
            return
        best, span = min(ways, key=lambda way: way[0].risk)
        field, text = best.field, self._document.text[slice(*span)]
        unit = values[1].text if values[1:] and is_unit(values[1].text) else ""
        is_vague = bool(unit or has_unit(text)) and not is_quantity(label.text)
        group = self._group(node, field) if is_repeated or is_vague else ""
        name = f"{group} {label.text}"
        if node.tag in CELLS and len(values) > 1 and not unit and "offset" not in field:
            texts = [self._document.text[slice(*span)] for span, _ in labels.followers(node)]
            shaping = typed(texts, "", name, mark)
            if len(texts) == len(values) and (shaping.keys() & {"type", "map"} or len(texts) > 3):
                yield Offer(name, field | {"offset": "all"} | shaping, ", ".join(texts))
                return
            for offset, other in enumerate(texts[1 : len(values)], 2):
                if has_unit(other):  # as in "230 V, 5 A"
                    yield single(f"{name} {offset}", field | {"offset": offset}, other, "", mark)
        offer = single(name, field, text, unit, mark)
        yield guarded(self._document, offer, node, first.node, unit) if first.node else offer

    def _group(self, label: Node, field: Field) -> str:
        """What tells a label from its namesakes: "String 1", for its "Voltage"."""
        table = self._survey.tables.around(label)
        if label in table.places:
            number, cell = table.places[label]
            for row in table.rows[max(0, number - _ROWS_TO_A_CAPTION) : number][::-1]:
                above = covering(row, cell.column)
                if above and above.text and is_emphasised(above.node) and not is_emphasised(label):
                    if doubt(above.text) == 0 or NUMBERED.fullmatch(above.text):
                        return above.text
            banners = (row for row in table.rows[:number][::-1] if _is_banner(row))
            # A row that spans the table may be a note, unless the table starts with one.
            if number and _is_banner(table.rows[0]):
                return next(banners)[0].text
        return str(field.get("section", ""))

    def _gauges(self) -> Iterator[Offer]:
        for node in self._document.nodes:
            if (level := gauge(node)) and self._is_free(node, level.shown):
                selector, alt = self._survey.selectors.unique(node), node.attrs.get("alt")
                name = alt or caption_before(self._survey, node) or node.attrs.get("id", "")
                images = self._document.by_tag["img"]
                if alt and sum(it.attrs.get("alt") == alt for it in images) == 1:
                    selector = f"{node.tag}[alt={quoted(alt)}]"
                locator = self._label_of_gauge(node, level.field["attr"])
                if locator := locator or ({"css": selector} if selector else None):
                    name = name if doubt(name) == 0 else ""
                    yield Offer(f"{name} level", locator | level.field, level.shown)

    def _label_of_gauge(self, node: Node, attr: str) -> Field | None:
        """A label's `attr` is that of the first element in its value that has it."""
        cell, survey = node.closest(*CELLS), self._survey
        if (
            not cell
            or next(it for it in (cell, *cell.descendants()) if attr in it.attrs) is not node
        ):
            return None
        ways = survey.labels.of_element(cell, survey.anchors.before)
        best = min(ways, key=lambda way: way.risk, default=None)
        return best.field if best else None

    def _named(self) -> Iterator[Offer]:
        """Elements with an id, and tags that HTML lacks."""
        survey, document = self._survey, self._document
        for node in document.nodes:
            is_short = 0 < node.text_end - node.text_start <= LONGEST_VALUE
            text = document.text_of(node) if is_short and node.tag != "table" else ""
            if not text or text.endswith(":") or LINE.match(text) or document.is_compound(node):
                continue
            selector = self._is_free(node, text) and survey.selectors.unique(node)
            holds_more = any(it.tag in ("table", "input", "select") for it in node.descendants())
            if self._furniture.is_aside(node) and not is_reading(text):
                continue
            if not selector or holds_more or not _is_value(node, selector, text):
                continue
            self._taken.add(node)
            name, caption = node.attrs.get("id") or selector, caption_before(survey, node)
            if "." in selector and not node.attrs.get("id"):
                name = selector.rpartition(".")[2]
            if has_unit(text) or not self.secrets.withholds(caption, text):
                unit = "" if has_unit(text) else unit_after(survey, node)
                name = caption if unit and caption.endswith(":") else name
                offer = single(name, {"css": selector}, text, unit, survey.decimal_mark)
                yield guarded(document, offer, node, node, unit)


def _is_value(node: Node, selector: str, text: str) -> bool:
    if "." in selector or node.tag == "title":  # a class is as likely to be a matter of style
        return bool(MEASURE.fullmatch(text))
    words = words_of(selector)
    if has_unit(text) or is_reading(text) and not _NOT_A_VALUE.search(words):
        return True
    # A caption's id is there for its translation, and says what the caption says.
    is_caption = not set(words.split()).isdisjoint(words_of(text).split())
    is_heading = is_marked(node) or any(it.tag == "a" for it in node.descendants())
    return not (is_caption or is_heading or _NOT_A_VALUE.search(words) or text.count(" ") > 3)
