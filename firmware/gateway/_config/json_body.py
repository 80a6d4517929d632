"""Compile a request's `json` into one template, in which no value can change the structure."""

import json

from . import ConfigError

if False:
    from collections.abc import Iterator
    from typing import Any

    from .templates import Scope


def compile_json(body: "Any", scope: "Scope", where: str, typed_value: bool) -> "Any":
    """With `typed_value`, an action's "${value}" is a number, true or false."""
    parts: "list[Any]" = []
    waiting = [iter([(False, body)])]  # in place of recursion, for which a board has little stack
    while waiting:
        for is_markup, item in waiting[-1]:
            if is_markup:
                _append(parts, item)
            elif isinstance(item, (dict, list)):
                waiting.append(_members(item))
                break
            elif isinstance(item, str):
                is_typed = typed_value and item == "${value}"
                template = scope.compile("${literal:${value}}" if is_typed else item, where)
                for part in _string(template):
                    _append(parts, part)
            elif isinstance(item, float) and item - item != 0:
                raise ConfigError(where + ": a number is too large for JSON")
            else:
                _append(parts, json.dumps(item))
        else:
            waiting.pop()
    return tuple(parts) if parts[1:] else parts[0]


def _members(holder: "Any") -> "Iterator[tuple[bool, Any]]":
    """Its punctuation, and the names and values in between."""
    keyed = isinstance(holder, dict)
    yield True, "{" if keyed else "["
    for at, item in enumerate(holder):
        yield True, "," * (at > 0)
        yield False, item
        if keyed:
            yield True, ":"
            yield False, holder[item]
    yield True, "}" if keyed else "]"


def _string(template: "Any") -> "list[Any]":
    if isinstance(template, str):
        return [json.dumps(template)]
    if len(template) == 1 and template[0][0] == "call" and template[0][1][0] == "literal":
        return list(template)
    return [("json", template)]


def _append(parts: "list[Any]", part: "Any") -> None:
    if isinstance(part, str) and parts and isinstance(parts[-1], str):
        parts[-1] += part
    else:
        parts.append(part)
