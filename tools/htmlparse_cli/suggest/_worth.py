"""Which parts of a draft a user would miss least, for when not all of them fit."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ._candidate import Field
from ._quantities import is_quantity
from ._wording import words_of

READING = 3.5  # from this worth up, a part is what its page is for
MAIN = 6.4  # power, and what a meter reads
ESSENTIAL = 7  # and from this up, it is kept though a small board then cannot hold the draft

_SIGNAL_TO_NOISE = re.compile(r"snr|\b(?:rx)?mer\b|signal (?:to )?noise|\bmse\b")
_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_LIKELY_DECIBELS = (15, 60)
_SETTING = re.compile(r"\b(?:config|cfg|settings?|head|limit|delay|default|offset|opt|options)\b")
_FIXED_IN_A_ROW = re.compile(r"freq|width|rate\b|subcarr|modulation|\b(?:[du]?cid|id|type|fft)\b")
_STATE = re.compile(
    r"(?:status|state|zustand|link|alarm|error|fault|output|relay|present)(?: \d)?$"
)
_SWITCHED = re.compile(r"\b(?:output|relay)\b")
_MANY_ROWS = 8


class Part(NamedTuple):
    """A field, or one column of a field's records."""

    worth: float
    field: str
    column: str | None
    values: list[Any]  # what it gives now
    entities: int

    @property
    def name(self) -> str:
        return f"{self.field}.{self.column}" if self.column else self.field


def parts_of(fields: dict[str, Field], values: dict[str, Any]) -> list[Part]:
    """The least useful first; and of equals, the last on the page."""
    parts = []
    for name, field in fields.items():
        value = values.get(name)
        if name.startswith("_"):
            continue  # unpublished, and needed by a later request
        if "fields" not in field:
            items = _leaves(value)
            worth = _worth(name, field, field, len(items))
            worth = ESSENTIAL if items[1:] and _is_signal_quality(name, field, items) else worth
            parts.append(Part(worth, name, None, items, len(items)))
            continue
        rows = list(value.values()) if isinstance(value, dict) else value or []
        for column, spec in field["fields"].items():
            if column != field.get("key"):
                items = [(row or {}).get(column) for row in rows]
                worth = _worth(column, spec, field, len(rows))
                worth = ESSENTIAL if _is_signal_quality(column, spec, items) else worth
                parts.append(Part(worth, name, column, items, len(rows) * ("key" in field)))
    celsius = [it for part in parts for it in _degrees(fields, part, "°C")]
    for index, part in enumerate(parts):
        converted = [(it - 32) / 1.8 for it in _degrees(fields, part, "°F")]
        if converted and all(any(abs(a - b) < 1 for b in celsius) for a in converted):
            parts[index] = part._replace(worth=min(part.worth, 2))  # the same again
    return sorted(reversed(parts), key=lambda part: part.worth)


def _degrees(fields: dict[str, Field], part: Part, unit: str) -> list[float]:
    field = fields[part.field]["fields"][part.column] if part.column else fields[part.field]
    if (field.get("publish") or {}).get("unit") != unit:
        return []
    return [it for it in part.values if isinstance(it, int | float)]


def has_readings(fields: dict[str, Field]) -> bool:
    return any(part.worth >= READING for part in parts_of(fields, {}))


def without(fields: dict[str, Field], parts: Iterable[Part]) -> dict[str, Field]:
    gone = {(part.field, part.column) for part in parts}
    kept = {}
    for name, field in fields.items():
        if "fields" in field:
            columns = {k: v for k, v in field["fields"].items() if (name, k) not in gone}
            if columns.keys() - {field.get("key")}:
                kept[name] = field | {"fields": columns}
        elif (name, None) not in gone:
            kept[name] = field
    return kept


def names_of(parts: Iterable[Part], kept: dict[str, Field]) -> list[str]:
    """The most useful first. Records that lost every column go by one name."""
    names = [part.name if part.field in kept else part.field for part in parts]
    return list(dict.fromkeys(reversed(names)))


def _leaves(value: Any) -> list[Any]:
    return [it for item in value for it in _leaves(item)] if isinstance(value, list) else [value]


def _is_signal_quality(name: str, field: Field, items: list[Any]) -> bool:
    """Each channel's SNR is what a modem is watched for. A nameless column may be it."""
    if field.get("type") != "float":
        return False
    if not re.search(r"column_\d+$", name):
        return bool(_SIGNAL_TO_NOISE.search(words_of(name)))
    least, most = _LIKELY_DECIBELS
    numbers = (float(found[0]) for item in items if (found := _DIGITS.search(str(item))))
    in_use = [number for number in numbers if number]
    return bool(in_use) and 4 * sum(least <= it <= most for it in in_use) >= 3 * len(in_use)


def _worth_of_a_number(words: str, publish: Field) -> float:
    if publish.get("device_class") == "duration":
        return 2 if re.search("lease|expire|renew|rebind", words) else 4.2
    if publish.get("device_class") in ("energy", "gas", "water") and "state_class" in publish:
        return 6.95  # a meter's reading, which no other value can stand in for
    if publish.get("device_class") == "power":
        return MAIN
    if publish.get("state_class") == "total_increasing" and publish.get("unit", "B") == "B":
        if "energ" in words:
            return 6.2
        return 5.8 if re.search("uncorr|crc", words) else 5 - bool(re.search("unerr|octet", words))
    return 6


def _worth(name: str, field: Field, outer: Field, rows: int) -> float:
    publish, words = field.get("publish") or {}, words_of(name)
    is_number = field.get("type", "bool") != "bool"
    if "entity_category" in publish:
        worth = 1.0 if publish.get("enabled_by_default", True) else 0.5
    elif is_number and ("unit" in publish or is_quantity(name)):
        worth = _worth_of_a_number(words, publish)
    elif _STATE.search(words) or "device_class" in publish:
        worth = 3 if rows > 3 * _MANY_ROWS else 5.5 if _SWITCHED.search(words) else 4.5
    elif "type" in field or "map" in field:
        worth = 3 + (rows > 1) + 0.4 * ("state_class" in publish)
    else:
        worth = 2
    if (rows > 1 or "column" in field) and _FIXED_IN_A_ROW.search(words):
        worth = min(worth, 2.5 if is_number else 1.5) - (rows > _MANY_ROWS)
    if _SETTING.search(f"{words} {words_of(str(outer.get('json', '')))}"):
        worth = min(worth, 2) / 2
    if "js" in outer and worth < READING:
        return worth / 4  # the code that reads scripts takes the heap of a dozen labelled values
    return worth - 1.5 * ("input" in outer) - 0.5 * ("js" in outer)
