"""`stride`: records from a flat list of pieces."""

from . import Unreadable
from ._field import Match

if False:
    from typing import Any

    from ._field import Field


class Stride:
    """A Collector (see _pieces.py) that makes a record of every `field.stride` pieces."""

    def __init__(self, field: "Any", match: Match) -> None:
        self.field = field
        self.match = match
        self.count = 0
        self.records: list[Any] = []
        self.pieces: list[Any] = []
        match.shaped = True

    def wanted(self) -> bool:
        return self.count >= self.field.skip  # type: ignore[no-any-return]

    def add(self, raw: "Any") -> None:
        self.pieces.append(raw)
        if len(self.pieces) == self.field.stride:
            field: Field = self.field
            record = Match()
            record.raw = {}
            for part in field.records.fields:
                error, record.error = record.error, None
                piece = self.pieces[part.index or 0]
                record.raw[part.name] = part.shaped_in(record, piece, self.match.folded)
                failed = record.error and not part.optional
                record.error = error or (f"{part.name}: {record.error}" if failed else None)
            self.pieces = []
            field.records.keep(field, self.match, self.records, record)

    def result(self) -> "Any":
        # A separator after the last record leaves one empty piece.
        if self.pieces and self.pieces != [b""]:
            left = f"{len(self.pieces)} piece(s) are left over: check `skip` and `stride`"
            if self.count < self.field.skip + self.field.stride:
                return Unreadable(left)
            self.match.error = self.match.error or left
        return self.records
