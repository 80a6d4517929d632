"""The `form` locator: what a browser would submit."""

from htmlparse_core._viper import const

from . import Unreadable
from ._controls import input_type, read_control
from ._field import Field, Match
from ._shape import decode

if False:
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_GHOST_KEY = const(0x10000000)  # so that no end tag matches it
_STACK = const(5)  # the document's frame
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_NAME_KEY = const(1)
_LEGEND_TAG = const(2184)
_FORM_TAG = const(2471)

_NOT_SENT = (b"submit", b"reset", b"button", b"image", b"file")


class _Found:
    """A form that the selector has found."""

    def __init__(self, match: Match, number: int, frame: int, id: "Any") -> None:
        self.match = match
        self.number = number
        self.frame = frame  # 0 once its element has closed
        self.id = id


class Form(Field):
    passwords = True

    def reset(self) -> None:
        super().reset()
        self.found: list[_Found] = []
        # Owner, name, whether it is a radio button, raw value. The owner is a _Found or an id.
        self.entries: list[list[Any]] = []
        self.held = Match()
        self.disabled = 0

    def selected(self, _: int) -> None:
        engine = self.engine
        w = engine.words
        match = self.match()
        if match and w[_OPENED] != _FORM_TAG:
            self.fill(match, Unreadable("its selector finds an element that is no <form>"))
        elif match:
            form = _Found(match, engine.forms, w[_TOP], engine.value_of(b"id"))
            self.found.append(form)
            engine.watch(form.frame, lambda: self.form_closed(form))

    def form_closed(self, form: _Found) -> None:
        form.frame = 0
        self.deliver(False)

    def fieldset(self, _: int) -> None:
        """A disabled fieldset, or its legend, whose controls it leaves enabled."""
        step = -1 if self.engine.words[_OPENED] == _LEGEND_TAG else 1
        self.disabled += step
        self.engine.watch(
            self.engine.words[_TOP], lambda: setattr(self, "disabled", self.disabled - step)
        )

    def owner_of_control(self) -> "Any":
        engine = self.engine
        if engine.attribute(b"form"):
            return engine.value_of(b"form")
        # The form last started owns a control until its end tag, wherever its element ended.
        w = engine.words
        ancestor = 0 if engine.form else w[_TOP]
        while ancestor > w[_STACK] and w[ancestor + _NAME_KEY] & ~_GHOST_KEY != _FORM_TAG:
            ancestor -= _FRAME_SIZE
        for form in self.found:
            if form.frame == ancestor > 0 or (engine.form and form.number == engine.forms):
                return form
        return None

    def control(self, _: int) -> None:
        engine = self.engine
        if self.settled:
            return
        self.deliver(False)
        owner = self.owner_of_control()
        if not owner or self.disabled or engine.attribute(b"disabled"):
            return
        kind = input_type(engine)
        name = engine.value_of(b"name")
        if not name or kind in _NOT_SENT or (kind == b"password" and not self.passwords):
            return
        if kind in (b"checkbox", b"radio") and not engine.attribute(b"checked"):
            return
        entry = [owner, name, kind == b"radio", None]
        self.entries.append(entry)

        def got(raw: "Any") -> None:
            entry[3] = raw
            engine.spend(self.held, [name, raw])

        read_control(engine, kind, got, True)

    def deliver(self, final: bool) -> None:
        """Fill the forms that can gain no more controls. One with an id can, to the page's end."""
        engine = self.engine
        while self.found:
            form = self.found[0]
            if not final and (
                form.frame or form.id or (engine.form and form.number == engine.forms)
            ):
                return
            self.found.pop(0)
            form.match.shaped = True
            self.fill(form.match, self.submission(form))

    def submission(self, form: _Found) -> "Any":
        engine, match = self.engine, form.match
        own = [e for e in self.entries if e[0] is form or e[0] == form.id]
        self.entries = [e for e in self.entries if not (e[0] is form or e[0] == form.id)]
        if not self.entries:
            engine.kept -= self.held.size
            self.held.size = 0
        last_radios = {entry[1]: entry for entry in own if entry[2]}
        values: dict[str, Any] = {}
        for entry in own:
            _, name, is_radio, raw = entry
            if raw is None or raw == [] or (is_radio and last_radios[name] is not entry):
                continue
            try:
                if isinstance(name, Unreadable):
                    raise name
                key = decode(name, engine.charset_for(name))
            except Unreadable as failure:
                return Unreadable(f"a control's name cannot be read: {failure}")
            error, match.error = match.error, None
            value = self.shaped_in(match, raw, False)
            match.error = error or (match.error and f"{key!r}: {match.error}")
            if key in values:
                earlier = values[key] if type(values[key]) is list else [values[key]]
                value = earlier + (value if type(value) is list else [value])
            values[key] = value
        return values

    def finish(self) -> None:
        self.deliver(True)
        super().finish()
