"""Columns that are found by their position, on a page that lays rows out with no table."""

import re
from collections.abc import Sequence

from ._candidate import Field
from ._offer import Column, typed
from ._wording import MEASURE

FEWEST_COLUMNS = 4
MOST_COLUMNS = 16
_FEWEST_READINGS = 2
_ID = re.compile(r"\D{0,20}\d{1,4}:?")


def is_row(texts: Sequence[str]) -> bool:
    readings = sum(bool(MEASURE.fullmatch(text)) for text in texts[1:])
    return FEWEST_COLUMNS <= len(texts) <= MOST_COLUMNS and readings >= _FEWEST_READINGS


def are_headings(texts: Sequence[str], width: int) -> bool:
    return len(texts) == width and all(re.match(r"[^\W\d]|\|$", text) for text in texts[1:])


def are_ids(texts: Sequence[str]) -> bool:
    return len(set(texts)) == len(texts) and all(map(_ID.fullmatch, texts))


def columns_of(
    rows: list[list[str]], headings: Sequence[str], fields: list[Field], mark: str | None
) -> list[Column]:
    """The first is the key, if it holds ids. `mark` is the page's decimal mark."""
    columns = []
    for at, (field, texts) in enumerate(zip(fields, zip(*rows, strict=True), strict=True)):
        heading = headings[at] if headings else ""
        is_key = at == 0 and are_ids(texts)
        shaping = {} if is_key else typed(texts, "", heading, mark)
        if re.search(r"\w", "".join(texts)):
            columns.append(
                Column((heading or f"column {at + 1}",), field | shaping, [*texts], is_key)
            )
    return columns
