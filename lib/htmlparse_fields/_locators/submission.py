"""A form with all that it takes to send it back. The gateway does that; no field can ask for it.

The value is (controls, target, base, accept-charset, the page's charset). A control is
[name, type, values, whether it is sent, target], and a target is (action, method, enctype).
Every text is raw, or None if it is absent, or a Failure if it could not be read whole.
"""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .._engine.capture import value_of
from .._engine.field import Match, fill, spend
from .._engine.tasks import run
from .controls import input_type
from .form import Form

if False:
    from typing import Any

    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_OPENED = const(26)  # the entry of the element just opened
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)


class Submission(Form):
    def reset(self) -> None:
        super().reset()
        self.controls: list[Any] = []  # each with its owner first
        self.about: Any = None
        self.base: Any = None

    def selected(self, mode: int) -> None:
        self.about = self.about or (self.target(b""), value_of(self.engine, b"accept-charset"))
        super().selected(mode)

    def target(self, prefix: bytes) -> "Any":
        return [value_of(self.engine, prefix + it) for it in (b"action", b"method", b"enctype")]

    def based(self, _: int) -> None:
        if self.base is None:
            self.base = value_of(self.engine, b"href")

    def button(self, _: int) -> None:
        kind = value_of(self.engine, b"type")
        if type(kind) is not bytes or kind.lower() not in (b"reset", b"button"):
            self.note(b"submit")

    def control(self, _: int) -> None:
        tag = self.engine.words[_OPENED]
        if tag in (_SELECT_TAG, _TEXTAREA_TAG):
            self.note(b"select" if tag == _SELECT_TAG else b"textarea")
        else:
            self.note(input_type(self.engine))

    def note(self, kind: bytes) -> None:
        engine = self.engine
        self.deliver(False)
        owner = not self.outcome and self.owner_of_control()
        name = value_of(engine, b"name")
        submits = kind in (b"submit", b"image")
        if not owner or not (name or submits) or kind in (b"reset", b"button"):
            return
        disabled = value_of(engine, b"disabled")
        sent = disabled is None and not self.disabled
        if kind in (b"checkbox", b"radio") and not attribute(engine, b"checked"):
            sent = False
        elif kind == b"radio":
            for other in self.controls:
                if other[:3] == [owner, name, kind]:
                    other[4] = False
        control = [owner, name or b"", kind, (), sent, submits and self.target(b"form")]
        self.controls.append(control)
        if Failure in (type(disabled), type(owner)):  # what it lacks may have been dropped
            control[3:5] = [disabled or owner], True
        else:
            run(engine, self.read_values(control))

    def read_values(self, control: "list[Any]") -> "Task":
        held = Match()
        spend(self.engine, held, control[1])
        yield from self.read_control(held, control[2])
        control[3] = held.raw if type(held.raw) is list else [] if held.raw is None else [held.raw]

    def deliver(self, final: bool) -> None:
        engine = self.engine
        for form in self.found:
            is_open = form.frame or (engine.form and form.number == engine.forms)
            if not self.outcome and (final or not (is_open or form.id)):
                own = [
                    it[1:]
                    for it in self.controls
                    if it[0] is form or it[0] == form.id or type(it[0]) is Failure
                ]
                form.match.shaped = True
                value = own, self.about[0], self.base, self.about[1], engine.page_charset()
                fill(self, form.match, value)
