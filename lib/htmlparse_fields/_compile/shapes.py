"""Check the shaping keys, and compile them for _values/shape_builder.py.

A compiled shape has the keys that the field has. `scale` becomes digits and a power of ten, `match`
gains its checked spelling, and a `map` has text for keys and for values that `type` is to read.
"""

import re

from htmlparse_core import SpecError
from htmlparse_core._modules import load

from .._values.shape_builder import build_shape

if False:
    from typing import Any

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
_NUMBERS = ("int", "float", "exact")
_SHORT_TEXT = 64


def compile_shape(spec: "dict[str, Any]") -> "dict[str, Any]":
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
    shape = {} if kind in ("text", "bytes", "bool") else _number_keys(spec)
    if "type" in spec:
        shape["type"] = kind
    if "map" in spec:
        shape["map"] = _entries(spec)
    if "match" in spec:
        source = _text(spec, "match")
        if kind == "bytes" and "map" not in spec and max(source) > "\x7f":
            raise SpecError("match must be ASCII with type bytes")
        patterns = load("htmlparse_fields._compile.patterns")
        shape["match"] = patterns.compile_pattern(source, kind in _NUMBERS and "map" not in spec)
    if "map" in spec and "type" in spec:
        build_shape(shape, float)  # so that a bad entry shows before a page needs it
    return shape


def modules_for(shape: "dict[str, Any]") -> "list[str]":
    """Those in _values/ that building the shape loads."""
    kind = shape.get("type", "text")
    needs = (
        ("shape_builder", True),
        ("plain", kind != "seconds" or "map" in shape),
        ("charsets", kind == "bytes"),
        ("durations", kind == "seconds"),
        ("exact", "scale" in shape or "si_unit" in shape),
        ("prefixes", "base" in shape or "si_unit" in shape),
        ("patterns", "match" in shape),
        ("backtracking", _is_slow(shape)),
    )
    return [module for module, is_needed in needs if is_needed]


def warnings_for(shapes: "list[dict[str, Any]]") -> "list[str]":
    """What `check` has to say of a program's "shapes"."""
    return [
        "match %r can try a text in very many ways, so it is slow and may fail on a long one: put"
        " no repeat inside another, and write [^:]* or the like in place of .*" % shape["match"][0]
        for shape in shapes
        if _is_slow(shape)
    ]


def _is_slow(shape: "dict[str, Any]") -> bool:
    bounds = shape.get("match", ())[3:]
    return bool(bounds) and bounds[0] < _SHORT_TEXT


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


def _number_keys(spec: "dict[str, Any]") -> "dict[str, Any]":
    mark = _text(spec, "decimal")
    if mark not in ("", ".", ","):
        raise SpecError('decimal must be "." or ","')
    unit = _text(spec, "si_unit")
    base = spec.get("base", 10)
    if type(base) is not int or not 2 <= base <= 36 or base != 10 and (mark or unit):
        raise SpecError("base must be from 2 to 36, without decimal or si_unit")
    if spec.get("clock") not in (None, "h:mm", "m:ss"):
        raise SpecError('clock must be "h:mm" or "m:ss"')
    keys = {key: spec[key] for key in "decimal si_unit clock".split() if key in spec}
    if base != 10:
        keys["base"] = base
    if "scale" in spec:
        keys["scale"] = _scale(spec["scale"])
    return keys


def _scale(scale: object) -> "list[Any]":
    """The factor as the text of its digits, and a power of ten."""
    text = _written(scale).lower()
    written = len(text) < 40 and re.match(r"(-?[0-9]*)\.?([0-9]*)(?:e([-+]?[0-9][0-9]?))?$", text)
    if not written or not (written.group(1) + written.group(2)).strip("-0"):
        raise SpecError("scale must be a number other than 0, such as 0.1")
    digits = int(written.group(1) + written.group(2))
    power = int(written.group(3) or 0) - len(written.group(2))
    while digits % 10 == 0:
        digits //= 10
        power += 1
    return [str(digits), power]


def _written(value: object) -> str:
    """A JSON value as its author wrote it. MicroPython's repr can add digits to a float."""
    if isinstance(value, float):
        for digits in range(6, 18):
            text = "%.*g" % (digits, value)
            if float(text) == value:
                return text
    return value if isinstance(value, str) else str(value).lower()


def _entries(spec: "dict[str, Any]") -> "dict[str, Any]":
    if not isinstance(spec["map"], dict) or not spec["map"]:
        raise SpecError('map must be a dict, such as {"On": 1, "Off": 0}')
    entries = {}
    for key, value in spec["map"].items():
        if "type" in spec and value is not None:
            if isinstance(value, (list, dict)):
                raise SpecError("map has a list or dict, so it can have no type")
            if not isinstance(value, (str, bool)):
                value = _written(value).replace(".", spec.get("decimal", "."))
        entries[_written(key)] = value
    return entries
