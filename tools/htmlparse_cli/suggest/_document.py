"""A page as a tree, built by the library's Parser so that its nesting is the board's."""

import io
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

from htmlparse_fields._values.charsets import charset_name, upper_half
from htmlparse_mp import LimitError, Limits, Parser

from .._json_tree import read_json_body
from .._page_stream import Page
from .._parsing import (
    BLOCKS,
    CODE,
    VERBATIM,
    WHITE_SPACE,
    folded,
    generous_limits,
    is_read_as_xml,
    room_for_any_value,
)
from .._transcode import Transcoder

CELLS = ("td", "th")
TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr")
LONGEST_LABEL = 80

_ORNAMENTS = ("sub", "sup", "small", "abbr", "table")  # a label may have these in it
_NO_ATTRS: dict[str, str] = {}  # shared, to spare a large page's memory


def label_key(text: str) -> str:
    """What the library compares of a label, heading or row key."""
    return text.encode().lower().decode().removesuffix(":").rstrip(" ")


class Node:
    __slots__ = "tag attrs parent children nth start inner end text_start text_end".split()

    def __init__(self, tag: str, attrs: dict[str, str], parent: "Node | None") -> None:
        self.tag = tag
        self.attrs = attrs
        self.parent = parent
        self.children: list[Node] = []
        self.nth = 1  # among its siblings of the same tag
        self.start = self.inner = self.end = 0  # in the source: its tag, its content, its end tag
        self.text_start = self.text_end = 0  # in Document.text

    def lineage(self) -> Iterator["Node"]:
        """Itself, then its ancestors."""
        node = self
        while node.parent:
            yield node
            node = node.parent

    def closest(self, *tags: str) -> "Node | None":
        return next((node for node in self.lineage() if node.tag in tags), None)

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()


class Document:
    """All text is one folded string, of which each element's text is a slice.

    `data` is the page in UTF-8, and every offset in the source counts in that.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        self.is_xml = page.xml or page.xml is None and not page.script and is_read_as_xml(page.data)
        is_json = not self.is_xml and read_json_body(page.data, repr) is not None
        # A script has no <meta>, whatever its strings hold.
        charset = page.charset or ("utf-8" if page.script or is_json else None)
        transcoder = Transcoder(None, charset, self.is_xml)
        self.data = b"".join(transcoder.to_utf8([page.data]))
        self.decode = transcoder.text
        self.source = self.decode(self.data)
        self.damage = transcoder.damage
        charset = charset_name(transcoder.charset or "utf-8")
        self._board_knows_charset = charset == "utf-8" or upper_half(charset) is not None
        self.json = read_json_body(self.data, self.decode) if is_json else None
        tree = _Tree(b"" if page.script or self.json else self.data, self.decode, self.is_xml)
        self.text = tree.text.getvalue()
        self.nodes = tree.nodes
        self.verbatim = tree.verbatim  # the unfolded text of each pre and textarea
        self.is_too_deep = tree.is_too_deep  # so a board reads only its start
        self._edges, self._runs, self._owners = tree.edges, tree.runs, tree.owners
        self._nested_tables = tree.nested_tables

    def board_reads(self, text: str) -> bool:
        """Whether a board can find or give this text. A pattern's minus signs need not occur."""
        return self._board_knows_charset or text.replace("−–]", "").isascii()

    def trimmed(self, start: int, end: int) -> tuple[int, int]:
        start += start < end and self.text[start] == " "
        return start, end - (start < end and self.text[end - 1] == " ")

    def span(self, node: Node) -> tuple[int, int]:
        return self.trimmed(node.text_start, node.text_end)

    def text_of(self, node: Node) -> str:
        return self.text[slice(*self.span(node))]

    def label_of(self, node: Node) -> str:
        """Its text less any table nested in a cell, or "" if that is too long for a label."""
        edges = [node.text_start]
        for table in self._nested_tables.get(node, ()):
            edges += table.text_start, table.text_end
        edges.append(node.text_end)
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        if sum(end - start for start, end in spans) > LONGEST_LABEL:
            return ""
        return folded(" ".join(self.text[start:end] for start, end in spans))

    def is_compound(self, node: Node) -> bool:
        """Whether its text is made of several elements' texts, or of a control's."""
        while node.tag not in ("select", "button", "textarea"):
            parts = [
                child
                for child in node.children
                if child.tag not in _ORNAMENTS and self.span(child)[0] < self.span(child)[1]
            ]
            if len(parts) != 1:
                return bool(parts)
            node = parts[0]
        return True

    def lines(self) -> Iterator[tuple[int, int]]:
        return (self.trimmed(*span) for span in pairwise(self._edges))

    def holder(self, start: int, end: int) -> Node:
        """The innermost element that holds this much of the text."""
        node = self._owners[bisect_right(self._runs, start) - 1]
        while node.parent and node.text_end < end:
            node = node.parent
        return node

    def line(self, start: int, end: int) -> tuple[int, int]:
        """This much of the text, out to the nearest <br> or block's edge on each side."""
        edges = self._edges
        return self.trimmed(edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, end)])

    @cached_property
    def by_tag(self) -> dict[str, list[Node]]:
        index = defaultdict(list)
        for node in self.nodes:
            index[node.tag].append(node)
        return index

    @cached_property
    def by_label(self) -> dict[str, list[Node]]:
        index = defaultdict(list)
        for node in self.nodes:
            if node.tag not in TABLE_PARTS and (label := self.label_of(node)):
                index[label_key(label)].append(node)
        return index


