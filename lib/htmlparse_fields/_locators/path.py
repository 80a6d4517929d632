"""Fields that follow a path into JSON or a script's literal, and the walk that leads them.

A *step* is b"=name\\0" for one member or item, or b"*start\\0" for all whose names start so. An
item's name is its number. The values that the first such wildcard takes are a field's matches.
"""

from builtins import len, type

from htmlparse_core._viper import const

from .. import Failure
from .._engine.field import Field, claim, fill, fill_whole, spend

if False:
    from collections.abc import Iterator
    from typing import Any, TypeAlias

    from .._engine.field import Match

    Report: TypeAlias = tuple[Field, Match, Any]  # the arguments of fill()

# Shared constants, written by `make generate` from tools/tables/.
_FOUND = const(1)
_JSON_TEXT = const(200)  # the room for a key, or a part of a value

_STAR = const(42)
_DEEPEST_LIST = const(4)  # shaping recurses, and a board's stack is small
_EVERY_CHILD = b"*\0"
_NO_CHILD = b""


class Path(Field):
    reads_source = True
    path: "Any" = None  # its steps, joined; None for the name of its record
    body: "Any" = None  # the reader, for a field that starts at the body's root
    record: "Match"
    parts: "Any" = ()  # the Paths of its records
    # Of the text that is being read:
    held: "Any" = b""
    splitter: "Any" = None

    def follow(self, steps: "list[Any] | None") -> None:
        if steps is not None:
            named = ("*" + step[0] if type(step) is list else "=" + step for step in steps)
            self.path = "".join(step.replace("\0", "\ufffd") + "\0" for step in named).encode()
        if self.records and self.records.one_a_match:
            self.parts = leaves(self.records.fields)
            for part in self.parts:
                part.awaits_charset = False

    def reset(self) -> None:
        super().reset()
        self.seen = 0  # how many values its path has led to
        self.obstacle: Failure | None = None  # a null that stood in the way
        self.leave()

    def leave(self) -> None:
        """Go back to the root."""
        self.match: Any = None
        self.is_read = False  # all of the match
        self.step = _NO_CHILD  # which children of the innermost open container it wants
        self.rest = self.path  # the steps that are left for such a child
        self.items: Any = None  # in a match: the container's values so far, or their gatherer
        self.outer: Any = None  # the three above as they were outside the container, and this
        self.listed = _NO_CHILD  # the first wildcard, once its container has closed
        if self.held or self.splitter:
            self.held, self.splitter = b"", None

    def starts(self, name: "Any") -> bool:
        """A value starts that its path leads to, or through. Returns whether it wants that."""
        if self.match:
            if type(self.items) is tuple and not self.items[1]:  # `part` or `skip` passes over it
                self.put(False)
                return False
            return True
        if self.listed or (self.rest and (self.parts or self.step[:1] != b"*")):
            return not self.listed
        self.seen += 1
        self.match = claim(self)
        if self.match and self.parts:
            self.record = self.records.open(0)
            for part in self.parts:
                if part.path is None and (match := claim(part)):
                    fill_whole(part, match, name)
        return bool(self.match)

    def opens(self, is_array: bool) -> bool:
        """The value is an array or object. Returns whether it wants to know of the children."""
        items: Any = [] if self.match else None
        if self.rest:
            step = self.rest[: self.rest.find(b"\0") + 1]
        elif self.parts:
            step = _NO_CHILD
        elif not is_array:
            self.put(Failure("structure", "it is an object: name a member, or add [*] or `fields`"))
            return False
        elif self.open_lists() >= _DEEPEST_LIST:
            self.put(Failure("structure", f"its arrays nest more than {_DEEPEST_LIST} deep"))
            return False
        else:
            step = _EVERY_CHILD
            if self.pieces and not self.pieces.separator and self.rest is not None:
                give = self.pieces.gather(self, self.match).send
                items = give, give(None)
        self.outer = self.step, self.rest, self.items, self.outer
        self.step, self.items = step, items
        self.rest = self.rest[len(step) :] if self.rest else None  # None is past the path's end
        return True

    def open_lists(self) -> int:
        count, outer = 0, (self.step, None, self.items, self.outer)
        while outer[2] is not None:
            count += outer[0][:1] == b"*"
            outer = outer[3]
        return count

    def closes(self) -> None:
        step, items = self.step, self.items
        self.step, self.rest, self.items, self.outer = self.outer
        if type(items) is tuple:
            self.put(items[0](None))
        elif not step:  # a record
            self.put(None)
        elif items is not None:
            self.put(items if step[:1] == b"*" else items[0] if items else missing())
        elif step[0] == _STAR and b"\0*" not in b"\0" + self.path[: -len(self.rest)]:
            self.listed = step

    def write(self, data: bytes) -> None:
        """The next bytes of a text."""
        if self.rest or self.parts:
            return
        if self.pieces and self.pieces.separator:
            self.splitter = self.splitter or self.pieces.splitter(self, self.match)
            self.splitter(data)
        elif len(self.held) <= self.engine.buffers.limits.value:
            self.held += data

    def ends(self, failure: "Failure | None") -> None:
        """The value is the text that has been written, unless there is a failure."""
        raw = self.splitter(None) if self.splitter else self.held
        self.held, self.splitter = b"", None
        if not self.match:
            self.obstacle = failure
        elif failure or self.rest:
            self.put(failure or missing())
        elif self.pieces and not self.pieces.separator and self.rest is not None:
            self.put(Failure("structure", "it is no array: give `split` a separator to cut it at"))
        elif type(raw) is bytes and len(raw) > self.engine.buffers.limits.value:
            self.put(self.engine.too_much("piece"))
        else:
            self.put(raw)

    def put(self, raw: "Any") -> None:
        """A value has been read: an item of its match, or all of it."""
        match, items = self.match, self.items
        if type(items) is tuple:
            self.items = items[0], items[0](raw)
        elif items is not None:
            if self.step[0] == _STAR or not items:  # of repeated keys, the first counts
                items.append(raw)
                spend(self.engine, match, raw)
        else:
            self.raw, self.is_read = raw, True

    def report(self) -> "Report":
        """End the match that has been read."""
        match, raw = self.match, self.raw
        self.match = self.raw = None
        self.is_read = False
        if self.parts:
            record = self.record
            self.records.close(self, record)
            match.error, match.size, match.shaped = record.error, record.size, True
            raw = record.raw
        return self, match, raw

    def finish(self) -> None:
        if self.body:
            self.body.end()
        self.conclude()

    def conclude(self) -> None:
        """No more matches will come."""
        if not (self.outcome or self.count or self.queue):
            if self.listed == _EVERY_CHILD and self.index is None:
                self.settle(_FOUND)
            elif self.obstacle:
                self.fail(self.obstacle)
        if not self.outcome:
            super().finish()


