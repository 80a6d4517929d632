"""What Parser and Extractor share: the chunk loop, and the page's life from reset() to close()."""

from . import HtmlParseError, LimitError, SourceError
from ._buffers import Buffers, copy, copy_lowered
from ._nesting import nest
from ._recovery import Recovery
from ._tokenizer import scan
from ._viper import const, micropython, ptr32

if False:
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_NAME_KEY = const(1)
_CHILDREN = const(2)  # how many elements it holds so far
_NOTES = const(3)  # the listener's, zero at first
_END_OF_PAGE = const(2)
_DOCTYPE = const(12)
_PAGE_START_STATE = const(16)
_DOCUMENT_KIND = const(0)
_CHUNK = const(1419)  # where new bytes go; bytes carried over from the last chunk lie just below
_AREA = const(1422)  # where the tag's attributes, a comment or decoded text go
_STACK = const(1424)  # the document's frame
_OWED_BASE = const(1426)
_STATE = const(1427)
_MARK = const(1428)  # where the open span starts
_ORIGIN = const(1429)  # the page offset of the chunk's first byte
_LAST_CHUNK = const(1430)
_TOKEN_START = const(1433)
_TOKEN_END = const(1434)
_OUT = const(1440)  # the end of what the area holds
_TOP = const(1447)  # the current element's frame
_OWED = const(1451)  # the last of the formatting elements to reopen, which lie above a zero byte
_REGISTERS_END = const(1458)

_IDLE = const(0)
_BUSY = const(1)  # inside a kernel; still so afterwards if a callback raised
_OPEN = const(2)
_ENDED = const(3)


class Stop(BaseException):
    """Leaves the kernels at once, when no more of the page is needed."""


@micropython.viper
def _start_page(w: ptr32) -> int:
    """Returns where scanning starts."""
    register = _STATE
    while register < _REGISTERS_END:
        w[register] = 0
        register += 1
    document = w[_STACK]
    w[document] = _DOCUMENT_KIND
    w[document + _NAME_KEY] = 0
    w[document + _CHILDREN] = 0
    w[document + _NOTES] = 0
    w[w[_OWED_BASE] >> 2] = 0
    w[_TOP] = document
    w[_OWED] = w[_OWED_BASE]
    w[_STATE] = _PAGE_START_STATE
    w[_MARK] = w[_CHUNK]
    w[_OUT] = w[_AREA]
    return w[_CHUNK]


class Reader(Recovery):
    """The kernels call back into a subclass: see `opened`, `closing` and `text` there."""

    attribute_names = b"\0"  # those wanted, each after its length

    def __init__(self, buffers: Buffers) -> None:
        self.buffers = buffers
        self.bytes = buffers._bytes
        self.words = buffers._words
        self.doctype = buffers._doctype
        self.phase = _IDLE

    def release(self) -> None:
        self.phase = _IDLE

    def begin(self, charset: "str | None" = None, content_type: "str | None" = None) -> None:
        """Take the buffers for a new page."""
        self.buffers._user = self
        self.resume = _start_page(self.words)
        self.form = self.forms = self.doctype[0] = 0
        self.phase = _OPEN

    def abandon(self) -> None:
        self.phase = _ENDED

    def ended(self) -> bool:
        return self.phase == _ENDED

    def idle(self) -> bool:
        return self.phase == _IDLE

    def enter(self) -> bool:
        """Whether the page takes more bytes."""
        if self.phase == _IDLE:
            self.begin()
        elif self.phase == _BUSY:
            raise HtmlParseError("this page has failed, or is still being fed: call reset() first")
        elif self.phase == _OPEN and self.buffers._user is not self:
            raise HtmlParseError("another reader took the shared buffers in mid-page: call reset()")
        return self.phase == _OPEN

    def feed(self, data: "Any") -> None:
        if isinstance(data, str):
            raise TypeError("a page is bytes, not str: open it with 'rb', or encode it")
        size = self.buffers.limits.chunk
        at = 0
        while self.enter() and at < len(data):
            count = min(size, len(data) - at)
            copy(self.bytes, self.words[_CHUNK], data, at, at + count)
            self.take(count)
            at += count

    def take(self, count: int) -> None:
        """Tokenize the bytes that have been put in the chunk. None at all end the page."""
        w = self.words
        self.phase = _BUSY
        w[_LAST_CHUNK] = not count
        try:
            self.resume = scan(self.bytes, self.resume, w, w[_CHUNK] + count, self)
            if count:
                self.phase = _OPEN
                return
            w[_TOKEN_START] = w[_TOKEN_END] = w[_ORIGIN]
            w[_OUT] = w[_AREA]
            nest(w, self.bytes, self, _END_OF_PAGE)
        except Stop:
            pass
        self.phase = _ENDED

    def finish(self) -> None:
        if self.enter():
            self.take(0)

    def read(self, source: "Any") -> None:
        """Read a whole page from its start."""
        if isinstance(source, (bytes, bytearray, memoryview, str)):
            self.begin()
            self.feed(source)
            return self.finish()
        if hasattr(source, "headers") and not hasattr(source, "content_type"):
            from ._response import ResponsePage

            source = ResponsePage(source)
        elif not hasattr(source, "readinto"):
            raise TypeError(
                "a source is bytes, a response, or has readinto(); open files with 'rb'"
            )
        is_page = hasattr(source, "content_type")
        try:
            if is_page:
                self.begin(source.charset, source.content_type)
            else:
                self.begin()
            chunk = self.buffers._chunk
            while self.phase == _OPEN:
                try:
                    count = source.readinto(chunk)
                except OSError as error:
                    raise SourceError(f"the page could not be read to its end: {error!r}")
                if count is None:
                    raise SourceError(
                        "the source has no bytes yet: make it blocking, or use feed()"
                    )
                if not 0 <= count <= len(chunk):
                    raise SourceError(f"readinto() claims to have read {count} bytes")
                self.take(count)
        finally:
            if is_page:
                source.close()

    def declared(self, span: int) -> None:
        """A comment or doctype is in the area."""
        w, doctype = self.words, self.doctype
        if span == _DOCTYPE and w[_TOP] == w[_STACK] and not doctype[0]:
            copy_lowered(doctype, len(doctype), self.bytes, w[_AREA], w[_OUT])

    def too_deep(self) -> None:
        depth = self.buffers.limits.depth
        raise LimitError(
            f"elements nest more than limits.depth = {depth} deep at byte"
            f" {self.words[_TOKEN_START]}: pass a greater Limits(depth=...)"
        )
