"""What a value holds besides plain text: controls, attributes, and hidden or raised text.

At the first such element, a Contents takes the place of the match's clip, and amends what the clip
gives. It holds no lane itself, so it does no harm on a clip that has already ended.
"""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .. import _late as late
from .capture import end_clip, start_clip, text_source, value_of
from .controls import input_type, input_value, read_select
from .field import fill_whole
from .tasks import run

if False:
    from collections.abc import Callable
    from typing import Any

    from .engine import Engine
    from .field import Field, Match
    from .tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_CONTROLS = const(1)  # in `watches`: a form control may be the value
_ASIDES = const(2)  # in `watches`: hidden and raised text are no part of a number
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_FOLDED_TEXT = const(0)
_SUP_TAG = const(3347)
_INPUT_TAG = const(3659)
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)

_CONTROL_TAGS = (_INPUT_TAG, _SELECT_TAG, _TEXTAREA_TAG)
_NO_VALUE = (b"hidden", b"submit", b"reset", b"button", b"image", b"file")
_WITH_TEXT = "its value is a control with text: name it with `input`"


def opened(engine: "Engine") -> None:
    w = engine.words
    if not engine.lanes[_FOLDED_TEXT]:
        return
    style = value_of(engine, b"style")
    style = b"".join(style.lower().split()) if type(style) is bytes else b""
    hidden = attribute(engine, b"hidden") or b"display:none" in style or b"bility:hidden" in style
    is_control = w[_OPENED] in _CONTROL_TAGS
    is_raised = w[_OPENED] == _SUP_TAG
    if engine.is_xml:
        hidden = is_control = is_raised = False
    elif w[_OPENED] == _INPUT_TAG and (hidden or input_type(engine) in _NO_VALUE):
        return
    fields = list(engine.fields)
    while fields:
        field = fields.pop()
        fields.extend(field.records.fields if field.records else field.choices)
        if field.attr:
            continue
        if is_control and field.watches & _CONTROLS:
            for contents in _being_read(field):
                run(engine, contents.read_control())
        elif field.watches & _ASIDES:
            for contents in _being_read(field):
                edits = contents.edited()
                run(engine, edits.read_aside(not hidden) if hidden or is_raised else edits.part())


def read_self_closed(field: "Field", match: "Match") -> "Task":
    """HTML leaves <temp/> open, but a number that it then takes in is its neighbour's."""
    engine = field.engine
    clip = start_clip(engine, _FOLDED_TEXT)
    yield engine.words[_TOP]
    unended = Failure("structure", "it is written <x/>, which is empty only with the option `xml`")
    fill_whole(field, match, end_clip(engine, clip) and unended)


def await_attribute(field: "Field", match: "Match") -> None:
    match.clip = start_clip(field.engine, _FOLDED_TEXT)
    match.clip = Contents(field, match)


def attribute_reader(field: "Field") -> "Callable[[int], None]":
    """The hook for each element that has the field's `attr`."""

    def read(_: int) -> None:
        if field.queue or field.above:
            for contents in _being_read(field):
                contents.read_attribute()

    return read


def _being_read(field: "Field") -> "list[Contents]":
    found = []
    for match in field.queue + [field.above]:
        if match and match.raw is None and match.folded and match.clip not in (None, -1):
            if not hasattr(match.clip, "edits"):  # after unload(), there are two Contents classes
                match.clip = Contents(field, match)
            found.append(match.clip)
    return found


