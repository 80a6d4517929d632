"""Fields that read a reply's header. A board reads the headers as one JSON object."""

import json

from . import ConfigError
from .templates import header_name, note

if False:
    from typing import Any

    from .templates import Needs


def is_header_field(spec: "Any") -> bool:
    return isinstance(spec, dict) and any("header" in it for it in [spec] + _choices(spec))


def as_json_field(spec: "Any", needs: "Needs", where: str) -> "Any":
    choices = _choices(spec)
    if "any" in spec and "header" not in spec:
        if len(choices) != len(spec["any"]) or not all("header" in it for it in choices):
            raise ConfigError(where + ': in "any", every choice or none must be a "header"')
        return dict(spec, any=[as_json_field(choice, needs, where) for choice in choices])
    for key in "any json css label column table input form js between each fields".split():
        if key in spec:
            raise ConfigError('%s: "header" does not go with "%s"' % (where, key))
    spec = dict(spec)
    name = header_name(spec.pop("header"), where)
    note(needs, "headers", name)
    spec["json"] = "[%s]" % json.dumps(name)
    return spec


def _choices(spec: "dict[str, Any]") -> "list[Any]":
    choices = spec.get("any")
    return [it for it in choices if isinstance(it, dict)] if isinstance(choices, list) else []
