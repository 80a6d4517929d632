"""An outline as indented lines or as JSON. Both write each node as soon as it is known."""

from typing import Protocol, TextIO

from ._json_tree import Item, Kind
from ._parsing import folded
from ._terminal import printable, to_json

_DEEPEST_INDENT = 40  # further in, a number says how deep, so that output grows only with the page
_VOID = frozenset(
    """area base basefont bgsound br col embed frame hr image img input keygen link meta param
    source track wbr""".split()
)


class Format(Protocol):
    def start(self, tag: str, attributes: dict[str, str], implied: bool, cut: bool) -> None: ...
    def end(self, implied: bool) -> None: ...
    def leaf(self, kind: str, text: str, cut: bool) -> None: ...
    def value(self, path: str, item: Item) -> None: ...
    def close(self) -> None: ...


def _json_of(item: Item) -> str:
    """A leaf of JSON."""
    shown = {Kind.OBJECT: "{}", Kind.ARRAY: "[]", Kind.NULL: "null", Kind.CODE: "(unreadable)"}
    return to_json(item.text) if item.kind == Kind.STRING else shown.get(item.kind, item.text)


class Indented:
    def __init__(self, output: TextIO, xml: bool) -> None:
        self._output = output
        self._void = () if xml else _VOID
        self._open: list[tuple[str, bool]] = []

    def start(self, tag: str, attributes: dict[str, str], implied: bool, cut: bool) -> None:
        pairs = "".join(f" {name}={to_json(value)}" for name, value in attributes.items())
        self._line(f"<{tag}{pairs}>{' (implied)' * implied}", cut)
        self._open.append((tag, implied))

    def end(self, implied: bool) -> None:
        tag, start_implied = self._open.pop()
        if implied and not start_implied and tag not in self._void:
            self._line(f"</{tag}> (implied)", False)

    def leaf(self, kind: str, text: str, cut: bool) -> None:
        text = folded(text)
        if kind == "comment":
            self._line(f"<!-- {text} -->", cut)
        elif kind == "doctype":
            self._line(f"<!DOCTYPE {text}>", cut)
        elif kind == "ignored":
            self._line(f"</{text}> (ignored)", cut)
        elif text:
            self._line(to_json(text), cut)

    def value(self, path: str, item: Item) -> None:
        self._line(f"{path} = {_json_of(item)}", False)

    def close(self) -> None:
        pass

    def _line(self, line: str, cut: bool) -> None:
        depth = len(self._open)
        indent = "  " * min(depth, _DEEPEST_INDENT) + f"[{depth}] " * (depth > _DEEPEST_INDENT)
        self._output.write(f"{indent}{printable(line)}{' (cut short)' * cut}\n")


class Nested:
    def __init__(self, output: TextIO, xml: bool) -> None:
        self._write = output.write
        self._void = () if xml else _VOID
        self._open: list[str] = []
        # Written with the first node, which every page has, so that bad input writes nothing.
        self._separator = '{"type": "document", "children": ['

    def start(self, tag: str, attributes: dict[str, str], implied: bool, cut: bool) -> None:
        node = {"type": "element", "tag": tag, "attrs": attributes, "implied": implied}
        self._write(f'{self._begin(node, cut)[:-1]}, "children": [')
        self._open.append(tag)
        self._separator = ""

    def end(self, implied: bool) -> None:
        implied = self._open.pop() not in self._void and implied
        self._write(f'], "end_implied": {to_json(implied)}}}')
        self._separator = ","

    def leaf(self, kind: str, text: str, cut: bool) -> None:
        self._write(self._begin({"type": kind, "tag" if kind == "ignored" else "text": text}, cut))
        self._separator = ","

    def value(self, path: str, item: Item) -> None:
        kind = "unreadable" if item.kind == Kind.CODE else item.kind.name.lower()
        text = {"text": item.text} if item.is_value else {}
        self._write(self._begin({"type": kind, "path": path, **text}, False))
        self._separator = ","

    def close(self) -> None:
        self._write("]}\n")

    def _begin(self, node: dict[str, object], cut: bool) -> str:
        indent = " " * min(len(self._open) + 1, _DEEPEST_INDENT)
        return f"{self._separator}\n{indent}{to_json(node | {'cut': True} if cut else node)}"
