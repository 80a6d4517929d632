"""What follows a label that is no table cell, and whether that is its value at all.

A label with an empty value keeps its place as a failure. A label's word that may be a title, or
part of a sentence, is a *doubtful* match. Loaded for the first label that is no plain cell.
"""

from htmlparse_core._viper import const

from .. import Failure
from .. import _late as late
from .._engine.capture import close_lane, end_clip, start_clip, value_of
from .._engine.field import drop, fill, spend, start_value
from .._engine.tasks import run

if False:
    from collections.abc import Generator
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Match
    from .._engine.tasks import Task
    from .label import Label

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_ASIDES = const(2)  # in `watches`: hidden and raised text are no part of a number
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere
_STACK = const(5)  # the document's frame
_TOP = const(25)  # the current element's frame
_NAME_KEY = const(1)
_CHILDREN = const(2)  # how many elements it holds so far
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_BLOCK = const(1)  # its edges count as a space
_VOID = const(2)
_CODE = const(4)  # its text is no part of other elements' text
_TABLE = const(128)
_CELL = const(1024)
_CAPTION = const(2048)  # it can head a section
_FOREIGN = const(4096)  # in SVG or MathML
_WRITTEN = const(0x8000)  # its end tag was in the page
_INERT = const(0x10000)  # it is in a template; inherited
_LABEL_KEY = const(0x947E13E)
_SPAN_TAG = const(3200)
_B_TAG = const(3282)
_DT_TAG = const(3293)
_I_TAG = const(3337)
_SUP_TAG = const(3347)
_P_TAG = const(3375)
_LI_TAG = const(3463)
_BR_TAG = const(3569)
_TH_TAG = const(3574)
_INPUT_TAG = const(3659)
_FORM_TAG = const(3700)
_A_TAG = const(3892)
_BUTTON_TAG = const(3905)
_STRONG_TAG = const(3938)
_HR_TAG = const(4061)

_COLON = const(58)
_CLEAR = const(-1)  # the layout of a label in a cell, or with a colon; any other's is its tag
_LONGEST_REST = const(64)
_DECORATIONS = b"icon fa- spacer clear separator divider"  # in the class of an empty element

# What the text after a label turns out to be.
_IS_VALUE = const(0)
_DOUBTFUL = const(1)  # it may be the rest of a sentence, or a section under its title
_NEXT_LABEL = const(2)
_MENU = const(3)


class _Line:
    """A label, and what has gone by since."""

    has_slot = False  # an empty element that is fit to hold a value
    has_break = False  # since the label, or since that element
    head = b""  # the text of an element like the label's, with which the next element starts

    def __init__(self, field: "Label", frame: int) -> None:
        w, inner = field.engine.words, inner_label(field, frame)
        self.parent = frame - _FRAME_SIZE
        self.place = w[frame + _NOTES] & _LABEL_STATE
        self.key: int = w[frame + _NAME_KEY]
        self.keys: tuple[int, ...] = (self.key,) + (inner.keys if inner else ())
        self.is_heading: int = w[frame] & _CAPTION or inner and inner.is_heading
        self.is_block: int = w[frame] & _BLOCK
        self.has_inner_slot: bool = inner and (inner.has_slot or inner.has_inner_slot)
        self.has_colon = field.engine.trie[self.place - 1] == _COLON
        # The id of the control that a <label> is for, or True if it is wrapped round that.
        self.control: Any = inner and inner.control
        if self.key == _LABEL_KEY:
            wraps = w[frame + _CHILDREN] and w[frame + _FRAME_SIZE + _NAME_KEY] == _INPUT_TAG
            self.control = field.engine.label_for or wraps

    def is_like(self, key: int, text: bytes) -> bool:
        return key in self.keys and text.endswith(b":") and _is_word(text)


def inner_label(field: "Label", frame: int) -> "Any":
    """The line of the child that holds all of this label's text, if there is one."""
    match = field.queue[-2] if len(field.queue) > 1 else None
    return (
        match and match.raw is None and match.label and match.label.parent == frame and match.label
    )


