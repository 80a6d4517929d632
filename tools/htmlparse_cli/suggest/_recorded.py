"""`suggest` for a recording: the reply that holds a value, or a profile of all that hold any."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from .._page_stream import Page
from .._terminal import to_json
from ..har import Exchange
from ..har.plan import HIDDEN, Plan, Reading, listed
from ._candidate import Field
from ._draft import Draft, draft
from ._fit import fit
from ._offer import identifier, unused
from ._ready import lend_units
from ._suggestions import Outcome, Suggestion, suggest
from ._survey import Survey

_LARGEST_REPLY = 1_000_000
_MOST_PARSED = 3_000_000  # bytes in all, as parsing is slow on CPython
_MOST_MARKS = 60_000  # tags and commas in all, which cost far more than other bytes
_MOST_REPLIES = 60
_MOST_FUNCTIONS = 3  # in a script that is there for its data
_FURNITURE = re.compile(
    r"(?:^|[/_.-])(?:lang(?:uage)?s?|i18n|l10n|locales?|translations?|dict|help|menu|manifest|nav"
    r"|jquery|bootstrap|min|templates?)(?:[/_.-]|$)",
    re.IGNORECASE,
)
_VAGUE = re.compile(r"(?:values?|rows|data|items|list|results?|channels|table)(?:_\d+)?")
_ACKNOWLEDGES = re.compile(
    r"(?:success|ok|done|res(?:ult|ponse)?|ret(?:urn)?|status|err(?:or|no)?|msg|message|)_?(?:code)?"
    r"=(?:true|ok|success|done|accepted|0|0\.0|200(?:\.0)?)",
    re.IGNORECASE,
)
_OPTIONS = ("charset", "script", "xml")


class Finding(NamedTuple):
    reading: Reading
    survey: Survey
    outcome: Outcome


def find(plan: Plan, value: str, most: int, charset: str | None) -> tuple[list[Finding], list[str]]:
    """The replies that have the value, the likeliest first; and those too large to search."""
    # Markup or an escape may stand between its parts.
    parts = [part.encode() for part in re.findall("[0-9A-Za-z]+", value)]
    candidates = [
        reading._replace(exchange=each)
        for reading in plan.readings
        # A reading changes from one poll to the next.
        for each in [next((it for it in reading.replies[::-1] if _has(it, value, parts)), None)]
        if each
    ]
    chosen, skipped = _affordable(candidates)
    findings = []
    for reading in chosen:
        survey = Survey(_page(plan, reading.exchange, charset))
        outcome = suggest(survey, value, most)
        outcome.suggestions = list(filter(None, map(_without_secrets, outcome.suggestions)))
        if outcome.suggestions or outcome.failure:
            findings.append(Finding(reading, survey, outcome))
    findings.sort(key=_rank)
    if findings and _rank(findings[0])[:2] == (False, False):
        findings = [it for it in findings if it.outcome.is_convincing]
    return findings[:most], skipped


def _has(exchange: Exchange, value: str, parts: list[bytes]) -> bool:
    data = exchange.page().data
    is_number = re.fullmatch(r"[-+]?\d+[.,]\d+", value)
    return value.encode() in data if is_number else all(part in data for part in parts)


def _rank(finding: Finding) -> tuple[bool, bool, bool, float]:
    reading, _, outcome = finding
    risk = outcome.suggestions[0].rank if outcome.suggestions else float("inf")
    is_code = _is_furniture(reading.exchange)
    return not outcome.is_convincing, is_code, bool(reading.may_change), risk


def _without_secrets(suggestion: Suggestion) -> Suggestion | None:
    texts = [it for it in suggestion.texts if not _leans_on_a_secret(it.field)]
    typed = [it for it in suggestion.typed if not _leans_on_a_secret(it[0])]
    return suggestion._replace(texts=texts, typed=typed) if texts else None


def _leans_on_a_secret(anything: Any) -> bool:
    return HIDDEN.lower() in to_json(anything).lower()


def _page(plan: Plan, exchange: Exchange, charset: str | None) -> Page:
    page = plan.secrets.hide_in_page(exchange.page(charset))
    # Devices serve scripts and XML under any type.
    if re.match(rb"\s*(?:var|let|const)\s", page.data):
        return replace(page, script=True)
    return page


def _is_furniture(exchange: Exchange) -> bool:
    """A library, a translation or a menu."""
    is_script = exchange.is_script_file or "script" in exchange.content_type
    has_code = len(re.findall(rb"\bfunction\b|=>", exchange.body or b"")) > _MOST_FUNCTIONS
    return bool(_FURNITURE.search(exchange.path)) or is_script and has_code


def _affordable(readings: list[Reading]) -> tuple[list[Reading], list[str]]:
    """Those that there is time for, in their order; and the titles of the rest."""

    def size(reading: Reading) -> int:
        return len(reading.exchange.body or b"")

    # Each path has a turn before any has another, so that a log's many pages crowd out nothing.
    turns: Counter[str] = Counter()
    ranks = {}
    for reading in sorted(readings, key=size):
        exchange = reading.exchange
        turns[exchange.path] += 1
        ranks[reading] = _is_furniture(exchange), turns[exchange.path], size(reading)
    chosen: set[int] = set()
    room, marks_left = _MOST_PARSED, _MOST_MARKS
    for reading in sorted(readings, key=ranks.__getitem__):
        marks = sum(map((reading.exchange.body or b"").count, b"<,"))
        fits = size(reading) <= min(room, _LARGEST_REPLY) and marks <= marks_left
        if fits and len(chosen) < _MOST_REPLIES:
            chosen.add(reading.exchange.number)
            room -= size(reading)
            marks_left -= marks
    skipped = [it.title for it in readings if it.exchange.number not in chosen]
    return [it for it in readings if it.exchange.number in chosen], skipped


class RecordedDraft(NamedTuple):
    profile: dict[str, Any] | None
    notes: list[str]


def draft_recording(plan: Plan, charset: str | None, board: str, ready: list[str]) -> RecordedDraft:
    safe = (it for it in plan.readings if not it.may_change and not _is_furniture(it.exchange))
    # Some devices answer every path with the same page.
    readings, skipped = _affordable(list({it.exchange.body: it for it in safe}.values()))
    drafts = {reading: _draft_of(plan, reading.exchange, charset) for reading in readings}
    notes = list(_left_out(list(drafts.values()), skipped))
    drafts = {reading: it for reading, it in drafts.items() if it.profile["fields"]}
    if not drafts:
        return RecordedDraft(None, [*plan.profile([])["comment"], *notes])

    pages = []
    values: dict[str, Any] = {}
    for reading, each in drafts.items():
        fields = {}
        for name, field in each.profile["fields"].items():
            is_shared = sum(name in other.profile["fields"] for other in drafts.values()) > 1
            own = unused(_name_in(reading, name, is_shared), values)
            fields[own], values[own] = field, each.values.get(name)
        lend_units(ready, fields)
        options = {key: each.profile[key] for key in _OPTIONS if key in each.profile}
        pages.append((reading, options | {"fields": fields}))
    profile = plan.profile(pages)
    notes = profile.pop("comment") + notes
    fitted = fit(profile, values, board)
    notes = plan.secrets.hide_in_json([*notes, *fitted.sentences()])
    body = {key: value for key, value in fitted.profile.items() if key != "comment"}
    return RecordedDraft(
        {"description": _description(plan, drafts), "comment": notes} | body, notes
    )


def _draft_of(plan: Plan, exchange: Exchange, charset: str | None) -> Draft:
    page = _page(plan, exchange, charset)
    declared = charset or (exchange.charset if exchange.needs_charset else None)
    each = draft(Survey(page), declared)
    fields = each.profile["fields"]
    for name, field in list(fields.items()):
        if field.get("css") == "title" or _is_envelope(field, each.values.get(name)):
            del fields[name]
        elif not _drop_secrets(field, each.values.get(name)):
            del fields[name]
            each.secrets.append(name)
    if all(_ACKNOWLEDGES.fullmatch(f"{name}={each.values.get(name)}") for name in fields):
        fields.clear()  # the answer to a command, whatever its request is called
    return each


def _is_envelope(field: Field, value: Any) -> bool:
    """Whether it only says that the request succeeded."""
    is_verdict = re.search(r"(?:Result|^err(?:or|Code|Msg)|^message)$", str(field.get("json")))
    return bool(is_verdict) and str(value).lower() in ("ok", "success", "000")


def _drop_secrets(field: Field, value: Any) -> bool:
    """Remove the columns that hold a secret of the recording. False if it is all to be left out."""
    if "fields" not in field:
        return not _leans_on_a_secret([field, value])
    rows = [row or {} for row in (value.values() if isinstance(value, dict) else value or ())]
    for name, part in list(field["fields"].items()):
        if _leans_on_a_secret([name, part, [row.get(name) for row in rows]]):
            del field["fields"][name]
            if name == field.get("key"):
                return False
    return bool(field["fields"].keys() - {field.get("key")}) and not _leans_on_a_secret(field)


def _name_in(reading: Reading, name: str, is_shared: bool) -> str:
    """With its page's name, if it would otherwise not say which it is."""
    if not is_shared and not _VAGUE.fullmatch(name):
        return name
    path, _, query = reading.title.split(" ")[1].partition("?")
    page = re.sub(r"\.\w+$", "", path.rstrip("/").rpartition("/")[2])
    chosen = re.findall(r"=([A-Za-z]\w*)", query)
    prefix = identifier(" ".join(chosen[-1:] or [page or "home"]))
    is_idle = name == prefix or name.startswith("value")
    return prefix if is_idle or _leans_on_a_secret(name) else f"{prefix}_{name}"


def _description(plan: Plan, drafts: dict[Reading, Draft]) -> str:
    bodies = (reading.exchange.body or b"" for reading in drafts)
    titled = (
        it for it, body in zip(drafts.values(), bodies, strict=True) if b"<title" in body.lower()
    )
    title: str = next((it.profile["description"] for it in titled), "Drafted from a recording")
    return plan.secrets.hide(title)


def _left_out(drafts: list[Draft], skipped: list[str]) -> Iterator[str]:
    if skipped:
        yield f"Not looked at, as they are too large or too many: {listed(skipped)}."
    if names := [name for each in drafts for name in each.left_out]:
        yield f"Left out, as more than a board's limits hold: {listed(names)}."
    if names := [name for each in drafts for name in each.secrets]:
        yield f"Left out, as they may be secrets: {listed(names)}."
    if not all(each.is_whole for each in drafts):
        yield "A reply offers more than one profile holds: ask for the rest by VALUE."
