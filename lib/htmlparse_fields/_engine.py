"""One pass over a page for all of an Extractor's fields.

The kernels decide what may matter, and only then is Python entered: through `targets` when a
selector matches, through `label_hooks` when an element's whole text is a label, and through the
callbacks that a locator has asked watch() for.
"""

from htmlparse_core._buffers import copy_lowered
from htmlparse_core._reader import Reader
from htmlparse_core._viper import const

from . import Unreadable
from ._capture import fold
from ._select import select, show_interest

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_core._buffers import Buffers

    from ._field import Field, Match

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_MODE_SHIFT = const(24)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set
_VALUE_OVERHEAD = const(8)  # what a value counts against limits.results besides its bytes
_EDGE_GAP = const(4)  # set only by a block
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere
_WATCH_CLOSE = const(0x10000)
_WATCH_CHILDREN = const(0x20000)
_STACK = const(5)  # the document's frame
_STATE = const(7)
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_TRUNCATED = const(21)
_WANTS = const(23)  # what the listener asks for
_GAP = const(24)  # white space or a block's edge has gone by; a bit for each reader of text
_TOP = const(25)  # the current element's frame
_IMPLIED = const(29)  # the element just opened was not in the page
_BOM = const(33)  # the keyword that matched at the page's start
_SINGLE_BYTE = const(35)  # the page is in windows-1252
_NAME_KEY = const(1)
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_PRE_TEXT = const(1)
_CODE_TEXT = const(2)
_SOURCE = const(5)
_IDLE = const(0)  # no page has begun
_ENDED = const(3)  # the page has ended, or no more of it is needed
_SPACE = const(1)  # text that is all white space
_PLAIN = const(2)  # text with nothing to decode
_CODED = const(3)  # text that may hold references, CR or NUL
_RCDATA = const(4)
_CDATA = const(6)
_WANT_SCRIPT = const(2048)  # the source of the script that is open
_WANT_LABELS = const(4096)
_WANT_FOLDED = const(0x2000)
_WANT_VERBATIM = const(0x4000)
_WANT_TEXT = const(126)  # a bit for each span
_CODE = const(4)  # its text is no part of other elements' text
_VERBATIM = const(8)  # its text is not folded
_INERT = const(0x10000)  # it is in a template; inherited
_SCRIPT_START_STATE = const(19)
_IN_BODY = const(8)
_HEAD_TAG = const(2406)

_DECLARATION_KEPT = const(64)
_LABEL_SPANS = const(1 << _PLAIN | 1 << _CODED | 1 << _RCDATA | 1 << _CDATA)


