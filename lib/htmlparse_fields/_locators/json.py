"""The `json` locator: takes each chunk before the tokenizer, and reads the body if it is JSON."""

from array import array

from htmlparse_core._viper import const

from .. import Failure
from .._engine.field import fill
from .._engine.json_scanner import scan
from .path import Walk, leaves

if False:
    from collections.abc import Generator, Iterator
    from typing import Any

    from .._engine.engine import Engine
    from .path import Path, Report

# Shared constants, written by `make generate` from tools/tables/.
_SMALL = const(0x3FFFFFFF)  # the largest word
_STACK = const(5)  # the document's frame
_TOP = const(25)  # the current element's frame
_RUNNING = const(34)  # a kernel is in the middle of its work
_NOT_UTF_8 = const(35)  # how firmly another charset was declared; it counts if greater than BOM
_BUSY = const(1)  # inside a kernel; still so afterwards if a callback raised
_READY = const(2)  # for more of the page
_ENDED = const(3)  # the page has ended, or no more of it is needed
_JSON_STATE = const(0)
_JSON_EVENT = const(1)  # why the scanner has stopped, or 0
_JSON_USED = const(2)  # how long its text is; past JSON_TEXT, the text may be incomplete
_JSON_OPENER = const(3)  # the text's quote or first byte; a backslash after a wrong escape
_JSON_READING = const(4)  # the next value is wanted
_JSON_DEPTH = const(5)
_JSON_WATCHED = const(6)  # the depth of the watched container
_JSON_ITEMS = const(7)  # how many it has had
_JSON_UNWANTED = const(8)  # how many of its first items to pass over
_JSON_DEEPEST = const(13)  # limits.depth
_JSON_MEMBER = const(1)  # its name is the text, and its value comes next
_JSON_ITEM = const(2)
_JSON_OPENED = const(3)  # a container that is wanted, or too deep
_JSON_CLOSED = const(4)  # the watched container
_JSON_FULL = const(5)  # the text must be taken
_JSON_VALUE = const(6)  # a wanted value that is no container has ended
_JSON_TEXT = const(200)  # the room for a key, or a part of a value
_JSON_STACK = const(208)  # after that, and one more character

# The scanner's states.
_BEFORE_ITEM = const(1)
_AFTER_VALUE = const(2)
_IN_WORD = const(4)

_HALF_A_PAIR = const(4)  # U+FFFD and its mark
_BOM_LEAD = const(0xEF)
_COMMA = const(44)
_BACKSLASH = const(92)

_NO_VALUES = b"null undefined none nan inf infinity".split()


