"""The records of `each`, `table` and `stride`: read one at a time, then kept or passed on."""

from htmlparse_core._viper import const

from .. import Failure
from .._engine.field import Match, drop, fill, fresh, spend
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.field import Field
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame
_FAILED = const(2)


class Records:
    def __init__(self, fields: "list[Field]", key: "str | None", one_a_match: bool) -> None:
        self.fields = fields
        self.key = key
        self.one_a_match = one_a_match  # for `each`; a match of the others is a list of records
        self.current: Match | None = None
        self.filter: Field | None = None
        for part in fields:
            # A key with a default and a `match` filters out such as a modem's unused channels.
            if part.name == key and part.optional and part.shape and part.shape[1]:
                self.filter = part

    def reset(self) -> None:
        self.current = None
        for part in self.fields:
            part.reset()

    def open(self, frame: int) -> Match:
        """Start a record of what is inside the element at `frame`."""
        record = Match()
        record.raw = {}
        if self.current:
            record.raw = Failure(
                "structure",
                "a record lies inside another, and they are read one at a time: narrow the field",
            )
        elif self.fields:
            self.current = record
            for part in self.fields:
                part.reset()
                part.enter(frame)
        return record

    def close(self, field: "Field", record: Match) -> None:
        if record is self.current:
            self.current = None
            for part in self.fields:
                if not part.outcome:
                    part.finish()
                record.raw[part.name] = part.records.final(part) if part.records else part.value
                record.size += part.size
                if part.error and not part.optional:
                    record.error = record.error or part.error.about(part.name)
            if self.filter and self.filter.value is None:
                # Its other faults do not matter, but a key that could not be read may have fitted.
                error = self.filter.error
                is_read = error and error.kind in ("shape", "empty", "not_found")
                record.error = error.about(self.filter.name) if error and not is_read else None
        spend(field.engine, record, None)

    def read_element(self, field: "Field", match: Match) -> None:
        def until_closed() -> "Task":
            yield top
            self.close(field, record)
            match.error, match.size, match.shaped = record.error, record.size, True
            fill(field, match, record.raw)

        top = field.engine.words[_TOP]
        run(field.engine, until_closed())  # first, so that it ends after its fields' own tasks
        record = self.open(top)

    def keep(self, field: "Field", match: Match, records: "list[Any]", record: Match) -> None:
        """Add a record to a match's list, or pass it on if that match is sure to be the one."""
        match.error = match.error or record.error
        is_next = field.queue and field.queue[0] is match
        if type(record.raw) is Failure:
            match.error = match.error or record.raw
            drop(field, record)
        elif is_next and field.count < (field.index or 0):
            drop(field, record)
        elif is_next and field.index in (None, field.count) and _pass_on(field, record):
            match.sure = True
        else:
            records.append(record.raw)
            match.size += record.size

    def add(self, field: "Field", record: Match) -> None:
        """Add one of `each`'s records to its value."""
        if type(record.raw) is Failure:
            drop(field, record)
        elif not _pass_on(field, record):
            field.value.append(record.raw)
            field.size += record.size

    def final(self, field: "Field") -> "Any":
        """The field's value, once it is settled."""
        if field.outcome == _FAILED or (self.one_a_match and field.index is not None):
            return field.value
        if field.index is None and not self.one_a_match:
            return [fresh(r) if r is field.default else self.collect(field, r) for r in field.value]
        return self.collect(field, field.value)

    def collect(self, field: "Field", records: "Any") -> "Any":
        if type(records) is not list or any(type(record) is not dict for record in records):
            return _fail(
                field,
                Failure("structure", "`stride` needs one text, and this is a list or a checkbox"),
            )
        if field.engine.on_row and not field.parent:
            # These had to wait until it was known which match they belong to.
            for record in records:
                field.engine.on_row(field.name, record)
            records = []
        if self.key is None:
            return records
        if self.filter:
            records = [it for it in records if it[self.key] is not None] or records
        keyed = {}
        for record in records:
            # The name of a JSON member is no part of its record.
            key = record.pop(self.key) if self.key == "@name" else record.get(self.key)
            if key is None or str(key) in keyed:
                field.error = field.error or Failure(
                    "structure",
                    f"a record whose key {self.key!r} is {'missing' if key is None else 'repeated'}"
                    " has no place: choose another key, or none",
                )
            else:
                keyed[str(key)] = record
        return _fail(field, field.error) if records and not keyed else keyed


def _fail(field: "Field", failure: "Failure | None") -> "Any":
    field.error = failure
    if field.index is not None or field.records.one_a_match:
        field.outcome = _FAILED
    return fresh(field.default)


def _pass_on(field: "Field", record: Match) -> bool:
    # The first choice of an `any` is the one as soon as it has a record.
    whole = field
    while whole.parent and not whole.parent.records and whole.parent.choices[0] is whole:
        whole = whole.parent
    if whole.parent or not field.engine.on_row:
        return False
    drop(field, record)
    field.engine.on_row(field.name, record.raw)
    return True