class Engine(Reader):
    # Set by _spec.py, the optional ones only if a field needs them:
    fields: "list[Field]"
    selectors: "Any"
    interests_at: int
    targets: "list[Any]"
    target_fields: "list[Any]"
    on_field: "Any" = None
    on_row: "Any" = None
    given_charset: "str | None" = None
    always_script = False
    page_hooks: "tuple[Any, ...]" = ()  # objects with begin()
    charset_hooks: "tuple[Callable[[], None], ...]" = ()
    finder: "Any" = None
    scripts: "Any" = None
    grid: "Any" = None
    trie: "Any" = None
    label_hooks: "list[Any]"
    match_labels: "Any"
    count_type: "Any"
    script: "Any"
    place: "Any"

    def __init__(self, buffers: "Buffers") -> None:
        super().__init__(buffers)
        self.opened = select
        self.fold = fold
        self.declaration = bytearray(_DECLARATION_KEPT)

    def reset(self) -> None:
        """Forget the last page. This allocates, so that starting the next one need not."""
        super().reset()
        self.values: dict[str, Any] = {}
        self.errors: dict[str, str] = {}
        self.watchers: dict[int, list[Callable[[], object]]] = {}
        self.lanes: list[Any] = [None] * (_SOURCE + 1)
        self.undecoded: list[Field] = []
        self.unsettled = len(self.fields)
        self.kept = self.needs = 0
        for field in self.fields:
            self.values[field.name] = None
            self.selectors[field.owner] = 1
            field.reset()

    def begin(self, charset: "str | None" = None, content_type: "str | None" = None) -> None:
        self.refuse_callback()
        if self.phase != _IDLE:
            self.reset()
        super().begin()
        w = self.words
        self.label = self.given_charset or charset
        self.charset: str | None = None
        self.declaration[0] = 0
        self.selectors[_META_OWNER] = not self.label
        for lane in self.buffers._lanes:
            while lane.clips:
                lane.clips.pop()
        self.is_script = self.always_script or bool(
            content_type and ("script" in content_type or "json" in content_type)
        )
        for hook in self.page_hooks:
            hook.begin()
        if self.label:
            self.charset_declared()
        self.refresh()
        if self.is_script:
            w[_STATE] = _SCRIPT_START_STATE
            w[w[_TOP]] |= _IN_BODY << _MODE_SHIFT
        if not self.unsettled:
            self.phase = _ENDED

    def end_page(self) -> None:
        super().end_page()
        if self.is_script and self.scripts:
            self.scripts.end()
        self.charset_settled()
        for field in self.fields:
            field.finish()

    def refresh(self) -> None:
        show_interest(self.bytes, self.selectors, self.interests_at)
        self.needs = 0
        for field in self.fields:
            if not field.settled:
                self.needs |= field.needs
        self.want()

    def want(self) -> None:
        lanes = self.lanes
        wants = self.needs | self.words[_WANTS] & _WANT_SCRIPT
        if wants & _WANT_LABELS:
            wants |= _LABEL_SPANS
        if lanes[_FOLDED_TEXT]:
            wants |= _WANT_FOLDED | _WANT_TEXT & ~(1 << _SPACE)
        if lanes[_PRE_TEXT] or lanes[_CODE_TEXT]:
            wants |= _WANT_VERBATIM | _WANT_TEXT
        self.words[_WANTS] = wants

    def part_settled(self, field: "Field") -> None:
        value = field.value
        if field.records:
            value = field.records.final(field)
        self.values[field.name] = value
        if field.error:
            self.errors[field.name] = f"{field.name}: {field.error}"
        self.unsettled -= 1
        self.selectors[field.owner] = 0
        self.refresh()
        if self.on_field:
            self.on_field(field.name, value)
        if not self.unsettled:
            self.phase = _ENDED

    # Events

    def watch(self, frame: int, callback: "Callable[[], object]", children: bool = False) -> None:
        """Call back when the element closes, or else whenever a child of it opens."""
        self.words[frame + _NOTES] |= _WATCH_CLOSE | _WATCH_CHILDREN * children
        self.watchers.setdefault(frame + children, []).append(callback)

    def unwatch(self, frame: int, callback: "Callable[[], None]") -> None:
        if frame in self.watchers:  # else it is closing now
            self.watchers[frame].remove(callback)

    def notify(self, key: int) -> None:
        """Call a frame's watchers. One that watches children stays until it returns True."""
        callbacks = self.watchers[key]
        at = 0
        for _ in range(len(callbacks)):
            if callbacks[at]():
                callbacks.pop(at)
            else:
                at += 1
        if not callbacks:
            self.words[key - 1 + _NOTES] &= ~_WATCH_CHILDREN

    def closing(self, frame: int) -> None:
        state = self.words[frame + _NOTES] & _LABEL_STATE
        if 0 < state < _LABEL_STATE and self.trie[state] == _LABEL_END:
            for hook in self.label_hooks[self.trie[state + 1]]:
                hook(frame)
        if self.words[_WANTS] & _WANT_SCRIPT and self.words[frame] & _CODE:
            self.scripts.end()
        self.watchers.pop(frame + 1, None)
        callbacks = self.watchers.pop(frame, None)
        while callbacks:
            callbacks.pop()()

    def too_long_to_test(self, target: int) -> None:
        field = self.target_fields[target]
        if field and not field.shut:
            field.fail(f"an attribute that its selector tests {self.too_long().args[0][3:]}")

    # Capturing

    def text_source(self) -> int:
        """The lane for the text of the element that has just opened."""
        w = self.words
        kind = w[w[_TOP]]
        if not kind & _VERBATIM:
            return _FOLDED_TEXT
        if not self.lanes[_PRE_TEXT]:
            w[_GAP] &= ~_EDGE_GAP
        return _CODE_TEXT if kind & _CODE else _PRE_TEXT

    def open_lane(self, source: int, clip: object) -> "Any":
        lane = self.lanes[source]
        if not lane:
            for lane in self.buffers._lanes:
                if not lane.clips:
                    break
            else:
                return None
            lane.used = lane.dropped = 0
            self.lanes[source] = lane
            self.folded = self.lanes[_FOLDED_TEXT]
            self.want()
        lane.clips.append(clip)
        return lane

    def close_lane(self, source: int, clip: object) -> None:
        clips = self.lanes[source].clips
        clips.remove(clip)
        if not clips:
            self.lanes[source] = None
            self.want()

    def text(self, start: int, stop: int) -> None:
        """Text that is kept as it is."""
        w = self.words
        kind = w[w[_TOP]]
        lane = self.lanes[_CODE_TEXT if kind & _CODE else _PRE_TEXT]
        if lane and not kind & _INERT:
            if w[_GAP] & _EDGE_GAP and not kind & _CODE:
                w[_GAP] -= _EDGE_GAP
                lane.write(b"\n", 0, 1)
            lane.write(self.bytes, start, stop)

    def value_of(self, name: bytes) -> "Any":
        """The raw value of an attribute of the element that has just opened, or None."""
        w = self.words
        start = not w[_IMPLIED] and self.attribute(name)
        if not start:
            return self.too_long() if w[_TRUNCATED] & _VALUE_CUT else None
        end = w[w[_ATTRIBUTE]]
        return self.too_long() if end & _VALUE_CUT else bytes(self.bytes[start:end])

    def spend(self, match: "Match", raw: "Any") -> None:
        """Count a value against limits.results."""
        size = _VALUE_OVERHEAD + (len(raw) if type(raw) is bytes else 0)
        match.size += size
        self.kept += size
        if type(raw) is list:
            self.spend_each(match, raw)
        elif self.kept > self.buffers.limits.results:
            self.past_limit("results", "the values go", "take rows one at a time with on_row, or ")

    def spend_each(self, match: "Match", items: "list[Any]") -> None:
        for item in items:
            self.spend(match, item)

    def too_long(self, limit: int = 0) -> Unreadable:
        from ._sentences import too_long

        return too_long(self, limit)

    def too_wide(self) -> str:
        columns = self.buffers.limits.columns
        return f"it lies past limits.columns = {columns}: pass a greater Limits(columns=...)"

    def not_found(self, field: "Field") -> str:
        from ._sentences import not_found

        return not_found(self, field)

    # The charset

    def meta(self, _: int) -> None:
        """A <meta> that may declare the charset. It is only noted, so that nothing is allocated."""
        start = self.attribute(b"charset")
        bare = start > 0
        start = start or self.attribute(b"content")
        w, text = self.words, self.declaration
        end = w[w[_ATTRIBUTE]] & ~_VALUE_CUT
        if start and start < end:
            copy_lowered(text, len(text), self.bytes, start, end)
            if bare or b"charset" in text:
                self.selectors[_META_OWNER] = 0
                self.refresh()
                self.charset_declared()
            else:
                text[0] = 0

    def charset_declared(self) -> None:
        if self.label:
            single_byte = self.page_charset() == "windows-1252"
        else:
            single_byte = b"utf" not in self.declaration and not self.words[_BOM]
        self.words[_SINGLE_BYTE] = single_byte
        for hook in self.charset_hooks:
            hook()
        self.charset_settled()

    def charset_settled(self) -> None:
        while self.undecoded:
            self.selectors[_META_OWNER] = 0
            self.undecoded.pop(0).flush()

    def awaits_charset(self, field: "Field", raw: "Any") -> bool:
        """Whether a value must wait, as a title may, for a <meta> later in the head."""
        w = self.words
        head = w[_STACK] + 2 * _FRAME_SIZE
        if not (
            self.selectors[_META_OWNER]
            and w[head + _NAME_KEY] == _HEAD_TAG
            and w[_TOP] >= head
            and type(raw) is bytes
            and max(raw or b" ") > 127
        ):
            return False
        self.undecoded.append(field)
        if len(self.undecoded) == 1:
            self.watch(head, self.charset_settled)
        return True

    def charset_for(self, raw: "Any") -> "str | None":
        if type(raw) is bytes and raw and max(raw) > 127:
            return self.page_charset()
        return None

    def page_charset(self) -> "str | None":
        if self.words[_BOM] and not self.given_charset:
            return None
        if not self.charset and (self.label or self.declaration[0]):
            from ._declaration import declared_charset

            self.charset = declared_charset(self.label, self.declaration)
        return self.charset
