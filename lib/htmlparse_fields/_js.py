"""The `js` locator: the literal that a script gives to a name."""

from htmlparse_core._viper import const

from . import Unreadable
from ._field import Field

if False:
    from typing import Any

    from ._engine import Engine
    from ._field import Match

# Shared constants, written by `make generate` from tools/tables/.
_WATCH_CLOSE = const(0x10000)
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_NOTES = const(3)  # the listener's, zero at first
_LITERAL = const(4)
_WANT_SCRIPT = const(2048)  # the source of the script that is open

_DEEPEST_ARRAY = const(4)  # shaping recurses, and a board's stack is small


class Scripts:
    """Feeds a page's scripts to the scanner, and hears back from it."""

    scanner: "Any"

    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.fields: list[list[Field]] = []  # for each of the scanner's names

    def begin(self) -> None:
        if self.engine.is_script:
            self.start()

    def start(self) -> None:
        self.scanner.reset()
        self.engine.words[_WANTS] |= _WANT_SCRIPT

    def selected(self, _: int) -> None:
        w = self.engine.words
        w[w[_TOP] + _NOTES] |= _WATCH_CLOSE
        self.start()

    def end(self) -> None:
        self.engine.words[_WANTS] &= ~_WANT_SCRIPT
        self.scanner.close()

    def found(self, number: int) -> "Any":
        literals = None
        for field in self.fields[number]:
            match = field.match(1)
            if match:
                literals = literals or _Literals()
                literals.append(_Literal(field, match))
        return literals

    def write(self, source: "Any", start: int, stop: int) -> None:
        lane = self.engine.lanes[_LITERAL]
        if lane:
            lane.write(source, start, stop)


class _Literals:
    """Passes the scanner's news to each field that wants this literal."""

    def __init__(self) -> None:
        self.literals: list[_Literal] = []
        self.append = self.literals.append

    def __getattr__(self, event: str) -> "Any":
        return lambda *news: [getattr(literal, event)(*news) for literal in self.literals]


class _Literal:
    def __init__(self, field: Field, match: "Match") -> None:
        self.field = field
        self.match = match
        self.arrays: list[list[Any]] = []  # those that are open
        self.collector: Any = None  # of the outermost array's items, for `part` and `stride`
        self.clip: Any = None
        self.raw: Any = None

    def wanted(self) -> bool:
        return not self.collector or self.collector.wanted()  # type: ignore[no-any-return]

    def begin_text(self) -> None:
        if self.wanted():
            self.clip = self.field.clip(self.match, _LITERAL)

    def end_text(self) -> None:
        clip, self.clip = self.clip, None
        self.item(clip and clip.finish())

    def other(self) -> None:
        self.drop_clip()
        self.item(Unreadable("an item of the array is no string, number, boolean or array"))

    def begin_array(self) -> None:
        pieces = self.field.pieces
        if pieces and not pieces.separator and not self.arrays:
            self.collector = pieces.collector(self.field, self.match)
        self.arrays.append([])

    def end_array(self) -> None:
        raw: Any = self.arrays.pop()
        if len(self.arrays) >= _DEEPEST_ARRAY:
            raw = Unreadable(f"its arrays nest more than {_DEEPEST_ARRAY} deep: take a `part`")
        self.item(self.collector.result() if self.collector and not self.arrays else raw)

    def item(self, raw: "Any") -> None:
        if not self.arrays:
            self.raw = raw
        elif self.collector and len(self.arrays) == 1:
            if self.wanted():
                self.collector.add(raw)
            self.collector.count += 1
        elif self.wanted():
            self.arrays[-1].append(raw)
            self.field.engine.spend(self.match, None if type(raw) is list else raw)

    def drop_clip(self) -> None:
        if self.clip and self.clip.lane:
            self.field.engine.close_lane(_LITERAL, self.clip)
        self.clip = None

    def end(self, is_literal: bool) -> None:
        self.drop_clip()
        field = self.field
        if is_literal:
            if field.pieces and not (field.pieces.separator or self.collector):
                self.raw = Unreadable("it is no array: give `split` a separator to cut it at")
            field.fill(self.match, self.raw)
        field.confirm(self.match, is_literal)
