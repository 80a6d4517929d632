"""The `input` locator: a control's current value."""

from builtins import len, min

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .._engine.controls import input_type, input_value, read_select
from .._engine.field import Field, claim, drop, fill, fill_whole, flush, read_text
from .._engine.tasks import run

if False:
    from collections.abc import Callable, Generator
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_TRUNCATED = const(21)
_OPENED = const(26)  # the entry of the element just opened
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)

_OFF = b"  0 -1 off false f no n none disable disabled unchecked "


def control_watcher(engine: "Engine", fields: "list[Input]") -> "Callable[[], None]":
    """Finds controls by name or id, so that a page needs no room for the selectors' kernels."""

    def reset() -> None:
        engine.control_opened = _watch(engine, fields).send
        engine.control_opened(None)

    return reset


def _watch(engine: "Engine", fields: "list[Input]") -> "Generator[None, Any, None]":
    w, live, spells = engine.words, engine.selectors, engine.spells
    while True:
        yield
        # A size has VALUE_CUT in it if the tag was too long for the attribute to be known.
        name = attribute(engine, b"name")
        name_size = w[w[_ATTRIBUTE]] - name if name else w[_TRUNCATED] & _VALUE_CUT
        id_ = attribute(engine, b"id")
        id_size = w[w[_ATTRIBUTE]] - id_ if id_ else w[_TRUNCATED] & _VALUE_CUT
        least_cut = min(name_size ^ _VALUE_CUT, id_size ^ _VALUE_CUT)
        for field in fields:
            if field.shut or not live[field.owner]:
                continue
            size = len(field.control)
            is_named = size == name_size and spells(name, field.control, 0)
            if is_named or size == id_size and spells(id_, field.control, 0):
                field.selected(0)
            elif least_cut <= size:
                field.fail(engine.too_much("test"))


class Input(Field):
    control: bytes  # its name or id, if that is ASCII

    def reset(self) -> None:
        super().reset()
        # A form's radio buttons are one match, and the last one checked has the say.
        self.radios: Match | None = None
        self.group = -1
        # Pages pair a checkbox with a hidden input of its name, to send "off" when it is unchecked.
        self.twin: Match | None = None
        self.box_form = -1  # the form of the latest checkbox or radio button

    def selected(self, _: int) -> None:
        if self.shut:
            return
        engine = self.engine
        kind = input_type(engine)
        if self.twin:
            self.end_twin(kind)
        if kind == b"hidden" and type(value := input_value(engine, kind)) is bytes:
            if b" " + value.lower() + b" " in _OFF:
                return self.hidden()
        if kind in (b"checkbox", b"radio"):
            self.box_form = engine.forms
        if kind == b"radio":
            return self.radio()
        match = claim(self)
        if not match:
            return
        if kind == b"password":
            match.secret = True
        if kind == b"checkbox":
            fill(self, match, attribute(engine, b"checked") > 0)
        elif engine.words[_OPENED] == _TEXTAREA_TAG:
            run(engine, read_text(self, match))
        elif engine.words[_OPENED] == _SELECT_TAG:
            run(engine, self.select(match))
        else:
            fill_whole(self, match, input_value(engine, kind))

    def hidden(self) -> None:
        """An "off" is held back until it is known to be no checkbox's twin."""
        engine = self.engine
        self.twin = match = claim(self, False) if self.box_form != engine.forms else None
        if match:
            self.twin_form = engine.forms
            match.due += 1
            fill_whole(self, match, input_value(engine, b"hidden"))

    def end_twin(self, kind: bytes) -> None:
        twin: Any = self.twin
        self.twin = None
        twin.due -= 1
        has_twin = kind in (b"checkbox", b"radio") or self.engine.words[_OPENED] == _SELECT_TAG
        if has_twin and self.twin_form == self.engine.forms:
            drop(self, twin)
        flush(self)

    def select(self, match: "Match") -> "Task":
        raw = yield from read_select(self.engine, match, False)
        if raw is None:
            raw = Failure("empty", "the select shows no option; a script may set it, so try `js`")
        fill_whole(self, match, raw)

    def radio(self) -> None:
        engine = self.engine
        group = engine.form and engine.forms
        if self.group != group:
            self.end_group()
            self.group = group
            self.checked: Any = Failure(
                "empty",
                "none of its radio buttons is checked: give the group's name, or else try `js`",
            )
            self.radios = claim(self)
        if self.radios and attribute(engine, b"checked"):
            self.checked = input_value(engine, b"radio")

    def end_group(self) -> None:
        radios, self.radios = self.radios, None
        if radios:
            fill_whole(self, radios, self.checked)

    def finish(self) -> None:
        self.end_group()
        super().finish()
