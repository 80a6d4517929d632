"""Set-up for the shaping keys. Nothing refers to this module once the fields are compiled."""

import re

from htmlparse_core import SpecError

from . import Unreadable
from ._shape import as_text, convert

if False:
    from collections.abc import Callable
    from typing import Any

    from ._shape import Shape

# Each type, and what people write for it.
_TYPES = (
    "text str string",
    "bytes raw binary",
    "bool boolean",
    "int integer long hex",
    "float number double real",
    "exact decimal",
    "seconds duration time uptime",
)


def compile_shape(spec: "dict[str, Any]", parse_float: "Callable[[str], Any]") -> "Shape":
    """What `convert` needs for this field, with the modules that it will use loaded."""
    kind = spec.get("type", "text")
    _check_type(kind)
    for key, kinds in (
        ("decimal", "int, float, exact, seconds"),
        ("scale", "int, float, exact, seconds"),
        ("si_unit", "int, float, exact"),
        ("base", "int"),
        ("clock", "seconds"),
    ):
        if key in spec and kind not in kinds:
            raise SpecError("%s needs a type: %s" % (key, kinds))
    prepare: "Callable[..., Any]" = as_text
    read: "Callable[[Any, Any], Any]"
    options = None
    if kind in ("text", "bytes", "bool"):
        from . import _words

        read = _words.read_bool if kind == "bool" else _words.read_text
        if kind == "bytes":
            prepare = _words.as_bytes
    else:
        prepare, read, options = _number_shape(spec, kind, parse_float)
    if "map" in spec:
        from ._words import read_mapped

        options = _entries(spec, (prepare, None, read, options))
        prepare, read = as_text, read_mapped
    return prepare, _pattern(spec, prepare) if "match" in spec else None, read, options


def _check_type(kind: object) -> None:
    names = [words.split()[0] for words in _TYPES]
    if kind not in names:
        typed = str(kind).lower()
        near = [
            name
            for name, words in zip(names, _TYPES)
            if typed in words.split() or typed[:2] == name[:2]
        ]
        raise SpecError("unknown type %r: use %s" % (kind, ", ".join(near or names)))


def _text(spec: "dict[str, Any]", key: str) -> str:
    text = spec.get(key, "")
    if not isinstance(text, str) or key in spec and not text.strip():
        raise SpecError("%s must be a text that is not empty" % key)
    return text


def _pattern(spec: "dict[str, Any]", prepare: object) -> "Callable[[Any], Any]":
    from ._pattern_spec import compile_pattern

    source = _text(spec, "match")
    if spec.get("type") == "bytes" and prepare is not as_text and max(source) > "\x7f":
        raise SpecError("match must be ASCII with type bytes")
    return compile_pattern(source)


def _number_shape(spec: "dict[str, Any]", kind: str, parse_float: "Callable[[str], Any]") -> "Any":
    from ._number import as_digits, read_number

    mark = _text(spec, "decimal")
    if mark not in ("", ".", ","):
        raise SpecError('decimal must be "." or ","')
    # A space groups thousands only where the field says both where the number is and its form.
    separators = (b".'" if mark == "," else b",'") + (b" " if mark and "match" in spec else b"")
    unit = _text(spec, "si_unit")
    base = spec.get("base", 10)
    if type(base) is not int or not 2 <= base <= 36 or base != 10 and (mark or unit):
        raise SpecError("base must be from 2 to 36, without decimal or si_unit")
    read: "Callable[[str, Any], Any]" = read_number
    extra: object = None
    if kind == "seconds":
        from ._duration import read_seconds

        read, extra = read_seconds, spec.get("clock")
        if extra not in (None, "h:mm", "m:ss"):
            raise SpecError('clock must be "h:mm" or "m:ss"')
    elif base != 10:
        from ._base import read_in_base

        read, extra = read_in_base, base
    elif unit or "scale" in spec:
        from ._digits import read_any

        read = read_any
        if unit:
            from ._unit import prefix_reader

            extra = prefix_reader(unit)
    make = int if kind == "int" else str if kind == "exact" else parse_float
    plain_mark = "" if unit or "scale" in spec else " " if kind == "int" else mark or "."
    digits, power = _scale(spec.get("scale", 1))
    options = make, plain_mark, mark.encode(), separators, digits, power, extra
    return as_text if kind == "seconds" else as_digits, read, options


def _scale(scale: object) -> "tuple[int, int]":
    """The factor as digits and a power of ten."""
    text = _written(scale).lower()
    written = len(text) < 40 and re.match(r"(-?[0-9]*)\.?([0-9]*)(?:e([-+]?[0-9][0-9]?))?$", text)
    if not written or not (written.group(1) + written.group(2)).strip("-0"):
        raise SpecError("scale must be a number other than 0, such as 0.1")
    digits = int(written.group(1) + written.group(2))
    power = int(written.group(3) or 0) - len(written.group(2))
    while digits % 10 == 0:
        digits //= 10
        power += 1
    return digits, power


def _written(value: object) -> str:
    """A JSON value as its author wrote it. MicroPython's repr can add digits to a float."""
    if isinstance(value, float):
        for digits in range(6, 18):
            text = "%.*g" % (digits, value)
            if float(text) == value:
                return text
    return value if isinstance(value, str) else str(value).lower()


def _entries(spec: "dict[str, Any]", typed: "Shape") -> "dict[str, Any]":
    """`map` with `type` already applied, so that a bad entry shows before a page needs it."""
    if not isinstance(spec["map"], dict) or not spec["map"]:
        raise SpecError('map must be a dict, such as {"On": 1, "Off": 0}')
    entries = {}
    for key, value in spec["map"].items():
        if "type" in spec and value is not None:
            if isinstance(value, (list, dict)):
                raise SpecError("map has a list or dict, so it can have no type")
            if not isinstance(value, (str, bool)):
                value = _written(value).replace(".", spec.get("decimal", "."))
            value = convert(typed, value, None, False)
            if isinstance(value, Unreadable):
                raise SpecError("in map, %s" % value)
        entries[_written(key)] = value
    return entries
