"""A form that is to be sent back, for the gateway: {"form": SELECTOR, "_pairs": true}.

Its value is a list of (name, value) in page order, as bytes in the page's charset. It fails as a
whole if any control cannot be read. An input's value may be as long as limits.results allows.
"""

from htmlparse_core._viper import const

from .. import Failure
from .. import _late as late
from .._engine.field import spend
from .form import Form

if False:
    from collections.abc import Callable
    from typing import Any

    from .._engine.field import Field, Match
    from .form import Entry

# Shared constants, written by `make generate` from tools/tables/.
_TOKEN_START = const(13)


class _LongValue:
    """Gathers what spill.py passes on, where other fields have their Pieces."""

    spilled: "tuple[int, Any]" = -1, None

    def splitter(self, field: "Field", match: "Match") -> "Callable[[bytes], None]":
        self.parts: list[bytes] = []
        self.room = field.engine.room
        return self.add

    def add(self, part: bytes) -> None:
        self.room -= len(part)
        if self.room >= 0:
            self.parts.append(part)


class FormPairs(Form):
    def reset(self) -> None:
        super().reset()
        self.pieces = _LongValue()

    def read_input(self, kind: bytes) -> "Any":
        raw, long = super().read_input(kind), self.pieces
        if type(raw) is Failure and long.spilled[0] == self.engine.words[_TOKEN_START]:
            if long.room < 0:
                return Failure("limit", "it is longer than limits.results allows")
            raw, long.parts = b"".join(long.parts), []
        return raw

    def submission(self, match: "Match", entries: "list[Entry]") -> "Any":
        pairs = []
        for _, name, _, held in entries:
            for raw in held.raw if type(held.raw) is list else [held.raw]:
                pair = self.as_sent(name), self.as_sent(raw)
                for item in pair:
                    if type(item) is Failure:
                        return item.about("a control cannot be sent as it is")
                    spend(self.engine, match, item)
                pairs.append(pair)
        return pairs

    def as_sent(self, raw: "Any") -> "Any":
        """The page's own bytes stay. Only what came from a reference has to be encoded."""
        if type(raw) is Failure:
            return raw
        parts = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\n", b"\r\n")
        parts = parts.split(b"\0")
        for at in range(1, len(parts)):
            part = parts[at]
            size = 2 + (part[0] >= 0xE0) + (part[0] >= 0xF0)
            char = late.charsets.encode_for_form(part[:size].decode(), self.engine.page_charset())
            if char is None:
                return Failure("charset", "it has a character that this charset cannot spell here")
            parts[at] = char + part[size:]
        return b"".join(parts)