class Body:
    def __init__(self, engine: "Engine", fields: "list[Path]") -> None:
        self.engine = engine
        self.fields = fields
        for field in fields:
            field.body = self
        # The tokenizer runs over JSON only for these: `js` and `between` fields.
        self.others = [
            field.owner
            for field in leaves(engine.fields)
            if field.reads_source and field not in fields
        ]
        self.registers = array("i", range(_JSON_DEEPEST + 1))
        self.memory = bytearray(_JSON_STACK + 2 + engine.buffers.limits.depth)
        self.take: Any = None

    def reset(self) -> None:
        engine, registers = self.engine, self.registers
        for register in range(_JSON_DEEPEST):
            registers[register] = 0
        registers[_JSON_DEEPEST] = engine.buffers.limits.depth
        self.names = b"\0"  # the steps that want members of the watched container
        self.walk = Walk([], True)
        self.counts: list[int] = []  # of the items in the containers round the watched one
        self.is_json = self.has_bom = self.ended = False
        self.offset = 0  # of the chunk
        self.word = b""  # the bare word that is being read
        self.comma_digits = -1  # while a number waits for what follows its comma: how many so far
        if engine.take is not self.take:
            self.tokenize = engine.take
        self.take = self.run().send
        self.take(None)
        engine.take = self.take  # type: ignore[method-assign]

    def run(self) -> "Generator[None, Any, None]":
        """Stands in for the engine's take()."""
        engine, registers = self.engine, self.registers
        w, chunk, live = engine.words, engine.chunk, engine.selectors
        while True:
            count = yield
            if not self.offset:
                self.has_bom = chunk[0] == _BOM_LEAD
            at = 0
            engine.phase, w[_RUNNING] = _BUSY, 1
            try:
                while at < count and engine.unsettled and not self.ended:
                    if self.comma_digits >= 0:
                        self.look_past_comma(at, count)
                    at = scan(at, registers, chunk, count, self)
                    if registers[_JSON_EVENT]:
                        at = self.heed(registers[_JSON_EVENT], at)
            finally:
                w[_RUNNING] = 0
            if not self.ended:
                self.offset += count
            engine.phase = _READY if engine.unsettled else _ENDED
            wanted = not self.is_json
            for owner in self.others:
                wanted = wanted or live[owner]
            if wanted and engine.unsettled:
                self.tokenize(count)

    def heed(self, event: int, at: int) -> int:
        """Act on what the scanner has stopped for. Returns where it goes on."""
        registers = self.registers
        if event == _JSON_MEMBER:
            used = registers[_JSON_USED]
            self.expect(self.walk.child(bytes(self.memory[:used]), used <= _JSON_TEXT))
        elif event == _JSON_ITEM and self.is_json:
            self.expect(self.walk.child(str(registers[_JSON_ITEMS] - 1).encode()))
            self.watch()
        elif event == _JSON_ITEM:
            self.start(self.engine.chunk[at])
        elif event == _JSON_OPENED:
            self.opened(at)
        elif event == _JSON_CLOSED:
            self.closed()
        elif event == _JSON_FULL:
            self.pass_text(_HALF_A_PAIR)
        elif event == _JSON_VALUE and self.is_json:
            return self.value_read(at)
        elif self.is_json:
            self.fail("structure", f"the JSON is malformed at byte {self.offset + at - 1}")
        else:
            self.no_json()
        return at

    def start(self, first: int) -> None:
        """The root starts. A text or number is a body only for the path `$`."""
        engine = self.engine
        self.is_json = first in b"{["
        for field in self.fields:
            if not self.is_json and field.path:
                self.no_json(field)
            elif not field.outcome and field.starts(None):
                self.walk.readers.append(field)
        self.expect(True)
        self.ended = not (self.is_json or self.walk.readers)
        if self.is_json:
            if self.has_bom and not engine.given_charset:
                engine.words[_NOT_UTF_8] = 0
            if not engine.is_script and engine.words[_TOP] == engine.words[_STACK]:
                engine.read_as_script()
                if engine.scripts:
                    engine.scripts.begin()

    def expect(self, is_wanted: bool) -> None:
        registers = self.registers
        registers[_JSON_READING] = int(is_wanted)
        registers[_JSON_OPENER] = registers[_JSON_USED] = 0

    def opened(self, at: int) -> None:
        registers = self.registers
        if registers[_JSON_DEPTH] > registers[_JSON_DEEPEST]:
            self.engine.past_limit("depth", f"the nesting at byte {self.offset + at - 1} goes")
        registers[_JSON_READING] = 0
        if self.walk.open(registers[_JSON_STATE] == _BEFORE_ITEM):
            self.counts.append(registers[_JSON_ITEMS])
            registers[_JSON_ITEMS] = 0
            registers[_JSON_WATCHED] += 1
            self.watch()
        elif not self.counts:
            self.root_read()

    def closed(self) -> None:
        _fill_all(self.walk.close())
        self.registers[_JSON_WATCHED] -= 1
        self.registers[_JSON_ITEMS] = self.counts.pop()
        if self.counts:
            self.watch()
        else:
            self.root_read()

    def watch(self) -> None:
        """Tell the scanner which children of the watched container to stop at."""
        steps, registers = self.walk.steps(), self.registers
        if self.memory[_JSON_STACK + registers[_JSON_WATCHED]] != _BEFORE_ITEM:
            self.names = b"".join(steps) + b"\0"
            return
        first = _SMALL
        for step in steps:
            if step[:1] == b"*":
                first = 0
            elif step[1:-1].isdigit() and int(step[1:-1]) >= registers[_JSON_ITEMS]:
                first = min(first, int(step[1:-1]))
        registers[_JSON_UNWANTED] = first

    def pass_text(self, kept: int) -> None:
        """Empty the scanner's text, but for the last bytes, which a surrogate pair may change."""
        memory, used = self.memory, self.registers[_JSON_USED]
        text = bytes(memory[: used - kept])
        if kept:
            memory[:kept] = memory[used - kept : used]
        self.registers[_JSON_USED] = kept
        self.walk.write(text)
        if self.registers[_JSON_OPENER] not in b"\"'":
            self.word = (self.word + text)[: self.engine.buffers.limits.value]

    def judge_text(self) -> "Failure | None":
        """The value has ended, and is no container. Returns why it is none that can be given."""
        self.pass_text(0)
        opener, word = self.registers[_JSON_OPENER], self.word
        self.registers[_JSON_READING], self.word = 0, b""
        if opener in b"\"'" or _is_number(word) or word.lower() in (b"true", b"false"):
            return None
        if opener == _BACKSLASH:
            return Failure("structure", "its string has a backslash that is no escape")
        if not word:
            return Failure("empty", "its value is left out, which counts as null")
        if word.lower().lstrip(b"+-") in _NO_VALUES:
            return Failure("empty", "it is " + word.decode())
        return Failure("structure", "it is a bare word, and no number, string or boolean")

    def value_read(self, at: int) -> int:
        registers = self.registers
        is_number = registers[_JSON_OPENER] in b"-0123456789"
        failure = self.judge_text()
        after_comma = self.memory[_JSON_STACK + registers[_JSON_DEPTH]]
        if is_number and not failure and after_comma != _BEFORE_ITEM:
            if self.engine.chunk[at] == _COMMA:
                self.comma_digits, registers[_JSON_STATE] = 0, after_comma
                return at + 1
        _fill_all(self.walk.end_text(failure))
        return at

    def look_past_comma(self, at: int, count: int) -> None:
        """In an object, 21,5 is a number with a decimal comma, unless the 5 proves to be a key."""
        chunk = self.engine.chunk
        while at < count and chunk[at] in b"0123456789":
            self.comma_digits += 1
            at += 1
        if at < count:
            failure = None
            if self.comma_digits and chunk[at] in b".,} \t\r\n":
                failure = Failure("structure", "it has a decimal comma, which JSON does not allow")
            self.comma_digits = -1
            _fill_all(self.walk.end_text(failure))

    def root_read(self) -> None:
        self.ended = True
        for field in self.fields:
            if not field.outcome:
                field.conclude()

    def end(self) -> None:
        """The body has ended."""
        if self.ended:
            return
        registers = self.registers
        state = registers[_JSON_STATE]
        if registers[_JSON_READING]:
            # A number that the body ends in may have been longer, unless it is all of the body.
            if state == _AFTER_VALUE or (state == _IN_WORD and not self.is_json):
                failure = self.judge_text()
                if self.is_json or not failure or failure.kind == "empty":
                    _fill_all(self.walk.end_text(failure))
                    if not self.is_json:
                        self.root_read()
        elif not self.comma_digits:
            _fill_all(self.walk.end_text(None))
        if self.is_json:
            self.fail("cut", "the JSON ends early, so this may have been cut short")
        else:
            self.no_json()

    def no_json(self, only: "Path | None" = None) -> None:
        sentence = "; the reply is no JSON, as it does not start with { or ["
        for field in (only,) if only else self.fields:
            field.fail(Failure("not_found", "not found: " + field.sought + sentence))
        self.ended = not only

    def fail(self, kind: str, sentence: str) -> None:
        self.ended = True
        for field in self.fields:
            field.fail(Failure(kind, sentence))


def _fill_all(reports: "Iterator[Report]") -> None:
    for report in reports:
        fill(*report)


def _is_number(word: bytes) -> bool:
    word = (word[1:] if word[:1] in b"+-" else word).lower()
    if word.startswith(b"0x"):
        return len(word) > 2 and not word[2:].strip(b"0123456789abcdef")
    digits, letter, power = word.partition(b"e")
    if letter and not (power[1:] if power[:1] in b"+-" else power).isdigit():
        return False
    return digits.replace(b".", b"", 1).isdigit()
