"""Run fields on the page with the library's Extractor, under a board's limits."""

import json
from collections.abc import Iterable
from typing import Any

from htmlparse_mp import Extractor, LimitError, SpecError

from .._page_stream import Page
from .._settings import is_field, without_comments
from ._candidate import Field

_FIELDS_A_PASS = 128


class Prover:
    """A pass is slow on CPython, so fields share one, and no field is run twice."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._values: dict[str, Any] = {}
        self.errors: dict[str, str] = {}  # by the field's JSON

    def value(self, field: Field) -> Any:
        """What a field gave when it was run, or None."""
        return self._values.get(json.dumps(field))

    def is_past_a_limit(self, field: Field) -> bool:
        return "limits." in self.errors.get(json.dumps(field), "")

    def run(self, fields: Iterable[Field]) -> None:
        fresh = {json.dumps(field): without_comments(field) for field in fields}
        batch = [(name, field) for name, field in fresh.items() if name not in self._values]
        self._values |= dict.fromkeys(name for name, _ in batch)
        for at in range(0, len(batch), _FIELDS_A_PASS):
            self._pass(batch[at : at + _FIELDS_A_PASS])

    def _pass(self, batch: list[tuple[str, Field]]) -> None:
        page = self._page
        try:
            extractor = Extractor(dict(batch), charset=page.charset, script=page.script)
        except SpecError as error:
            valid = [(name, field) for name, field in batch if is_field(field)]
            return self._pass(valid) if 0 < len(valid) < len(batch) else self._halve(batch, error)
        try:
            values = extractor.read(page.data)
        except LimitError as error:
            values = error.values or {}
            # The values share limits.results, but a page is too deep for every field alike.
            if "limits.depth" not in str(error):
                return self._halve(batch, error)
        self.errors |= extractor.errors
        self._values |= {
            name: value
            for name, value in values.items()
            if value is not None and name not in extractor.errors
        }

    def _halve(self, batch: list[tuple[str, Field]], error: Exception) -> None:
        if len(batch) == 1:
            self.errors[batch[0][0]] = str(error)
        elif batch:
            self._pass(batch[: len(batch) // 2])
            self._pass(batch[len(batch) // 2 :])
