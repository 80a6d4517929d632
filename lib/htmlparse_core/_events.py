"""Turn the kernels' events into a Parser's callbacks."""

from ._buffers import Buffers
from ._reader import Reader, Stop
from ._text import decoded
from ._viper import const

if False:
    from collections.abc import Callable
    from typing import Any

    Callback = Callable[..., object] | None

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_ALWAYS = const(1)  # the bit of interest in a tag itself; the others are for its attributes
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)
_WATCH_CLOSE = const(0x10000)
_NOTES = const(3)  # the listener's, zero at first
_INTEREST = const(1)
_LENGTH = const(2)
_LETTERS = const(3)
_REFERENCES = const(1)
_IN_ATTRIBUTE = const(2)
_START_NAME = const(7)
_COMMENT = const(11)
_DOCTYPE = const(12)
_WANT_COMMENTS = const(128)
_WANT_RAW_VALUES = const(256)  # every attribute, undecoded
_WANT_TOKENS = const(512)  # tags and text as written
_WANT_STRAYS = const(1024)  # tags that nesting ignores
_WANT_VERBATIM = const(0x4000)
_WANT_TEXT = const(126)  # a bit for each span
_VOID = const(2)
_FOREIGN = const(4096)  # in SVG or MathML
_WRITTEN = const(0x8000)  # its end tag was in the page
_LETTER_BITS = const(1616)
_UNKNOWN_TAG = const(1963)
_INPUT_TAG = const(2430)
_ENTRIES_END = const(2867)
_VALUE_LIMIT = const(1421)
_AREA = const(1422)  # where the tag's attributes, a comment or decoded text go
_STACK = const(1424)  # the document's frame
_TOKEN = const(1432)
_TAG = const(1435)  # the tag's entry in the table of names
_ATTRIBUTE = const(1439)  # the record being filled
_OUT = const(1440)  # the end of what the area holds
_TRUNCATED = const(1442)
_MARKED = const(1443)  # decoded text holds a marked character
_WANTS = const(1444)  # what the listener asks for
_TOP = const(1447)  # the current element's frame
_OPENED = const(1448)  # the entry of the element just opened
_IMPLIED = const(1449)  # it was not in the page
_NAME = const(5832)  # the tag's length, then its name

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
        start = events.has_attributes and events.attribute(name.lower())
        return self._value(start, events.words[_ATTRIBUTE]) if start else default

    def get(self, name: bytes, default: "Any" = None) -> "Any":
        value = self.raw(name)
        return default if value is None else self._decoded(value)

    def items(self) -> "list[tuple[bytes, bytes]]":
        m, w = self._events.bytes, self._events.words
        pairs = []
        record = w[_AREA]
        while self._events.has_attributes and record < w[_OUT]:
            start = record + _RECORD_NAME + 1 + m[record + _RECORD_NAME]
            name = self._events.name_at(record + _RECORD_NAME)
            pairs.append((name, self._decoded(self._value(start, record >> 2))))
            record = (w[record >> 2] & ~_VALUE_CUT) + 3 & ~3
        return pairs

    def __contains__(self, name: bytes) -> bool:
        return self.raw(name) is not None

    def _value(self, start: int, record: int) -> bytes:
        return bytes(self._events.bytes[start : self._events.words[record] & ~_VALUE_CUT])

    def _decoded(self, value: bytes) -> bytes:
        if b"&" not in value and b"\r" not in value and b"\0" not in value:
            return value
        return decoded(self._events, value, _REFERENCES | _IN_ATTRIBUTE).replace(b"\0", b"")


