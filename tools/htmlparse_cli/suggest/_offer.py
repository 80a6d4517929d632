"""A field for a draft: its name, and the type and unit that suit its texts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ._candidate import Field
from ._types import decimal_marks, shapings, si_unit
from ._wording import MEASURE, is_address, is_secret

LONGEST_VALUE = 120
ROWS_SAMPLED = 200

_CODE_NAME = re.compile(r"serial|version|firmware|model|hash|(?:^|_)(?:sn|s_n|ver|id|mac)(?:_|$)")
_SAYS_LITTLE = re.compile(r"val(?:ue)?|v|state|status|enabled?|total|count|name|id|\d+", re.I)


class Offer(NamedTuple):
    name: str
    field: Field
    shown: str  # what the page shows now
    is_single: bool = False  # then `shown` is what it must give
    has_gaps: bool = False  # some of its records lack a value, and have a default for it


def identifier(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))[:40].strip("_") or "value"


def unused(name: str, taken: Iterable[str]) -> str:
    names, count = set(taken), 1
    while (numbered := name if count == 1 else f"{name}_{count}") in names:
        count += 1
    return numbered


def typed(texts: list[str], unit: str = "") -> Field:
    """The shaping and `publish` for a field that has these texts, if they leave no doubt."""
    if all(re.search("[a-z]", t) and shapings(t) == [{"type": "seconds"}] for t in texts):
        return {"type": "seconds", "publish": {"unit": "s"}}
    measures = [found for text in texts if (found := MEASURE.fullmatch(text))]
    written = [found["unit"] or "" for found in measures]
    units = {si_unit(each) or each or unit for each in written}
    if any(map(is_address, texts)):  # 192.168.100.200 has the form of a number
        return {}
    if len(measures) < len(texts) or len(units) != 1 or units & set("KMG"):
        return {}
    numbers = [found["number"] for found in measures]
    ways = [decimal_marks(number) for number in numbers]
    marks = {way[0].get("decimal") for way in ways if len(way) == 1} - {None}
    unit = units.pop()
    is_code = not unit and any(re.match(r"0\d", number) for number in numbers)
    if is_code or len(marks) > 1 or any(len(way) != 1 for way in ways):
        return {}
    # 5 dBmV may be 5.5 tomorrow, and the gateway publishes a float with the page's own digits.
    field: Field = {"type": "float"} | ({"decimal": marks.pop()} if marks else {})
    if all(map(si_unit, written)):
        field["si_unit"] = unit
    return field | ({"publish": {"unit": re.sub("[°º?] ?", "°", unit)}} if unit else {})


def is_code(name: str) -> bool:
    """Whether its value is text, even if that is all digits."""
    return bool(_CODE_NAME.search(identifier(name)))


def single(name: str, field: Field, text: str, unit: str = "") -> Offer:
    return Offer(name, field | ({} if is_code(name) else typed([text], unit)), text, True)


def short_names(paths: Sequence[Sequence[str]]) -> list[str]:
    """For each path, as few of its last steps as say something and are no other's."""
    ends = Counter(tuple(path[at:]) for path in paths for at in range(len(path)))

    def name(path: Sequence[str]) -> str:
        at = max(0, len(path) - 1)
        while at and (ends[tuple(path[at:])] > 1 or all(map(_SAYS_LITTLE.fullmatch, path[at:]))):
            at -= 1
        return " ".join(path[at:])

    return [name(path) for path in paths]


class Secrets:
    def __init__(self) -> None:
        self.names: dict[str, None] = {}  # those withheld so far, in order

    def withholds(self, name: str) -> bool:
        if secret := is_secret(name):
            self.names[identifier(name)] = None
        return secret


class Column(NamedTuple):
    """A value that records have."""

    names: tuple[str, ...]  # the path to it from its record
    field: Field  # with its shaping
    texts: list[str]
    is_key: bool


def records(locator: Field, columns: Sequence[Column], rows: int, secrets: Secrets) -> Offer | None:
    """It has no name yet. A key column takes the place of any `key` that the locator has."""
    fields: Field = {}
    if any(secrets.withholds(text) for c in columns if c.is_key for text in c.texts):
        return None
    columns = [column for column in columns if not secrets.withholds(" ".join(column.names))]
    for name, column in zip(short_names([c.names for c in columns]), columns, strict=True):
        name = unused(identifier(name), fields)
        default = {"default": None} if len(column.texts) < rows else {}
        fields[name] = column.field | default | {"comment": f"now: {column.texts[0]}"}
        if column.is_key:
            locator = locator | {"key": name}
    has_gaps = any("default" in field for field in fields.values())
    offer = Offer("", locator | {"fields": fields}, f"{rows} record(s)", has_gaps=has_gaps)
    return offer if fields else None
