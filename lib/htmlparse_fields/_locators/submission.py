"""A form with all that it takes to send it back. The gateway does that; no field can ask for it.

The value is (controls, target, base, accept-charset, the page's charset). A control is
[name, type, values, whether it is sent, target], and a target is (action, method, enctype).
Every text is raw, or None if it is absent, or a Failure if it could not be read whole.
An input's value may be as long as limits.results allows.
"""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .._engine.capture import value_of
from .._engine.controls import input_type
from .._engine.field import Match, spend
from .._engine.tasks import run
from .form import Form

if False:
    from collections.abc import Callable
    from typing import Any

    from .._engine.field import Field

# Shared constants, written by `make generate` from tools/tables/.
_TOKEN_START = const(13)
_OPENED = const(26)  # the entry of the element just opened
_INPUT_TAG = const(3659)
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)


class _LongValue:
    """Gathers what spill.py passes on, where other fields have their Pieces."""

    spilled: "tuple[int, Any]" = -1, None

    def splitter(self, field: "Field", match: Match) -> "Callable[[bytes], None]":
        self.parts: list[bytes] = []
        self.room = field.engine.room
        return self.add

    def add(self, part: bytes) -> None:
        self.room -= len(part)
        if self.room >= 0:
            self.parts.append(part)


class Submission(Form):
    def reset(self) -> None:
        super().reset()
        self.pieces = _LongValue()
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
        entries: Any = None if self.outcome else self.entries_of_owner()
        name = value_of(engine, b"name") or b""
        submits = kind in (b"submit", b"image")
        if entries is None or not (name or submits) or kind in (b"reset", b"button"):
            return
        disabled = value_of(engine, b"disabled")
        checked = kind not in (b"checkbox", b"radio") or attribute(engine, b"checked") > 0
        enabled = disabled is None and not self.disabled
        held = Match()
        self.controls += 1
        target = submits and self.target(b"form")
        spend(engine, held, name)
        if type(disabled) is Failure:  # the tag has lost attributes, and any may matter
            held.raw, checked, enabled = disabled, True, True
        else:
            run(engine, self.read_control(held, kind))
        entries.append((self.controls, name, kind, held, checked, enabled, target))

    def read_input(self, kind: bytes) -> "Any":
        raw, long = super().read_input(kind), self.pieces
        if kind == b"submit" and raw == b"" and self.engine.words[_OPENED] == _INPUT_TAG:
            return raw if attribute(self.engine, b"value") else b"Submit"  # a browser's label
        if type(raw) is Failure and long.spilled[0] == self.engine.words[_TOKEN_START]:
            if long.room < 0:
                return Failure("limit", "it is longer than limits.results allows")
            raw, long.parts = b"".join(long.parts), []
        return raw

    def sent(self, form: "Any") -> "list[Any]":
        return sorted(form.entries + self.by_id.pop(form.id, []))

    def submission(self, match: Match, entries: "list[Any]") -> "Any":
        last_radios = {it[1]: it[3] for it in entries if it[2] == b"radio" and it[4]}
        controls = []
        for _, name, kind, held, checked, enabled, target in entries:
            values = held.raw if type(held.raw) is list else [] if held.raw is None else [held.raw]
            sent = checked and enabled and (kind != b"radio" or last_radios[name] is held)
            controls.append([name, kind, values, sent, target])
        return controls, self.about[0], self.base, self.about[1], self.engine.page_charset()
