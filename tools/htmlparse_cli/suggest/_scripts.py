"""List the literals in a page's scripts or in its JSON, and their `js` and `json` fields.

The library looks only for names that it is given, so it cannot say which there are.
"""

import re
import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .._json_tree import (
    FLAGS,
    NUMBER,
    STRING,
    STRINGS_JOINED,
    Item,
    Path,
    read_literal,
    text_of,
    written,
)
from ._anchors import Anchors
from ._candidate import DOUBT, SCRIPT, Anchor, Candidate, Field, narrowed
from ._document import Document
from ._wording import is_state

_WORD = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*"
_COMMENT = rb"//[^\n]* | /\*.*?(?:\*/|\Z) | <!--[^\n]*"
_TOKEN = re.compile(
    rb"""\s*(?: (?P<comment> %(comment)b )
    | (?P<function> function\s+%(word)b\s*\( )
    | (?P<array> \[ | (?:new\s+)?Array\s*\( )
    | \( (?P<argument> %(string)b ) \)
    | (?P<name> %(word)b (?: \.%(word)b | \[\s*(?:\w+|%(string)b)\s*\] )* | %(string)b | \d[\w.]* )
      (?P<gives> \s*(?:=(?![=>])|:) )?
    | `[^`\\]*(?:\\.[^`\\]*)*` | [=!<>]=+ | (?P<mark> \S ) )"""
    % {b"comment": _COMMENT, b"word": _WORD, b"string": STRING},
    FLAGS,
)
_SCALAR = re.compile(
    rb"""\s*( %b | true | false | %b )
    (?= \s*(?:[,;)\]}]|//|/\*|\Z) | [ \t\r]*\n\s*[\w$"'{/<-] )"""
    % (STRINGS_JOINED, NUMBER),
    FLAGS,
)
_REGEX = re.compile(rb"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}/")
_BEFORE_REGEX = (b"return", b"typeof", b"case", *(bytes([mark]) for mark in b"(,=:[!&|?{};"))
_IDENTITY = re.compile(r"(?:.*_)?(?:id|name|key|label|port|channel|index|iface|interface)", re.I)

_DEEPEST_ROOT = 32  # in brackets; each root may be read again with the code round it

Span = tuple[int, int]


class Literal(NamedTuple):
    name: str  # "" in JSON
    part: int | None  # its place in the name's array
    text: str
    given_at: int  # where the name is in the source
    start: int
    end: int
    landmarks: tuple[Span, ...]  # steady source before it: its function, its object's key or id
    in_block: bool  # of a function, a loop or a condition
    path: Path = ()  # from the name's array or object, where `part` cannot say it


@dataclass(slots=True)
class _Bracket:
    landmarks: tuple[Span, ...]
    array: tuple[str, int] | None = None  # the name that it is given to, and where that is
    in_block: bool = False
    items: int = 0


def _last_step(name: str) -> str:
    return name.rpartition(".")[2]


def with_path(root: Field, path: str) -> Field:
    return root | {"path" if root else "json": path}