class _Tree:
    def __init__(self, data: bytes, decode: Callable[[bytes | bytearray], str], xml: bool) -> None:
        self._decode = decode
        # In XML no name is special.
        self._blocks, self._code, self._verbatim = [()] * 3 if xml else (BLOCKS, CODE, VERBATIM)
        self._template = None if xml else b"template"
        self.text = io.StringIO(newline="")
        self.nodes: list[Node] = []
        self.verbatim: dict[Node, str] = {}
        self.nested_tables: dict[Node, list[Node]] = {}
        self.edges = array("i", [0])
        self.runs = array("i")  # where each run of text starts, and the element that it is in
        self.owners: list[Node] = []
        self.is_too_deep = False
        self._node = Node("", {}, None)
        self._siblings: list[Counter[str]] = [Counter()]
        self._pending = bytearray()  # since a piece of text may end inside a character
        self._unfolded: list[str] = []
        self._open_verbatim: list[int] = []  # where each starts in _unfolded
        self._in_template = 0
        self._after_space = True
        limits = generous_limits(room_for_any_value(data), Limits().depth)
        self._parser = Parser(self._start, self._end, self._text, limits=limits, xml=xml)
        try:
            self._parser.read(data)
        except LimitError:
            self.is_too_deep = True
        self._flush()
        for node in self._node.lineage():
            node.end, node.text_end = len(data), self.text.tell()
        self.edges.append(self.text.tell())

    def _start(self, name: bytes, attrs: Any) -> None:
        self._flush()
        self._in_template += name == self._template
        if self._in_template:
            return
        node = Node(
            sys.intern(self._decode(name)), self._attributes(attrs) or _NO_ATTRS, self._node
        )
        node.start, node.inner = self._parser.start, self._parser.end
        if node.tag in self._blocks:
            self._edge()
        node.text_start = self.text.tell()
        self._siblings[-1][node.tag] += 1
        node.nth = self._siblings[-1][node.tag]
        self._siblings.append(Counter())
        self._node.children.append(node)
        self.nodes.append(node)
        self._node = node
        if node.tag in self._verbatim:
            self._open_verbatim.append(len(self._unfolded))
        elif node.tag == "table" and (cell := node.closest(*CELLS)):
            self.nested_tables.setdefault(cell, []).append(node)

    def _end(self, name: bytes) -> None:
        self._flush()
        if self._in_template:
            self._in_template -= name == self._template
            return
        node = self._node
        node.end, node.text_end = max(self._parser.start, node.inner), self.text.tell()
        if node.tag in self._blocks:
            self._edge()
        if node.tag in self._verbatim:
            self.verbatim[node] = "".join(self._unfolded[self._open_verbatim.pop() :])
        self._siblings.pop()
        self._node = node.parent or node

    def _text(self, data: bytes) -> None:
        if not self._in_template and self._node.tag not in self._code:
            self._pending += data

    def _flush(self) -> None:
        if self._pending:
            self._write(self._decode(self._pending))
            self._pending.clear()

    def _write(self, text: str) -> None:
        if self._open_verbatim:
            self._unfolded.append(text)
        text = WHITE_SPACE.sub(" ", text)
        if self._after_space:
            text = text.removeprefix(" ")
        if text:
            self.runs.append(self.text.tell())
            self.owners.append(self._node)
            self.text.write(text)
            self._after_space = text[-1] == " "

    def _edge(self) -> None:
        if not self._after_space:
            self.text.write(" ")
            self._after_space = True
        if self.edges[-1] != self.text.tell():
            self.edges.append(self.text.tell())

    def _attributes(self, attrs: Any) -> dict[str, str]:
        return {sys.intern(self._decode(k)): sys.intern(self._decode(v)) for k, v in attrs.items()}
