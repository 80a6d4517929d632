"""The `input` locator: a control's current value."""

from htmlparse_core._viper import const

from . import Unreadable
from ._controls import input_type, read_control
from ._field import Field

if False:
    from typing import Any

    from ._field import Match

# Shared constants, written by `make generate` from tools/tables/.
_OPENED = const(26)  # the entry of the element just opened
_TEXTAREA_TAG = const(2533)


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
        match = self.match()
        if not match:
            return
        if kind == b"checkbox":
            self.fill(match, engine.attribute(b"checked") > 0)
        elif engine.words[_OPENED] == _TEXTAREA_TAG:
            self.read_text(match, self.fill)
        else:
            read_control(engine, kind, lambda raw: self.got(match, raw), False)

    def got(self, match: "Match", raw: "Any") -> None:
        if raw is None:
            raw = Unreadable("the select has no options; a script may fill it, so try `js`")
        self.fill(match, self.pieces.split(self, match, raw) if self.pieces else raw)

    def radio(self) -> None:
        engine = self.engine
        if self.group != engine.forms:
            self.end_group()
            self.group = engine.forms
            self.checked: Any = Unreadable(
                "none of its radio buttons is checked; a script may check one, so try `js`"
            )
            self.radios = self.match()
        if self.radios and engine.attribute(b"checked"):
            read_control(engine, b"radio", lambda raw: setattr(self, "checked", raw), False)

    def end_group(self) -> None:
        radios, self.radios = self.radios, None
        if radios:
            self.got(radios, self.checked)

    def finish(self) -> None:
        self.end_group()
        super().finish()
