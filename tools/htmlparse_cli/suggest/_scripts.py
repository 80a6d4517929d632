"""List the literals that a page's scripts give to names, and their `js` fields.

The library looks only for names that it is given, so it cannot say which there are.
"""

import re
import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ._anchors import Anchors
from ._candidate import DOUBT, SCRIPT, Anchor, Candidate, narrowed
from ._document import Document
from ._wording import is_state

_STRING = rb""" "[^"\\\n]*(?:\\\r?.[^"\\\n]*)*" | '[^'\\\n]*(?:\\\r?.[^'\\\n]*)*' """
_WORD = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*"
_COMMENT = rb"//[^\n]* | /\*.*?(?:\*/|\Z) | <!--[^\n]*"
_FLAGS = re.VERBOSE | re.DOTALL
_TOKEN = re.compile(
    rb"""\s*(?: (?P<comment> %(comment)b )
    | (?P<function> function\s+%(word)b\s*\( )
    | (?P<array> \[ | (?:new\s+)?Array\s*\( )
    | \( (?P<argument> %(string)b ) \)
    | (?P<name> %(word)b (?: \.%(word)b | \[\s*(?:\w+|%(string)b)\s*\] )* | %(string)b | \d[\w.]* )
      (?P<gives> \s*(?:=(?![=>])|:) )?
    | `[^`\\]*(?:\\.[^`\\]*)*` | [=!<>]=+ | (?P<mark> \S ) )"""
    % {b"comment": _COMMENT, b"word": _WORD, b"string": _STRING},
    _FLAGS,
)
_SCALAR = re.compile(
    rb"""\s*( (?:%(string)b) (?:\s*\+\s*(?:%(string)b))* | true | false
    | [-+]?\.?\d[\w.]*(?:(?<=[eE])[-+]\d+)? )
    (?= \s*(?:[,;)\]}]|//|/\*|\Z) | [ \t\r]*\n\s*[\w$"'{/<-] )"""
    % {b"string": _STRING},
    _FLAGS,
)
_STRINGS = re.compile(_STRING, _FLAGS)
_REGEX = re.compile(rb"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}/")
_BEFORE_REGEX = (b"return", b"typeof", b"case", *(bytes([mark]) for mark in b"(,=:[!&|?{};"))
_ESCAPE = re.compile(
    r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,5})\}|(\r\n|.))", re.S
)
_ESCAPED = dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True)) | {"\n": "", "\r\n": "", "\r": ""}
_IDENTITY = re.compile(r"(?:.*_)?(?:id|name|key|label|port|channel|index|iface|interface)", re.I)

Span = tuple[int, int]


class Literal(NamedTuple):
    name: str
    part: int | None  # its place in the name's array
    text: str
    given_at: int  # where the name is in the source
    start: int
    end: int
    landmarks: tuple[Span, ...]  # steady source before it: its function, its object's key or id
    in_block: bool  # of a function, a loop or a condition


@dataclass(slots=True)
class _Bracket:
    landmarks: tuple[Span, ...]
    array: tuple[str, int] | None = None  # the name that it is given to, and where that is
    in_block: bool = False
    items: int = 0


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[4])


def _last_step(name: str) -> str:
    return name.rpartition(".")[2]


class Scripts:
    def __init__(self, document: Document, anchors: Anchors) -> None:
        self._document = document
        self._anchors = anchors
        self.literals: list[Literal] = []
        self._comments: list[Span] = []
        self._given: dict[str, list[tuple[str, int]]] = defaultdict(list)  # by the name's last step
        self._matches: dict[str, list[int]] = {}
        self.spans = [(node.inner, node.end) for node in document.by_tag["script"]]
        if document.page.script:
            self.spans = [(0, len(document.data))]
        for span in self.spans:
            self._scan(*span)

    def is_comment(self, at: int) -> bool:
        count = bisect_right(self._comments, at, key=lambda span: span[0])
        return bool(count) and at < self._comments[count - 1][1]

    def literal_at(self, at: int) -> Literal | None:
        count = bisect_right(self.literals, at, key=lambda literal: literal.start)
        return self.literals[count - 1] if count and at < self.literals[count - 1].end else None

    def matches(self, name: str) -> list[int]:
        if name not in self._matches:
            given = self._given[_last_step(name)]
            self._matches[name] = [at for path, at in given if f".{path}".endswith(f".{name}")]
        return self._matches[name]

    def locators(self, literal: Literal) -> Iterator[Candidate]:
        # `i` and `x` are a script's own business.
        locator = Candidate({"js": literal.name}, SCRIPT + DOUBT * (len(literal.name) == 1))
        matches = self.matches(literal.name)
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

    def _text(self, source: bytes) -> str:
        if source[:1] not in b"\"'":
            return self._document.decode(source)
        text = "".join(self._document.decode(piece[1:-1]) for piece in _STRINGS.findall(source))
        if "\\" not in text:
            return text
        halves = _ESCAPE.sub(_unescaped, text).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace")
