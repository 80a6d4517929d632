"""A name, a type, a unit and classes for a value, as a draft would give them."""

import re
from functools import lru_cache
from itertools import islice

from ..suggest._candidate import Field
from ..suggest._offer import Offer, identifier, single
from ..suggest._offers import Offers
from ..suggest._proof import Prover
from ..suggest._survey import Survey
from ._readings import Reading
from ._spots import Input, OneValue, ScriptValue

SHAPING = ("type", "decimal", "si_unit", "scale", "base", "map", "default", "publish")

_MOST_OFFERS = 400
_OWN_NAME = re.compile(r"""(?:[#.]|=")([\w-]+)"?\]?$|^(title)$""")


def described(
    survey: Survey, spot: OneValue, reading: Reading, field: Field, prover: Prover
) -> tuple[str, Field]:
    """Its name, and the keys that shape and publish it."""
    offer = _drafted(survey, reading, field)
    if not offer:
        name = _name(reading, field)
        mark = survey.script_decimal_mark if isinstance(spot, ScriptValue) else survey.decimal_mark
        offer = single(name, {}, reading.text, mark=mark)
    shaping = {key: offer.field[key] for key in SHAPING if key in offer.field}
    if isinstance(spot, Input) and spot.control.choices:  # the page's own words, or its values
        shaping = {}
    if isinstance(spot, ScriptValue) and not spot.literal.text:
        shaping["default"] = None
    elif "default" not in shaping:
        prover.run([field | shaping])
        if prover.value(field | shaping) is None:  # it looks like a number, and is refused as one
            shaping = {}
    return identifier(offer.name), shaping


def _drafted(survey: Survey, reading: Reading, field: Field) -> Offer | None:
    """A draft also knows a unit that stands apart, in the next cell or another member."""
    locators = [field, *(candidate.field for candidate in reading.candidates)]
    for offer in _offers(survey):
        locator = {key: value for key, value in offer.field.items() if key not in SHAPING}
        if offer.is_single and offer.shown == reading.text and locator in locators:
            return offer
    return None


@lru_cache(maxsize=4)
def _offers(survey: Survey) -> list[Offer]:
    return list(islice(Offers(survey), _MOST_OFFERS))


def _name(reading: Reading, field: Field) -> str:
    if reading.hint.strip():
        return reading.hint
    if "label" in field:
        return f"{field.get('section', '')} {field['label']}"
    if name := field.get("input") or field.get("js"):
        return f"{name} {field.get('part', '')}"
    if own := _OWN_NAME.search(field.get("css", "")):
        return own[1] or own[2]
    return str(field.get("after") or field.get("section") or "value")
