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
_NUMBERS_FIRST = re.compile(r"((?:\d+_)+)(.*\D.*)")


def drafted(survey: Survey, reading: Reading, prover: Prover) -> Offer | None:
    """The draft's field for this text, or for the number in it.

    It also knows a name or a unit that stands apart: on the line before, or in the next cell.
    """
    offers = [it for it in _offers(survey) if it.is_single and it.shown in reading.text]
    locators = [candidate.field for candidate in reading.candidates]
    for offer in offers:
        if offer.shown == reading.text and split(offer.field)[0] in locators:
            return offer
    offers = [it for it in offers if it.shown == reading.text or it.shown and "type" in it.field]
    if not reading.mark or not offers:
        return None
    changed = Prover(reading.mark.document(survey.document))
    for each in prover, changed:
        each.run(offer.field for offer in offers)
    following = (
        it for it in offers if changed.value(it.field) not in (None, prover.value(it.field))
    )
    return next(following, None)


def split(field: Field) -> tuple[Field, Field]:
    """The keys that find its text, and those that shape and publish it."""
    shaping = {key: field[key] for key in SHAPING if key in field}
    return {key: it for key, it in field.items() if key not in shaping}, shaping


def described(
    survey: Survey, spot: OneValue, reading: Reading, field: Field, prover: Prover
) -> tuple[str, Field]:
    """Its name, and the keys that shape and publish it."""
    offer = reading.drafted
    if not offer or offer.shown != reading.text:
        mark = survey.script_decimal_mark if isinstance(spot, ScriptValue) else survey.decimal_mark
        offer = single(_name(reading, field), {}, reading.text, mark=mark)
    shaping = split(offer.field)[1]
    if isinstance(spot, Input) and spot.control.choices:  # the page's own words, or its values
        shaping = {}
    if isinstance(spot, ScriptValue) and not spot.literal.text:
        shaping["default"] = None
    elif "default" not in shaping:
        prover.run([field | shaping])
        if prover.value(field | shaping) is None:  # it looks like a number, and is refused as one
            shaping = {}
    return field_name(offer.name), shaping


def field_name(words: str) -> str:
    """A row's number goes last: `snr_14`."""
    name = identifier(words)
    found = _NUMBERS_FIRST.fullmatch(name)
    return f"{found[2]}_{found[1][:-1]}" if found else name


@lru_cache(maxsize=4)
def _offers(survey: Survey) -> list[Offer]:
    return list(islice(Offers(survey), _MOST_OFFERS))


def _name(reading: Reading, field: Field) -> str:
    if reading.hint.strip():
        return f"{reading.hint} {field.get('part', '') if 'json' in field else ''}"
    if "label" in field:
        return f"{field.get('section', '')} {field['label']} {field.get('offset', '')}"
    if name := field.get("input") or field.get("js"):
        return f"{name} {field.get('part', '')}"
    if own := _OWN_NAME.search(field.get("css", "")):
        return own[1] or own[2]
    return str(field.get("after") or field.get("section") or "value")
