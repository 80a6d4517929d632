"""Which entities a device's fields could ever have, so that ../_mqtt/ghosts.py can remove others.

For each field, and each "field.sub-field" of its records, there are two bits at every depth of a
value's path: for a sensor and for a binary sensor. Where the page decides, both are set.
Paths that end in a name which only the page knows, such as a form's control, are under "field.*".
"""

from .._system import const

if False:
    from typing import Any

    from .settings import Settings

_SENSORS = const(0b0101010101)
_BINARY_SENSORS = const(0b1010101010)
_ALL = const(0b1111111111)
_VALUE_OR_ITEM = const(0b1111)  # what lies deeper in a list gets no entity


def outline_of(device: "Settings") -> "dict[str, int]":
    outline = {name + end: _ALL for name in device.get("computed", ()) for end in ("", ".*")}

    def add(field: str, bits: int) -> None:
        outline[field] = outline.get(field, 0) | bits

    for page in device["pages"]:
        for name, field in page["fields"].items():
            for spec in () if name.startswith("_") else _choices(field):
                bits = _bits(spec, 1)
                add(name, bits)
                if _spells_out_holders(spec) or "table" in spec and "fields" not in spec:
                    add(name + ".*", bits)
                elif "form" in spec:
                    add(name + ".*", bits & _VALUE_OR_ITEM)
                # With neither key, they are a list of records, which gets no entities.
                depths = [3] * ("key" in spec) + [2] * ("index" in spec)
                for sub_name, sub in spec.get("fields", {}).items():
                    for choice in _choices(sub):
                        for depth in depths:
                            add(name + "." + sub_name, _bits(choice, depth))
    return outline


def _choices(spec: "Any") -> "list[Settings]":
    if not isinstance(spec, dict):
        return [{"css": spec}]
    shared = {key: spec[key] for key in spec if key != "any" and spec[key] is not None}
    if "any" not in spec:
        return [shared]
    return [dict(shared, **it) for choice in spec["any"] for it in _choices(choice)]


def _spells_out_holders(spec: "Settings") -> bool:
    given = [spec.get("default")] + list((spec.get("map") or {}).values())
    return any(isinstance(it, (list, dict)) for it in given)


def _bits(spec: "Settings", depth: int) -> int:
    from_here, here = _ALL << 2 * (depth - 1) & _ALL, 3 << 2 * (depth - 1)
    if _spells_out_holders(spec):
        return from_here
    bits = here if "default" in spec else 0
    if depth == 1 and "fields" in spec:  # sub-fields answer for themselves
        return bits and _VALUE_OR_ITEM
    if depth == 1 and "table" in spec:
        return bits | (_ALL << 4 & _ALL if "key" in spec else 0)
    if "fields" in spec or "table" in spec or "form" in spec:
        return bits | from_here
    if depth == 1:
        from_here = _VALUE_OR_ITEM
    is_text = "css" in spec or "between" in spec  # the others may meet a control, or an array
    kinds = _SENSORS if is_text and "map" not in spec or "type" in spec else _ALL
    if spec.get("type") == "bool":
        kinds = _BINARY_SENSORS
    if spec.get("all") or spec.get("offset") == "all":
        return bits | kinds & from_here & ~here
    return bits | kinds & (here if is_text and "split" not in spec else from_here)
