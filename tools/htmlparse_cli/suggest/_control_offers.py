"""What a page's form controls offer to a draft, each under the caption that the user sees."""

import re
from collections import Counter
from collections.abc import Iterator

from ._candidate import Field
from ._controls import Control
from ._document import CELLS, Node
from ._furniture import Furniture, has_unit
from ._offer import Offer, Secrets, single
from ._quantities import is_quantity
from ._survey import Survey
from ._wording import doubt, is_unit

_OF_THE_PAGE = re.compile(r"lang|sprache|locale|refresh|search|suche|select.?all|^all$", re.I)
_SELECT_ALL = re.compile(r"select all|check all|alle auswählen|全选", re.IGNORECASE)
_NEAR = 60  # characters


def caption_before(survey: Survey, node: Node) -> str:
    """The text just before an element: on its line, or else in the cell or line before."""
    document = survey.document
    end = document.trimmed(0, node.text_start)[1]
    start = document.line(end - 1, end)[0] if end else 0
    return document.text[start:end] if end - start < _NEAR else ""


def unit_after(survey: Survey, node: Node) -> str:
    """A unit that stands alone after an element, on its line or in the next cell."""
    document = survey.document
    start = document.trimmed(node.text_end, len(document.text))[0]
    if start >= len(document.text):
        return ""
    text = document.text[start : document.line(start, start + 1)[1]].strip("()[] ")
    holder = document.holder(start, start + 1)
    is_beside = holder.closest("tr", "li", "p") is node.closest("tr", "li", "p")
    return text if is_beside and is_unit(text) else ""


class ControlOffers:
    def __init__(self, survey: Survey, secrets: Secrets, taken: set[Node]) -> None:
        self._survey = survey
        self._secrets = secrets
        self._taken = taken
        self._furniture = Furniture(survey.document)
        labels = survey.document.by_tag["label"]
        self._labels = {it.attrs["for"]: it for it in labels if "for" in it.attrs}
        select_all = (it for it in labels if _SELECT_ALL.search(survey.document.label_of(it)))
        self._pickers = {it.closest("td", "fieldset", "form") for it in select_all} - {None}

    def __iter__(self) -> Iterator[Offer]:
        survey = self._survey
        controls = [it for it in survey.controls.all if self._shows_the_device(it)]
        captions = [self._caption(control) for control in controls]
        counts = Counter(captions)
        for control, caption in zip(controls, captions, strict=True):
            ways = survey.controls.locators(control, survey.anchors.before(control.node))
            best = min(ways, key=lambda way: way.risk, default=None)
            if best and "index" not in best.field:
                name = caption if caption and counts[caption] == 1 else best.field["input"]
                yield self._offer(control, name, best.field)

    def _shows_the_device(self, control: Control) -> bool:
        node, value = control.node, control.value
        names = [node.attrs.get(key, "") for key in ("name", "id", "placeholder", "aria-label")]
        if not value or control.is_button or control.kind == "file":
            return False
        if control.kind == "select" and not any(
            "selected" in it.attrs for it in node.descendants()
        ):
            return False  # its first option shows until a script or the user chooses
        if control.kind == "checkbox" and self._picks_targets(node):
            return False
        if value.lower().strip(". ") in ("select", "please select", "choose", "search"):
            return False
        if control.kind == "password":
            self._secrets.texts.add(value)
            return False
        if control.kind == "hidden":  # most are a form's own business
            return not self._secrets.withholds(names[0], value) and (
                has_unit(value) or is_quantity(names[0]) and self._taken.isdisjoint(node.lineage())
            )
        shown = control.choices.get(value, value) if control.kind != "checkbox" else "on"
        captions = self._caption(control), caption_before(self._survey, node)
        is_typed = control.kind not in ("checkbox", "radio", "select")
        if any(self._secrets.withholds(it, shown) for it in (*names, *captions[: 1 + is_typed])):
            return False
        is_free = self._taken.isdisjoint(node.lineage()) and not self._furniture.holds(node, shown)
        return is_free and not _OF_THE_PAGE.search(names[0] or names[1])

    def _picks_targets(self, checkbox: Node) -> bool:
        """Beside a "Select all", a checkbox says what a change is for, not how the device is."""
        return checkbox.closest("td", "fieldset", "form") in self._pickers

    def _caption(self, control: Control) -> str:
        document, node = self._survey.document, control.node
        label = self._labels.get(node.attrs.get("id", "")) or node.closest("label")
        text = caption_before(self._survey, node)
        cell = node.closest(*CELLS)
        if label and control.kind != "radio" and not document.is_compound(label):
            text = document.label_of(label)
        elif not text.endswith(":"):
            row = cell.parent if cell else None
            starts_cell = cell and document.span(cell)[0] >= node.text_start
            if not (row and starts_cell and document.span(row)[0] < node.text_start):
                return ""
        return text.rstrip(": ") if doubt(text, True) == 0 and not is_unit(text) else ""

    def _offer(self, control: Control, name: str, field: Field) -> Offer:
        survey, attrs = self._survey, control.node.attrs
        if control.kind == "checkbox":
            offer = Offer(name, field | {"type": "bool"}, control.value)
        elif any(value != text for value, text in control.choices.items()):
            offer = Offer(name, field | {"map": control.choices}, control.choices[control.value])
        else:
            unit = unit_after(survey, control.node)
            offer = single(name, field, control.value, unit, survey.decimal_mark)
        publish = offer.field.get("publish", {})
        is_measured = "unit" in publish or "type" in offer.field and is_quantity(name)
        if is_measured or attrs.keys() & {"disabled", "readonly"}:
            return offer
        setting = {k: v for k, v in publish.items() if k != "state_class"}
        return offer._replace(
            field=offer.field | {"publish": setting | {"entity_category": "diagnostic"}}
        )
