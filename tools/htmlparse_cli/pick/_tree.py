"""JSON, XML, and what an HTML page holds but does not show, as data for static/tree.js."""

from collections.abc import Iterator
from typing import Any

from .._json_tree import Item, Kind, Path
from ..suggest._document import Node
from ..suggest._packed import unpack
from ..suggest._scripts import Literal
from ..suggest._survey import Survey
from ..suggest._xml import Xml
from ._spots import (
    Input,
    Items,
    PackedRows,
    ScriptValue,
    Spot,
    Spots,
    Text,
    XmlRows,
    XmlValue,
    values_in,
)

Branch = dict[str, Any]

_LONGEST_SHOWN = 200


class Tree:
    def __init__(self, survey: Survey, spots: Spots) -> None:
        self._survey = survey
        self._spots = spots
        self._literals = {literal.start: literal for literal in survey.scripts.literals}
        self._in_roots: set[int] = set()  # where the literals start that have their branch

    def branches(self) -> list[Branch]:
        if xml := self._survey.xml:
            return [self._element(xml, root) for root in xml.roots]
        if self._survey.document.json:
            root, item = self._survey.scripts.roots[0]
            whole = self._item("$", root, (), item)
            return [whole] if "spot" in whole else whole.get("children", [whole])
        return [*self._variables(), *self._hidden()]

    def _variables(self) -> list[Branch]:
        """Those of a script's functions are seldom readings, so they come last, and folded."""
        scripts = self._survey.scripts
        found = [(root, self._item(root.name, root, (), item)) for root, item in scripts.roots]
        found += [
            (literal, self._literal(literal.name, literal))
            for literal in scripts.literals
            if literal.start not in self._in_roots
        ]
        found.sort(key=lambda entry: entry[0].start)
        branches = [branch for literal, branch in found if not literal.in_block]
        if inner := [branch for literal, branch in found if literal.in_block]:
            branches.append({"name": "In functions", "children": inner, "folded": bool(branches)})
        return branches

    def _hidden(self) -> Iterator[Branch]:
        document = self._survey.document
        inputs = [
            self._leaf(
                it.node.attrs.get("name") or it.node.attrs.get("id", ""), it.value, Input(it)
            )
            for it in self._survey.controls.all
            if it.kind == "hidden"
        ]
        if inputs:
            yield {"name": "Hidden inputs", "children": inputs}
        for title in document.by_tag["title"][:1]:
            if text := document.text_of(title):
                yield self._leaf("Title", text, Text(document.span(title), document.span(title)))

    def _item(self, name: str, root: Literal, path: Path, item: Item) -> Branch:
        if item.children:
            children = [
                self._item(str(step), root, (*path, step), child)
                for step, child in item.children.items()
            ]
            branch: Branch = {"name": name, "children": children}
            if text := _as_a_whole(item):
                branch |= {"text": text, "spot": self._spots.number(Items(root, path, item))}
            return branch
        self._in_roots.add(item.start)
        by_path = root._replace(text=item.text, start=item.start, end=item.end, path=path)
        if item.is_value:
            return self._literal(name, self._literals.get(item.start, by_path))
        if item.kind == Kind.NULL:  # at night, say
            return self._leaf(name, "null", ScriptValue(by_path._replace(text=""), (0, 0)))
        return {"name": name, "text": {Kind.ARRAY: "[]", Kind.OBJECT: "{}"}.get(item.kind, "code")}

    def _literal(self, name: str, literal: Literal) -> Branch:
        text = literal.text
        spans = values_in(text)
        if len(spans) < 3 or "<" in text:
            return self._leaf(name, text, ScriptValue(literal, (0, len(text))))
        pieces = [self._leaf("", text[slice(*it)], ScriptValue(literal, it)) for it in spans]
        branch: Branch = {"name": name, "children": pieces, "folded": len(spans) > 24}
        if unpack(text):
            branch |= {"text": "add as records", "spot": self._spots.number(PackedRows(literal))}
        return branch

    def _element(self, xml: Xml, node: Node) -> Branch:
        name, values = xml.name(node), list(xml.values(node))
        children = [
            self._leaf(f"@{it.attr}" if it.attr else "text", it.text, XmlValue(it)) for it in values
        ]
        if not node.children and not any(value.attr for value in values):
            return children[0] | {"name": name} if children else {"name": name, "text": ""}
        branch: Branch = {"name": name}
        if len(group := xml.namesakes(node)) > 1:
            spot = self._spots.number(XmlRows(group[0]))
            branch |= {"text": f"add all {len(group)} as records", "spot": spot}
        return branch | {"children": children + [self._element(xml, it) for it in node.children]}

    def _leaf(self, name: str, text: str, spot: Spot) -> Branch:
        return {"name": name, "text": text[:_LONGEST_SHOWN], "spot": self._spots.number(spot)}


def _as_a_whole(item: Item) -> str:
    """What a click on it gives, if it is more than a heap of unlike members."""
    children = list(item.children.values())
    shapes = [tuple(child.children)[:3] for child in children if child.children]
    if item.kind == Kind.ARRAY and not shapes:
        return "add as a list" if children[1:] else ""
    if item.kind == Kind.ARRAY and all(child.kind == Kind.ARRAY for child in children):
        return "add all"
    is_alike = len(set(shapes)) < len(shapes) or item.kind == Kind.ARRAY
    return "add as records" if is_alike else ""
