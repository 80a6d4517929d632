"""The `js` locator: the literal that a script gives to a name."""

from htmlparse_core._viper import const

from .. import Failure
from .._engine.capture import end_clip
from .._engine.field import Field, claim, drop, fill, spend, start_value
from .._engine.script import Scanner
from .._values.text import past_ascii

if False:
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Match
    from .pieces import Receiver

# Shared constants, written by `make generate` from tools/tables/.
_WATCH_CLOSE = const(0x10000)
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_NOTES = const(3)  # the listener's, zero at first
_LITERAL = const(3)
_WANT_SCRIPT = const(16)  # the source of the script that is open
_WHOLE_LITERAL = const(1)
_BEGIN_TEXT = const(2)
_BEGIN_ARRAY = const(4)
_END_ARRAY = const(5)
_OTHER_ITEM = const(6)

_BACKSLASH = const(92)
_DEEPEST_ARRAY = const(4)  # shaping recurses, and a board's stack is small


class Js(Field):
    reads_source = True


class Scripts:
    """Feeds a page's scripts to the scanner, and hears back from it."""

    def __init__(self, engine: "Engine", names: "tuple[bytes, ...]") -> None:
        self.engine = engine
        self.fields: dict[int, list[Field]] = {}  # by the number of each of the scanner's names
        self.scanner = Scanner(names, self)
        self.feed = engine.script = self.scanner.feed
        engine.on_begin += (self.begin,)
        engine.on_charset += (self.charset_changed,)
        self.after_lead = False
        self.feed_pairs = self._feed_pairs  # bound here, since a page's start must not allocate

    def add(self, number: int, field: Js) -> None:
        self.fields.setdefault(number, []).append(field)

    def charset_changed(self) -> None:
        self.engine.script = self.feed_pairs if self.engine.is_double_byte() else self.feed

    def _feed_pairs(self, source: memoryview, start: int, stop: int) -> None:
        """Doubles a backslash that is half of a character, so that it escapes nothing."""
        at = start
        while at < stop:
            if not self.after_lead:
                at = stop - past_ascii(source, at, stop)
            elif source[at] == _BACKSLASH:
                self.feed(source, start, at + 1)
                start = at
            self.after_lead = at < stop and not self.after_lead and self.engine.is_lead(source[at])
            at += 1
        self.feed(source, start, stop)

    def begin(self) -> None:
        if self.engine.is_script:
            self.selected(0)

    def selected(self, _: int) -> None:
        w = self.engine.words
        w[w[_TOP] + _NOTES] |= _WATCH_CLOSE
        w[_WANTS] |= _WANT_SCRIPT
        self.after_lead = False
        self.scanner.reset()

    def end(self) -> None:
        self.engine.words[_WANTS] &= ~_WANT_SCRIPT
        self.scanner.close()

    def found(self, number: int) -> "list[Any] | None":
        receivers: Any = None
        for field in self.fields[number]:
            match = claim(field, False)
            if match:
                receivers = receivers or []
                receivers.append(_read(field, match).send)
                receivers[-1](None)
        return receivers  # type: ignore[no-any-return]

    def write(self, source: "Any", start: int, stop: int) -> None:
        lane = self.engine.lanes[_LITERAL]
        if lane:
            lane.write(source, start, stop)


def _read(field: "Field", match: "Match") -> "Receiver":
    """Builds a literal's raw value from the scanner's events."""
    pieces = field.pieces
    arrays: list[list[Any]] = []  # those that are open
    give = None  # the gatherer of the outermost array's items, for `part` and `stride`
    wanted = True
    raw: Any = None
    clip = None
    while (event := (yield)) > _WHOLE_LITERAL:
        if clip is not None:
            raw = end_clip(field.engine, clip) if type(clip) is int else clip()  # a frame less
            clip = None
        if event == _BEGIN_TEXT:
            clip = start_value(field, match, _LITERAL) if wanted else None
            continue
        if event == _BEGIN_ARRAY:
            if pieces and not pieces.separator and not arrays:
                give = pieces.gather(field, match).send
                wanted = give(None)
            arrays.append([])
            continue
        if event == _OTHER_ITEM:
            raw = Failure(
                "structure", "an item of the array is no string, number, boolean or array"
            )
        elif event == _END_ARRAY:
            raw = arrays.pop()
            if len(arrays) >= _DEEPEST_ARRAY:
                raw = Failure(
                    "structure", f"its arrays nest more than {_DEEPEST_ARRAY} deep: take a `part`"
                )
            elif give and not arrays:
                raw = give(None)
        if give and len(arrays) == 1:
            wanted = give(raw if wanted else False)
        elif arrays and wanted:
            arrays[-1].append(raw)
            spend(field.engine, match, raw)

    if event == _WHOLE_LITERAL:
        if pieces and not (pieces.separator or give):
            raw = Failure("structure", "it is no array: give `split` a separator to cut it at")
    elif match.sure:
        raw = Failure(
            "structure", "on_row has had rows of what proved to be only part of an expression"
        )
    else:
        raw = None
    fill(field, match, raw)
    if clip is not None:
        end_clip(field.engine, clip)
        drop(field, match)
    yield
