"""What Parser and Extractor share: the chunk loop, and the page's life from reset() to close().

Two habits of MicroPython shape the code that runs for every chunk, tag or value:

- A call's frame comes from the heap if its locals and operands need more than 11 words, or it has
  a `try`. So such functions stay small.
- A name that is missing from a table is sought in every slot of it, at a division each. A method is
  first sought in its instance, and a builtin in the module. So large objects have their busy
  methods bound or use plain functions, and busy builtins are imported.
"""

from builtins import len, str, type

from . import HtmlParseError, LimitError, SourceError
from ._buffers import Buffers, copy, copy_lowered, read_tables
from ._modules import load
from ._nesting import nest
from ._recovery import Recovery
from ._tokenizer import scan
from ._viper import const, micropython, ptr32

if False:
    from collections.abc import Callable
    from typing import Any
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_UNFINISHED = const(2)  # from nest(): call it again
_CHUNK = const(0)  # where new bytes go; bytes carried over from the last chunk lie just below
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_STACK = const(5)  # the document's frame
_STACK_END = const(6)  # the deepest frame
_STATE = const(7)
_MARK = const(8)  # where the open span starts
_RESUME = const(9)  # where scanning goes on
_ORIGIN = const(10)  # the page offset of the chunk's first byte
_TOKEN = const(12)
_TOKEN_START = const(13)
_TOKEN_END = const(14)
_OUT = const(19)  # the end of what the area holds
_TOP = const(25)  # the current element's frame
_OWED = const(27)  # the last of the formatting elements to reopen, which lie above a zero byte
_RUNNING = const(34)  # a kernel is in the middle of its work
_LARGEST = const(44)  # holds SMALL, which is too wide to write in a kernel; never zeroed
_BYTES_AT = const(45)  # the word at which m[0] lies
_NAME_KEY = const(1)
_CHILDREN = const(2)  # how many elements it holds so far
_NOTES = const(3)  # the listener's, zero at first
_END_OF_PAGE = const(2)
_IDLE = const(0)  # no page has begun
_BUSY = const(1)  # inside a kernel; still so afterwards if a callback raised
_READY = const(2)  # for more of the page
_ENDED = const(3)  # the page has ended, or no more of it is needed
_COMMENT = const(11)
_DOCTYPE = const(12)
_XML_DECLARATION = const(13)
_PAGE_START_STATE = const(16)
_DOCUMENT_KIND = const(0)
_SYNTAX_SIZE = const(3147)  # the tables up to here differ for XML
_XML_TABLES = const(0x5EAF)  # where tables.bin has them


@micropython.viper
def _start_page(w: ptr32) -> int:
    register = _STATE
    while register < _LARGEST:
        w[register] = 0
        register += 1
    document = w[_STACK]
    w[document] = _DOCUMENT_KIND
    w[document + _NAME_KEY] = 0
    w[document + _CHILDREN] = 0
    w[document + _NOTES] = 0
    owed = w[_STACK_END] + _FRAME_SIZE
    w[owed] = 0
    w[_OWED] = (owed - _BYTES_AT) << 2
    w[_TOP] = document
    w[_STATE] = _PAGE_START_STATE
    w[_MARK] = w[_CHUNK]
    w[_RESUME] = w[_CHUNK]
    w[_OUT] = w[_AREA]
    return 0


class _Slices:
    def __getitem__(self, key: slice) -> slice:
        return key


_WHOLE = _Slices()[:]  # made once, as older firmware allocates a slice at each use
del _Slices


