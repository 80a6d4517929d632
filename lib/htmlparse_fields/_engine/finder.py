"""Find texts in the source, for `after` and `between`.

The tokenizer is fed up to the end of each text that is found, so that what the text opens or
shuts takes effect at just that byte.
"""

from htmlparse_core._buffers import copy
from htmlparse_core._reader import Reader
from htmlparse_core._viper import const

if False:
    from collections.abc import Callable, Generator
    from typing import Any

    from .engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_RUNNING = const(34)  # a kernel is in the middle of its work
_BUSY = const(1)  # inside a kernel; still so afterwards if a callback raised
_READY = const(2)  # for more of the page
_ENDED = const(3)  # the page has ended, or no more of it is needed


class Needle:
    """A text to look for. Unless `since` is negative, a find that starts there or later counts."""

    def __init__(self, text: str, owner: int, found: "Callable[[int], object]") -> None:
        self.text = text
        self.bytes: Any = text.encode()  # None if the page's charset cannot spell it
        self.owner = owner
        self.found = found  # called with the place after it
        self.since = -1
        self.in_record = False  # then it may be wanted again at any byte
        self.send: Any = None  # is given the source from `since` up to the find
        self.partner: Needle | None = None  # the one that its find may set going
        self.is_unusual = len(self.bytes) > len(text)  # a <meta> may respell it at any byte
        self.is_listed = False  # it is in the chain of those that may be in this chunk
        self.next: Needle | None = None


class Finder:
    def __init__(self, engine: "Engine", needles: "list[Needle]", longest: int) -> None:
        self.engine = engine
        self.needles = needles
        # The end of the last chunk, and then this one.
        self.window = bytearray(longest - 1 + len(engine.chunk))

    def reset(self) -> None:
        take = self.run().send
        take(None)
        self.engine.take = take  # type: ignore[method-assign]

    def run(self) -> "Generator[None, Any, None]":
        """Stands in for the engine's take()."""
        engine, needles, window = self.engine, self.needles, self.window
        take, w, chunk, live = Reader.take, engine.words, engine.chunk, engine.selectors
        at = 0
        needle: Any
        while True:
            count = yield
            # Each stop costs only as many steps as there are texts in this chunk.
            end, first, sought, is_here = 0, None, None, False
            for needle in needles:
                needle.is_listed = False
                if (needle.since >= 0 or needle.in_record) and live[needle.owner]:
                    end = end or copy(window, at, chunk, 0, count)
                    # Fields that follow each other often have the same text.
                    if needle.bytes != sought and not needle.is_unusual:
                        sought, is_here = needle.bytes, window.find(needle.bytes, 0, end) >= 0
                    if is_here or needle.is_unusual:
                        needle.is_listed, needle.next, first = True, first, needle
            if not end:
                take(engine, count)
                continue

            while at < end and engine.phase == _READY:
                stop, needle = end, first
                while needle:
                    text = needle.bytes
                    if (needle.since >= 0 or needle.in_record) and live[needle.owner] and text:
                        start = window.find(
                            text, at - len(text) + 1 if at >= len(text) else 0, stop
                        )
                        if start >= 0:
                            stop = start + len(text)
                    needle = needle.next
                if end - at < count:
                    copy(chunk, 0, window, at, stop)
                take(engine, stop - at)
                at, needle = stop, first
                while needle:
                    if needle.since >= 0 and needle.bytes and engine.phase == _READY:
                        start = at - len(needle.bytes)
                        if needle.since <= start and window.startswith(needle.bytes, start):
                            engine.phase, w[_RUNNING] = _BUSY, 1
                            try:
                                if needle.send:
                                    needle.send(bytes(window[needle.since : start]))
                                needle.found(at)
                            finally:
                                w[_RUNNING] = 0
                            engine.phase = _READY if engine.unsettled else _ENDED
                            other = needle.partner
                            if other and not other.is_listed:
                                other.is_listed, other.next, first = True, first, other
                    needle = needle.next

            passed = end + len(chunk) - len(window)
            if passed > 0:
                for needle in needles:
                    if needle.send and needle.since < passed:
                        needle.send(bytes(window[needle.since : passed]))
                    if needle.since > 0:
                        needle.since = max(0, needle.since - passed)
                at = copy(window, 0, window, passed, end)