class Events(Reader):
    def __init__(
        self, buffers: Buffers, callbacks: "tuple[Callback, ...]", tags: "Any", recover: bool
    ) -> None:
        super().__init__(buffers)
        self.on_start, self.on_end, self.on_text, self.on_comment = callbacks[:4]
        self.on_doctype, self.on_stray = callbacks[4:]
        self.tags = tags
        self.as_written = not recover
        self.attributes = Attributes(self)
        self.names: dict[int, bytes] = {}  # of known elements, so that they are made once
        self.open_names: list[bytes | None] = [None] * buffers.limits.depth

        m = self.bytes
        wants_tags = self.on_start or self.on_end
        entry = _UNKNOWN_TAG
        while entry < _ENTRIES_END:
            wanted = not tags or entry == _UNKNOWN_TAG or self.name_at(entry + _LENGTH) in tags
            interest = _ALL_INTEREST if self.on_start else _ALWAYS
            m[entry + _INTEREST] = interest if wants_tags and wanted else 0
            entry += _LETTERS + m[entry + _LENGTH]
        m[_INPUT_TAG + _INTEREST] |= m[_LETTER_BITS + (ord("t") & 31)]  # nesting needs its type

    def begin(self, charset: "str | None" = None, content_type: "str | None" = None) -> None:
        super().begin()
        self.has_attributes = self.in_tag = self.implied = self.reference = self.stopped = False
        self.words[_WANTS] = (
            _WANT_RAW_VALUES
            | (_WANT_TEXT | _WANT_VERBATIM if self.on_text else 0)
            | (_WANT_COMMENTS if self.on_comment else 0)
            | (_WANT_TOKENS if self.as_written else _WANT_STRAYS if self.on_stray else 0)
        )

    def stop(self) -> None:
        self.stopped = True
        self.abandon()

    def name_at(self, at: int) -> bytes:
        """The name that follows its length in the arena."""
        length = self.bytes[at]
        if length > self.buffers.limits.name:
            length = self.buffers.limits.name
            self.words[_TRUNCATED] = 1
        name = bytes(self.bytes[at + 1 : at + 1 + length])
        return name.replace(b"\0", _REPLACEMENT) if b"\0" in name else name

    def wanted_name(self, tag: int) -> "bytes | None":
        if tag == _UNKNOWN_TAG:
            if not self.tags:
                return self.name_at(_NAME)
            for name in self.tags:
                if len(name) == self.bytes[_NAME] and self.spells(_NAME + 1, name, 0):
                    return name  # type: ignore[no-any-return]
            return None
        if not self.bytes[tag + _INTEREST] & _ALWAYS:
            return None
        if tag not in self.names:
            self.names[tag] = self.name_at(tag + _LENGTH)
        return self.names[tag]

    def opened(self, m: memoryview, w: "Any", _: object) -> None:
        name = None if self.as_written else self.wanted_name(w[_OPENED])
        if name:
            top = w[_TOP]
            w[top + _NOTES] = _WATCH_CLOSE
            self.open_names[(top - w[_STACK]) // _FRAME_SIZE - 1] = name
            if self.on_start:
                self.implied = w[_IMPLIED] == 1
                self.in_tag = self.has_attributes = not self.implied
                self.on_start(name, self.attributes)
                self.in_tag = self.has_attributes = self.implied = False
                if self.stopped:
                    raise Stop

    def closing(self, top: int) -> None:
        if self.on_end:
            w = self.words
            self.implied = not w[top] & _WRITTEN
            self.in_tag = bool(w[top] & (_VOID | _FOREIGN)) and w[_TOKEN] == _START_NAME
            self.on_end(self.open_names[(top - w[_STACK]) // _FRAME_SIZE - 1])
            self.in_tag = self.implied = False
            if self.stopped:
                raise Stop

    def tag_read(self, accepted: int) -> None:
        w = self.words
        is_start = w[_TOKEN] == _START_NAME
        name = self.wanted_name(w[_TAG]) if self.as_written else None
        self.in_tag = True
        if name and is_start and self.on_start:
            self.has_attributes = True
            self.on_start(name, self.attributes)
        elif name and not is_start and self.on_end:
            self.on_end(name)
        elif not (self.as_written or accepted or is_start) and self.on_stray:
            self.on_stray(self.name_at(_NAME))
        self.in_tag = self.has_attributes = False
        if self.stopped:
            raise Stop

    def text(self, start: int, stop: int) -> None:
        m, w = self.bytes, self.words
        on_text: Any = self.on_text
        while start < stop:
            end = stop
            if w[_MARKED]:
                self.reference = not m[start] and m[start + 1] > 0
                end = start + 1
                if m[start]:
                    while end < stop and m[end]:
                        end += 1
                else:
                    lead = m[end]
                    start = end
                    end += 1 + (lead > 0xBF) + (lead > 0xDF) + (lead > 0xEF)
            on_text(m[start:end])
            self.reference = False
            if self.stopped:
                raise Stop
            start = end

    def declared(self, span: int) -> None:
        callback = self.on_comment if span == _COMMENT else self.on_doctype
        w = self.words
        data = callback and bytes(self.bytes[w[_AREA] : w[_OUT]]).replace(b"\0", b"")
        super().declared(span)
        if callback:
            if span == _DOCTYPE:
                data = data.strip()
            w[_TRUNCATED] |= len(data) > w[_VALUE_LIMIT]
            callback(data[: w[_VALUE_LIMIT]])
            if self.stopped:
                raise Stop
