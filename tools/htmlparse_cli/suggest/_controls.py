"""Form controls, their current values, and `input` fields."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ._candidate import CONTROL, Anchor, Candidate, narrowed
from ._document import Document, Node
from ._wording import name_doubt

CONTROLS = ("input", "select", "textarea", "button")

_BUTTONS = ("submit", "reset", "button", "image")
_MOST_CHOICES = 32


class Control(NamedTuple):
    node: Node
    kind: str  # an input's type, or else the tag
    value: str
    choices: dict[str, str]  # what the browser shows for each value of a select
    chosen: Node | None

    @property
    def is_button(self) -> bool:
        return self.kind in _BUTTONS


class Controls:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.all: list[Control] = []
        self._matches: dict[str, list[int]] = defaultdict(list)
        self._offsets: dict[Node, int] = {}  # a group of radio buttons counts as its first
        groups: dict[tuple[Node | None, str], int] = {}
        form = None
        for node in document.nodes:
            if node.tag == "form":
                form = node
            if node.tag not in CONTROLS:
                continue
            kind = node.attrs.get("type", "text").lower() if node.tag == "input" else node.tag
            at = node.start
            if kind == "radio" and "name" in node.attrs:
                at = groups.setdefault((form, node.attrs["name"]), at)
            self._offsets[node] = at
            if at == node.start:
                for name in set(self._names(node)):
                    self._matches[name].append(at)
            if kind != "radio" or "checked" in node.attrs:
                self.all.append(self._control(node, kind))

    def locators(self, control: Control, anchors: Iterable[Anchor]) -> Iterator[Candidate]:
        anchors = list(anchors)
        # A radio button's id finds that button alone, and fails once another is checked.
        names = self._names(control.node)[: 1 if control.kind == "radio" else 2]
        for number, name in enumerate(names):
            risk = CONTROL + number / 10 + (5 if name_doubt(name) is None else 0)
            locator = Candidate({"input": name}, risk)
            yield from narrowed(locator, self._matches[name], self._offsets[control.node], anchors)

    def _names(self, node: Node) -> list[str]:
        return [node.attrs[key] for key in ("name", "id") if node.attrs.get(key)]

    def _control(self, node: Node, kind: str) -> Control:
        if kind == "select":
            return self._select(node)
        if kind == "textarea":
            value = self._document.verbatim.get(node, "")
        elif kind == "checkbox":
            value = "true" if "checked" in node.attrs else "false"
        else:
            value = node.attrs.get("value", "on" if kind == "radio" else "")
        return Control(node, kind, value, {}, None)

    def _select(self, node: Node) -> Control:
        options = [option for option in node.descendants() if option.tag == "option"]
        chosen = [option for option in options if "selected" in option.attrs][-1:]
        chosen = chosen or [option for option in options if "disabled" not in option.attrs][:1]
        if not chosen or "multiple" in node.attrs:
            return Control(node, "select", "", {}, None)
        shown = options if len(options) <= _MOST_CHOICES else []
        choices = {self._option_value(option): self._document.text_of(option) for option in shown}
        return Control(node, "select", self._option_value(chosen[0]), choices, chosen[0])

    def _option_value(self, option: Node) -> str:
        return option.attrs.get("value", self._document.text_of(option))
