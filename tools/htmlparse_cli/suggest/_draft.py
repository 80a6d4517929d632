"""Draft a profile: every offer that is proved to work, as far as one page's limits hold them."""

from itertools import islice
from typing import Any, NamedTuple

from htmlparse_mp import LimitError, Limits, SpecError

from .._parsing import is_read_as_xml
from .._settings import without_comments
from .._terminal import to_json
from ._candidate import Field
from ._offer import Offer, identifier, unused
from ._offers import Offers
from ._proof import Prover
from ._survey import Survey
from ._wording import is_placeholder
from ._worth import Part, names_of, parts_of, without

_MOST_FIELDS = 128
_MOST_WEIGHED = 400
_VALUE_OVERHEAD = 8  # what a value counts against limits.results besides its bytes
_RECORD_OVERHEAD = 20  # with its key
_MOST_HALVINGS = 3
_MANY_ROWS = 32
_ROOM = Limits().results * 7 // 8  # so that the values may grow
_LONGEST_COMMENT = 100
_SHAPING = ("type", "decimal", "si_unit", "scale", "base", "publish")


class Draft(NamedTuple):
    profile: dict[str, Any]
    left_out: list[str]  # for lack of room
    secrets: list[str]
    is_whole: bool  # or else the page offers more than was looked at
    values: dict[str, Any]  # what each field gives now


def draft(survey: Survey, charset: str | None) -> Draft:
    """Of one page or reply. `fit` then makes it small enough for a board."""
    document = survey.document
    page = document.page
    offered = Offers(survey)
    offers = list(islice(offered, _MOST_WEIGHED + 1))
    is_whole = len(offers) <= _MOST_WEIGHED
    offers = [offer for offer in offers[:_MOST_WEIGHED] if not offered.secrets.are_in(offer)]
    fields, values, left_out = _proved(survey, offers)
    parts = parts_of(fields, values)
    count = _count_past_limits(parts)
    while count < len(parts) and not _work_together(survey, without(fields, parts[:count])):
        count += 1 + (len(parts) - count) // 4
    fields = without(fields, parts[:count])
    left_out += names_of(parts[:count], fields)

    titles = [document.text_of(node) for node in document.by_tag["title"][:1]]
    profile: dict[str, Any] = {"description": (titles and titles[0][:100]) or "A drafted profile"}
    if charset:
        profile["charset"] = charset
    if page.script and not document.json:
        profile["script"] = True
    elif not document.json and document.is_xml != is_read_as_xml(page.data):
        profile["xml"] = document.is_xml
    profile["fields"] = fields
    return Draft(profile, left_out, list(offered.secrets.names), is_whole, values)


def _proved(
    survey: Survey, offers: list[Offer]
) -> tuple[dict[str, Field], dict[str, Any], list[str]]:
    """The fields that work, their values, and the names of those past a limit."""
    prover = Prover(survey.document)

    def works(offer: Offer) -> bool:
        value = prover.value(offer.field, offer.has_gaps)
        if value is None:
            return offer.is_single and offer.has_gaps and is_placeholder(offer.shown)
        return not (offer.is_single and isinstance(value, str)) or value == offer.shown

    prover.run(field for offer in offers for field in (offer.field, offer.stricter) if field)
    # Records that are too large may fit with fewer columns.
    for _ in range(_MOST_HALVINGS):
        offers = [_halved(o) if prover.is_past_a_limit(o.field) else o for o in offers]
        prover.run(offer.field for offer in offers)
    # A text may look like a number, and yet be refused as one.
    offers = [o if works(o) or prover.is_past_a_limit(o.field) else _as_text(o) for o in offers]
    prover.run(offer.field for offer in offers)

    fields: dict[str, Field] = {}
    values: dict[str, Any] = {}
    left_out: list[str] = []
    for offer in offers:
        name = unused(identifier(offer.name), fields)
        if works(offer):
            fields[name] = offer.field | {"comment": _comment(offer.shown)}
            values[name] = prover.value(offer.field, offer.has_gaps)
            if offer.stricter and prover.value(offer.stricter) == values[name] is not None:
                fields[name] = offer.stricter | {"comment": _comment(offer.shown)}
            left_out += (f"{name}.{column}" for column in offer.left_out)
        elif prover.is_past_a_limit(offer.field):
            left_out.append(name)
    return fields, values, left_out


def _halved(offer: Offer) -> Offer:
    parts = parts_of({"": offer.field}, {"": [offer.typical] * _MANY_ROWS})
    gone = parts[: len(parts) // 2] if "fields" in offer.field else []
    left_out = (*offer.left_out, *(str(part.column) for part in gone))
    return offer._replace(field=without({"": offer.field}, gone)[""], left_out=left_out)


def _as_text(offer: Offer) -> Offer:
    def plain(field: Field) -> Field:
        return {k: v for k, v in field.items() if k not in _SHAPING or "type" not in field}

    field = plain(offer.field)
    if "fields" in field:
        field["fields"] = {name: plain(part) for name, part in field["fields"].items()}
    return offer._replace(field=field)


def _count_past_limits(parts: list[Part]) -> int:
    """How many of the least useful parts must go, for the rest to fit limits.results."""
    room = _ROOM
    kept: set[str] = set()
    for count in range(len(parts), 0, -1):
        part = parts[count - 1]
        room -= sum(_VALUE_OVERHEAD + len(str(value).encode()) for value in part.values)
        if part.column and part.field not in kept:
            room -= len(part.values) * _RECORD_OVERHEAD
        kept.add(part.field)
        if room < 0 or len(kept) > _MOST_FIELDS:
            return count
    return 0


def _work_together(survey: Survey, fields: dict[str, Field]) -> bool:
    page = survey.document.page
    runnable = {name: without_comments(field) for name, field in fields.items()}
    try:
        extractor = page.extractor(runnable)
        extractor.read(page.data)
    except (LimitError, SpecError):
        return False
    kinds = extractor.error_kinds.items()
    return all(kind == "partial" or kind != "limit" and "default" in fields[n] for n, kind in kinds)


def _comment(text: str) -> str:
    text = text or "no value"
    return "now: " + (text if len(text) <= _LONGEST_COMMENT else text[:_LONGEST_COMMENT] + "...")


def layout(profile: dict[str, Any]) -> str:
    """JSON with one field to a line, so that pruning is deleting lines."""

    def entries(members: dict[str, Any], indent: str) -> str:
        lines = (f"{indent}  {to_json(k)}: {member(k, v, indent)}" for k, v in members.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"

    def member(key: str, value: Any, indent: str) -> str:
        if key in ("login", "pages", "logout") and isinstance(value, list):
            inner = indent + "    "
            requests = (entries(it, inner) if "fields" in it else to_json(it) for it in value)
            return "[\n" + ",\n".join(inner + it for it in requests) + f"\n{indent}  ]"
        is_fields = key == "fields" and all(isinstance(part, dict) for part in value.values())
        if is_fields or isinstance(value, dict) and "fields" in value:
            return entries(value, indent + "  ")
        return to_json(value)

    return entries(profile, "")
