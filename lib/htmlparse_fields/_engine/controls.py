"""The current value of a form control."""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .capture import end_clip, start_clip, value_of
from .field import spend

if False:
    from collections.abc import Generator
    from typing import Any

    from .engine import Engine
    from .field import Match

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_FOLDED_TEXT = const(0)
_OPTION_TAG = const(3528)
_INPUT_TAG = const(3659)
_OPTGROUP_TAG = const(3855)


def input_type(engine: "Engine") -> bytes:
    kind = engine.words[_OPENED] == _INPUT_TAG and value_of(engine, b"type")
    return kind.lower() if type(kind) is bytes else b""


def input_value(engine: "Engine", kind: bytes) -> "Any":
    value = value_of(engine, b"value")
    if value is None:
        return b"on" if kind in (b"checkbox", b"radio") else b""
    return value


def read_select(engine: "Engine", match: "Match", sent: bool) -> "Generator[int, None, Any]":
    """The select that has just opened, or None if it has nothing to give.

    With `sent`, only what a browser would submit.
    """
    w = engine.words
    multiple = attribute(engine, b"multiple")
    size = value_of(engine, b"size")
    # A drop-down shows its first option if none is selected; a list box shows none.
    is_list_box = (
        type(size) is bytes and size.strip().isdigit() and size.strip().lstrip(b"0") > b"1"
    )
    wants_first = not (multiple or is_list_box)
    chosen: list[Any] = []
    group_disabled = 0
    frame = select = w[_TOP]
    while frame >= select:
        yield frame + _NEXT_CHILD
        if w[_TOP] == frame:
            frame -= _FRAME_SIZE
            group_disabled = 0
        elif w[_OPENED] == _OPTGROUP_TAG:
            frame = w[_TOP]
            group_disabled = attribute(engine, b"disabled")
        elif w[_OPENED] == _OPTION_TAG:
            disabled = group_disabled or attribute(engine, b"disabled")
            if attribute(engine, b"selected") or (wants_first and not disabled):
                wants_first = False
                raw = value_of(engine, b"value")
                if raw is None:
                    clip = start_clip(engine, _FOLDED_TEXT)
                    yield w[_TOP]
                    raw = end_clip(engine, clip)
                if not multiple:
                    chosen = []
                if not (disabled and sent):
                    chosen.append(raw)
                    if multiple:
                        spend(engine, match, raw)
    return chosen if multiple else chosen[0] if chosen else None
