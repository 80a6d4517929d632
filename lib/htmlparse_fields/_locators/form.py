"""The `form` locator: what a browser would submit."""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .._engine.capture import end_clip, start_clip, text_source, value_of
from .._engine.field import Field, Match, claim, drop, fill, shaped, spend
from .._engine.tasks import run
from .._values.shape import decode
from .controls import input_type, input_value, read_select

if False:
    from typing import Any

    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_GHOST_KEY = const(0x10000000)  # so that no end tag matches it
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_STACK = const(5)  # the document's frame
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_NAME_KEY = const(1)
_LEGEND_TAG = const(3413)
_FORM_TAG = const(3700)
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)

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
        # Owner (a _Found or an id), name, type, and a Match that holds the raw value.
        self.entries: list[list[Any]] = []

    def forget(self) -> None:
        self.disabled = 0  # how many fieldsets say so; one may be round a record

    def selected(self, _: int) -> None:
        match = claim(self)
        if match and self.engine.words[_OPENED] != _FORM_TAG:
            fill(
                self, match, Failure("structure", "its selector finds an element that is no <form>")
            )
        elif match:
            run(self.engine, self.read(match))

    def read(self, match: Match) -> "Task":
        engine = self.engine
        form = _Found(match, engine.forms, engine.words[_TOP], value_of(engine, b"id"))
        self.found.append(form)
        yield form.frame
        form.frame = 0
        self.deliver(False)

    def fieldset(self, _: int) -> None:
        run(self.engine, self.disable(self.engine.words[_TOP]))

    def disable(self, fieldset: int) -> "Task":
        """A disabled fieldset disables its controls, but for those in its first legend."""
        w = self.engine.words
        self.disabled += 1
        yield fieldset + _NEXT_CHILD
        while w[_TOP] != fieldset and w[_OPENED] != _LEGEND_TAG:
            yield fieldset + _NEXT_CHILD
        if w[_TOP] != fieldset:
            self.disabled -= 1
            yield w[_TOP]
            self.disabled += 1
            yield fieldset
        self.disabled -= 1

    def owner_of_control(self) -> "Any":
        engine = self.engine
        if attribute(engine, b"form"):
            return value_of(engine, b"form")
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
        self.deliver(False)
        owner = not self.outcome and self.owner_of_control()
        if not owner:
            return
        kind = input_type(engine)
        name = value_of(engine, b"name")
        if not name or kind in _NOT_SENT or (kind == b"password" and not self.passwords):
            return
        if kind in (b"checkbox", b"radio") and not attribute(engine, b"checked"):
            return
        # A disabled radio button is not sent, but still unchecks the ones before it.
        disabled = self.disabled or attribute(engine, b"disabled")
        if kind == b"radio" or not disabled:
            self.entries.append([owner, name, kind, Match()])
            spend(engine, self.entries[-1][3], name)
        if not disabled:
            run(engine, self.read_control(self.entries[-1][3], kind))

    def read_control(self, held: Match, kind: bytes) -> "Task":
        engine = self.engine
        if engine.words[_OPENED] == _SELECT_TAG:
            held.raw = yield from read_select(engine, held, True)
        elif engine.words[_OPENED] == _TEXTAREA_TAG:
            clip = start_clip(engine, text_source(engine))
            yield engine.words[_TOP]
            held.raw = end_clip(engine, clip)
        else:
            held.raw = input_value(engine, kind)
        spend(engine, held, held.raw)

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
            fill(self, form.match, self.submission(form))

    def submission(self, form: _Found) -> "Any":
        engine, match = self.engine, form.match
        own = [e for e in self.entries if e[0] is form or e[0] == form.id]
        self.entries = [e for e in self.entries if not (e[0] is form or e[0] == form.id)]
        last_radios = {entry[1]: entry for entry in own if entry[2] == b"radio"}
        values: dict[str, Any] = {}
        for entry in own:
            _, name, kind, held = entry
            drop(self, held)
            raw = held.raw
            if raw is None or raw == [] or (kind == b"radio" and last_radios[name] is not entry):
                continue
            try:
                if isinstance(name, Failure):
                    raise name
                key = decode(name, engine.page_charset())
            except Failure as failure:
                return failure.about("a control's name cannot be read")
            error, match.error = match.error, None
            for item in [name] + (raw if type(raw) is list else [raw]):
                spend(engine, match, item)
            match.secret = kind == b"password"
            value = shaped(self, match, raw)
            match.error = error or (match.error and match.error.about(repr(key)))
            if key in values:
                earlier = values[key] if type(values[key]) is list else [values[key]]
                value = earlier + (value if type(value) is list else [value])
            values[key] = value
        return values

    def finish(self) -> None:
        self.deliver(True)
        super().finish()
