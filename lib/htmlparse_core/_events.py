"""Turn the kernels' events into a Parser's callbacks."""

from . import HtmlParseError, SourceError
from ._attributes import attribute
from ._buffers import Buffers
from ._reader import Reader
from ._text import decoded
from ._viper import const

if False:
    from collections.abc import Callable
    from typing import Any

    Callback = Callable[..., object] | None

# Shared constants, written by `make generate` from tools/tables/.
_ALWAYS = const(1)  # the bit of interest in a tag itself; the others are for its attributes
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_WHOLE_WORD = const(0x1FFFFFFC)  # drops that flag, and rounds down
_WATCH_CLOSE = const(0x10000)
_VALUE_LIMIT = const(2)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_STACK = const(5)  # the document's frame
_TOKEN = const(12)
_TAG = const(15)  # the tag's entry in the table of names
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_OUT = const(19)  # the end of what the area holds
_TRUNCATED = const(21)
_MARKED = const(22)  # decoded text holds a marked character
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_IMPLIED = const(29)  # the element just opened was not in the page
_BOM = const(33)  # the keyword that matched at the page's start
_RUNNING = const(34)  # a kernel is in the middle of its work
_BYTES_AT = const(45)  # the word at which m[0] lies
_NOTES = const(3)  # the listener's, zero at first
_INTEREST = const(1)
_LENGTH = const(2)
_LETTERS = const(3)
_BUSY = const(1)  # inside a kernel; still so afterwards if a callback raised
_ELSEWHERE = const(0)
_START_TAG = const(1)
_IMPLIED_TAG = const(2)
_END_TAG = const(3)
_IN_REFERENCE = const(4)
_REFERENCES = const(1)
_IN_ATTRIBUTE = const(2)
_START_NAME = const(7)
_DOCTYPE = const(12)
_WANT_PRE = const(2)
_WANT_CODE = const(4)
_WANT_COMMENTS = const(0x4000)
_WANT_RAW_VALUES = const(0x8000)  # every attribute, undecoded
_WANT_TOKENS = const(0x10000)  # tags and text as written
_WANT_STRAYS = const(0x20000)  # tags that nesting ignores
_UTF_8_BOM = const(1)
_LETTER_BITS = const(1709)
_UNKNOWN_TAG = const(3147)
_KNOWN_TAGS = const(3195)
_INPUT_TAG = const(3659)
_ENTRIES_END = const(4096)
_NAME = const(5964)  # the tag's length, then its name

_REPLACEMENT = b"\xef\xbf\xbd"
_ALL_INTEREST = const(0xFF)


class Attributes:
    """A start tag's attributes. Valid during on_start; each value is made when it is asked for."""

    def __init__(self, events: "Events") -> None:
        self._events = events

    def raw(self, name: bytes, default: "Any" = None) -> "Any":
        """The value as it is written."""
        events = self._events
        if isinstance(name, str):
            raise TypeError("an attribute's name is bytes, such as b'href'")
        start = self._are_written() and attribute(events, name.lower())
        return self._value(start, events.words[_ATTRIBUTE]) if start else default

    def get(self, name: bytes, default: "Any" = None) -> "Any":
        value = self.raw(name)
        return default if value is None else self._decoded(value)

    def items(self) -> "list[tuple[bytes, bytes]]":
        m, w = self._events.bytes, self._events.words
        pairs = []
        record = w[_AREA]
        while self._are_written() and record < w[_OUT]:
            start = record + _RECORD_NAME + 1 + m[record + _RECORD_NAME]
            name = self._events.name_at(record + _RECORD_NAME)
            pairs.append((name, self._decoded(self._value(start, _BYTES_AT + (record >> 2)))))
            record = w[_BYTES_AT + (record >> 2)] + 3 & _WHOLE_WORD
        return pairs

    def __contains__(self, name: bytes) -> bool:
        return self.raw(name) is not None

    def _are_written(self) -> bool:
        if not self._events.words[_RUNNING]:
            raise HtmlParseError("attrs is valid only during on_start: keep attrs.items() instead")
        return self._events.place == _START_TAG

    def _value(self, start: int, record: int) -> bytes:
        return bytes(self._events.bytes[start : self._events.words[record] & ~_VALUE_CUT])

    def _decoded(self, value: bytes) -> bytes:
        if b"&" not in value and b"\r" not in value and b"\0" not in value:
            return value
        return decoded(self._events, value, _REFERENCES | _IN_ATTRIBUTE).replace(b"\0", b"")


