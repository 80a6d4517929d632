"""Run fields on the page with the library's Extractor, under a board's limits."""

import json
from collections.abc import Iterable
from typing import Any

from htmlparse_mp import LimitError, SpecError

from .._settings import is_field, without_comments
from ._candidate import Field
from ._document import Document

_FIELDS_A_PASS = 128


class Prover:
    """A pass is slow on CPython, so fields share one, and no field is run twice."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._values: dict[str, Any] = {}
        self._partial: set[str] = set()  # those of which only some items failed
        self.past_limits: dict[str, str] = {}  # the errors of that kind, by the field's JSON

    def value(self, field: Field, may_have_gaps: bool = False) -> Any:
        """What a field gave when it was run, or None."""
        name = json.dumps(field)
        return self._values.get(name) if may_have_gaps or name not in self._partial else None

    def is_past_a_limit(self, field: Field) -> bool:
        return json.dumps(field) in self.past_limits

    def run(self, fields: Iterable[Field]) -> None:
        fresh = {json.dumps(field): without_comments(field) for field in fields}
        batch = [(name, field) for name, field in fresh.items() if name not in self._values]
        self._values |= dict.fromkeys(name for name, _ in batch)
        for at in range(0, len(batch), _FIELDS_A_PASS):
            self._pass(batch[at : at + _FIELDS_A_PASS])

    def _pass(self, batch: list[tuple[str, Field]]) -> None:
        try:
            extractor = self._document.page.extractor(dict(batch))
        except SpecError:
            valid = [(name, field) for name, field in batch if is_field(field)]
            return self._pass(valid) if 0 < len(valid) < len(batch) else self._halve(batch)
        try:
            values = extractor.read(self._document.page.data)
        except LimitError as error:
            values = error.values or {}
            # The values share limits.results, but a page is too deep for every field alike.
            if not self._document.is_too_deep:
                if len(batch) == 1:
                    self.past_limits[batch[0][0]] = str(error)
                return self._halve(batch)
        self._values |= values
        for name, kind in extractor.error_kinds.items():
            if kind == "partial":
                self._partial.add(name)
            else:
                self._values[name] = None
            if kind == "limit":
                self.past_limits[name] = extractor.errors[name]

    def _halve(self, batch: list[tuple[str, Field]]) -> None:
        if len(batch) > 1:
            self._pass(batch[: len(batch) // 2])
            self._pass(batch[len(batch) // 2 :])
