"""The places on a page that can be clicked. The browser knows each only by its number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .._json_tree import Item, Path
from ..suggest._controls import Control
from ..suggest._document import Node
from ..suggest._scripts import Literal
from ..suggest._tables import Table
from ..suggest._types import shapings
from ..suggest._wording import MEASURE
from ..suggest._xml import Value

Span = tuple[int, int]

_BETWEEN_PIECES = re.compile(r"( / |, |[|;^\t\n])")
_BETWEEN_NUMBERS = re.compile("([,?])")
_BETWEEN_LINES = re.compile("(\n)")
_LONGEST_DURATION = 40
_NAMED = re.compile(r"\s*[^\W\d][^:=]{0,40}(?::\s+|\s*=\s*)(?=\S)")


@dataclass(frozen=True)
class Text:
    span: Span  # in Document.text, or in the text of `pre`
    whole: Span  # what it is a part of
    pre: Node | None = None


@dataclass(frozen=True)
class Attribute:
    node: Node
    names: tuple[str, ...]  # those that may be the reading, the likeliest first


@dataclass(frozen=True, eq=False)
class Input:
    control: Control


@dataclass(frozen=True)
class ScriptValue:
    literal: Literal
    span: Span  # in its text


@dataclass(frozen=True)
class XmlValue:
    value: Value


@dataclass(frozen=True)
class TableRows:
    table: Table
    heading_row: int


@dataclass(frozen=True)
class Items:
    """An array or object in JSON or a script."""

    root: Literal
    path: Path
    item: Item


@dataclass(frozen=True)
class PackedRows:
    literal: Literal


@dataclass(frozen=True)
class XmlRows:
    first: Node


OneValue = Text | Attribute | Input | ScriptValue | XmlValue
Rows = TableRows | Items | PackedRows | XmlRows
Spot = OneValue | Rows


class Spots:
    def __init__(self) -> None:
        self.all: list[Spot] = []
        self.stand_ins: dict[int, int] = {}  # a click on "Power:" means the value beside it
        self._numbers: dict[Spot, int] = {}

    def number(self, spot: Spot) -> int:
        if spot not in self._numbers:
            self._numbers[spot] = len(self.all)
            self.all.append(spot)
        return self._numbers[spot]


def values_in(text: str) -> list[Span]:
    """The readings in a text such as "Load: 12 %" or "230 V / 50 Hz". Else it is all one."""
    is_list = max(map(text.count, ",?")) > 2 and " " not in text.strip()
    pieces = list(_pieces(text, _BETWEEN_NUMBERS if is_list else _BETWEEN_PIECES))
    are_readings = all(_NAMED.match(text, *it) or MEASURE.fullmatch(text, *it) for it in pieces)
    # No part of "2 hours, 5 minutes" is a value.
    is_duration = sum(_is_duration(text[slice(*_unnamed(text, it))]) for it in pieces) > 1
    if (is_duration or not are_readings) and not is_list and not _is_packed(text):
        pieces = list(_pieces(text, _BETWEEN_LINES))
    return [_unnamed(text, piece) for piece in pieces]


def _unnamed(text: str, piece: Span) -> Span:
    name = _NAMED.match(text, *piece)
    return (name.end(), piece[1]) if name else piece


def _is_duration(text: str) -> bool:
    return text[:1].isdigit() and shapings(text[:_LONGEST_DURATION]) == [{"type": "seconds"}]


def _is_packed(text: str) -> bool:
    return any(text.count(separator) > 2 for separator in "|;^")


def _pieces(text: str, separator: re.Pattern[str]) -> Iterator[Span]:
    at = 0
    for number, piece in enumerate(separator.split(text)):
        if number % 2 == 0 and piece.strip():
            yield at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())
        at += len(piece)
