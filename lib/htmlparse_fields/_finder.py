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
_BUSY = const(1)  # inside a kernel; still so afterwards if a callback raised
_READY = const(2)  # for more of the page
_ENDED = const(3)  # the page has ended, or no more of it is needed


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

    def take(self, count: int) -> int:
        """Stands in for the engine's own."""
        if not self.is_needed():
            return Reader.take(self.engine, count)
        self.end = self.at + count
        self.fresh = True  # the chunk still holds what is to be fed next
        copy(self.window, self.at, self.engine.buffers._chunk, 0, count)
        while self.at < self.end and self.engine.phase == _READY:
            self.feed_to(self.next_stop())
            self.tell()
        self.slide()
        return count

    def is_needed(self) -> bool:
        for needle in self.needles:
            if (needle.since >= 0 or needle.in_record) and self.engine.selectors[needle.owner]:
                return True
        return False

    def feed_to(self, stop: int) -> None:
        if not self.fresh:
            copy(self.engine.buffers._chunk, 0, self.window, self.at, stop)
        self.fresh = False
        Reader.take(self.engine, stop - self.at)
        self.at = stop

    def next_stop(self) -> int:
        self.stop = self.end
        for needle in self.needles:
            if needle.since >= 0 or needle.in_record:
                self.look_for(needle)
        return self.stop

    def look_for(self, needle: Needle) -> None:
        text = needle.bytes
        if text and self.engine.selectors[needle.owner]:
            found = self.window.find(text, max(0, self.at - len(text) + 1), self.stop)
            if found >= 0:
                self.stop = found + len(text)

    def tell(self) -> None:
        for needle in self.needles:
            if needle.since >= 0 and self.ends_here(needle):
                self.engine.phase = _BUSY
                needle.on_found()
                self.engine.phase = _READY if self.engine.unsettled else _ENDED

    def ends_here(self, needle: Needle) -> bool:
        start = self.at - len(needle.bytes or b"")
        return needle.since <= start < self.at and self.window.startswith(needle.bytes, start)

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
