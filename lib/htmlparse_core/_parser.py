"""Parser: callbacks for a page's elements, text, comments and doctype."""

from ._buffers import Buffers
from ._events import Events
from ._modules import load
from ._viper import const

if False:
    from collections.abc import Iterable
    from typing import Any

    from ._events import Callback
    from ._limits import Limits

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_STACK = const(5)  # the document's frame
_TOKEN = const(12)
_TOKEN_START = const(13)
_TOKEN_END = const(14)
_TRUNCATED = const(21)
_TOP = const(25)  # the current element's frame
_SELF_CLOSING = const(28)
_ENDED = const(3)  # the page has ended, or no more of it is needed
_START_TAG = const(1)
_IMPLIED_TAG = const(2)
_END_TAG = const(3)
_IN_REFERENCE = const(4)
_START_NAME = const(7)
_VOID = const(2)
_FOREIGN = const(4096)  # in SVG or MathML
_WRITTEN = const(0x8000)  # its end tag was in the page


class Parser:
    """docs/parser.md describes the callbacks, and what the properties show during one."""

    def __init__(
        self,
        on_start: "Callback" = None,
        on_end: "Callback" = None,
        on_text: "Callback" = None,
        on_comment: "Callback" = None,
        on_doctype: "Callback" = None,
        tags: "Iterable[bytes | str] | None" = None,
        recover: bool = True,
        limits: "Limits | None" = None,
        on_stray: "Callback" = None,
        xml: bool = False,
    ) -> None:
        names = None
        if tags is not None:
            if isinstance(tags, (bytes, str)):
                tags = [tags]
            names = [(tag.encode() if isinstance(tag, str) else tag).lower() for tag in tags]
            if not names:
                on_start = on_end = None
        callbacks = on_start, on_end, on_text, on_comment, on_doctype, on_stray
        self._events = Events(Buffers(limits), callbacks, names, recover)
        if xml:
            self._events.xml = True

    def feed(self, chunk: "bytes | bytearray | memoryview") -> None:
        self._events.feed(chunk)

    def close(self) -> None:
        """End the page, and close the elements that are still open."""
        self._events.finish()

    def read(self, source: "Any") -> None:
        """Parse a whole page."""
        self._events.read(source)

    async def aread(self, source: "Any") -> None:
        """As read(), for a page of the asyncio Session or an asyncio stream."""
        await load("htmlparse_core._async_read").read(self._events, source)

    def stop(self) -> None:
        """Make no more callbacks for this page, and read no more of it."""
        self._events.phase = _ENDED

    def reset(self) -> None:
        """Get ready for a new page, whatever became of the last."""
        self._events.reset()

    @property
    def depth(self) -> int:
        w = self._events.words
        return (w[_TOP] - w[_STACK]) // _FRAME_SIZE

    @property
    def start(self) -> int:
        return self._events.words[_TOKEN_START]

    @property
    def end(self) -> int:
        return self._events.words[_TOKEN_END]

    @property
    def implied(self) -> bool:
        w, place = self._events.words, self._events.place
        return place == _IMPLIED_TAG or (place == _END_TAG and not w[w[_TOP]] & _WRITTEN)

    @property
    def self_closing(self) -> bool:
        w, place = self._events.words, self._events.place
        if place == _END_TAG and w[w[_TOP]] & (_VOID | _FOREIGN) and w[_TOKEN] == _START_NAME:
            place = _START_TAG
        return place == _START_TAG and w[_SELF_CLOSING] > 0

    @property
    def truncated(self) -> bool:
        return not self.implied and self._events.words[_TRUNCATED] > 0

    @property
    def reference(self) -> bool:
        return self._events.place == _IN_REFERENCE
