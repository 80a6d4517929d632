"""The `type`, `decimal` and `si_unit` that suit a text."""

import re

from ._candidate import Field
from ._wording import MEASURE, is_address, is_state

_DURATION = re.compile(
    r"\d+:\d\d:\d\d|\d ?(?:d|h|(?:sec|second|min|minute|hr|hour|day|week)s?|Tage?|Std)\b", re.I
)
_HEX = re.compile(r"0[xX][0-9a-fA-F]+|(?=0\d{3}|.*\d)(?=0\d{3}|.*[A-F])[0-9A-F]{4,16}")
_PREFIXED = re.compile(r"[mkMGT]?(Wh?|VA?|Ah?|Hz|bps)")
_ONE_NUMBER = re.compile(r"(?:[-+−–] ?)?\.?\d[\d.,']* ?(?:[^\d\s]\D{0,11}[23]?)?")
_GROUPED = r"[1-9]\d{0,2}(?:%s\d{3})+"
_FLOAT_DIGITS = 7


def decimal_marks(number: str) -> list[Field]:
    """One entry for each way to read the number."""
    digits = number.lstrip("-+−– ")
    if "," in digits and "." in digits:
        return [{"decimal": "," if digits.rfind(",") > digits.rfind(".") else "."}]
    if re.fullmatch(_GROUPED % ",", digits):
        return [{"decimal": "."}] + [{"decimal": ","}] * (digits.count(",") == 1)
    if "," in digits or digits.count(".") > 1 and re.fullmatch(_GROUPED % r"\.", digits):
        return [{"decimal": ","}]
    return [{}] if digits.count(".") < 2 else []


def si_unit(unit: str) -> str | None:
    """The unit less its prefix, if it is one that devices rescale: 900 W, and then 1.2 kW."""
    found = _PREFIXED.fullmatch(unit)
    return found[1] if found else None


def shapings(text: str) -> list[Field]:
    """Likeliest first. The library has the last word, when they are run."""
    if _DURATION.search(text):
        return [{"type": "seconds"}]
    if is_address(text):
        return []
    if is_state(text):
        return [{"type": "bool"}]
    ways: list[Field] = [{"type": "int", "base": 16}] if _HEX.fullmatch(text) else []
    measure = MEASURE.match(text)
    if not measure or not _ONE_NUMBER.fullmatch(text):
        return ways
    number = measure["number"]
    for mark in decimal_marks(number):
        if mark.get("decimal", ".") not in number:
            kind = "int"
        else:
            kind = "exact" if sum(map(str.isdigit, number)) > _FLOAT_DIGITS else "float"
        ways.append({"type": kind} | mark)
        if unit := si_unit(text[measure.end("number") :].strip()):
            ways.append({"type": "float"} | mark | {"si_unit": unit})
    return ways