def missing() -> Failure:
    return Failure("not_found", "not found: the rest of its path is missing")


def leaves(fields: "list[Any]") -> "list[Any]":
    """The fields, with the choices of an `any` in its place."""
    found = []
    for field in fields:
        found += leaves(field.choices) if field.choices else [field]
    return found


class Walk:
    """A reader tells it of the values that fields want, and passes over the others.

    The reader itself calls fill() with each Report: shaping takes most of a board's stack.
    """

    def __init__(self, fields: "list[Path]", settles_lists: bool) -> None:
        self.levels: list[list[Path]] = []  # those that follow each open container
        self.readers = fields  # those that want the current value; a record before its parts
        self.settles_lists = settles_lists

    def steps(self) -> "list[bytes]":
        """Which children of the innermost container are wanted."""
        return [field.step for field in self.levels[-1] if not field.outcome]

    def child(self, name: bytes, is_whole: bool = True) -> bool:
        """A member or item starts. Returns whether it is wanted. `name` is raw."""
        sought = b"=" + name.replace(b"\0", b"") + b"\0"
        readers = self.readers = []
        for field in self.levels[-1]:
            step = field.step
            if step == sought or (step and step[0] == _STAR and sought.startswith(step[1:-1], 1)):
                if not field.outcome and field.starts(name if is_whole else _long_name()):
                    readers.append(field)
                    for part in field.parts if field.match else ():
                        if not part.outcome and part.path is not None and part.starts(None):
                            readers.append(part)
        return bool(readers)

    def open(self, is_array: bool) -> bool:
        """The value is a container. Unless this returns False, close() is due at its end."""
        level = []
        for field in self.readers:
            if not field.outcome and field.opens(is_array):
                level.append(field)
            elif field.is_read:
                fill(*field.report())
        if level:
            self.levels.append(level)
        return bool(level)

    def close(self) -> "Iterator[Report]":
        level = self.levels.pop()
        while level:
            field = level.pop()
            if not field.outcome:
                field.closes()
                if field.is_read:
                    yield field.report()
                if field.listed and self.settles_lists:
                    field.conclude()

    def write(self, data: bytes) -> None:
        for field in self.readers:
            field.write(data)

    def end_text(self, failure: "Failure | None") -> "Iterator[Report]":
        while self.readers:
            field = self.readers.pop()
            if not field.outcome:
                field.ends(failure)
                if field.is_read:
                    yield field.report()


def _long_name() -> Failure:
    return Failure("limit", f"the name is longer than {_JSON_TEXT} bytes")