class Reader(Recovery):
    """A subclass listens to the page, through the hooks that are declared here.

    `m` is `bytes` and `w` is `words`, in which a frame is an index. Other places are in `m`.
    """

    # nest() calls these, for an element with an INTEREST or a parent that has WATCH_CHILDREN; for
    # one that has WATCH_CLOSE; and for every tag under WANT_TOKENS or WANT_STRAYS.
    opened: "Callable[[Any, Any], Any]"  # w, the reader
    closing: "Callable[[int], None]"  # its frame
    tag_read: "Callable[[int], None]"  # whether nesting accepted it
    # emit_text() and keep() call each of these while its bit of WANTS is set.
    text: "Callable[[int, int], None]"  # start, stop
    script: "Callable[[Any, int, int], None]"  # m, start, stop
    fold: "Callable[[Any, Any, Any, int, int], int]"  # m, w, lanes, start, stop
    match_labels: "Callable[[Any, Any, Any, int, int], int]"  # w, m, trie, start, stop
    spill: "Callable[[int, int, int], int]"  # start, stop, decoding rules; gives how far it got
    lanes: "list[Any]"
    trie: "Any"
    # The kernels also call `declared` and `too_deep`, below, and Recovery's public methods.

    attribute_names = b"\0"  # those wanted, each after its length
    values: "dict[str, Any] | None" = None
    xml: "bool | None" = False  # the option; with None the page decides

    def __init__(self, buffers: Buffers) -> None:
        self.buffers = buffers
        self.bytes = buffers._bytes
        self.words = buffers._words
        self.chunk = buffers._chunk
        self.phase = _IDLE
        self.form = self.forms = 0  # a first store can allocate, and starting a page must not
        self.is_xml = False
        self.closed = False  # the page has been read, or its end has been announced
        self.xml_encoding: object = None  # from the declaration, until the root shows XML
        self.bind("feed", "take")

    def bind(self, *methods: str) -> None:
        for name in methods:
            setattr(self, name, getattr(self, name))

    def begin(self, charset: "str | None" = None, content_type: "str | None" = None) -> None:
        """Take the buffers for a new page."""
        self.refuse_callback()
        user = self.buffers._user
        if user and user.phase == _READY:
            user.phase = _BUSY
        self.buffers._user = self
        _start_page(self.words)
        self.form = self.forms = self.buffers._doctype[0] = 0
        self.xml_encoding = self.buffers._awaited = None
        if self.xml is None and content_type:
            self.read_as_xml(content_type.endswith("xml"))
        else:
            self.read_as_xml(bool(self.xml))
        self.phase = _READY

    def read_as_xml(self, is_xml: bool) -> None:
        """Put XML's or HTML's rules in the arena. The kernels follow them from the next token."""
        if is_xml != self.buffers._holds_xml:
            read_tables(_XML_TABLES if is_xml else 0, self.bytes[:_SYNTAX_SIZE])
        self.is_xml = self.buffers._holds_xml = is_xml

    def reset(self) -> None:
        if self.buffers._user is self:
            self.refuse_callback()
            self.buffers._awaited = None
            self.buffers._user = None  # or shared buffers would keep this from being freed
        self.phase, self.closed = _IDLE, False

    def let_go(self) -> None:
        """Leave the buffers, which would keep this from being freed, unless a page is under way."""
        if self.phase != _READY and not self.words[_RUNNING]:
            self.buffers._user = None

    def refuse_callback(self) -> None:
        if self.words[_RUNNING]:
            raise HtmlParseError(
                "a callback cannot start a page in the buffers that it is called from"
            )

    def enter(self) -> bool:
        """Whether the page takes more bytes."""
        if self.phase == _IDLE:
            self.begin()
        elif self.phase == _BUSY:
            raise HtmlParseError(
                "this page has failed, is still being fed, or has lost its shared buffers to"
                " another: call reset() first"
            )
        return self.phase == _READY

    def feed(self, data: "Any") -> None:
        if type(data) is str:
            raise TypeError("a page is bytes, not str: fetch a URL, or open a file with 'rb'")
        chunk, count = self.chunk, len(data)
        if count == len(chunk) and self.phase == _READY:
            chunk[_WHOLE] = data
            self.take(count)
        else:
            self.feed_by_parts(data, 0)

    def feed_by_parts(self, data: "Any", at: int) -> None:
        while at < len(data) and self.enter():
            count = min(len(data) - at, len(self.chunk))
            copy(self.chunk, 0, data, at, at + count)
            self.take(count)
            at += count

    @micropython.viper
    def take(self, count: object) -> int:
        """Tokenize the bytes that have been put in the chunk."""
        words = self.words
        w = ptr32(words)
        self.phase = _BUSY
        # Viper checks no bounds, so a callback must not restart the page under a running kernel.
        w[_RUNNING] = 1
        try:
            scan(self.bytes, count, words, self)
        finally:
            w[_RUNNING] = 0
        if int(self.phase) == _BUSY:
            self.phase = _READY
        return 0

    def finish(self, sized: bool = True) -> None:
        """`sized` is False if only a connection's close has marked the end."""
        if self.enter():
            Reader.take(self, 0)
        if self.phase == _READY:
            self.phase, self.words[_RUNNING] = _BUSY, 1
            try:
                self.end_page(sized)
            finally:
                self.words[_RUNNING] = 0
            self.phase = _ENDED
        self.closed = True

    def end_page(self, sized: bool) -> None:
        w = self.words
        w[_TOKEN] = _END_OF_PAGE
        w[_TOKEN_START] = w[_TOKEN_END] = w[_ORIGIN]
        w[_OUT] = w[_AREA]
        while nest(w, self.bytes, self) == _UNFINISHED:
            pass

    def read(self, source: "Any") -> "Any":
        """Read a whole page from its start, and return `values`."""
        if isinstance(source, (bytes, bytearray, memoryview, str)):
            self.begin()
            self.feed(source)
            self.finish()
            return self.values
        if hasattr(source, "headers") and not hasattr(source, "content_type"):
            source = load("htmlparse_core._response").ResponsePage(source)
        elif not hasattr(source, "readinto"):
            raise TypeError(
                "a source is bytes, a response, or has readinto(); open files with 'rb'"
            )
        is_page: Any = hasattr(source, "content_type")
        try:
            self.begin(is_page and source.charset, is_page and source.content_type)
            chunk, readinto, take = self.chunk, source.readinto, self.take
            while self.phase == _READY:
                try:
                    count = readinto(chunk)
                except OSError as error:
                    raise SourceError(f"the page could not be read to its end: {error!r}")
                if count == 0:
                    is_socket = hasattr(source, "setblocking")
                    self.finish(getattr(source, "sized", not is_socket))
                elif type(count) is int and 0 < count <= len(chunk):
                    take(count)
                else:
                    raise SourceError(
                        f"readinto() gave {count}: make it block, or use feed() or aread()"
                    )
        finally:
            if is_page:
                source.close()
        self.closed = True
        return self.values

    def declared(self, span: int) -> None:
        """A comment, doctype or XML declaration is in the area."""
        w, doctype = self.words, self.buffers._doctype
        if span == _COMMENT or w[_TOP] != w[_STACK]:
            return
        if span == _DOCTYPE and not doctype[0]:
            copy_lowered(doctype, len(doctype), self.bytes, w[_AREA], w[_OUT])
        if self.is_xml or (span == _XML_DECLARATION and self.xml is None):
            load("htmlparse_core._xml").declared(self, span)

    def encoding_declared(self, label: "Any") -> None:
        """An XML page names its charset."""

    def doubt_closing(self, doubted: bool) -> None:
        """Whether the XML elements that close from now on may hold more than they should."""

    def too_deep(self) -> None:
        self.past_limit("depth", f"the nesting at byte {self.words[_TOKEN_START]} goes")

    def past_limit(self, name: str, what: str, cure: str = "") -> None:
        """Raise a LimitError, unless the rest of the page is no longer needed."""
        if self.phase != _ENDED:
            limit = getattr(self.buffers.limits, name)
            error = LimitError(
                f"{what} past limits.{name} = {limit}: {cure}pass a greater Limits({name}=...)"
            )
            error.values = self.values
            raise error