def read_siblings(field: "Label", match: "Match", label: int) -> "Task":
    """Read by turns the bare text up to a <br>, block or element with text, and that element."""
    engine, offset = field.engine, field.offset
    w = engine.words
    match.label = line = _Line(field, label)
    trim = None if line.has_colon else _less_colon
    frame = parent = line.parent
    element = passed = verdict = 0
    items = []
    while frame >= parent and passed != offset:
        size, own, text, next_label = match.size, element, b"", b""
        probe = start_clip(engine, _FOLDED_TEXT)
        start_value(field, match, _FOLDED_TEXT, None if own else trim)
        classes = own and value_of(engine, b"class")
        if own:
            run(engine, _note_head(engine, line, own, probe))
            yield own
            element, text = 0, _end_probe(engine, probe).lstrip()
        while not own and frame >= parent and not element:
            yield frame + _NEXT_CHILD
            more = _end_probe(engine, probe).lstrip()
            text = text if _is_text(text) else more or text
            if w[_TOP] == frame > parent and line.is_like(w[frame + _NAME_KEY], more):
                next_label, frame = more, 0
            elif w[_TOP] == frame:
                frame -= _FRAME_SIZE
            elif _is_text(text) and not w[w[_TOP]] & _BLOCK:
                frame = w[_TOP]
            else:
                element = w[_TOP]
            if frame >= parent and not element:
                probe = start_clip(engine, _FOLDED_TEXT)
        contents, raw = match.clip, end_clip(engine, match.clip)
        control = getattr(contents, "kind", None)
        is_inside = getattr(contents, "value", None) is not None  # a control's, or an attribute
        line.has_colon = line.has_colon or bool(trim and text[:1] == b":")

        # XML has no mere spacers.
        if not (_is_text(text) or is_inside or own and engine.is_xml):
            engine.room += match.size - size
            match.size = size
            if own and not text.strip(b"\xc2\xa0 "):
                _note_empty(w, line, own, classes)
            continue
        if _is_label(engine, _cell_round(w, parent), line) and control in (None, b"checkbox"):
            return fill(field, match, None)  # the cell is the label, and this a table or an icon
        if trim and not (own or field.pieces or field.attr):
            raw = trim(raw)
        if next_label:
            raw = late.label_edges.less_label(field, raw, next_label)
        if is_inside and not field.covered:
            run(engine, _cover(field, line))
        trim = None
        passed += 1
        if line.has_slot and (offset != 1 or not line.has_break or _is_word(text)):
            if offset:
                break
            items.append(_empty(field))
        is_phrase = _wants_number(field) and control is None and _is_word(text.lstrip(b":,;| "))
        if engine.is_xml:
            if offset == 1 and own and late.label_edges.is_next_record(w, line, own, is_phrase):
                verdict = _NEXT_LABEL
                break
        elif offset in (None, passed):
            kind, key = (w[own], w[own + _NAME_KEY]) if own else (0, 0)
            is_row = own and w[own + _CHILDREN] > 1
            rest = b""
            if offset and own and not kind & _BLOCK:
                rest = yield from _rest_of_line(engine, frame, parent)
            verdict = _judge(
                line, _less_colon(text), kind, key, rest, control is not None or is_inside
            )
            if line.has_inner_slot and is_row or line.has_slot and offset and rest:
                verdict = _NEXT_LABEL
            elif not (verdict or own or line.has_colon) and frame < parent and w[parent] & _CELL:
                verdict = _DOUBTFUL if _is_word(text) else _IS_VALUE
            raw = _unless_foreign(field, line, contents, raw)
            if control in (b"checkbox", b"radio") and own and not kind & _BLOCK:
                if rest or control == b"radio" or line.has_break:  # it may be the next label's
                    raw = Failure("structure", "a button or box follows: name it with `input`")
            elif rest and not (field.attr or is_inside or _is_word(text)):
                raw = late.label_edges.with_rest(field, raw, text, rest)
            elif not (own or line.has_colon) and text[:2] == b"- " and _wants_number(field):
                raw = Failure("shape", "the dash after its label may be no minus: use `match`")
            if verdict >= _NEXT_LABEL:
                break
            if is_phrase and verdict:
                return fill(field, match, None)
            if is_phrase:  # "Ch 6" may be the value, or "Fan 2" the next label
                is_label = line.has_colon and _starts_as_label(_less_colon(text))
                if is_label or late.label_edges.stands_apart(line, kind, key):
                    verdict = _NEXT_LABEL
                    break
                verdict = _IS_VALUE if line.has_colon or line.key == _DT_TAG else _DOUBTFUL
        if offset in (None, passed):
            items.append(raw)
            spend(engine, match, raw)
        line.has_slot = False

    layout = _CLEAR if line.has_colon or line.key == _DT_TAG else line.keys[-1]
    if items:
        _report(field, match, items[0] if offset else items, layout, verdict == _DOUBTFUL)
    elif verdict == _MENU or _is_label(engine, parent, line) and frame < parent:
        fill(field, match, None)  # or the element round it has its turn
    elif verdict or line.has_slot or line.has_colon and not passed:
        # It keeps its place, or a later label with the same text would give its value.
        is_title = line.is_heading or not (line.has_slot or line.has_inner_slot or layout == _CLEAR)
        is_title = bool(is_title) and not line.has_slot
        _report(field, match, _empty(field), line.keys[-1] if is_title else layout, is_title)
    else:
        fill(field, match, None)


