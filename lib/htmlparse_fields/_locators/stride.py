"""`stride`: records from a flat list of pieces."""

from .. import Failure
from .._engine.field import Match, fresh, shaped, spend

if False:
    from typing import Any

    from .pieces import Receiver


def gather_records(field: "Any", match: Match) -> "Receiver":
    """A gatherer (see pieces.py) that makes a record of every `field.stride` pieces."""
    match.shaped = True
    records: list[Any] = []
    pieces = []
    count = 0
    while (raw := (yield count >= field.skip)) is not None:
        count += 1
        if count > field.skip:
            pieces.append(raw)
        if len(pieces) == field.stride:
            record = Match()
            record.raw, record.folded = {}, match.folded
            for part in field.records.fields:
                error, record.error = record.error, None
                raw = pieces[part.index]
                spend(field.engine, record, raw)
                record.raw[part.name] = shaped(part, record, fresh(raw))
                failure = None if part.optional else record.error
                record.error = error or failure and failure.about(part.name)
            pieces = []
            field.records.keep(field, match, records, record)

    # A separator after the last record leaves one empty piece.
    if pieces and pieces != [b""]:
        left = Failure(
            "structure", f"{len(pieces)} piece(s) are left over: check `skip` and `stride`"
        )
        if count < field.skip + field.stride:
            yield left
        match.error = match.error or left
    yield records
