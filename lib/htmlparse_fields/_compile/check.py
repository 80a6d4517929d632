"""Check a field, and parse its selectors and shaping.

It comes out as a dict of its keys and these:

    name, locator, sought   the last describes it in messages
    shape                   see shapes.py
    css, each, form, within parsed selectors
    steps                   see paths.py
    any, fields             lists of such dicts
"""

from htmlparse_core import SpecError
from htmlparse_core._modules import load

from .keys import LOCATORS, SHAPING, locator_of
from .paths import check_path, has_records, with_own_name
from .shapes import compile_shape

if False:
    from typing import Any, TypeAlias

    Spec: TypeAlias = dict[str, Any]

_DESCRIBING = ("path", "attr", "row", "within", "section", "after")


def named(fields: "Any") -> "dict[Any, Any]":
    if not isinstance(fields, dict):
        raise SpecError('the fields must be a dict of names and fields, such as {"model": "title"}')
    return fields


def check_field(name: object, spec: "Any", parent: "Any" = None, depth: int = 0) -> "Spec":
    try:
        if not isinstance(name, str):
            raise SpecError("its name must be a text")
        return _check(name, _as_dict(spec), parent, depth)
    except (SpecError, UnicodeError) as error:
        raise SpecError(f"field {name!r}: {error}")


def _check(name: str, spec: "Spec", parent: "Any", depth: int) -> "Spec":
    if depth > 3:
        raise SpecError("fields may nest only 3 deep")
    if parent and "stride" in parent:
        locator = _piece(spec, parent["stride"])
    else:
        # With no locator, a sub-field of `each` reads the record's own element.
        locator = locator_of(spec, "css" if parent and "each" in parent else None)
    spec = with_own_name(spec)
    checked: Spec = {"name": name, "locator": locator}
    checked.update(spec)
    if locator == "any":
        checked["any"] = []
        for choice in spec["any"]:  # a comprehension would take a stack frame
            choice = _inheriting(_as_dict(choice), spec)
            checked["any"].append(_check(name, choice, parent, depth + 1))
        return checked

    check_path(spec, parent, checked)
    keys = [key for key in (locator,) + _DESCRIBING if key in spec]
    checked["sought"] = " ".join(f"{key} {_shown(spec[key])}" for key in keys) or "its element"
    for key in "css", "each", "form", "within":
        if key in spec:
            checked[key] = selectors = load("htmlparse_fields._compile.css").parse(spec[key])
            if selectors[-1][0] and key in ("form", "within"):
                raise SpecError(
                    f"`{key}` cannot use :last-child or :last-of-type; use `section` or `index`"
                )
    if any(key in spec for key in SHAPING):
        if "fields" in spec:
            raise SpecError("shaping keys such as `type` belong in its sub-fields")
        checked["shape"] = compile_shape(spec)
    if locator != "part":
        _check_records(spec, locator)
    if "fields" in spec:
        checked["fields"] = []
        for name, part in spec["fields"].items():  # a comprehension would take a stack frame
            checked["fields"].append(check_field(name, part, spec, depth + 1))
    return checked


def _check_records(spec: "Spec", locator: str) -> None:
    cuts = [key for key in LOCATORS["json"] if key in spec]
    if locator == "each" and "fields" not in spec:
        raise SpecError('`each` needs `fields`; for a list of texts, use `css` with "all": true')
    if cuts and locator not in ("each", "table") and not has_records(spec):
        if "split" not in spec and locator not in ("js", "json"):
            raise SpecError(f"`{cuts[0]}` needs `split`, the separator to cut at")
        if cuts[-1] not in ("split", "part"):
            if "part" in spec or "stride" not in spec or "fields" not in spec:
                raise SpecError("records of pieces need `stride` and `fields`, and no `part`")
    if "key" in spec and "fields" in spec and spec["key"] not in spec["fields"]:
        names = ", ".join(map(str, spec["fields"]))
        raise SpecError(f"the key {spec['key']!r} is none of its fields: {names}")


def _piece(spec: "Spec", stride: int) -> str:
    part = spec.get("part")
    if type(part) is not int or not 0 <= part < stride:
        raise SpecError(f"it needs a `part` from 0 to {stride - 1}")
    for key in spec:
        if key not in SHAPING + ("part", "default", "publish"):
            raise SpecError(f"{key!r} is no key of a piece: it takes `part` and shaping")
    return "part"


def _shown(value: "Any") -> str:
    """As repr(), which on older firmware makes letters beyond ASCII unreadable."""
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(_shown, value)) + "]"
    return "'" + value.replace("\n", "\\n") + "'" if isinstance(value, str) else str(value)


def _as_dict(spec: "Any") -> "Spec":
    if isinstance(spec, str):
        return {"css": spec}
    if not isinstance(spec, dict):
        raise SpecError(f"it must be a selector, or a dict with a locator, not {spec!r}")
    return spec


def _inheriting(choice: "Spec", whole: "Spec") -> "Spec":
    """A choice of `any`, with the keys beside `any` that it does not have itself."""
    spec = {key: whole[key] for key in whole if key not in LOCATORS}
    if "index" in choice or "all" in choice:
        spec.pop("index", None)
        spec.pop("all", None)
    spec.update(choice)
    return spec