class Contents:
    value: "Any" = None  # the attribute's or the control's
    kind: "bytes | None" = None  # the control's type, or b"" if it is no <input>
    is_captioned = False  # text comes before the control, and is the value
    control_end = 0
    control_id: "Any" = None  # the first control's id, or else its name, or b""
    edits: "Any" = None

    def __init__(self, field: "Field", match: "Match") -> None:
        self.field, self.match, self.clip = field, match, match.clip
        self.lane = field.engine.lanes[_FOLDED_TEXT]
        self.start = match.clip >> 2 if type(match.clip) is int else match.start

    def edited(self) -> "Any":
        self.edits = self.edits or late.edits.Edits(self)
        return self.edits

    def position(self) -> int:
        return int(self.lane.dropped + self.lane.used)

    def text_since(self, start: int) -> bytes:
        text: bytes | None = self.lane.cut(start - self.lane.dropped, self.lane.used)
        return b"0" if text is None else text  # too long to hold: assume the worst

    def has_text_since(self, start: int) -> bool:
        return bool(self.text_since(start).replace(b"\xc2\xa0", b"").strip(b" \xa0:"))

    def read_attribute(self) -> None:
        name, engine = self.field.attr, self.field.engine
        if name and self.value is None:
            self.match.folded = False
            if engine.words[_OPENED] in _CONTROL_TAGS:
                self.note_id()
            self.found(value_of(engine, name), name == b"value" and input_type(engine))

    def note_id(self) -> None:
        engine = self.field.engine
        self.control_id = value_of(engine, b"id") or value_of(engine, b"name") or b""

    def found(self, raw: "Any", kind: "Any") -> None:
        field = self.field
        if kind == b"password":
            self.match.secret = True
            if field.hides_passwords:
                raw = Failure("structure", "its value is a password: name the control with `input`")
        self.value = field.pieces.split(field, self.match, raw) if field.pieces else raw

    def read_control(self) -> "Task":
        engine = self.field.engine
        w, kind, start = engine.words, input_type(engine), self.position()
        if self.kind is None:
            self.is_captioned = self.has_text_since(self.start)
            if not self.is_captioned:
                self.note_id()
        is_only = self.kind is None or self.kind == kind == b"radio"
        is_first, self.kind = self.kind is None, kind
        raw: Any = None
        if self.is_captioned or not is_only:
            raw = Failure("structure", "its value has several controls: name one with `input`")
            yield w[_TOP]
        elif kind == b"checkbox":
            raw = attribute(engine, b"checked") > 0
        elif kind == b"radio" and not attribute(engine, b"checked"):
            raw = Failure("empty", "none of its radio buttons is checked") if is_first else None
        elif w[_OPENED] == _SELECT_TAG:
            raw = yield from read_select(engine, self.match, False)
            raw = Failure("empty", "the select shows no option") if raw is None else raw
        elif w[_OPENED] == _TEXTAREA_TAG:
            clip = start_clip(engine, text_source(engine))
            yield w[_TOP]
            raw = end_clip(engine, clip)
        else:
            raw = input_value(engine, kind)
        if is_first:
            self.control_end = self.position()
        if self.is_captioned:
            self.edited().put(start, b"")  # a select's options
        elif raw is not None:
            was_folded, self.match.folded = self.match.folded, False
            self.found(raw, kind)
            self.match.folded = was_folded

    def __call__(self) -> "Any":
        """End the clip."""
        field = self.field
        if field.attr:
            end_clip(field.engine, self.clip)
            if self.value is None:
                return Failure("empty", "not found: no element in its value has the attribute")
            return self.value
        if self.edits:
            self.edits.end_aside()
        is_named = field.shape or hasattr(field, "labelled")
        if self.is_captioned and is_named and self.kind in (b"checkbox", b"radio"):
            end_clip(field.engine, self.clip)  # In "Enable [ ]" the text is no state.
            return Failure("structure", _WITH_TEXT)
        end, is_followed = self.position(), self.has_text_since(self.control_end)
        raw = end_clip(field.engine, self.clip)
        if self.value is not None and not is_followed:
            self.match.folded = False
            return self.value
        # A checkbox before the text of a table's cell only picks the row.
        if self.value is not None and (is_named or self.kind != b"checkbox"):
            return Failure("structure", _WITH_TEXT)
        return self.edits.applied(raw, end) if self.edits else raw