def fill_cell(field: "Label", match: "Match", raw: "Any", inner: "Any", is_th: int) -> None:
    """Report the cell that is closing, which may be the next heading, link or label."""
    w = field.engine.words
    cell = w[_TOP]
    is_doubtful = False
    raw = _unless_foreign(field, inner, match.clip, raw)
    if type(raw) is bytes and _is_word(raw) and not field.attr:
        # Its last child's frame is still there.
        child = w[cell + _CHILDREN] and w[cell + _FRAME_SIZE + _NAME_KEY]
        is_alike = inner and child in inner.keys
        if is_alike and inner.has_colon and _starts_as_label(raw):
            if child in (_B_TAG, _STRONG_TAG) or inner.has_slot or inner.has_inner_slot:
                raw = _empty(field)
        elif is_th & w[cell] or is_alike and child == _A_TAG:
            is_doubtful = True
    if is_doubtful and _wants_number(field):
        raw = None
    _report(field, match, raw, _TH_TAG if is_doubtful else _CLEAR, is_doubtful and raw is not None)


def _unless_foreign(field: "Label", line: "Any", contents: "Any", raw: "Any") -> "Any":
    """Where a control comes before its <label>, the one that follows is another's."""
    if line and line.control and field.offset == 1:
        if getattr(contents, "control_id", None) not in (None, line.control):
            return Failure("structure", "the next control is not its own: name that with `input`")
    return raw


def _report(field: "Label", match: "Match", raw: "Any", layout: int, is_doubtful: bool) -> None:
    """A doubtful match gives way to a clear one that is laid out otherwise, before or after it."""
    if is_doubtful and layout != field.layout:
        if field.layout or field.doubted and field.index == 0:
            raw = None
        else:
            match.due += 1
            match.label = None
            field.doubted = (match, layout, field.doubted)
    elif raw is not None:
        field.layout = layout
        while field.doubted:
            earlier, its_layout, field.doubted = field.doubted
            earlier.due -= 1
            if its_layout != layout:
                drop(field, earlier)
    fill(field, match, raw)


def _judge(line: _Line, text: bytes, kind: int, key: int, rest: bytes, has_more: bool) -> int:
    """`kind` and `key` are those of the text's element, or 0. `rest` follows it on its line."""
    is_alike = key in line.keys
    if is_alike and key == _DT_TAG or text.endswith(b":") and text.count(b":") == 1:
        return _NEXT_LABEL
    if _A_TAG in line.keys and not line.has_colon:
        if (
            text in (b"|", b"-", b"/")
            or _is_word(text)
            and (key == _A_TAG or is_alike and line.head)
        ):
            return _MENU
    if not _is_word(text):
        return _DOUBTFUL if kind & _TABLE and not line.has_colon else _IS_VALUE
    on_new_line = line.has_break or kind & _BLOCK
    after_head = text[len(line.head) :].lstrip() if key and line.head else None
    if (
        line.has_inner_slot
        or (rest.lstrip()[:1] == b":" and (is_alike or on_new_line))
        or (line.has_colon and on_new_line and (is_alike or not key) and _starts_as_label(text))
        or (after_head is not None and (line.head.endswith(b":") or after_head[:1] == b":"))
        or (line.has_break and kind & _CAPTION)
        or (is_alike and has_more and not kind & _BLOCK and key not in (_A_TAG, _SPAN_TAG))
    ):
        return _NEXT_LABEL
    if line.has_colon:
        return _IS_VALUE
    if is_alike:
        stands_out = key in (_B_TAG, _STRONG_TAG) or kind & _CAPTION
        if after_head or after_head is not None and has_more:
            return _NEXT_LABEL
        if (on_new_line or rest) if stands_out else (on_new_line and rest):
            return _NEXT_LABEL
    if line.is_heading and (b" " in text or kind & _CAPTION) or is_alike and key == _LI_TAG:
        return _DOUBTFUL
    is_sentence = not key and b" " in text and text[:1].islower()
    return _DOUBTFUL if is_sentence or kind & _TABLE else _IS_VALUE


