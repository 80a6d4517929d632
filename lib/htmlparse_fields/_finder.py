"""Find texts in the source, for `after` and `between`.

The tokenizer is fed up to the end of each text that is found, so that what the text opens or
shuts takes effect at just that byte.
"""

from htmlparse_core._buffers import copy
from htmlparse_core._reader import Reader
from htmlparse_core._viper import const

if False:
    from collections.abc import Callable

    from ._engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_SOURCE = const(5)
_CHUNK = const(1419)  # where new bytes go; bytes carried over from the last chunk lie just below


class Needle:
    """A text to look for. While `since` is not negative, a find that starts there or later counts."""

    in_record = False  # then it may be wanted again at any byte

    def __init__(self, text: str, owner: int, on_found: "Callable[[], object]") -> None:
        self.text = text
        self.bytes: bytes | None = text.encode()
        self.owner = owner
        self.on_found = on_found
        self.since = -1


class Finder:
    def __init__(self, engine: "Engine", needles: "list[Needle]", longest: int) -> None:
        self.engine = engine
        self.needles = needles
        self.overlap = longest - 1  # the end of the last chunk stays in the window
        self.window = bytearray(self.overlap + engine.buffers.limits.chunk)

    def begin(self) -> None:
        self.at = self.written = self.end = 0

    def take(self, count: int) -> None:
        engine = self.engine
        chunk = engine.words[_CHUNK]
        self.end = copy(self.window, self.at, engine.bytes, chunk, chunk + count)
        while self.at < self.end and not engine.ended():
            stop = self.next_stop()
            copy(engine.bytes, chunk, self.window, self.at, stop)
            Reader.take(engine, stop - self.at)
            self.at = stop
            self.tell()
        self.slide()

    def next_stop(self) -> int:
        stop = self.end
        for needle in self.needles:
            text = needle.bytes
            if (
                text
                and (needle.since >= 0 or needle.in_record)
                and self.engine.selectors[needle.owner]
            ):
                found = self.window.find(text, max(0, self.at - len(text) + 1), stop)
                if found >= 0:
                    stop = found + len(text)
        return stop

    def tell(self) -> None:
        for needle in self.needles:
            text = needle.bytes
            if text and 0 <= needle.since <= self.at - len(text) and not self.engine.ended():
                if self.window.find(text, self.at - len(text), self.at) >= 0:
                    needle.on_found()

    def write(self, stop: int) -> None:
        """Bring the lane of `between` up to window[stop]."""
        lane = self.engine.lanes[_SOURCE]
        if lane and self.written < stop:
            lane.write(self.window, self.written, stop)
        self.written = max(self.written, stop)

    def slide(self) -> None:
        drop = max(0, self.end - self.overlap)
        self.write(drop)
        self.at = copy(self.window, 0, self.window, drop, self.end)
        self.written -= drop
        for needle in self.needles:
            if needle.since > 0:
                needle.since = max(0, needle.since - drop)
