"""Repeated records, for `each`, `table` and `stride`: read one at a time, then kept or passed on."""

from htmlparse_core._viper import const

from . import Unreadable
from ._field import Match

if False:
    from typing import Any

    from ._field import Field

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame


class Records:
    def __init__(self, fields: "list[Field]", key: "str | None", one_a_match: bool) -> None:
        self.fields = fields
        self.key = key
        self.one_a_match = one_a_match  # for `each`; a match of the others is a list of records
        self.current: Match | None = None

    def reset(self) -> None:
        self.current = None
        for part in self.fields:
            part.reset()

    def open(self, field: "Field", frame: int) -> Match:
        """Start a record of what is inside the element at `frame`."""
        record = Match()
        record.raw = {}
        record.shaped = True
        if self.current:
            record.raw = Unreadable(
                "a record lies inside another, and they are read one at a time: narrow the field"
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
                part.finish()
                record.raw[part.name] = part.records.final(part) if part.records else part.value
                record.size += part.size
                if part.error and not part.optional:
                    record.error = record.error or f"{part.name}: {part.error}"
            field.engine.spend(record, None)

    def read_element(self, field: "Field", match: Match) -> None:
        top = field.engine.words[_TOP]

        def element_closed() -> None:
            self.close(field, record)
            match.error, match.size, match.shaped = record.error, record.size, True
            field.fill(match, record.raw)

        # Watchers are called last first, so the sub-fields' own come before this one.
        field.engine.watch(top, element_closed)
        record = self.open(field, top)

    def keep(self, field: "Field", match: Match, records: "list[Any]", record: Match) -> None:
        """Add a record to a match's list, or pass it on if that match is sure to be the one."""
        match.error = match.error or record.error
        if type(record.raw) is Unreadable:
            match.error = match.error or record.raw.args[0]
            return
        is_next = field.queue and field.queue[0] is match
        if is_next and field.count < (field.index or 0):
            field.engine.kept -= record.size
        elif not (is_next and field.index in (None, field.count) and self.pass_on(field, record)):
            records.append(record.raw)
            match.size += record.size

    def add(self, field: "Field", records: "list[Any]", record: Match) -> None:
        if type(record.raw) is not Unreadable and not self.pass_on(field, record):
            records.append(record.raw)
            field.size += record.size

    def pass_on(self, field: "Field", record: Match) -> bool:
        engine = field.engine
        if field.parent or not engine.on_row:
            return False
        engine.kept -= record.size
        engine.on_row(field.name, record.raw)
        return True

    def final(self, field: "Field") -> "Any":
        """The field's value, once it is settled."""
        if field.failed or (self.one_a_match and field.index is not None):
            return field.value
        if field.index is None and not self.one_a_match:
            return [rows and self.collect(field, rows) for rows in field.value]
        return self.collect(field, field.value)

    def collect(self, field: "Field", records: "list[Any]") -> "Any":
        if field.engine.on_row and not field.parent:
            # These had to wait until it was known which match they belong to.
            for record in records:
                field.engine.on_row(field.name, record)
            records = []
        if self.key is None:
            return records
        keyed = {}
        for record in records:
            key = record.get(self.key)
            if key is None or str(key) in keyed:
                field.error = field.error or (
                    f"a record whose key {self.key!r} is {'missing' if key is None else 'repeated'}"
                    " was left out: choose another key, or none"
                )
            else:
                keyed[str(key)] = record
        return keyed