class Scripts:
    def __init__(self, document: Document, anchors: Anchors) -> None:
        self._document = document
        self._anchors = anchors
        self.literals: list[Literal] = []
        self._comments: list[Span] = []
        self._given: dict[str, list[tuple[str, int]]] = defaultdict(list)  # by the name's last step
        self._matches: dict[tuple[str, bool], list[int]] = {}
        self.roots: list[tuple[Literal, Item]] = []  # the arrays and objects that paths start at
        self._containers: dict[str, list[tuple[str, int]]] = defaultdict(list)  # as _given
        self._in_roots: set[int] = set()  # where their arrays and objects start
        self.spans = [(node.inner, node.end) for node in document.by_tag["script"]]
        if document.page.script:
            self.spans = [(0, len(document.data))]
        if document.json or document.is_xml:
            self.spans = []
        if document.json:
            self.roots.append((Literal("", None, "", 0, 0, 0, (), False), document.json))
        for span in self.spans:
            self._scan(*span)
        self._by_own_name = {literal.start: literal for literal in self.literals}
        in_roots = {literal.start: literal for literal in self._literals_in_roots()}
        self.literals = sorted((self._by_own_name | in_roots).values(), key=lambda it: it.start)

    def _literals_in_roots(self) -> Iterator[Literal]:
        for root, tree in self.roots:
            for path, item in tree.leaves():
                is_part = root.name and len(path) == 1 and isinstance(path[0], int)
                if item.is_value and not is_part:
                    yield root._replace(text=item.text, start=item.start, end=item.end, path=path)

    def is_comment(self, at: int) -> bool:
        count = bisect_right(self._comments, at, key=lambda span: span[0])
        return bool(count) and at < self._comments[count - 1][1]

    def literal_at(self, at: int) -> Literal | None:
        count = bisect_right(self.literals, at, key=lambda literal: literal.start)
        return self.literals[count - 1] if count and at < self.literals[count - 1].end else None

    def matches(self, name: str, for_path: bool) -> list[int]:
        if (name, for_path) not in self._matches:
            given = (self._containers if for_path else self._given)[_last_step(name)]
            found = [at for whole, at in given if f".{whole}".endswith(f".{name}")]
            self._matches[name, for_path] = found
        return self._matches[name, for_path]

    def locators(self, literal: Literal) -> Iterator[Candidate]:
        if not literal.path:
            yield from self._by_name(literal)
            return
        root = self.root_locator(literal)
        yield Candidate(with_path(root.field, written(literal.path)), root.risk)
        # A member's own name may be another's too, once the keys come in another order.
        if own := self._by_own_name.get(literal.start):
            yield from (way.plus({}, root.risk) for way in self._by_name(own))

    def root_locator(self, root: Literal) -> Candidate:
        """What a path starts from."""
        if not root.name:
            return Candidate({}, SCRIPT)
        locator, matches = Candidate({"js": root.name}, SCRIPT), self.matches(root.name, True)
        ways = narrowed(locator, matches, root.given_at, self._landmarks(root))
        return min(ways, key=lambda way: way.risk)

    def _by_name(self, literal: Literal) -> Iterator[Candidate]:
        # `i` and `x` are a script's own business.
        locator = Candidate({"js": literal.name}, SCRIPT + DOUBT * (len(literal.name) == 1))
        matches = self.matches(literal.name, False)
        for way in narrowed(locator, matches, literal.given_at, self._landmarks(literal)):
            yield way if literal.part is None else way.plus({"part": literal.part}, 0.3)

    def _landmarks(self, literal: Literal) -> Iterator[Anchor]:
        for distance, (start, end) in enumerate(reversed(literal.landmarks)):
            if end <= literal.given_at and end - start < 80:
                source = self._document.data[start:end]
                yield from self._anchors.after(source, start, end, distance / 50)

    def _scan(self, at: int, end: int) -> None:
        data = self._document.data
        brackets = [_Bracket(())]
        previous = b";"
        recent: tuple[Span, ...] = ()  # the landmarks of this statement
        function: tuple[Span, ...] = ()
        given: tuple[str, int] | None = None  # the name whose value comes next
        item_is_next = False
        while True:
            bracket = brackets[-1]
            owner = bracket.array if item_is_next else given
            if owner and (scalar := _SCALAR.match(data, at, end)):
                part = bracket.items if item_is_next else None
                if part is None:
                    self._given[_last_step(owner[0])].append(owner)
                landmarks = function + bracket.landmarks + recent
                text, span = self._text(scalar[1]), scalar.span(1)
                self.literals.append(
                    Literal(owner[0], part, text, owner[1], *span, landmarks, bracket.in_block)
                )
                at, previous, given, item_is_next = scalar.end(), b"0", None, False
                if _IDENTITY.fullmatch(owner[0]) and not is_state(self.literals[-1].text):
                    # With the mark after it, so that 1 is not the start of 10.
                    bracket.landmarks = (*bracket.landmarks[-2:], (owner[1], at + 1))
            if not (token := _TOKEN.match(data, at, end)):
                return
            at, kind = token.end(), token.lastgroup
            if kind == "comment":
                self._comments.append(token.span(kind))
                continue
            owner, given, item_is_next = given, None, False
            mark = token["mark"]
            if kind == "gives":
                if token[kind].endswith(b"=") or previous in (b"{", b","):
                    given = sys.intern(self._text(token["name"])), token.start("name")
                    recent = (*recent[-1:], token.span("name"))
            elif kind == "argument":
                recent = (token.span(kind),)
            elif kind == "function":
                function = (token.span(kind),)
                brackets.append(_Bracket(()))
            elif kind == "array" or mark in (b"{", b"("):
                landmarks = (bracket.landmarks + recent)[-3:]
                is_body = bracket.in_block or (previous, mark) == (b")", b"{")
                if owner and mark != b"(" and len(brackets) < _DEEPEST_ROOT:
                    root = Literal(
                        owner[0], None, "", owner[1], at, at, function + landmarks, is_body
                    )
                    self._add_container(root, token.start(kind or 0), end)
                brackets.append(_Bracket(landmarks, owner if kind == "array" else None, is_body))
                recent, item_is_next = (), True
                if owner and kind == "array":
                    self._given[_last_step(owner[0])].append(owner)
            elif mark in (b"]", b"}", b")") and len(brackets) > 1:
                brackets.pop()
            elif mark in (b",", b";"):
                bracket.items += 1
                recent, item_is_next = (), True
            elif mark == b"/" and previous in _BEFORE_REGEX:
                regex = _REGEX.match(data, at, end)
                at = regex.end() if regex else at
            previous = token[0].strip()[-1:] if kind != "name" else token[kind]

    def _add_container(self, root: Literal, start: int, end: int) -> None:
        self._containers[_last_step(root.name)].append((root.name, root.given_at))
        if start not in self._in_roots:
            tree = read_literal(self._document.data, start, end, self._document.decode)
            self.roots.append((root, tree))
            inner = [tree]
            for item in inner:
                self._in_roots.add(item.start)
                inner += [child for child in item.children.values() if child.children]

    def _text(self, source: bytes) -> str:
        return text_of(source, self._document.decode)
