"""The fields that are proved to read a spot, the sturdiest first."""

from typing import NamedTuple

from .._errors import UserError
from ..suggest._candidate import Candidate, Field
from ..suggest._proof import Prover
from ..suggest._suggestions import _varied
from ..suggest._survey import Survey
from ._naming import described, drafted, field_name, split
from ._readings import Reading, readings
from ._spots import Input, OneValue, ScriptValue

_OF_THE_LIKELIEST = 4
_TRIED = 12


class Way(NamedTuple):
    name: str
    locator: Field
    shaping: Field  # with `publish`
    text: str  # what the locator gives now


def ways_to(survey: Survey, spot: OneValue) -> list[Way]:
    """Raises UserError if there is none."""
    if isinstance(spot, Input) and spot.control.kind == "password":
        raise UserError("That is a password, which the gateway never publishes.")
    prover = Prover(survey.document)
    ways: list[Way] = []
    meant = readings(survey, spot)
    prover.run(candidate.field for reading in meant for candidate in _worth_trying(reading))
    is_null = isinstance(spot, ScriptValue) and not spot.literal.text
    meant[:1] = [it._replace(drafted=drafted(survey, it, prover)) for it in meant[:1]]
    if meant and (offer := meant[0].drafted) and offer.shown != meant[0].text:
        ways.append(Way(field_name(offer.name), *split(offer.field), offer.shown))
    for reading in meant:
        found = _worth_trying(reading)
        if not is_null:  # then there is nothing to tell one field from another by
            found = [it for it in found if (prover.value(it.field) or "") == reading.text]
            found = _following_a_change(survey, reading, found)
        for field, _ in _varied(found, 1 if ways else _OF_THE_LIKELIEST):
            name, shaping = described(survey, spot, reading, field, prover)
            ways.append(Way(name, field, shaping, reading.text))
    if not ways:
        reason = next(iter(prover.past_limits.values()), "")
        raise UserError(f"No field can read that. {reason}".strip())
    checking = [it for it in _checking_the_unit(meant[0], prover) if it not in ways]
    return checking + ways


def _checking_the_unit(reading: Reading, prover: Prover) -> list[Way]:
    """Where the unit stands apart, the other ways would read a later 1.2 kW as 1.2 W."""
    offer = reading.drafted
    if not offer:
        return []
    field = offer.stricter or offer.field
    prover.run([field, offer.field])
    if "between" not in field or not prover.value(field) == prover.value(offer.field) is not None:
        return []
    return [Way(field_name(offer.name), *split(field), offer.shown)]


def _worth_trying(reading: Reading) -> list[Candidate]:
    """The last are positions, which work where all else fails."""
    ranked = sorted(reading.candidates, key=lambda candidate: candidate.risk)
    return ranked[:_TRIED] + ranked[_TRIED:][-2:]


def _following_a_change(
    survey: Survey, reading: Reading, candidates: list[Candidate]
) -> list[Candidate]:
    if not reading.mark or not candidates:
        return candidates
    prover = Prover(reading.mark.document(survey.document))
    prover.run(candidate.field for candidate in candidates)
    following = [it for it in candidates if prover.value(it.field) == reading.mark.text]
    # A pattern may refuse the changed text, and so shows too that it reads this place.
    return following or [it for it in candidates if prover.value(it.field) is None]