def _note_empty(w: "Any", line: _Line, element: int, classes: "Any") -> None:
    kind, key = w[element], w[element + _NAME_KEY]
    if key in (_BR_TAG, _HR_TAG) or key == _P_TAG and not kind & _WRITTEN:
        line.has_break = True
    elif type(classes) is bytes and any(word in classes.lower() for word in _DECORATIONS.split()):
        line.has_break = line.has_break or bool(kind & _BLOCK)
    elif not (kind & (_VOID | _CODE | _FOREIGN | _INERT) or key in (_A_TAG, _I_TAG, _SUP_TAG)):
        holds_icon = w[element + _CHILDREN] and w[element + _FRAME_SIZE] & (_VOID | _FOREIGN)
        if key not in (_BUTTON_TAG, _FORM_TAG) and (kind & _BLOCK or not holds_icon):
            line.has_slot, line.has_break = True, False


def _note_head(engine: "Engine", line: _Line, element: int, probe: int) -> "Task":
    w, frame = engine.words, element
    line.head = b""
    while frame >= element:
        yield frame + _NEXT_CHILD
        text = _text_since(engine, probe).lstrip()
        if w[_TOP] != frame:
            if text:
                return
            frame = w[_TOP]
        elif text and frame > element and w[frame + _NAME_KEY] in line.keys:
            line.head = text
            return
        else:
            frame -= _FRAME_SIZE


def _rest_of_line(engine: "Engine", frame: int, parent: int) -> "Generator[int, None, bytes]":
    """The start of the text after the element that is closing, with any blank before it."""
    w, rest = engine.words, b""
    while frame >= parent and len(rest) < _LONGEST_REST:
        probe = start_clip(engine, _FOLDED_TEXT)
        yield frame + _NEXT_CHILD
        text = _end_probe(engine, probe)
        if w[frame + _NAME_KEY] == _SUP_TAG and text[:1].isdigit():
            text = b" " + text  # a footnote
        rest += text
        if w[_TOP] == frame:
            frame -= _FRAME_SIZE
        elif w[w[_TOP]] & _BLOCK or rest[:1] == b" ":
            break
        else:
            frame = w[_TOP]
    return rest


def _cover(field: "Label", line: _Line) -> "Task":
    """A value without text leaves the elements round it looking like the label. They are not."""
    frame = line.parent
    while _is_label(field.engine, frame, line):
        field.covered = frame
        yield frame
        frame -= _FRAME_SIZE
    field.covered = 0


def _is_label(engine: "Engine", frame: int, line: _Line) -> bool:
    """Whether the label is all of this element's text so far."""
    trie, own = engine.trie, engine.words[frame + _NOTES] & _LABEL_STATE
    return own < _LABEL_STATE and trie[own] == _LABEL_END and trie[own + 1] == trie[line.place + 1]


def _cell_round(w: "Any", frame: int) -> int:
    while frame > w[_STACK] and not w[frame] & _CELL:
        frame -= _FRAME_SIZE
    return frame


def _text_since(engine: "Engine", probe: int) -> bytes:
    lane = engine.lanes[_FOLDED_TEXT]
    text = lane.cut((probe >> 2) - lane.dropped, lane.used) if probe >= 0 else None
    return b"?" if text is None else bytes(text)  # too long: the value's own clip will say so


def _end_probe(engine: "Engine", probe: int) -> bytes:
    text = _text_since(engine, probe)
    if probe >= 0:
        close_lane(engine, _FOLDED_TEXT)
    return text


def _empty(field: "Label") -> Failure:
    sentence = "not found: " + field.sought + " has no value after it"
    return Failure("empty", sentence, ": if that is normal, give a default")


def _wants_number(field: "Label") -> bool:
    """And has no `match` to find it in a sentence."""
    return bool(field.watches & _ASIDES and not (field.shape[1] or field.pieces))


def _is_text(text: bytes) -> bool:
    """More than one colon, and no-break spaces in either charset."""
    return text.replace(b"\xc2\xa0", b"").strip(b" \xa0") not in (b"", b":")


def _is_word(text: bytes) -> bool:
    """Whether it starts as a label may, and no number does."""
    text = text.lstrip(b"(")
    if text and not 0 < text[0] < 0x80:
        return not any(48 <= byte <= 57 for byte in text[:5])
    return text[:1].isalpha()


def _starts_as_label(text: bytes) -> bool:
    return text.partition(b":")[2][:1] == b" "


def _less_colon(raw: "Any") -> "Any":
    if type(raw) is bytes and raw.startswith(b":") and not raw.startswith(b"::"):
        return raw[1:].lstrip()
    return raw
