"""Choose, of all the candidates, those that are proved to read the value."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._candidate import Candidate, Field
from ._cuts import Fit
from ._places import SOURCE, Place, Search
from ._proof import Prover
from ._survey import Survey
from ._types import shapings

_FIELDS_FOR_ONE_PLACE = 4
_FIELDS_FOR_EACH_OF_SEVERAL = 2
_CANDIDATES_TRIED = 12
_PLACES_WEIGHED = 50  # of each kind, beyond those to be shown


class Suggestion(NamedTuple):
    place: Place
    texts: list[Candidate]  # which give the value as it is, best first
    typed: list[tuple[Field, Any]]  # the best of them with a `type`, and what that gives

    @property
    def rank(self) -> float:
        return self.place.unlikeliness + self.texts[0].risk


@dataclass
class Outcome:
    value: str
    suggestions: list[Suggestion]
    unshown: int  # how many more places there are
    failure: str  # why a place that has the value gave no field

    @property
    def is_convincing(self) -> bool:
        places = (suggestion.place for suggestion in self.suggestions)
        return any(place.fit <= Fit.PIECE and place.kind != SOURCE for place in places)

    def fields(self) -> list[Field]:
        ranked = [
            (suggestion.place.unlikeliness + risk, field)
            for suggestion in self.suggestions
            for field, risk in suggestion.texts
        ]
        ranked.sort(key=lambda entry: entry[0])
        typed = [field for suggestion in self.suggestions for field, _ in suggestion.typed]
        return [field for _, field in ranked] + typed


def suggest(survey: Survey, value: str, most: int) -> Outcome:
    """The outcome's value is the page's own spelling, such as 21.50 for 21.5, if that is surer."""
    outcome = _as_spelt(survey, value, most)
    if not outcome.is_convincing and (spelling := _longer_spelling(survey, value)):
        other = _as_spelt(survey, spelling, most)
        if _best_fit(other) <= min(_best_fit(outcome), Fit.WORD):
            for it in other.suggestions:  # 0900 looks hexadecimal, but the user has read it as 900
                it.typed[:] = [typed for typed in it.typed if "base" not in typed[0]]
            return other
    return outcome


def _best_fit(outcome: Outcome) -> Fit:
    return min((it.place.fit for it in outcome.suggestions), default=Fit.FRAGMENT)


def _longer_spelling(survey: Survey, value: str) -> str | None:
    """The same number with a plus or more zeros, which a field must not cut off a later one."""
    number = re.fullmatch(r"(-?)([0-9]+)(\.[0-9]+)?", value)
    if not number:
        return None
    sign = number[1] or r"\+?"
    padding = "0*" if value.strip("01") else ""  # 0010 may be four relays
    fraction = re.escape(number[3]) + "0*" if number[3] else r"(?:\.0+)?"
    pattern = rf"(?<![\w.+-])(?<!\d[,:/]){sign}{padding}{number[2]}{fraction}(?![.:/-]?\d)"
    texts = survey.document.text, survey.document.source
    return next((it for text in texts for it in re.findall(pattern, text) if it != value), None)


def _as_spelt(survey: Survey, value: str, most: int) -> Outcome:
    search, prover = Search(survey, value), Prover(survey.document)
    places = search.places(most + _PLACES_WEIGHED)
    likely = [place for place in places if place.fit < Fit.FRAGMENT]
    found = _proved(prover, likely, value, most)
    unshown = search.count - most if len(likely) > most else 0
    if not found:
        resorts = search.last_resorts(most)
        fragments = [place for place in places + resorts if place.fit == Fit.FRAGMENT]
        found = _proved(prover, [p for p in resorts if p.fit < Fit.FRAGMENT], value, most)
        found = found or _proved(prover, fragments, value, most)
    failure = next(iter(prover.past_limits.values()), "")
    return Outcome(value, found, unshown, failure)


def _proved(prover: Prover, places: list[Place], value: str, most: int) -> list[Suggestion]:
    """Most often in one pass: more are made only for the places whose best candidates fail."""
    places = sorted(places, key=lambda place: place.unlikeliness + place.candidates[0].risk)[:most]
    count = _FIELDS_FOR_ONE_PLACE if len(places) == 1 else _FIELDS_FOR_EACH_OF_SEVERAL
    types = shapings(value)

    def typed(best: Candidate) -> list[Field]:
        return [] if "map" in best.field else [best.field | keys for keys in types]

    def working(place: Place) -> list[Candidate]:
        return _varied([c for c in place.candidates if prover.value(c.field) == value], count)

    prover.run(
        field
        for place in places
        for field in [c.field for c in _varied(place.candidates, count)]
        + typed(place.candidates[0])
    )
    prover.run(
        candidate.field
        for place in places
        if working(place)[:1] != place.candidates[:1]
        for candidate in place.candidates[:_CANDIDATES_TRIED] + place.candidates[-2:]
    )
    proved = [(place, texts) for place in places if (texts := working(place))]
    prover.run(field for _, texts in proved for field in typed(texts[0]))

    suggestions, seen = [], []
    for place, texts in proved:
        if texts[0].field not in seen:
            seen.append(texts[0].field)
            values = [(field, prover.value(field)) for field in typed(texts[0])]
            suggestions.append(Suggestion(place, texts, [v for v in values if v[1] is not None]))
    return sorted(suggestions, key=lambda suggestion: suggestion.rank)


def _varied(candidates: list[Candidate], count: int) -> list[Candidate]:
    """The best of each locator, so that a second field is a real alternative to the first."""
    best: dict[str, Candidate] = {}
    for candidate in candidates:
        locator = next(iter(candidate.field.items()))
        best.setdefault(f"{locator} {'split' in candidate.field}", candidate)
    return list(best.values())[:count]
