"""Build what `convert` takes from a compiled shape. Nothing that is built refers to this module."""

from htmlparse_core import SpecError

from .. import Failure
from .. import _late as late
from .shape import as_text, convert

if False:
    from collections.abc import Callable
    from typing import Any

    from .shape import Shape


def build_shape(compiled: "dict[str, Any]", parse_float: "Callable[[str], Any]") -> "Shape":
    """_compile/shapes.py describes `compiled`."""
    kind = compiled.get("type", "text")
    prepare: "Callable[..., Any]" = as_text
    read: "Callable[[Any, Any], Any]"
    options = shortcut = None
    if kind in ("text", "bytes", "bool"):
        read = late.plain.read_bool if kind == "bool" else late.plain.read_text
        if kind == "bytes":
            prepare = late.charsets.as_bytes
    else:
        read, options, shortcut = _number_reader(compiled, kind, parse_float)
        if kind != "seconds":
            prepare = late.plain.as_digits
    if "map" in compiled:
        options = _entries(compiled, (prepare, None, read, options, None))
        prepare, read = as_text, late.plain.read_mapped
    match = late.patterns.matcher(*compiled["match"]) if "match" in compiled else None
    return prepare, match, read, options, None if match or "map" in compiled else shortcut


def _number_reader(
    compiled: "dict[str, Any]", kind: str, parse_float: "Callable[[str], Any]"
) -> "tuple[Any, Any, Any]":
    mark = compiled.get("decimal", "")
    separators = b".'" if mark == "," else b",'"
    # A space groups thousands only where the field says both where the number is and its form.
    if mark and "match" in compiled:
        separators += b" "
    is_scaled = "si_unit" in compiled or "scale" in compiled
    read: "Callable[[str, Any], Any]"
    extra: object = None
    shortcut = None
    if kind == "seconds":
        read, extra = late.durations.read_seconds, compiled.get("clock")
    elif "base" in compiled:
        read, extra = late.prefixes.read_in_base, compiled["base"]
    elif is_scaled:
        read, shortcut = late.exact.leave_unread, late.exact.read_scaled
        if "si_unit" in compiled:
            extra = late.prefixes.prefix_reader(compiled["si_unit"])
    else:
        read, shortcut = late.plain.read_number, late.plain.read_plain
    make = int if kind == "int" else str if kind == "exact" else parse_float
    plain_mark = -1 if kind == "int" and not is_scaled else ord(mark or ".")
    digits, power = compiled.get("scale", ("1", 0))
    return read, (make, plain_mark, mark.encode(), separators, int(digits), power, extra), shortcut


def _entries(compiled: "dict[str, Any]", typed: "Shape") -> "dict[str, Any]":
    """`map`, with `type` already applied."""
    entries = {}
    for key, value in compiled["map"].items():
        if "type" in compiled and value is not None:
            value = convert(typed, value, None, False)
            if isinstance(value, Failure):
                raise SpecError("in map, %s" % value)
        entries[key] = value
    return entries
