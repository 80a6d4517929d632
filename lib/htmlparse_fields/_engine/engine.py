"""One pass over a page for all of an Extractor's fields.

The kernels decide what may matter, and only then is Python entered: through `targets` when a
selector matches, through `label_hooks` when an element's whole text is a label, and through the
tasks that wait on an element.
"""

from htmlparse_core._attributes import attribute
from htmlparse_core._buffers import copy_lowered
from htmlparse_core._modules import load
from htmlparse_core._reader import Reader
from htmlparse_core._viper import const

from .. import _late as late
from .capture import Lane, fold, value_of, verbatim
from .interest import announce, show_interest
from .tasks import child_opened, closing

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_core._buffers import Buffers

    from .. import Failure
    from .field import Field
    from .tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_MODE_SHIFT = const(24)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set
_STACK = const(5)  # the document's frame
_STATE = const(7)
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_TOP = const(25)  # the current element's frame
_BOM = const(33)  # the keyword that matched at the page's start
_NOT_UTF_8 = const(35)  # how firmly another charset was declared; it counts if greater than BOM
_END_TAGS = const(40)  # the page has had one
_OUTER_TAG = const(41)  # whether the latest html or body tag was a START_NAME or an END_NAME
_LITERAL = const(3)
_IDLE = const(0)  # no page has begun
_ENDED = const(3)  # the page has ended, or no more of it is needed
_START_NAME = const(7)
_FOUND = const(1)
_SCRIPT_START_STATE = const(20)
_IN_BODY = const(8)
_TEXT_MODE = const(15)  # in an element that only its end tag ends

_DECLARATION_KEPT = const(96)
_ABOVE_ANY_BOM = const(255)
_CONTENT_TYPE = b"content-type"