class Events(Reader):
    def __init__(
        self, buffers: Buffers, callbacks: "tuple[Any, ...]", tags: "Any", recover: bool
    ) -> None:
        super().__init__(buffers)
        self.on_start, self.on_end, self.on_text, self.on_comment = callbacks[:4]
        self.on_doctype, self.on_stray = callbacks[4:]
        self.tags = tags
        self.as_written = not recover
        self.attributes = Attributes(self)
        self.names: dict[int, bytes] = {}  # of known elements, so that they are made once
        self.open_names: list[bytes | None] = [None] * (buffers.limits.depth + 1)

        m = self.bytes
        wants_tags = self.on_start or self.on_end
        entry = _UNKNOWN_TAG
        while entry < _ENTRIES_END:
            wanted = not tags or entry < _KNOWN_TAGS or self.name_at(entry + _LENGTH) in tags
            interest = _ALL_INTEREST if self.on_start else _ALWAYS
            m[entry + _INTEREST] = interest if wants_tags and wanted else 0
            entry += _LETTERS + m[entry + _LENGTH]
        m[_INPUT_TAG + _INTEREST] |= m[_LETTER_BITS + (ord("t") & 31)]  # nesting needs its type
        self.place = _ELSEWHERE
        self.bind("opened", "closing", "text")

    def begin(self, charset: "str | None" = None, content_type: "str | None" = None) -> None:
        super().begin()
        self.words[_WANTS] = (
            _WANT_RAW_VALUES
            | (_WANT_PRE | _WANT_CODE if self.on_text else 0)
            | (_WANT_COMMENTS if self.on_comment else 0)
            | (_WANT_TOKENS if self.as_written else _WANT_STRAYS if self.on_stray else 0)
        )

    def end_page(self, sized: bool) -> None:
        if self.words[_BOM] > _UTF_8_BOM:
            raise SourceError("the page is in UTF-16: transcode it to UTF-8 first")
        super().end_page(sized)

    def name_at(self, at: int) -> bytes:
        """The name that follows its length in the arena. Those in the tables are never cut."""
        length = self.bytes[at]
        if length > self.buffers.limits.name and at >= _NAME:
            length = self.buffers.limits.name
            self.words[_TRUNCATED] = 1
        name = bytes(self.bytes[at + 1 : at + 1 + length])
        return name.replace(b"\0", _REPLACEMENT) if b"\0" in name else name

    def wanted_name(self, tag: int) -> "bytes | None":
        if tag < _KNOWN_TAGS:
            return self.listed_name() if self.tags else self.name_at(_NAME)
        if not self.bytes[tag + _INTEREST] & _ALWAYS:
            return None
        if tag not in self.names:
            self.names[tag] = self.name_at(tag + _LENGTH)
        return self.names[tag]

    def listed_name(self) -> "Any":
        for name in self.tags:
            if len(name) == self.bytes[_NAME] and self.spells(_NAME + 1, name, 0):
                return name
        return None

    def opened(self, w: "Any", _: object) -> None:
        name = self.names.get(w[_OPENED]) or self.wanted_name(w[_OPENED])
        if name and not self.as_written:
            w[w[_TOP] + _NOTES] = _WATCH_CLOSE
            self.open_names[w[_TOP] - w[_STACK] >> 2] = name
            if self.on_start and self.phase == _BUSY:
                self.place = _IMPLIED_TAG if w[_IMPLIED] else _START_TAG
                self.on_start(name, self.attributes)

    def closing(self, top: int) -> None:
        if self.on_end and self.phase == _BUSY:
            self.place = _END_TAG
            self.on_end(self.open_names[top - self.words[_STACK] >> 2])

    def tag_read(self, accepted: int) -> None:
        is_start = self.words[_TOKEN] == _START_NAME
        self.place = _START_TAG if is_start else _ELSEWHERE
        if self.phase != _BUSY:
            return
        name = self.as_written and self.wanted_name(self.words[_TAG])
        if name and is_start and self.on_start:
            self.on_start(name, self.attributes)
        elif name and not is_start and self.on_end:
            self.on_end(name)
        elif not (self.as_written or accepted or is_start) and self.on_stray:
            self.on_stray(self.name_at(_NAME))

    def text(self, start: int, stop: int) -> None:
        while start < stop and self.phase == _BUSY:
            self.place = _ELSEWHERE
            end = self.piece_end(start, stop) if self.words[_MARKED] else stop
            if not self.bytes[start]:
                start += 1
            self.on_text(self.bytes[start:end])
            start = end

    def piece_end(self, at: int, stop: int) -> int:
        """A marked character is a piece of its own."""
        m = self.bytes
        if not m[at]:
            lead = m[at + 1]
            self.place = _IN_REFERENCE if lead else _ELSEWHERE
            return at + 2 + (lead > 0xBF) + (lead > 0xDF) + (lead > 0xEF)
        while at < stop and m[at]:
            at += 1
        return at

    def declared(self, span: int) -> None:
        callback = self.on_doctype if span == _DOCTYPE else self.on_comment
        w = self.words
        data = callback and bytes(self.bytes[w[_AREA] : w[_OUT]]).replace(b"\0", b"")
        super().declared(span)
        if callback and self.phase == _BUSY:
            self.place = _ELSEWHERE
            if span == _DOCTYPE:
                data = data.strip()
            w[_TRUNCATED] |= len(data) > w[_VALUE_LIMIT]
            callback(data[: w[_VALUE_LIMIT]])
