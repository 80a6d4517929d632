"""The `between` locator: the source from one text to another."""

from htmlparse_core._text import decoded
from htmlparse_core._viper import const

from .._engine.field import Field, claim, fill

if False:
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Match
    from .._engine.finder import Needle
    from .._values.shape import Shape

# Shared constants, written by `make generate` from tools/tables/.
_REFERENCES = const(1)


class Between(Field):
    opener: "Needle"
    closer: "Needle"
    reads_source = True
    waits = False  # for an `after` text

    def reset(self) -> None:
        super().reset()
        self.match: Match | None = None
        self.closer.since, self.closer.send = -1, None
        # Looking for the opener costs a stop at each, so that waits for the `after` text.
        self.opener.since = -1 if self.waits else 0

    def opened(self, at: int) -> None:
        self.match = match = claim(self, False)
        if match:
            self.held = b""
            self.splitter = self.pieces and self.pieces.splitter(self, match)
            self.opener.since, self.closer.since, self.closer.send = -1, at, self.write

    def write(self, source: bytes) -> None:
        source = source.replace(b"\0", b"\0\xef\xbf\xbd")
        if self.splitter:
            self.splitter(source)
        else:
            self.held += source
            if len(self.held) > self.engine.buffers.limits.value:
                self.closer.send = None

    def closed(self, at: int) -> None:
        self.opener.since = at
        if self.splitter:
            self.stop(self.splitter(None))
        else:
            self.stop(self.held if self.closer.send else self.engine.too_much("piece"))

    def stop(self, raw: "Any") -> None:
        match, self.match = self.match, None
        self.closer.since, self.closer.send = -1, None
        if match:
            fill(self, match, raw)

    def finish(self) -> None:
        self.stop(None)
        super().finish()


def decoding(engine: "Engine", shape: "Shape") -> "Shape":
    """The shape of a number, with references decoded first."""

    def prepare(raw: bytes, charset: "str | None", folded: bool) -> "Any":
        return shape[0](decoded(engine, raw, _REFERENCES) if b"&" in raw else raw, charset, folded)

    return (prepare,) + shape[1:]
