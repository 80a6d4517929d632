"""Which keys a field may have, and what each may hold."""

from htmlparse_core import SpecError

from .spelling import nearest

if False:
    from typing import Any

_RECORDS = ("fields", "key")
_PIECES = ("split", "part", "skip", "stride") + _RECORDS
SHAPING = ("match", "map", "type", "decimal", "base", "si_unit", "scale", "clock")
_NARROWING = ("within", "section", "after", "index", "all")

# Each locator, and the keys that go only with some.
LOCATORS = {
    "css": ("attr",) + _PIECES,
    "label": ("attr", "offset") + _PIECES,
    "column": ("attr", "row", "offset") + _PIECES,
    "table": _RECORDS,
    "input": _PIECES,
    "form": (),
    "js": ("path",) + _PIECES,
    "json": _PIECES,
    "between": _PIECES,
    "any": ("attr", "row", "offset", "path") + _PIECES,
    "each": _RECORDS,
}
_COMMON = _NARROWING + SHAPING + ("default", "publish")
_TEXTS = (
    "css label column table input form js json path each attr row key within section after split"
)
_PUBLISHING = (
    "name unit device_class icon entity_category state_class suggested_display_precision"
    " enabled_by_default force_update expire_after options"
)
_OTHER_NAMES = {"selector": "css", "xpath": "css", "regex": "match", "attribute": "attr"}
_LEAST = {"index": None, "part": None, "offset": 0, "skip": 0, "stride": 1}


def locator_of(spec: "dict[str, Any]", implied: "str | None") -> str:
    """Check the keys of a field, and return its locator."""
    known = _COMMON + tuple(LOCATORS) + LOCATORS["any"]
    for key in spec:
        if key in _PUBLISHING.split():
            raise SpecError(f'{key!r} belongs inside `publish`: "publish": {{"{key}": ...}}')
        if key not in known:
            guess = _OTHER_NAMES.get(str(key).strip().lower()) or nearest(str(key), known)
            hint = f"did you mean {guess!r}?" if guess else "docs/fields.md lists the keys"
            raise SpecError(f"{key!r} is no key of a field; {hint}")
    locators = [key for key in LOCATORS if key in spec] or [implied or ""]
    if len(locators) > 1:
        raise SpecError(
            f"it has two locators, {' and '.join(sorted(map(repr, locators)))}; keep one, and"
            " narrow it with `within`, or list both under `any`"
        )
    locator = locators[0]
    if not locator:
        raise SpecError(f"it needs one of the locators {', '.join(sorted(LOCATORS))}")
    for key, value in spec.items():
        if key != locator and key not in _COMMON and key not in LOCATORS[locator]:
            takers = ", ".join(sorted(n for n in LOCATORS if key in LOCATORS[n] and n != "any"))
            raise SpecError(f"{key!r} does not go with {locator!r}, but with {takers}")
        _check_value(key, value)
    if spec.get("all") and "index" in spec:
        raise SpecError("it has both `all` and `index`; keep one")
    return locator


def _check_value(key: str, value: "Any") -> None:
    wanted = None
    if key in _TEXTS.split():
        if not (isinstance(value, str) and value or key == "row" and type(value) is int):
            wanted = "a text that is not empty"
    elif key in _LEAST:
        least = _LEAST[key]
        if not (key == "offset" and value == "all"):
            if type(value) is not int or (least is not None and value < least):
                wanted = "a whole number" + ("" if least is None else f" from {least}")
    elif key == "all" and type(value) is not bool:
        wanted = "true or false"
    elif key == "fields" and not (isinstance(value, dict) and value):
        wanted = "a dict of names and fields"
    elif key == "any" and not (isinstance(value, (list, tuple)) and value):
        wanted = "a list of fields"
    elif key == "between":
        is_pair = isinstance(value, (list, tuple)) and len(value) == 2
        if not (is_pair and all(isinstance(text, str) and text for text in value)):
            wanted = "a list of two texts that are not empty"
    if wanted:
        raise SpecError(f"{key!r} must be {wanted}, not {value!r}")
