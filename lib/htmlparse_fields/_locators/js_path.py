"""`js` with `path`: a walk through a script's literal.

Each such name has a scanner of its own, since other fields may want texts inside its literal.
"""

from htmlparse_core._viper import const

from .. import Failure
from .._engine.field import claim, fill
from .._engine.script import Scanner
from .._engine.script_literal import read_literal
from .._engine.script_null import no_value, owner_of, tokens_before
from .path import Walk, missing

if False:
    from collections.abc import Generator
    from typing import Any

    from .js import Scripts
    from .path import Path

# Shared constants, written by `make generate` from tools/tables/.
_NO_LITERAL = const(0)
_WHOLE_LITERAL = const(1)
_END_TEXT = const(3)
_OTHER_ITEM = const(6)
_LEFT_OUT = const(8)
_NEXT_TOKEN = const(2)
_TRAIL_HEAD = const(1)  # where the trail's next byte goes
_JSON_TEXT = const(200)  # the room for a key, or a part of a value

_ARRAY = const(65)  # A, as in _engine/script_literal.py
_OPEN_PAREN = const(40)
_CLOSE_PAREN = const(41)
_COMMA = const(44)
_DOT = const(46)
_COLON = const(58)
_OPEN_BRACE = const(123)
_CLOSE_BRACE = const(125)


def follow_literal(scripts: "Scripts", number: int, field: "Path") -> None:
    for scanner in scripts.scanners:
        if scanner.sink is not scripts and scanner.sink.number == number:
            break
    else:
        scanner = _Literal(scripts.names, number).scanner
        scripts.add_scanner(scanner)
    scanner.sink.fields.append(field)
    field.in_scripts = True


class _Literal:
    """The sink of one name's scanner."""

    def __init__(self, names: "tuple[bytes, ...]", number: int) -> None:
        self.number = number
        self.fields: list[Path] = []
        self.scanner = Scanner(names, self)
        self.scanner.read_literal = self.read
        self.scanner.starters += b"{"
        self.key: Any = None  # while a quoted one is being read

    def found(self, number: int) -> "list[Any] | None":
        if number != self.number or self.scanner.readers:
            return None
        wanting = None
        for field in self.fields:
            if not field.shut:
                wanting = wanting or []
                # A place ahead of its match keeps that from settling until the literal is whole.
                place = field.index is not None and field.index >= 0 and claim(field, False)
                wanting.append((field, place, field.seen))
        if not wanting:
            return None
        self.wanting = wanting
        self.is_variable = owner_of(self.scanner, self.scanner.name_start) == b""
        self.is_empty = False
        self.key = None
        self.walk = Walk([field for field, _, _ in wanting if field.starts(None)], False)
        return [self.ended]

    def ended(self, verdict: int) -> None:
        for field, place, seen in self.wanting:
            if field.outcome:
                continue
            has_matched = field.seen > seen
            if verdict == _NO_LITERAL and has_matched:
                field.fail(Failure("structure", "it is cut short, or only part of an expression"))
            elif place:
                fill(field, place, None)
            if field.outcome:
                continue
            if verdict == _NO_LITERAL:
                field.leave()
            elif field.listed:
                field.conclude()
            elif not has_matched and (self.is_empty or not self.is_variable):
                # Only a variable may yet be given a literal that has the path.
                if b"\0*" in b"\0" + field.path:
                    field.conclude()
                elif match := claim(field):
                    fill(field, match, field.obstacle or missing())
                    field.obstacle = None

    def write(self, source: "Any", start: int, stop: int) -> None:
        if self.key is None:
            self.walk.write(bytes(source[start:stop]))
        elif len(self.key) <= _JSON_TEXT:
            self.key += bytes(source[start:stop])

    def read(
        self, scanner: Scanner, _: object, token: int, key: bool
    ) -> "Generator[int, int, None]":
        """As read_literal(), but for objects too."""
        walk = self.walk
        closers: list[int] = []  # of the containers that the walk follows
        counts: list[int] = []  # of their items so far
        wanted = True
        while True:
            first = token
            if wanted and first == _ARRAY:
                token = yield _NEXT_TOKEN
            if wanted and (first in b"[{" or (first == _ARRAY and token == _OPEN_PAREN)):
                if walk.open(first != _OPEN_BRACE):
                    closers.append(_CLOSE_PAREN if first == _ARRAY else first + 2)
                    counts.append(0)
                    token = _COMMA
            elif wanted:
                events = [_OTHER_ITEM]
                if first != _ARRAY:
                    token = yield from self.read_text(token, key or bool(closers), events)
                if events[-1] == _OTHER_ITEM and not closers:
                    yield _NO_LITERAL
                if token == _CLOSE_PAREN and counts[-1:] == [1] and first not in b"\"'tfu":
                    yield _NO_LITERAL  # Array(8) has a length, and no items
                self.is_empty = events[-1] == _LEFT_OUT and not closers
                for report in walk.end_text(
                    None if events[-1] == _END_TEXT else no_value(events[-1])
                ):
                    fill(*report)
                if not closers:
                    yield _WHOLE_LITERAL
                if first == token == _DOT:
                    yield _NO_LITERAL
            token = yield from _pass_over(token)
            while closers:
                if token == _COMMA:
                    token = yield _NEXT_TOKEN
                    if token != closers[-1]:
                        break
                if token != closers.pop():
                    yield _NO_LITERAL
                counts.pop()
                for report in walk.close():
                    fill(*report)
                token = yield _NEXT_TOKEN
            else:
                yield _WHOLE_LITERAL if scanner.ends_statement(token) else _NO_LITERAL

            if closers[-1] == _CLOSE_BRACE:
                is_number = token in b"0123456789"
                if token in b"\"'":
                    self.key = b""
                    token = yield from self.read_text(token, True, [])
                while token not in b":,;()[]{}":
                    token = yield _NEXT_TOKEN
                name, self.key = self.key, None
                wanted = token == _COLON
                if wanted:
                    if name is None:
                        name = tokens_before(scanner, scanner.registers[_TRAIL_HEAD])[-3]
                    wanted = walk.child(name, len(name) <= _JSON_TEXT)
                    token = yield _NEXT_TOKEN
                elif is_number:  # {a: 21,5}
                    yield _NO_LITERAL
            else:
                wanted = walk.child(str(counts[-1]).encode())
                counts[-1] += 1

    def read_text(self, token: int, key: bool, events: "list[int]") -> "Generator[int, int, int]":
        """Read what is no container, and add what it proved to be. Returns the token after it."""
        reader = read_literal(self.scanner, [events.append], token, key)
        wants = next(reader)
        while wants > _WHOLE_LITERAL:
            token = yield wants
            wants = reader.send(token)
        if wants == _NO_LITERAL:
            events.append(_OTHER_ITEM)
        return token


def _pass_over(token: int) -> "Generator[int, int, int]":
    """The rest of an expression. Returns the token after it."""
    depth = last = 0
    while depth or token not in b",;)]}":
        if token in b"([{":
            depth += 1
        elif token in b")]}":
            depth -= 1
        elif last == token == _DOT and not depth:  # "...items" would move every later item
            yield _NO_LITERAL
        last, token = token, (yield _NEXT_TOKEN)
    return token
