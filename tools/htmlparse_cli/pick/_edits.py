"""One change to a field, a column or an action, as a card's controls make it."""

import json
import re
from decimal import Decimal
from typing import Any

from .._errors import UserError
from ._actions import as_number
from ._profile import Json, Profile, rename

TYPES = ("text", "float", "int", "exact", "bool", "seconds")
PUBLISHED = ("unit", "device_class", "state_class")

_NUMBERS = ("float", "int", "exact")
_FOR_NUMBERS = ("decimal", "si_unit", "scale", "base")
_POWERS = {"m": -3, "": 0, "k": 3, "M": 6, "G": 9}
_PREFIXED = re.compile("([mkMG]?)(W|Wh|V|A|VA|var|Hz|J|Pa|bar|B|B/s|bit|bit/s|g|m|L|s)")
_NAME = re.compile(r"[^\W_][\w -]{0,63}")


def as_dict(spec: Any) -> Json:
    """A field may be a bare selector."""
    return spec if isinstance(spec, dict) else {"css": spec}


def edit_field(profile: Profile, name: str, key: str, text: str) -> str:
    """Gives its name, which may be new."""
    if key == "name":
        profile.rename_field(name, _name(text))
        return _name(text)
    spec = as_dict(profile.fields()[name])
    profile.set_field(name, _parsed(text, str | dict) if key == "json" else _with(spec, key, text))
    return name


def edit_column(profile: Profile, name: str, column: str, key: str, text: str) -> None:
    spec = profile.fields()[name]
    if key != "name":
        spec["fields"][column] = _with(as_dict(spec["fields"][column]), key, text)
        return
    new = _name(text)
    rename(spec["fields"], column, new)
    if spec.get("key") == column:
        spec["key"] = new
    profile.follow_renaming(f"{name}.{column}", f"{name}.{new}")
    for action in filter(None, profile.actions.values()):
        steps = str(action.get("state")).split(".")
        if steps[::2] == [name, column]:
            action["state"] = f"{name}.{steps[1]}.{new}"


def remove_column(profile: Profile, name: str, column: str) -> None:
    spec = profile.fields()[name]
    if spec.get("key") == column:
        raise UserError(f"{column} names each record, so it stays.")
    if len(spec["fields"]) == 1:
        raise UserError("That is the last column: remove the field instead.")
    del spec["fields"][column]


def edit_action(profile: Profile, name: str, key: str, text: str) -> str:
    if key == "name":
        rename(profile.actions, name, _name(text))
        return _name(text)
    if key == "json":
        profile.actions[name] = _parsed(text, dict)
    elif text.strip():
        profile.actions[name][key] = as_number(text.strip())
    else:
        profile.actions[name].pop(key, None)
    return name


def _with(spec: Json, key: str, text: str) -> Json:
    if key not in ("type", *PUBLISHED):
        raise UserError("That can be changed only in the JSON.")
    spec, text = dict(spec), text.strip()
    publish = dict(spec["publish"]) if isinstance(spec.get("publish"), dict) else {}
    if key == "type" and not (text in _NUMBERS and spec.get("type") in _NUMBERS):
        # A unit without the scaling that went with it would give a wrong value.
        spec = {key: value for key, value in spec.items() if key not in _FOR_NUMBERS}
        publish = {key: value for key, value in publish.items() if key not in PUBLISHED}
    if key == "unit":
        spec = _rescaled(spec, publish.get("unit"), text)
    holder = spec if key == "type" else publish
    if text:
        holder[key] = text
    else:
        holder.pop(key, None)
    if publish:
        spec["publish"] = publish
    elif isinstance(spec.get("publish"), dict):
        del spec["publish"]
    return spec


def _rescaled(spec: Json, old: Any, new: str) -> Json:
    """From W to kW the value must follow, or it would be published 1,000 times too large."""
    before, after = _PREFIXED.fullmatch(str(old)), _PREFIXED.fullmatch(new)
    if not before or not after or before[2] != after[2] or spec.get("type") not in _NUMBERS:
        return spec
    try:
        scale = Decimal(str(spec.get("scale", 1))).scaleb(_POWERS[before[1]] - _POWERS[after[1]])
        is_whole = scale == scale.to_integral_value()
    except ArithmeticError:  # its scale is no number, as its card says
        return spec
    spec = {key: value for key, value in spec.items() if key != "scale"}
    spec |= {"type": "float"} if spec["type"] == "int" and not is_whole else {}
    return spec | ({} if scale == 1 else {"scale": f"{scale.normalize():f}"})


def _name(text: str) -> str:
    if not _NAME.fullmatch(text.strip()):
        raise UserError("A name is up to 64 letters, digits, spaces, _ and -.")
    return text.strip()


def _parsed(text: str, kind: Any) -> Any:
    try:
        value = json.loads(text, parse_constant=as_number)
    except (ValueError, RecursionError) as error:
        raise UserError(f"This is not JSON: {error}") from None
    if not isinstance(value, kind):
        raise UserError("Write an object in { }.")
    return value
