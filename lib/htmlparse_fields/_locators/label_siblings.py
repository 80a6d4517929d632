"""What follows a label that is no table cell. Loaded for the first such label."""

from htmlparse_core._viper import const

from .._engine.capture import end_clip, start_clip
from .._engine.field import fill, spend, start_value

if False:
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Match
    from .._engine.tasks import Task
    from .label import Label

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere
_STACK = const(5)  # the document's frame
_TOP = const(25)  # the current element's frame
_NAME_KEY = const(1)
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_BLOCK = const(1)  # its edges count as a space
_CELL = const(1024)
_DT_TAG = const(3293)

_COLON = const(58)


def read_siblings(field: "Label", match: "Match", label: int) -> "Task":
    """Read by turns the bare text up to a <br>, block or element with text, and that element."""
    engine, offset = field.engine, field.offset
    w = engine.words
    place = w[label + _NOTES] & _LABEL_STATE
    key = w[label + _NAME_KEY]
    colon_may_follow = engine.trie[place - 1] != _COLON
    frame = parent = label - _FRAME_SIZE
    element = passed = 0
    items = []
    while frame >= parent and passed != offset:
        wanted = not offset or passed + 1 == offset
        probe = start_clip(engine, _FOLDED_TEXT)
        trim = _less_colon if colon_may_follow and not element else None
        clip = start_value(field, match, _FOLDED_TEXT, trim) if wanted else None
        if element:
            is_alike = offset == 1 and w[element + _NAME_KEY] == key
            yield element
            raw = end_clip(engine, probe)
            element, has_text = 0, engine.is_xml or _is_text(raw)  # XML has no mere spacers
            if is_alike and (key == _DT_TAG or has_text and _ends_as_label(raw)):
                frame = has_text = False  # the value is empty, and this is the next label
        else:
            has_text = False
            while frame >= parent and not element:
                yield frame + _NEXT_CHILD
                has_text = _is_text(end_clip(engine, probe)) or has_text
                if w[_TOP] == frame:
                    frame -= _FRAME_SIZE
                elif has_text and not w[w[_TOP]] & _BLOCK:
                    frame = w[_TOP]
                else:
                    element = w[_TOP]
                if frame >= parent and not element:
                    probe = start_clip(engine, _FOLDED_TEXT)
        if has_text and _fills_cell(engine, parent, place):
            frame = has_text = False
        if wanted:
            size = match.size
            raw = end_clip(engine, clip)
            if has_text:
                items.append(trim(raw) if trim and not field.pieces else raw)
                spend(engine, match, raw)
            else:
                engine.room += match.size - size
                match.size = size
        passed += has_text
        colon_may_follow = colon_may_follow and not has_text
    fill(field, match, (items[0] if offset else items) if items else None)


def _is_text(raw: "Any") -> bool:
    """More than one colon, and no-break spaces in either charset."""
    return type(raw) is not bytes or raw.replace(b"\xc2\xa0", b"").strip(b" \xa0") not in (
        b"",
        b":",
    )


def _ends_as_label(raw: "Any") -> bool:
    return type(raw) is bytes and raw.endswith(b":") and raw.count(b":") == 1


def _less_colon(raw: "Any") -> "Any":
    if type(raw) is bytes and raw.startswith(b":") and not raw.startswith(b"::"):
        return raw[1:].lstrip()
    return raw


def _fills_cell(engine: "Engine", frame: int, place: int) -> bool:
    """Whether the label is still all of a cell's text. What followed it is then a nested table."""
    w, trie = engine.words, engine.trie
    while frame > w[_STACK] and not w[frame] & _CELL:
        frame -= _FRAME_SIZE
    own = w[frame + _NOTES] & _LABEL_STATE
    return own < _LABEL_STATE and trie[own] == _LABEL_END and trie[own + 1] == trie[place + 1]
