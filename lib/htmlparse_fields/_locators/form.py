"""The `form` locator: what a browser would submit."""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .._engine.capture import end_clip, start_clip, text_source, value_of
from .._engine.controls import input_type, input_value, read_select
from .._engine.field import Field, Match, claim, fill, shaped, spend
from .._engine.tasks import run
from .._values.shape import decode

if False:
    from typing import Any, TypeAlias

    from .._engine.tasks import Task

    # Its place in the page, its name, its type, and a Match that holds the raw value.
    Entry: TypeAlias = tuple[int, Any, bytes, Match]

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
        self.entries: list[Entry] = []


class Form(Field):
    passwords = True

    def reset(self) -> None:
        super().reset()
        self.found: list[_Found] = []
        self.open: dict[int, _Found] = {}  # by frame
        self.by_id: dict[Any, list[Entry]] = {}  # the controls that have a `form` attribute
        self.controls = 0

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
        self.open[form.frame] = form
        yield form.frame
        self.open.pop(form.frame, None)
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

    def entries_of_owner(self) -> "list[Entry] | None":
        engine = self.engine
        if attribute(engine, b"form"):
            id = value_of(engine, b"form")
            return self.by_id.setdefault(id, []) if id else None
        # The form last started owns a control until its end tag, wherever its element ended.
        w = engine.words
        ancestor = 0 if engine.form else w[_TOP]
        while ancestor > w[_STACK] and w[ancestor + _NAME_KEY] & ~_GHOST_KEY != _FORM_TAG:
            ancestor -= _FRAME_SIZE
        form = self.open.get(ancestor)
        if engine.form and self.found and self.found[-1].number == engine.forms:
            form = self.found[-1]
        return form.entries if form else None

    def control(self, _: int) -> None:
        engine = self.engine
        self.deliver(False)
        entries = None if self.outcome else self.entries_of_owner()
        if entries is None:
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
            self.controls += 1
            entries.append((self.controls, name, kind, Match()))
            spend(engine, entries[-1][3], name)
        if not disabled:
            run(engine, self.read_control(entries[-1][3], kind))

    def read_control(self, held: Match, kind: bytes) -> "Task":
        engine = self.engine
        if engine.words[_OPENED] == _SELECT_TAG:
            held.raw = yield from read_select(engine, held, True)
        elif engine.words[_OPENED] == _TEXTAREA_TAG:
            clip = start_clip(engine, text_source(engine))
            yield engine.words[_TOP]
            held.raw = end_clip(engine, clip)
        else:
            held.raw = self.read_input(kind)
        spend(engine, held, held.raw)

    def read_input(self, kind: bytes) -> "Any":
        return input_value(self.engine, kind)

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
            fill(self, form.match, self.submission(form.match, self.sent(form)))

    def sent(self, form: _Found) -> "list[Entry]":
        """Its controls that send something, in page order. They no longer count as results."""
        own = form.entries
        if form.id in self.by_id:
            own = sorted(own + self.by_id.pop(form.id))
        last_radios = {name: held for _, name, kind, held in own if kind == b"radio"}
        sent = []
        for entry in own:
            _, name, kind, held = entry
            self.engine.room += held.size
            if held.raw not in (None, []) and (kind != b"radio" or last_radios[name] is held):
                sent.append(entry)
        return sent

    def submission(self, match: Match, entries: "list[Entry]") -> "Any":
        engine = self.engine
        values: dict[str, Any] = {}
        for _, name, kind, held in entries:
            raw = held.raw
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
            if key not in values:
                values[key] = value
                continue
            if type(values[key]) is not list:
                values[key] = [values[key]]
            values[key].extend(value if type(value) is list else [value])
        return values

    def finish(self) -> None:
        self.deliver(True)
        super().finish()
