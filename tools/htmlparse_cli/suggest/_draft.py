"""Draft a profile: every offer that is proved to work, as far as one page's limits hold them."""

from collections.abc import Iterable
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

_MOST_FIELDS = 128
_VALUE_OVERHEAD = 8  # what a value counts against limits.results besides its bytes
_ROOM = Limits().results * 7 // 8  # so that the values may grow
_LONGEST_COMMENT = 100
_SHAPING = ("type", "decimal", "si_unit", "publish")


class Draft(NamedTuple):
    profile: dict[str, Any]
    left_out: list[str]  # for lack of room
    secrets: list[str]
    is_whole: bool  # or else the page offers more than was looked at


def draft(survey: Survey, charset: str | None) -> Draft:
    document = survey.document
    page = document.page
    offered = Offers(survey)
    offers = list(islice(offered, _MOST_FIELDS + 1))
    is_whole = len(offers) <= _MOST_FIELDS
    del offers[_MOST_FIELDS:]
    prover = Prover(document)
    prover.run(offer.field for offer in offers)
    # A text may look like a number, and yet be refused as one.
    offers = [o if prover.value(o.field, o.has_gaps) is not None else _as_text(o) for o in offers]
    prover.run(offer.field for offer in offers)

    fields: dict[str, Field] = {}
    left_out, room = [], _ROOM
    for offer in offers:
        value = prover.value(offer.field, offer.has_gaps)
        name = unused(identifier(offer.name), fields)
        if value is None or offer.is_single and isinstance(value, str) and value != offer.shown:
            if prover.is_past_a_limit(offer.field):
                left_out.append(name)
        elif (size := _size(offer.shown if offer.is_single else value)) > room:
            left_out.append(name)
        else:
            room -= size
            fields[name] = offer.field | {"comment": _comment(offer.shown)}
    while fields and not _work_together(survey, fields):
        left_out += [fields.popitem()[0] for _ in range(1 + len(fields) // 4)]

    titles = [document.text_of(node) for node in document.by_tag["title"][:1]]
    profile: dict[str, Any] = {"description": (titles and titles[0][:100]) or "A drafted profile"}
    if charset:
        profile["charset"] = charset
    if page.script and not document.json:
        profile["script"] = True
    elif not document.json and document.is_xml != is_read_as_xml(page.data):
        profile["xml"] = document.is_xml
    profile["fields"] = fields
    return Draft(profile, left_out, list(offered.secrets.names), is_whole)


def _as_text(offer: Offer) -> Offer:
    def plain(field: Field) -> Field:
        return {key: value for key, value in field.items() if key not in _SHAPING}

    field = plain(offer.field)
    if "fields" in field:
        field["fields"] = {name: plain(part) for name, part in field["fields"].items()}
    return offer._replace(field=field)


def _size(value: Any) -> int:
    if isinstance(value, dict | list):
        items: Iterable[Any] = value.values() if isinstance(value, dict) else value
        return _VALUE_OVERHEAD + sum(map(_size, items))
    return _VALUE_OVERHEAD + len(str(value).encode())


def _work_together(survey: Survey, fields: dict[str, Field]) -> bool:
    page = survey.document.page
    runnable = {name: without_comments(field) for name, field in fields.items()}
    try:
        extractor = page.extractor(runnable)
        extractor.read(page.data)
    except (LimitError, SpecError):
        return False
    return set(extractor.error_kinds.values()) <= {"partial"}


def _comment(text: str) -> str:
    return "now: " + (text if len(text) <= _LONGEST_COMMENT else text[:_LONGEST_COMMENT] + "...")


def layout(profile: dict[str, Any]) -> str:
    """JSON with one field to a line, so that pruning is deleting lines."""

    def entries(members: dict[str, Any], indent: str) -> str:
        lines = (f"{indent}  {to_json(k)}: {member(k, v, indent)}" for k, v in members.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"

    def member(key: str, value: Any, indent: str) -> str:
        is_fields = key == "fields" and all(isinstance(part, dict) for part in value.values())
        if is_fields or isinstance(value, dict) and "fields" in value:
            return entries(value, indent + "  ")
        return to_json(value)

    return entries(profile, "")
