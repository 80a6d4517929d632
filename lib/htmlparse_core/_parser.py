"""Parser: callbacks for a page's elements, text, comments and doctype."""

from ._buffers import Buffers
from ._events import Events
from ._viper import const

if False:
    from collections.abc import Iterable
    from typing import Any

    from ._events import Callback
    from ._limits import Limits

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_STACK = const(1424)  # the document's frame
_TOKEN_START = const(1433)
_TOKEN_END = const(1434)
_SELF_CLOSING = const(1438)
_TRUNCATED = const(1442)
_TOP = const(1447)  # the current element's frame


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
        self.reset()

    def feed(self, chunk: "bytes | bytearray | memoryview") -> None:
        self._events.feed(chunk)

    def close(self) -> None:
        """End the page, and close the elements that are still open."""
        self._events.finish()

    def read(self, source: "Any") -> None:
        """Parse a whole page."""
        self._events.read(source)

    def stop(self) -> None:
        """Make no more callbacks for this page, and read no more of it."""
        self._events.stop()

    def reset(self) -> None:
        """Get ready for a new page, whatever became of the last."""
        self._events.begin()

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
        return self._events.implied

    @property
    def self_closing(self) -> bool:
        return self._events.in_tag and self._events.words[_SELF_CLOSING] > 0

    @property
    def truncated(self) -> bool:
        return not self._events.implied and self._events.words[_TRUNCATED] > 0

    @property
    def reference(self) -> bool:
        return self._events.reference
