"""A page as a tree, built by the library's Parser so that its nesting is the board's."""

import codecs
import html
import io
import re
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import webencodings
from htmlparse_mp import LimitError, Limits, Parser

from .._source import Page

BLOCKS = frozenset(
    """address article aside blockquote body br caption center col colgroup dd details dialog dir
    div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li
    listing main menu nav ol optgroup option p plaintext pre search section summary table tbody td
    tfoot th thead tr ul xmp""".split()
)
CELLS = ("td", "th")
TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr")
LONGEST_LABEL = 80

_CODE = ("script", "style")
_ORNAMENTS = ("sub", "sup", "small", "abbr", "table")  # a label may have these in it
_VERBATIM = ("pre", "textarea")
_NO_ATTRS: dict[str, str] = {}  # shared, to spare a large page's memory
_SPACES = re.compile("[ \t\n\f\r\xa0]+")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([^\s"';]+)""", re.IGNORECASE)
_BOARD_CHARSETS = ("utf-8", "windows-1252")


def fold(text: str) -> str:
    return _SPACES.sub(" ", text).strip(" ")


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
    """All text is one folded string, of which each element's text is a slice."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.data = page.data
        label = page.charset or ("utf-8" if page.data.startswith(codecs.BOM_UTF8) else "")
        tree = _Tree(page, webencodings.lookup(label))
        if tree.declared:
            tree = _Tree(page, tree.declared)
        self._encoding = tree.encoding
        self.text = tree.text.getvalue()
        self.nodes = tree.nodes
        self.verbatim = tree.verbatim  # the unfolded text of each pre and textarea
        self.cut_short = tree.cut_short  # why a board reads no further
        self._edges, self._runs, self._owners = tree.edges, tree.runs, tree.owners
        self._nested_tables = tree.nested_tables

    @property
    def board_knows_charset(self) -> bool:
        return self._encoding.name in _BOARD_CHARSETS

    def decode(self, data: bytes) -> str:
        return str(self._encoding.codec_info.decode(data, "replace")[0])

    def encode(self, text: str) -> bytes:
        return bytes(self._encoding.codec_info.encode(text, "xmlcharrefreplace")[0])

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
        return fold(" ".join(self.text[start:end] for start, end in spans))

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
    """One run of the Parser. It stops early, with `declared` set, at another charset."""

    def __init__(self, page: Page, encoding: Any) -> None:
        self.encoding = encoding or webencodings.UTF8
        self.declared: Any = None
        self.text = io.StringIO(newline="")
        self.nodes: list[Node] = []
        self.verbatim: dict[Node, str] = {}
        self.nested_tables: dict[Node, list[Node]] = {}
        self.edges = array("i", [0])
        self.runs = array("i")  # where each run of text starts, and the element that it is in
        self.owners: list[Node] = []
        self.cut_short = ""
        self._charset_is_open = not encoding
        self._node = Node("", {}, None)
        self._siblings: list[Counter[str]] = [Counter()]
        self._pending = bytearray()  # since a piece of text may end inside a character
        self._unfolded: list[str] = []
        self._open_verbatim: list[int] = []  # where each starts in _unfolded
        self._in_template = 0
        self._after_space = True
        limits = Limits(chunk=1 << 14, value=1 << 14, capture=1 << 16)
        self._parser = Parser(self._start, self._end, self._text, limits=limits)
        try:
            self._parser.read(b"" if page.script else page.data)
        except LimitError as error:
            self.cut_short = str(error).partition(":")[0]
        self._flush()
        for node in self._node.lineage():
            node.end, node.text_end = len(page.data), self.text.tell()
        self.edges.append(self.text.tell())

    def _start(self, name: bytes, attrs: Any) -> None:
        self._flush()
        self._in_template += name == b"template"
        if self._in_template:
            return
        node = Node(
            sys.intern(self._decode(name)), self._attributes(attrs) or _NO_ATTRS, self._node
        )
        node.start, node.inner = self._parser.start, self._parser.end
        if node.tag in BLOCKS:
            self._edge()
        node.text_start = self.text.tell()
        self._siblings[-1][node.tag] += 1
        node.nth = self._siblings[-1][node.tag]
        self._siblings.append(Counter())
        self._node.children.append(node)
        self.nodes.append(node)
        self._node = node
        if node.tag in _VERBATIM:
            self._open_verbatim.append(len(self._unfolded))
        elif node.tag == "table" and (cell := node.closest(*CELLS)):
            self.nested_tables.setdefault(cell, []).append(node)
        elif node.tag == "meta" and self._charset_is_open:
            self._meta(node.attrs)

    def _end(self, name: bytes) -> None:
        self._flush()
        if self._in_template:
            self._in_template -= name == b"template"
            return
        node = self._node
        node.end, node.text_end = max(self._parser.start, node.inner), self.text.tell()
        if node.tag in BLOCKS:
            self._edge()
        if node.tag in _VERBATIM:
            self.verbatim[node] = "".join(self._unfolded[self._open_verbatim.pop() :])
        self._siblings.pop()
        self._node = node.parent or node

    def _text(self, data: bytes) -> None:
        if self._in_template or self._node.tag in _CODE:
            return
        if self._parser.reference:
            self._flush()
            self._write(bytes(data).decode())
        else:
            self._pending += data

    def _flush(self) -> None:
        if self._pending:
            self._write(self._decode(bytes(self._pending)))
            self._pending.clear()

    def _write(self, text: str) -> None:
        if self._open_verbatim:
            self._unfolded.append(text)
        text = _SPACES.sub(" ", text)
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

    def _decode(self, data: bytes) -> str:
        return str(self.encoding.codec_info.decode(data, "replace")[0])

    def _attributes(self, attrs: Any) -> dict[str, str]:
        return {
            sys.intern(self._decode(name)): sys.intern(value.decode())
            if value.isascii()
            else html.unescape(self._decode(attrs.raw(name, value)))
            for name, value in attrs.items()
        }

    def _meta(self, attrs: dict[str, str]) -> None:
        label = attrs.get("charset", "")
        if not label and attrs.get("http-equiv", "").lower() == "content-type":
            found = _CHARSET.search(attrs.get("content", ""))
            label = found[1] if found else ""
        if encoding := webencodings.lookup(label):
            self._charset_is_open = False
            if not encoding.name.startswith("utf-"):
                self.declared = encoding
                self._parser.stop()
