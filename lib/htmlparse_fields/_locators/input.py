"""The `input` locator: a control's current value."""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .._engine.controls import input_type, input_value, read_select
from .._engine.field import Field, claim, drop, fill, fill_whole, flush, read_text
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.field import Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_OPENED = const(26)  # the entry of the element just opened
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)

_OFF = (b"", b"0", b"off", b"Off", b"OFF", b"false", b"False", b"no", b"No")


class Input(Field):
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
        if kind == b"hidden" and input_value(engine, kind) in _OFF:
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
        if kind in (b"checkbox", b"radio") and self.twin_form == self.engine.forms:
            drop(self, twin)
        flush(self)

    def select(self, match: "Match") -> "Task":
        raw = yield from read_select(self.engine, match, False)
        if raw is None:
            raw = Failure("empty", "the select has no options; a script may fill it, so try `js`")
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
