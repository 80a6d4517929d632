"""Keyed records of the elements that a page repeats with no table: ports, tanks, cards."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ._candidate import Field
from ._document import Node
from ._furniture import Furniture, is_reading
from ._gauges import gauge
from ._offer import LONGEST_VALUE, ROWS_SAMPLED, Column, Offer, Secrets, records, typed
from ._survey import Survey
from ._tables import covering
from ._wording import MEASURE, doubt, is_unit, name_doubt, words_of

_BLOCKS = ("li", "div", "tr", "section", "article", "fieldset", "table", "dl", "td")
_CLASS = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_LAYOUT = re.compile(r"(?:col|row|pull|text|float|clearfix|bold|hid|odd|even|active|first|last)\b")
_STYLE_WORDS = re.compile(r"\b(?:text|txt|wrap(?:per)?|list|item|show|li|div|box|container)\b")
_MOST_KINDS = 200


class _Slot(NamedTuple):
    """A value in one block."""

    name: str
    field: Field
    text: str
    is_named: bool  # by a label or a control's name, or it is a gauge
    unit: str = ""


def _classes(node: Node) -> list[str]:
    words = node.attrs.get("class", "").split()[:6]
    steady = (word for word in words if _CLASS.fullmatch(word) and name_doubt(word) is not None)
    return [word for word in steady if not _LAYOUT.match(word)]


def _name_of(css_class: str) -> str:
    return " ".join(_STYLE_WORDS.sub("", words_of(css_class)).split()) or css_class


class BlockOffers:
    def __init__(self, survey: Survey, secrets: Secrets, taken: set[Node]) -> None:
        """Blocks that become records join `taken`."""
        self._survey = survey
        self._document = survey.document
        self._secrets = secrets
        self._furniture = Furniture(survey.document)
        self._taken = taken

    def __iter__(self) -> Iterator[Offer]:
        kinds: dict[tuple[str, str], list[Node]] = defaultdict(list)
        for node in self._document.nodes:
            for word in _classes(node) if node.tag in _BLOCKS and node.children else ():
                kinds[node.tag, word].append(node)
        repeated = [(kind, blocks) for kind, blocks in kinds.items() if len(blocks) > 1]
        for (tag, word), blocks in repeated[:_MOST_KINDS]:
            if self._are_free(blocks) and (offer := self._records(f"{tag}.{word}", blocks)):
                self._taken.update(blocks)
                yield offer._replace(name=_name_of(word))

    def _are_free(self, blocks: list[Node]) -> bool:
        first = blocks[0]
        are_apart = all(a.end <= b.start for a, b in zip(blocks, blocks[1:], strict=False))
        is_free = self._taken.isdisjoint((*first.lineage(), *first.children))
        return are_apart and is_free and not self._furniture.holds(first, "")

    def _records(self, selector: str, blocks: list[Node]) -> Offer | None:
        sample = blocks[:ROWS_SAMPLED]
        found: dict[str, list[_Slot]] = defaultdict(list)
        for block in sample:
            for place, slot in self._slots(block).items():
                found[place].append(slot)
        # The last of an Epson's tanks has an icon in place of a name.
        least = len(sample) - (len(sample) > 3)
        shared = [slots for slots in found.values() if len(slots) >= least]
        key = next(filter(_are_keys, shared), None)
        values = [slots for slots in shared if slots is not key and _are_values(slots)]
        columns = _in_one_base([self._column(slots) for slots in values])
        measured = sum("type" in column.field for column in columns)
        if not key or not any(slots[0].is_named for slots in values) and measured < 2:
            return None
        texts = [slot.text for slot in key]
        naming = key[0].field | ({"default": "other"} if len(key) < len(sample) else {})
        texts += ["other"] * (len(sample) - len(key))
        columns.insert(
            0, Column((key[0].name if key[0].is_named else "name",), naming, texts, True)
        )
        return records({"each": selector}, columns, len(sample), self._secrets)

    def _column(self, slots: list[_Slot]) -> Column:
        first, texts = slots[0], [slot.text for slot in slots]
        unit = first.unit if len({slot.unit for slot in slots}) == 1 else ""
        mark = self._survey.decimal_mark
        shaping = {} if "type" in first.field else typed(texts, unit, first.name, mark)
        return Column((first.name,), first.field | shaping, texts, False)

    def _slots(self, block: Node) -> dict[str, _Slot]:
        """By their locators, each of which finds the first such value in the block."""
        slots: dict[str, _Slot] = {}
        seen: set[str] = set()
        labelled: set[Node] = set()
        for node in (block, *block.descendants()):
            for slot in self._labelled(node, labelled):
                slots.setdefault(str(slot.field), slot)
            if node is not block:
                selectors = [f"{node.tag}.{word}" for word in _classes(node)] or [node.tag]
                fresh = [selector for selector in selectors if selector not in seen]
                seen.update(selectors, [node.tag])
                if labelled.isdisjoint(node.lineage()) and (own := self._own(node, fresh)):
                    slots.setdefault(str(own.field), own)
        return slots

    def _labelled(self, parent: Node, labelled: set[Node]) -> Iterator[_Slot]:
        if not parent.children or parent.closest("a", "button", "select"):
            return
        pieces = self._survey.labels.pieces(parent)
        for at, (label, value) in enumerate(zip(pieces, pieces[1:], strict=False)):
            if label.is_label and label.node and not label.risk and value.label is label:
                is_plain = not value.node or not self._document.is_compound(value.node)
                if (
                    value.text
                    and is_plain
                    and not self._furniture.holds(value.node or parent, value.text)
                ):
                    labelled.update(filter(None, (label.node, value.node)))
                    name = label.text.rstrip(": ")
                    units = [it.text for it in pieces[at + 2 : at + 3] if is_unit(it.text)]
                    yield _Slot(name, {"label": name}, value.text, True, *units)

    def _own(self, node: Node, selectors: list[str]) -> _Slot | None:
        if node.tag == "input":
            return self._hidden(node)
        if not selectors:
            return None
        field, name = {"css": selectors[0]}, _name_of(selectors[0].rpartition(".")[2])
        if level := gauge(node):
            return _Slot("level", field | level.field, level.shown, True)
        text = (
            self._document.text_of(node) if node.text_end - node.text_start < LONGEST_VALUE else ""
        )
        if not text or self._document.is_compound(node) or node.closest("button", "select"):
            return None
        if any(_classes(child) for child in node.children if child.text_end > child.text_start):
            return None  # that child names it better
        return None if self._furniture.holds(node, text) else _Slot(name, field, text, False)

    def _hidden(self, node: Node) -> _Slot | None:
        """A hidden input after an empty cell is what a script will show there."""
        name, value = node.attrs.get("name"), node.attrs.get("value")
        row = node.parent
        if not name or not value or not row or row.tag != "tr":
            return None
        table = self._survey.tables.around(row)
        cells = [it for it in row.children if it in table.places and it.start < node.start]
        if cells and not self._document.text_of(cells[-1]):
            number, cell = table.places[cells[-1]]
            above = (covering(cells, cell.column) for cells in table.rows[:number][::-1])
            heading = next((it.text for it in above if it and it.text), name)
            return _Slot(heading, {"input": name}, value, True)
        return None


def _in_one_base(columns: list[Column]) -> list[Column]:
    """A counter that is 00000000 in every row is hexadecimal if those beside it are."""
    if not any("base" in column.field for column in columns):
        return columns
    return [
        it._replace(field=it.field | typed([*it.texts, "0000000A"], "", it.names[0]))
        if "type" not in it.field and "input" in it.field
        else it
        for it in columns
    ]


def _are_keys(slots: list[_Slot]) -> bool:
    texts = [slot.text for slot in slots]
    numbers = [int(found[0]) for text in texts if (found := re.match(r"\d{1,4}\b", text))]
    counts = numbers == list(range(numbers[0], numbers[0] + len(texts))) if numbers else False
    are_names = all(doubt(text) == 0 and len(text) < 40 for text in texts)
    is_text = "type" not in slots[0].field and not any(map(_has_figures, texts))
    return is_text and len(set(texts)) == len(texts) and (counts or are_names)


def _has_figures(text: str) -> bool:
    return bool(MEASURE.fullmatch(text)) and not text.isdecimal()


def _are_values(slots: list[_Slot]) -> bool:
    """A class alone is as likely to mark a caption."""
    return slots[0].is_named or any(is_reading(slot.text) for slot in slots)
