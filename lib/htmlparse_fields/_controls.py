"""The current value of a form control."""

from htmlparse_core._viper import const

from ._capture import Clip

if False:
    from collections.abc import Callable
    from typing import Any

    from ._engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_VALUE_OVERHEAD = const(8)  # what a value counts against limits.results besides its bytes
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_PARENT = const(30)  # its parent's frame, which is not the one below for a misfit in a table
_FOLDED_TEXT = const(0)
_OPTION_TAG = const(2299)
_INPUT_TAG = const(2430)
_SELECT_TAG = const(2503)
_TEXTAREA_TAG = const(2533)
_OPTGROUP_TAG = const(2626)


def input_type(engine: "Engine") -> bytes:
    kind = engine.words[_OPENED] == _INPUT_TAG and engine.value_of(b"type")
    return kind.lower() if type(kind) is bytes else b""


def read_control(engine: "Engine", kind: bytes, then: "Callable[[Any], None]", sent: bool) -> None:
    """Read the control that has just opened. With `sent`, only as far as a browser would submit it.

    A select with nothing to give gives None.
    """
    tag = engine.words[_OPENED]
    if tag == _SELECT_TAG:
        _Select(engine, then, sent)
    elif tag == _TEXTAREA_TAG:
        clip = Clip(engine, engine.text_source())
        engine.watch(engine.words[_TOP], lambda: then(clip.finish()))
    else:
        value = engine.value_of(b"value")
        if value is None:
            value = b"on" if kind in (b"checkbox", b"radio") else b""
        then(value)


class _Select:
    def __init__(self, engine: "Engine", then: "Callable[[Any], None]", sent: bool) -> None:
        self.engine = engine
        self.then = then
        self.sent = sent
        self.multiple = engine.attribute(b"multiple")
        size = engine.value_of(b"size")
        # A drop-down shows its first option if none is selected; a list box shows none.
        is_list_box = type(size) is bytes and size.strip().isdigit() and int(size) > 1
        self.wants_first = not (self.multiple or (sent and is_list_box))
        self.chosen: list[Any] = []
        self.group_disabled = 0
        self.top = engine.words[_TOP]
        engine.watch(self.top, self.closed)
        engine.watch(self.top, self.child, True)

    def child(self) -> None:
        engine = self.engine
        w = engine.words
        if w[_PARENT] == self.top:
            self.group_disabled = 0
        if w[_OPENED] == _OPTGROUP_TAG:
            self.group_disabled = engine.attribute(b"disabled")
            engine.watch(w[_TOP], self.child, True)
        elif w[_OPENED] == _OPTION_TAG:
            disabled = self.group_disabled or engine.attribute(b"disabled")
            if engine.attribute(b"selected") or (self.wants_first and not disabled):
                self.wants_first = False
                if not self.multiple:
                    self.chosen = []
                if not (disabled and self.sent):
                    self.choose()

    def choose(self) -> None:
        engine = self.engine
        value = engine.value_of(b"value")
        if value is None:
            clip = Clip(engine, _FOLDED_TEXT)
            engine.watch(engine.words[_TOP], lambda: self.keep(clip.finish()))
        else:
            self.keep(value)

    def keep(self, raw: "Any") -> None:
        self.chosen.append(raw)
        if len(self.chosen) * _VALUE_OVERHEAD > self.engine.buffers.limits.results:
            self.closed()  # which counts them, and so fails

    def closed(self) -> None:
        self.then(self.chosen if self.multiple else self.chosen[0] if self.chosen else None)
