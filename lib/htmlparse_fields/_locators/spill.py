"""`split` and `part` on an attribute that is longer than limits.value.

Whether its element is a match shows only at the end of the tag. So the value is split as it goes
by, on the off chance, for each field that reads an attribute of that name.
"""

from htmlparse_core._text import decode
from htmlparse_core._viper import const

from .._engine.field import Match

if False:
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Field

# Shared constants, written by `make generate` from tools/tables/.
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_AREA_END = const(4)
_TOKEN_START = const(13)
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_OUT = const(19)  # the end of what the area holds
_OUT_LIMIT = const(20)
_BYTES_AT = const(45)  # the word at which m[0] lies


class Spill:
    def __init__(self, engine: "Engine", fields: "list[tuple[bytes, Field]]") -> None:
        self.engine = engine
        self.fields = fields
        self.splitters: list[Any] = []

    def take(self, at: int, stop: int, rules: int) -> int:
        """Pass on m[at:stop], of the value that has filled its room. Returns how far it got."""
        engine = self.engine
        m, w = engine.bytes, engine.words
        if not w[w[_ATTRIBUTE]] & _VALUE_CUT:
            self.start(4 * (w[_ATTRIBUTE] - _BYTES_AT) + _RECORD_NAME)
        if not self.splitters:
            return stop
        full, w[_OUT_LIMIT] = w[_OUT_LIMIT], w[_AREA_END]
        while at < stop:
            w[_OUT] = full
            before, at = at, decode(m, w, engine, at, stop, rules)
            self.send(full)
            if at == before:
                break
        w[_OUT_LIMIT] = full
        return at

    def start(self, name: int) -> None:
        engine = self.engine
        m = engine.bytes
        while self.splitters:
            self.splitters.pop()
        for attr, field in self.fields:
            if engine.selectors[field.owner] and m[name] == len(attr):
                if engine.spells(name + 1, attr, 0):
                    self.splitters.append(field.pieces.splitter(field, Match()))
                    field.pieces.spilled = engine.words[_TOKEN_START], self.splitters[-1]
        self.send(name + 1 + m[name])

    def send(self, start: int) -> None:
        for send in self.splitters:
            send(bytes(self.engine.bytes[start : self.engine.words[_OUT]]))
