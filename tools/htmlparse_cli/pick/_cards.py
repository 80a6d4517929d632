"""A field or an action, as data for static/cards.js."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from gateway.hooks import Number

from .._home_assistant._entities import entities_of
from .._home_assistant._rules import complaints
from .._terminal import to_json
from ..suggest._secrets import is_secret
from ._edits import PUBLISHED, as_dict
from ._file import laid_out
from ._profile import Json
from ._values import mistake_in
from ._work import locator_of

_ROWS_SHOWN = 5
_LONGEST_SHOWN = 300


def field_card(name: str, spec: Any, value: Any, error: str | None) -> Json:
    field = as_dict(spec)
    card = _settings(name, field) | {
        "locator": to_json(locator_of(field)),
        "json": laid_out(spec, is_whole=False),
        "value": None if value is None else shown(value),
        "error": error,
        "warnings": [] if mistake_in(name, spec) else list(_warnings(name, field, value)),
    }
    if isinstance(columns := field.get("fields"), dict):
        card["value"] = None
        card["table"] = _table(field, value)
        card["columns"] = [
            _settings(column, as_dict(part)) | {"is_key": column == field.get("key")}
            for column, part in columns.items()
        ]
    return card


def action_card(name: str, action: Json, error: str | None) -> Json:
    requests = action.get("requests")
    return {key: action.get(key) for key in ("type", "min", "max", "step")} | {
        "name": name,
        "locator": to_json(requests[-1] if requests and isinstance(requests, list) else requests),
        "json": laid_out(action, is_whole=False),
        "error": error,
    }


def shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(shown, value))[:_LONGEST_SHOWN]
    if isinstance(value, dict):
        return ", ".join(f"{key}: {shown(it)}" for key, it in value.items())[:_LONGEST_SHOWN]
    return str(value)[:_LONGEST_SHOWN] if isinstance(value, str | Number) else to_json(value)


def _settings(name: str, field: Json) -> Json:
    publish = field["publish"] if isinstance(field.get("publish"), dict) else {}
    given = {"type": field.get("type")} | {key: publish.get(key) for key in PUBLISHED}
    states = list(field["map"].values()) if isinstance(field.get("map"), dict) else []
    is_binary = given["type"] == "bool" or any(isinstance(state, bool) for state in states)
    return {"name": name, "is_binary": is_binary} | {
        key: it if isinstance(it, str) else None for key, it in given.items()
    }


def _table(field: Json, value: Any) -> Json:
    columns = list(field["fields"])
    records = dict(enumerate(value)) if isinstance(value, list) else value or {}
    named = [field["key"]] if "key" in field and field["key"] not in columns else []
    rows = [
        [str(key)] * len(named) + [_cell(record, it, field["fields"][it]) for it in columns]
        for key, record in islice(records.items(), _ROWS_SHOWN)
    ]
    return {"columns": [""] * len(named) + columns, "rows": rows, "count": len(records)}


def _cell(record: Any, column: str, spec: Any) -> str:
    value = record.get(column) if isinstance(record, dict) else record
    unit = _settings(column, as_dict(spec))["unit"]
    return "–" if value is None else f"{shown(value)} {unit or ''}".rstrip()


def _warnings(name: str, field: Json, value: Any) -> Iterator[str]:
    for entity in entities_of({"pages": [{"fields": {name: field}}]}):
        yield from complaints(entity)
    for own_name, part in [(name, field), *field.get("fields", {}).items()]:
        part = as_dict(part)
        unit, read_in = _settings(name, part)["unit"], part.get("si_unit")
        if unit and read_in and "scale" not in part and unit[1:] == read_in:
            yield f'{own_name} is read in {read_in}: to publish {unit}, give it a "scale".'
    if is_secret(name, shown(value)) and not name.startswith("_"):
        yield "This may be a secret, and whoever can read the broker would see it."
