"""JSON, or a script's literal, as a tree that knows where each value stands in the source.

Python's `json` gives no offsets, and refuses what devices write: bare keys, other quotes, comments.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from htmlparse_mp import Limits

STRING = rb""" "[^"\\\n]*(?:\\\r?.[^"\\\n]*)*" | '[^'\\\n]*(?:\\\r?.[^'\\\n]*)*' """
FLAGS = re.VERBOSE | re.DOTALL
STRINGS_JOINED = rb"(?:%b) (?:\s*\+\s*(?:%b))*" % (STRING, STRING)
NUMBER = rb"[-+]?\.?\d[\w.]*(?:(?<=[eE])[-+]\d+)?"

_BLANK = re.compile(rb"(?: \s+ | //[^\n]* | /\*.*?(?:\*/|\Z) )*", FLAGS)
_OPENER = re.compile(rb"[{\[] | (?:new\s+)?Array\s*\(", FLAGS)
_KEY = re.compile(rb"(%b | [-\w$.\x80-\xff]+) \s* :" % STRING, FLAGS)
_SCALAR = re.compile(
    rb"""(?P<STRING> %b ) | (?P<NUMBER> %b ) | (?P<BOOLEAN> (?i:true|false) )
    | (?P<NULL> [-+]?(?i:null|undefined|none|nan|infinity|inf) | (?=,) )"""
    % (STRINGS_JOINED, NUMBER),
    FLAGS,
)
_CODE = re.compile(rb"""%b | [^\s"'`/,()\[\]{}]+ | `[^`]*` | .""" % STRING, FLAGS)
_STRINGS = re.compile(STRING, FLAGS)
_ESCAPE = re.compile(
    r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,5})\}|(\r\n|.))", re.S
)
_ESCAPED = dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True)) | {"\n": "", "\r\n": "", "\r": ""}
_BARE_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_CLOSERS = (b"]", b"}", b")")
_DEEPEST = Limits().depth

Decode = Callable[[bytes], str]
Path = tuple[str | int, ...]  # members' names and items' numbers


class Kind(Enum):
    OBJECT = auto()
    ARRAY = auto()
    STRING = auto()
    NUMBER = auto()
    BOOLEAN = auto()
    NULL = auto()
    CODE = auto()  # whatever is no literal, or lies deeper than a board reads


@dataclass(slots=True, eq=False)
class Item:
    kind: Kind
    start: int
    end: int
    text: str = ""
    children: "dict[str | int, Item]" = field(default_factory=dict)

    @property
    def is_value(self) -> bool:
        return self.kind in (Kind.STRING, Kind.NUMBER, Kind.BOOLEAN)

    def leaves(self, path: Path = ()) -> "Iterator[tuple[Path, Item]]":
        if not self.children:
            yield path, self
        for step, child in self.children.items():
            yield from child.leaves((*path, step))


def written(path: Path) -> str:
    """As the keys `json` and `path` take it."""
    steps = (
        f".{step}"
        if isinstance(step, str) and _BARE_NAME.fullmatch(step)
        else f"[{json.dumps(step, ensure_ascii=False)}]"
        for step in path
    )
    return "".join(steps).removeprefix(".") or "$"


def text_of(source: bytes, decode: Decode) -> str:
    """What a name, a number or some joined strings stand for."""
    if source[:1] not in b"\"'":
        return decode(source)
    text = "".join(decode(piece[1:-1]) for piece in _STRINGS.findall(source))
    if "\\" not in text:
        return text
    halves = _ESCAPE.sub(_unescaped, text).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[4])


def starts_as_json(data: bytes) -> bool:
    return data.lstrip()[:1] in (b"{", b"[")


def read_json_body(data: bytes, decode: Decode) -> Item | None:
    """None for a page that only starts like JSON, as `[OK] 5 W` does."""
    if not starts_as_json(data):
        return None
    root = read_literal(data, 0, len(data), decode)
    has_more = data[root.end :].strip(b" \t\r\n;\0")
    if all(item.kind == Kind.CODE for _, item in root.leaves()):
        return None
    return None if has_more and root.kind == Kind.ARRAY else root


def read_literal(data: bytes, start: int, end: int, decode: Decode) -> Item:
    """The array or object that starts here, as far as it goes before `end`."""
    return _Reader(data, start, end, decode).item(0)


class _Reader:
    def __init__(self, data: bytes, start: int, end: int, decode: Decode) -> None:
        self._data, self._at, self._end = data, start, end
        self._decode = decode

    def item(self, depth: int) -> Item:
        self._take(_BLANK)
        start = self._at
        if depth < _DEEPEST and (opener := self._take(_OPENER)):
            children = self._children(opener[0] == b"{", depth + 1)
            kind = Kind.OBJECT if opener[0] == b"{" else Kind.ARRAY
            item = Item(kind, start, self._at, children=children)
            if not depth or self._next() in (b",", b"", *_CLOSERS):
                return item
        elif (scalar := self._take(_SCALAR)) and self._next() in (b",", *_CLOSERS):
            text = text_of(scalar[0], self._decode)
            return Item(Kind[str(scalar.lastgroup)], start, scalar.end(), text)
        self._pass_code()
        return Item(Kind.CODE, start, self._at)

    def _children(self, is_object: bool, depth: int) -> dict[str | int, Item]:
        children: dict[str | int, Item] = {}
        while self._next() not in (b"", *_CLOSERS):
            if not is_object:
                children[len(children)] = self.item(depth)
            elif key := self._take(_KEY):
                children.setdefault(text_of(key[1], self._decode), self.item(depth))
            else:
                self._pass_code()
            self._at += self._next() == b","
        self._at += self._at < self._end
        return children

    def _pass_code(self) -> None:
        depth = 0
        while (mark := self._next()) and (depth or mark not in (b",", *_CLOSERS)):
            depth += (mark in b"([{") - (mark in _CLOSERS)
            self._take(_CODE)

    def _next(self) -> bytes:
        self._take(_BLANK)
        return self._data[self._at : min(self._at + 1, self._end)]

    def _take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        if found := pattern.match(self._data, self._at, self._end):
            self._at = found.end()
        return found
