"""The `js` locator: the literal that a script gives to a name."""

from htmlparse_core._attributes import attribute
from htmlparse_core._buffers import copy_lowered
from htmlparse_core._viper import const

from .. import Failure
from .. import _late as late
from .._engine.capture import end_clip
from .._engine.field import Field, claim, fill, spend, start_value
from .._engine.script import Scanner
from .._values.text import past_ascii

if False:
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.field import Match
    from .pieces import Receiver

# Shared constants, written by `make generate` from tools/tables/.
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_WATCH_CLOSE = const(0x10000)
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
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
_NULL_ITEM = const(7)

_BACKSLASH = const(92)
_TYPE_KEPT = const(40)
_NO_TYPE = b" " * _TYPE_KEPT
_DEEPEST_ARRAY = const(4)  # shaping recurses, and a board's stack is small


class Js(Field):
    reads_source = in_scripts = True
    # The places that null keeps: see script_null.py.
    unset: "Any" = None

    def reset(self) -> None:
        super().reset()
        if self.unset:
            self.unset = None

    def finish(self) -> None:
        if self.unset:
            late.script_null.fill_places(self)
        if not self.outcome:
            super().finish()


class Scripts:
    """Feeds a page's scripts to the scanner, and hears back from it."""

    def __init__(self, engine: "Engine", names: "tuple[bytes, ...]") -> None:
        self.engine = engine
        self.fields: dict[int, list[Js]] = {}  # by the number of each of the scanner's names
        self.names = names
        self.scanners: list[Scanner] = []  # one for all of `fields`, and those of js_path.py
        self.has_script = False
        self.type = bytearray(_TYPE_KEPT)
        self.feed: Any = None
        engine.script = None  # stored here, since a first store can allocate
        engine.on_begin += (self.begin,)
        engine.on_charset += (self.charset_changed,)
        self.after_lead = False
        self.feed_pairs = self._feed_pairs  # bound here, since a page's start must not allocate

    def add(self, number: int, field: Js) -> None:
        if not self.fields:
            self.scanner = Scanner(self.names, self)
            self.add_scanner(self.scanner)
        self.fields.setdefault(number, []).append(field)

    def add_scanner(self, scanner: Scanner) -> None:
        self.feed = self._feed_all if self.scanners else scanner.feed
        self.scanners.append(scanner)

    def charset_changed(self) -> None:
        self.engine.script = self.feed_pairs if self.engine.is_double_byte() else self.feed

    def _feed_all(self, source: memoryview, start: int, stop: int) -> None:
        for scanner in self.scanners:
            scanner.feed(source, start, stop)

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
        self.has_script = False
        if self.engine.is_script:
            self.start()

    def opened(self) -> None:
        """A script element has opened. Its `type` may say that it holds a template or a text."""
        engine, name = self.engine, self.type
        start = attribute(engine, b"type")
        end = start and engine.words[engine.words[_ATTRIBUTE]] & ~_VALUE_CUT
        copy_lowered(name, _TYPE_KEPT, engine.bytes, start, end)
        if name == _NO_TYPE or (_is_script(name) and b"templ" not in name):
            self.start()

    def start(self) -> None:
        self.has_script = True
        w = self.engine.words
        w[w[_TOP] + _NOTES] |= _WATCH_CLOSE
        w[_WANTS] |= _WANT_SCRIPT
        self.after_lead = False
        for scanner in self.scanners:
            scanner.reset()

    def end(self) -> None:
        self.engine.words[_WANTS] &= ~_WANT_SCRIPT
        for scanner in self.scanners:
            scanner.close()

    def found(self, number: int) -> "list[Any] | None":
        receivers: Any = None
        for field in self.fields.get(number, ()):
            has_places = field.unset and not field.shut
            kept = has_places and late.script_null.take_place(field, self.scanner)
            match = kept or claim(field, False)
            if match:
                receivers = receivers or []
                receivers.append(_read(field, match, self.scanner, bool(kept)).send)
                receivers[-1](None)
        return receivers  # type: ignore[no-any-return]

    def write(self, source: "Any", start: int, stop: int) -> None:
        lane = self.engine.lanes[_LITERAL]
        if lane:
            lane.write(source, start, stop)


def _is_script(name: bytearray) -> bool:
    """JSON counts, as `js` finds its keys."""
    return b"script" in name or b"/js" in name or b"json" in name or b"module" in name


def _read(field: Js, match: "Match", scanner: Scanner, is_unset: bool) -> "Receiver":
    """Builds a literal's raw value from the scanner's events."""
    pieces, name_start = field.pieces, scanner.name_start
    arrays: list[list[Any]] = []  # those that are open
    give = None  # the gatherer of the outermost array's items, for `part` and `stride`
    wanted = True
    raw: Any = None
    clip = None
    last = 0
    while (event := (yield)) > _WHOLE_LITERAL:
        last = event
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
        if event >= _OTHER_ITEM:
            raw = late.script_null.no_value(event)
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
        is_unset = last == _NULL_ITEM and name_start >= 0
        if pieces and not (pieces.separator or give or last >= _NULL_ITEM):
            raw = late.sentences.no_array()
    elif match.sure:
        raw = late.sentences.rows_of_expression()
    else:
        raw = None
    if clip is not None:
        end_clip(field.engine, clip)
    if is_unset and not match.sure and match in field.queue:
        late.script_null.keep_place(field, match, scanner, name_start)
    else:
        fill(field, match, raw)
    yield
