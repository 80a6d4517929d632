"""The `input` locator: a control's current value."""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .._engine.field import Field, claim, fill, fill_whole, read_text
from .._engine.tasks import run
from .controls import input_type, input_value, read_select

if False:
    from typing import Any

    from .._engine.field import Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_OPENED = const(26)  # the entry of the element just opened
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)


class Input(Field):
    def reset(self) -> None:
        super().reset()
        # A form's radio buttons are one match, and the last one checked has the say.
        self.radios: Match | None = None
        self.group = -1

    def selected(self, _: int) -> None:
        if self.shut:
            return
        engine = self.engine
        kind = input_type(engine)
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
