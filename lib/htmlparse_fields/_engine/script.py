"""Finds the literals that a script gives to wanted names.

When a name is given what begins like a literal, `sink.found(name_index)` returns a list of
receivers, or None. A receiver is called with BEGIN_TEXT and END_TEXT around a string, number or
boolean, whose bytes go once to `sink.write(buffer, start, end)`; BEGIN_ARRAY and END_ARRAY around
items; OTHER_ITEM for an item that is no literal, and NULL_ITEM for null, undefined or NaN, even in
place of END_TEXT; LEFT_OUT where nothing is written; COMMA_NUMBER in place of END_TEXT for 21,5;
and last WHOLE_LITERAL, or at any point NO_LITERAL. A non-ASCII character from an escape is written
as NUL and its UTF-8.
"""

from array import array

from htmlparse_core._viper import const

from .script_lexer import find, scan
from .script_literal import read_literal, tell
from .script_table import KEYWORDS, MOVES, SLASH_EXCEPTIONS

if False:
    from collections.abc import Generator
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_NO_LITERAL = const(0)
_WHOLE_LITERAL = const(1)
_NEXT_TOKEN = const(2)
_NEXT_BYTE = const(3)
_COPY_FROM_HERE = const(4)  # the sink gets the source from this byte up to the next token
_LEXER_STATE = const(0)
_TRAIL_HEAD = const(1)  # where the trail's next byte goes
_OPEN_BRACES = const(2)  # a bit for each brace open within templates: 1 for "${"
_STOP_FROM = const(3)  # the lowest move to stop at
_LEXER_TOKEN = const(4)  # what the kernel stopped at: the byte, or a token from the table
_TRAIL_NAME_END = const(5)  # with NAME_HIT, where in the trail the name's last byte is
_TRAIL_MASK = const(127)
_SCRIPT_BUCKET_MASK = const(7)
_NO_TOKEN = const(256)
_NAME_HIT = const(512)  # added to the "=" or ":" after a wanted name

# Values for _STOP_FROM.
_EVERY_BYTE = const(0)
_EVERY_TOKEN = const(2 << 5)
_NAMES_ONLY = const(8 << 5)

_NUL = const(0)
_LF = const(10)
_CR = const(13)
_QUOTE = const(34)
_APOSTROPHE = const(39)
_COLON = const(58)
_NEW = const(78)  # N
_BACKSLASH = const(92)
_WORD_TOKEN = const(119)  # w

_MAX_READERS = const(8)


class Scanner:
    starters = b"\"'tfu+-.0123456789[A,;)]}v"  # the tokens that may begin a literal, or its absence

    def __init__(self, names: "tuple[bytes, ...]", sink: "Any") -> None:
        self.names = names + (MOVES, SLASH_EXCEPTIONS)
        self.sink = sink
        self.read_literal: Any = read_literal
        self.name_start = 0  # in the trail, of the name last found; -1 for a key
        self.trail = bytearray(_TRAIL_MASK + 1)
        self.registers = array("i", bytes(4 * (_TRAIL_NAME_END + 1)))
        self.settled = 0  # in the buffer being fed, what lies before this needs no copying
        # Outermost first. All but the last are passing over an item that is no literal.
        self.readers: list[tuple[list[Any], Generator[int, int, None]]] = []
        self.reset()

    def reset(self) -> None:
        """Start a script. Receivers that are still open hear no more."""
        registers = self.registers
        registers[_LEXER_STATE] = registers[_TRAIL_HEAD] = registers[_OPEN_BRACES] = 0
        registers[_STOP_FROM] = _NAMES_ONLY
        self.trail[-1] = self.trail[-2] = _LF
        while self.readers:  # clear() would allocate
            self.readers.pop()
        self.wants = _NEXT_TOKEN  # what the last reader yielded
        self.operator = 0  # the "=" or ":" after a wanted name, until the next token
        self.new_line = False  # a line break came before this token

    def feed(self, buffer: "memoryview | bytes", start: int, end: int) -> None:
        # No locals: with any, MicroPython would take this frame from the heap at every call.
        self.settled = start
        while self.settled < end:
            start = scan(start, buffer, end, self.registers, self.trail, self.names)
            if self.wants >= _COPY_FROM_HERE:
                self._copy(buffer, start)
            self.settled = start
            if self.registers[_LEXER_TOKEN] != _NO_TOKEN:
                self._take(self.registers[_LEXER_TOKEN])
                if self.wants == _COPY_FROM_HERE:
                    self.settled -= 1
                if self.wants == _NEXT_BYTE:
                    self.registers[_STOP_FROM] = _EVERY_BYTE
                elif self.readers or self.operator:
                    self.registers[_STOP_FROM] = _EVERY_TOKEN
                else:
                    self.registers[_STOP_FROM] = _NAMES_ONLY

    def close(self) -> None:
        self.feed(b"\n;", 0, 2)
        while self.readers:
            tell(self.readers.pop()[0], _NO_LITERAL)

    def ends_statement(self, token: int) -> bool:
        """A line break does so too, if what follows cannot go on with the statement."""
        return token in b",;)]}:" or (self.new_line and token in b"wtfuvA\"'{~0123456789")

    def _copy(self, buffer: "memoryview | bytes", end: int) -> None:
        # The byte that stops a string has been read; the one after a number has not.
        if self.registers[_LEXER_TOKEN] in (_NUL, _LF, _CR, _QUOTE, _APOSTROPHE, _BACKSLASH):
            end -= 1
        if self.settled < end:
            self.sink.write(buffer, self.settled, end)

    def _take(self, token: int) -> None:
        readers = self.readers
        hit = token & _NAME_HIT
        token -= hit
        outermost = len(readers) - 1  # the inside of a string concerns its reader alone
        if self.wants == _NEXT_TOKEN:
            outermost = 0
            if token == _WORD_TOKEN:
                entry = find(0, KEYWORDS, self.trail, self.registers[_TRAIL_HEAD] - 2)
                if entry:
                    token = KEYWORDS[entry + KEYWORDS[entry - 1]]
            if token == _LF or token == _CR:
                self.new_line = True
                return
            if token == _NEW:  # Array() is the same with or without it
                return
        self.wants = _NEXT_TOKEN
        index = len(readers)
        while index > outermost:
            index -= 1
            self._heed(index, readers[index][1].send(token))
        if self.operator and token in self.starters and len(readers) < _MAX_READERS:
            self._begin(token)
        self.operator = hit and token
        self.new_line = False

    def _heed(self, index: int, wants: int) -> None:
        if wants <= _WHOLE_LITERAL:
            tell(self.readers.pop(index)[0], wants)
        elif wants != _NEXT_TOKEN:
            self.wants = wants

    def _begin(self, token: int) -> None:
        trail = self.trail
        last = self.registers[_TRAIL_NAME_END]
        names = self.names[trail[last] & _SCRIPT_BUCKET_MASK]
        key = self.operator == _COLON
        receivers = None
        entry = find(0, names, trail, last)
        while entry:
            length = names[entry - 1]
            entry += length
            self.name_start = -1 if key else last - length + 1 & _TRAIL_MASK
            # Only a key has "{" or "," before it: not `c ? x : 5`, nor `case x:`.
            if not key or trail[(last - length) & _TRAIL_MASK] in b"{,":
                found = self.sink.found(names[entry])
                if found:
                    receivers = receivers + found if receivers else found
            entry = find(entry + 1, names, trail, last)
        if receivers:
            self.readers.append((receivers, self.read_literal(self, receivers, token, key)))
            self._heed(-1, next(self.readers[-1][1]))