class Engine(Reader):
    """Besides Reader's hooks, the kernels call `place`, `child_opened`, `in_value`, `meta`,
    `label`, `control_opened`, `select`, `scripts.opened`, `targets`, `count_type`,
    `too_long_to_test` and `headings.note`."""

    # The linker sets these:
    lanes_wanted: int
    selectors: "Any"
    interests_at: int
    targets: "list[Any]"
    in_value: "Callable[[Engine], None]"
    # And only if a field needs them:
    on_reset: "tuple[Callable[[], None], ...]" = ()
    on_begin: "tuple[Callable[[], None], ...]" = ()
    on_charset: "tuple[Callable[[], None], ...]" = ()  # at the start, and at a declaration
    trie: "Any"
    label_hooks: "list[Any]"
    match_labels: "Any"
    control_opened: "Any"
    select: "Any"
    count_type: "Any"
    place: "Any"
    columns: "tuple[Any, ...]" = ()  # the fields that follow headings
    spans: "Any"
    headings: "Any" = None
    scripts: "Any" = None
    script: "Any"
    spill: "Any"
    # The options:
    on_field: "Any" = None
    on_row: "Any" = None
    given_charset: "str | None" = None
    always_script = False

    closing = closing
    child_opened = child_opened
    text = verbatim

    def __init__(self, buffers: "Buffers") -> None:
        super().__init__(buffers)
        self.all_lanes = buffers._lanes  # which unload() may take from the buffers
        self.fields: list[Field] = []
        self.opened = announce
        self.fold = fold
        self.is_script = False
        self.label_for: Any = None
        self.declaration = bytearray(_DECLARATION_KEPT)  # in lower case; a zero first if none
        self.bind("closing", "child_opened", "part_settled")

    def start(
        self, charset: "str | None" = None, script: bool = False, xml: "bool | None" = None
    ) -> "Engine":
        """Take an Extractor's options. Lanes are large, so do this once the linker is dropped."""
        self.given_charset, self.always_script = charset, script
        self.xml = False if script else xml
        while len(self.all_lanes) < self.lanes_wanted and self.add_lane():
            pass
        self.reset()
        return self

    def add_lane(self) -> "Lane | None":
        """None if limits.capture has no room for another."""
        limits = self.buffers.limits
        size = min(limits.value, limits.capture)
        if len(self.all_lanes) >= limits.capture // size:
            return None
        self.all_lanes.append(lane := Lane(size))
        return lane

    def reset(self) -> None:
        """Forget the last page. This allocates, so that starting the next one need not."""
        super().reset()
        self.values: dict[str, Any] = {}
        self.errors: dict[str, str] = {}
        self.error_kinds: dict[str, str] = {}
        self.waiting: dict[int, list[Task]] = {}
        self.lanes: list[Any] = [None] * (_LITERAL + 1)
        self.unsettled = len(self.fields)
        self.room = self.buffers.limits.results
        self.charset: str | None = None
        # Set while elements close that may have been cut, or have taken in their neighbours.
        self.doubt: Failure | None = None
        self.declare(self.given_charset)
        for hook in self.on_reset:
            hook()
        for field in self.fields:
            self.values[field.name] = None
            self.selectors[field.owner] = 1
            field.reset()

    def begin(self, charset: "str | None" = None, content_type: "str | None" = None) -> None:
        self.refuse_callback()
        if self.phase != _IDLE:
            self.reset()
        super().begin(charset, content_type)
        for lane in self.all_lanes:
            while lane.taps:  # clear() would allocate
                lane.taps.pop()
        if charset and not self.given_charset:
            self.declare(charset)
        self.is_script = False
        if self.always_script or (
            content_type
            and not self.is_xml
            and ("script" in content_type or "json" in content_type)
        ):
            self.read_as_script()
        self.charset_changed()
        for hook in self.on_begin:
            hook()
        if not self.unsettled:
            self.phase = _ENDED

    def read_as_script(self) -> None:
        """Take the rest of the page for one script. No element may have opened."""
        w = self.words
        self.read_as_xml(False)
        self.is_script = True
        w[_STATE] = _SCRIPT_START_STATE
        w[w[_TOP]] |= _IN_BODY << _MODE_SHIFT

    def end_page(self, sized: bool) -> None:
        w = self.words
        inside = w[_TOP] > w[_STACK] + 2 * _FRAME_SIZE  # more than html and body are open
        if inside if self.is_xml else not sized and self.looks_cut(inside):
            load("htmlparse_fields._engine.cut").fail_cut_values(self, inside)
        super().end_page(sized)
        self.doubt = None
        closing(self, self.words[_STACK])
        if self.is_script and self.scripts:
            self.scripts.end()
        for field in self.fields:
            if not field.outcome:
                field.finish()

    def looks_cut(self, inside: bool) -> bool:
        """Whether HTML ends in a script or title, or short of an end tag though it writes them."""
        w = self.words
        if w[w[_TOP]] >> _MODE_SHIFT == _TEXT_MODE:
            return True
        return bool(w[_END_TAGS] and (w[_OUTER_TAG] == _START_NAME or inside and not w[_OUTER_TAG]))

    def part_settled(self, field: "Field") -> None:
        value = field.records.final(field) if field.records else field.value
        self.values[field.name] = value
        if error := field.error:
            self.errors[field.name] = "".join((field.name, ": ", error.sentence, error.advice))
            self.error_kinds[field.name] = "partial" if field.outcome == _FOUND else error.kind
        self.unsettled -= 1
        self.selectors[field.owner] = 0
        show_interest(self.bytes, self.selectors, self.words, self.interests_at)
        if self.on_field:
            self.on_field(field.name, value)
        if not self.unsettled:
            self.phase = _ENDED

    def too_much(self, what: str) -> "Failure":
        return late.sentences.too_much(self.buffers.limits, what)

    def too_long_to_test(self, target: int) -> None:
        field = self.targets[target + 1]
        if field and not field.shut:
            field.fail(self.too_much("test"))

    def declare(self, charset: "str | None") -> None:
        self.declaration[0] = 0
        if charset:
            label = charset.encode()
            copy_lowered(self.declaration, _DECLARATION_KEPT, label, 0, len(label))

    def label(self) -> None:
        """A <label> is matched as it closes, when its attributes are gone."""
        self.label_for = value_of(self, b"for")

    def meta(self) -> None:
        """A <meta> that may declare the charset. It is only noted, so that nothing is allocated."""
        if not self.selectors[_META_OWNER]:
            return
        bare = attribute(self, b"charset")
        start = bare or self.is_content_type() and attribute(self, b"content")
        end = self.words[self.words[_ATTRIBUTE]] & ~_VALUE_CUT
        if start and start < end and not self.is_xml:
            copy_lowered(self.declaration, _DECLARATION_KEPT, self.bytes, start, end)
            if bare or b"charset" in self.declaration:
                self.charset_changed()
            else:
                self.declaration[0] = 0

    def is_content_type(self) -> bool:
        start = attribute(self, b"http-equiv")
        is_as_long = start and self.words[self.words[_ATTRIBUTE]] == start + len(_CONTENT_TYPE)
        return bool(is_as_long) and self.spells(start, _CONTENT_TYPE, 32)

    def encoding_declared(self, label: bytes) -> None:
        if not self.declaration[0]:
            copy_lowered(self.declaration, _DECLARATION_KEPT, label, 0, len(label))
            self.charset_changed()

    def doubt_closing(self, doubted: bool) -> None:
        self.doubt = late.sentences.unended() if doubted else None

    def charset_changed(self) -> None:
        self.selectors[_META_OWNER] = not self.declaration[0]
        if self.declaration[0] and b"utf" not in self.declaration:
            self.words[_NOT_UTF_8] = _ABOVE_ANY_BOM if self.given_charset else 1
            # Its text is made of ASCII bytes, so would pass for other text, and even for markup.
            if b"iso-2022" in self.declaration and self.page_charset():
                raise late.sentences.iso_2022()
        show_interest(self.bytes, self.selectors, self.words, self.interests_at)
        for hook in self.on_charset:
            hook()

    def is_double_byte(self) -> bool:
        for name in b"gb", b"big5", b"jis", b"31j", b"949", b"-kr", b"5601":
            if name in self.declaration:
                return self.words[_NOT_UTF_8] > self.words[_BOM]
        return False

    def is_lead(self, byte: int) -> bool:
        """In a double-byte charset: whether the next byte, even an ASCII one, belongs to this."""
        if 0xA0 <= byte < 0xE0:
            return not (b"jis" in self.declaration or b"31j" in self.declaration)  # katakana
        return byte > 0x80

    def page_charset(self) -> "str | None":
        """None for UTF-8."""
        if self.words[_NOT_UTF_8] <= self.words[_BOM]:
            return None
        if not self.charset:
            self.charset = late.charsets.declared_charset(self.declaration)
        return self.charset
