"""Check the fields that follow a path: `json`, and `js` with `path`.

A path is parsed to a list of steps. A step is a member's name or an item's number, as text; or a
list of one text, for all the members whose names start so. `[*]` is [""].
"""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

if False:
    from typing import Any

    from .check import Spec

OWN_NAME = "@name"  # in a record: the name of its member, or the number of its item
_LONGEST_NAME = const(120)  # the script lexer's trail holds no more
_MOST_WILDCARDS = const(3)  # shaping recurses, and a board's stack is small
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_EXAMPLE = 'write it as a.b, a[0], a["any name"] or a[*].b'


def has_records(spec: "Spec | None") -> bool:
    """Whether this field makes a record of each item or member at a path."""
    if not (spec and "fields" in spec) or "stride" in spec or "split" in spec or "part" in spec:
        return False
    return "skip" not in spec and ("json" in spec or "path" in spec)


def with_own_name(spec: "Spec") -> "Spec":
    """Records that are keyed by their names get the sub-field that reads those."""
    if not has_records(spec) or spec.get("key") != OWN_NAME or OWN_NAME in spec["fields"]:
        return spec
    spec = dict(spec)
    spec["fields"] = dict(spec["fields"])
    spec["fields"][OWN_NAME] = {"json": OWN_NAME}
    return spec


def check_path(spec: "Spec", parent: "Spec | None", checked: "Spec") -> None:
    """Add "steps" to a checked field that has a path. They are None for a record's own name."""
    if has_records(parent) != ("json" in spec) and parent:
        raise SpecError(
            "`json` reads a whole reply, or a record of a field that has `json` or `path`"
            if "json" in spec
            else 'in these records it needs a path from its record, such as {"json": "name"}'
        )
    for key in ("within", "section", "after") if "json" in spec else ():
        if key in spec:
            raise SpecError(f"{key!r} does not go with 'json': say where it is in the path")
    path = spec.get("json") or spec.get("path")
    if path == OWN_NAME:
        if not parent or "json" not in spec or "fields" in spec:
            raise SpecError(f"{OWN_NAME} is a record's name: use it in `fields`, or as `key`")
        checked["steps"] = None
    elif path:
        checked["steps"] = steps = parse(path)
        if has_records(spec) and not (steps and isinstance(steps[-1], list)):
            steps.append([""])
        if sum(isinstance(step, list) for step in steps) > _MOST_WILDCARDS:
            raise SpecError(f"a path may have only {_MOST_WILDCARDS} of [*]: use `fields`")


def parse(path: str) -> "list[Any]":
    rest = path.strip()
    if rest[:2] in ("$", "$.", "$["):
        rest = rest[1:]
    elif rest[:1] not in (".", "["):
        rest = "." + rest
    steps = []
    while rest:
        try:
            step, rest = _bracketed(rest[1:].lstrip()) if rest[0] == "[" else _dotted(rest)
        except ValueError as error:
            raise SpecError(f"the path {path!r} {error}")
        if len((step[0] if isinstance(step, list) else step).encode()) > _LONGEST_NAME:
            raise SpecError(f"a name in a path may have {_LONGEST_NAME} bytes: use [its start*]")
        steps.append(step)
    return steps


def _dotted(rest: str) -> "tuple[Any, str]":
    end = 1
    while end < len(rest) and rest[end] not in ".[":
        end += 1
    name = rest[1:end]
    if rest[0] != "." or not name:
        raise ValueError(f"lacks a name or a dot at {rest!r}: {_EXAMPLE}")
    if name != "*" and (name[0] == "/" or name != name.strip() or any(c in name for c in "]*\"'")):
        raise ValueError(f"cannot have {name!r} as a bare name: {_EXAMPLE}")
    return [""] if name == "*" else name, rest[end:]


def _bracketed(rest: str) -> "tuple[Any, str]":
    step: Any
    if rest[:1] in ('"', "'"):
        step, rest = _quoted(rest)
        inside, closer, rest = rest.partition("]")
        if closer and not inside.strip():
            return step, rest
    else:
        inside, closer, rest = rest.partition("]")
        inside = inside.strip()
        if closer and inside.endswith("*") and "*" not in inside[:-1]:
            return [inside[:-1]], rest
        if closer and inside and not inside.strip("0123456789"):
            return str(int(inside)), rest
        if inside[:1] == "-" and inside[1:].isdigit():
            raise ValueError(f'cannot count from the end: write [*], with "index": {inside}')
    raise ValueError(f"needs a number, a quoted name or * between [ and ]: {_EXAMPLE}")


def _quoted(rest: str) -> "tuple[str, str]":
    """A string in either quote, and what follows it. A board's `json` joins no surrogates."""
    name = ""
    at = 1
    while (character := rest[at : at + 1]) != rest[0]:
        if not character:
            raise ValueError("has a quote that is not closed")
        at += 1
        if character == "\\":
            character, at = _escaped(rest, at)
        name += character
    return name, rest[at + 1 :]


def _escaped(text: str, at: int) -> "tuple[str, int]":
    """The character whose backslash is before `at`, and where its escape ends."""
    letter = text[at : at + 1]
    if letter in _ESCAPES or letter in "\"'\\/":
        return _ESCAPES.get(letter, letter), at + 1
    code = _code_unit(text[at - 1 : at + 5])
    low = _code_unit(text[at + 5 : at + 11])
    if 0xD800 <= code < 0xDC00 <= low < 0xE000:
        return chr(0x10000 + (code - 0xD800 << 10) + low - 0xDC00), at + 11
    if code < 0 or 0xD800 <= code < 0xE000:
        raise ValueError("has a wrong escape: write a backslash as two")
    return chr(code), at + 5


def _code_unit(escape: str) -> int:
    is_whole = len(escape) == 6 and escape[:2] == "\\u"
    return (
        int(escape[2:], 16) if is_whole and not escape[2:].strip("0123456789abcdefABCDEF") else -1
    )
