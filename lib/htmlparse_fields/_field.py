"""What all locators share: which match counts, and how it becomes the field's value.

A locator calls match() where it finds something, in page order, and fill() once it has read it.
What it reads is *raw*: bytes as _shape.py describes them, a bool, an Unreadable, or a list of these.
"""

from htmlparse_core._viper import const

from . import Unreadable
from ._capture import Clip
from ._shape import convert

if False:
    from collections.abc import Callable
    from typing import Any

    from ._engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame
_FOLDED_TEXT = const(0)


class Match:
    raw: "Any" = None  # and still so, once read, if it turned out to be no match
    folded = False
    shaped = False  # `raw` is the value itself, built by the locator
    error: "str | None" = None  # of an item in it
    size = 0  # as counted against limits.results
    unsure = 0  # how many things may yet show it to be no match
    unread = True


class Field:
    # The defaults live in the class, so that a plain field takes little heap.
    parent: "Any" = None  # the field whose record, or `any`, this one is part of
    index: "int | None" = 0  # None for all
    default: "Any" = None
    optional = False
    shape: "Any" = None
    pieces: "Any" = None  # what `split`, `part` and `stride` need
    records: "Any" = None
    gates = 0  # `within`, `section`, `after` and a record each keep it shut until they open
    floor = 0  # the frame that its matches must be inside
    resets: "tuple[Callable[[], None], ...]" = ()
    needs = 0  # bits of WANTS
    narrowing = ""
    # Set by _spec.py:
    engine: "Engine"
    name: str
    sought: str
    owner: int

    def reset(self) -> None:
        self.shut = self.gates
        self.settled = False
        self.count = self.size = 0
        self.queue: list[Match] = []
        self.value: Any = [] if self.index is None else None
        self.error: str | None = None
        for reset in self.resets:
            reset()

    def enter(self, frame: int) -> None:
        """This field's record has opened."""
        self.shut -= 1
        self.floor = frame

    def match(self, unsure: int = 0) -> "Match | None":
        """A place in the order of matches, or None if this match cannot be the one wanted."""
        if self.shut:
            return None
        index, queue = self.index, self.queue
        if index is not None and index >= 0:
            if not queue:
                if self.count < index and not unsure:
                    self.count += 1
                    return None
            elif self.count + sum(not earlier.unsure for earlier in queue) > index:
                return None
        match = Match()
        if unsure:
            match.unsure = unsure
        queue.append(match)
        return match

    def clip(self, match: Match, source: int) -> Clip:
        match.folded = source == _FOLDED_TEXT
        if self.pieces:
            return self.pieces.clip(self, match, source)  # type: ignore[no-any-return]
        return Clip(self.engine, source)

    def read_text(self, match: Match, then: "Callable[[Match, Any], None]") -> None:
        """Read the element that has just opened."""
        engine = self.engine
        clip = self.clip(match, engine.text_source())
        engine.watch(engine.words[_TOP], lambda: then(match, clip.finish()))

    def fill(self, match: Match, raw: "Any") -> None:
        if match in self.queue:
            match.raw = raw
            match.unread = False
            self.flush()
            if match in self.queue and not (match.shaped or match.size):
                self.engine.spend(match, raw)

    def confirm(self, match: Match, is_match: "Any") -> None:
        if match in self.queue:
            match.unsure -= 1
            if not is_match:
                self.queue.remove(match)
                self.engine.kept -= match.size
            self.flush()

    def flush(self, final: bool = False) -> None:
        """Take the matches at the head of the queue that nothing more can change."""
        queue, index = self.queue, self.index
        if index is not None and index < 0:
            while sum(not later.unsure for later in queue[1:]) >= -index:
                self.engine.kept -= queue.pop(0).size
            if final and len(queue) == -index:
                self.take(queue[0])
            return
        while queue and not (queue[0].unsure or queue[0].unread):
            if self.engine.awaits_charset(self, queue[0].raw):
                return
            self.count += 1
            if index is None or self.count > index:
                self.take(queue.pop(0))
            else:
                self.engine.kept -= queue.pop(0).size

    def take(self, match: Match) -> None:
        value = raw = match.raw
        self.error = self.error or match.error
        if type(raw) is Unreadable or not match.shaped:
            if not match.size:
                self.engine.spend(match, raw)
            value = self.shaped(raw, match.folded)
        if self.index is not None:
            self.size += match.size
            self.value = value
            self.settle(type(raw) is not Unreadable and (type(raw) is list or match.shaped))
        elif self.records and self.records.one_a_match:
            self.records.add(self, self.value, match)
        else:
            self.size += match.size
            self.value.append(value)

    def shaped(self, raw: "Any", folded: bool) -> "Any":
        """The value. Where it or an item fails, the default; the first failure is noted."""
        if type(raw) is list:
            return self.shaped_each(raw, folded)
        if type(raw) is not Unreadable:
            try:
                return convert(self.shape, raw, self.engine.charset_for(raw), folded)
            except Unreadable as failure:
                raw = failure
        self.error = self.error or raw.args[0]
        return self.default

    def shaped_each(self, items: "list[Any]", folded: bool) -> "list[Any]":
        for at in range(len(items)):
            items[at] = self.shaped(items[at], folded)
        return items

    def shaped_in(self, whole: Match, raw: "Any", folded: bool) -> "Any":
        """Shape an item of a match that may yet be passed over: a failure is noted on the match."""
        self.engine.spend(whole, raw)
        error, self.error = self.error, whole.error
        value = self.shaped(raw, folded)
        self.error, whole.error = error, self.error
        return value

    def fail(self, reason: str) -> None:
        if not self.settled:
            self.error = reason
            self.value = self.default
            self.settle(False)

    def finish(self) -> None:
        """The page, or this field's record, has ended."""
        if not self.settled:
            self.flush(True)
        if self.count and self.index is None and not self.settled:
            self.settle(True)
        elif not self.settled:
            self.fail(self.engine.not_found(self))

    def settle(self, has_items: bool) -> None:
        # A list or record is a value even if some item in it has failed.
        self.failed = bool(self.error) and not has_items
        self.settled = True
        self.shut += 1
        while self.queue:
            self.engine.kept -= self.queue.pop().size
        (self.parent or self.engine).part_settled(self)

    def part_settled(self, part: "Field") -> None:
        pass
