"""All that the browser shows but the page itself, as data for static/main.js."""

from .._home_assistant._rules import _KNOWN
from .._terminal import to_json
from . import _checks, _values
from ._cards import action_card, field_card
from ._counting import count_entities
from ._device import Device
from ._edits import TYPES
from ._leads import linked_paths, loaded_paths
from ._profile import Json
from ._work import locator_of
from ._workbench import Workbench

_STATE_CLASSES = ("measurement", "total_increasing", "total", "measurement_angle")


def state(bench: Workbench) -> Json:
    source, profile, folder = bench.source, bench.profile, bench.file.folder
    fields = _field_cards(bench)
    is_written_well = not any(_values.mistake_in(*it) for it in profile.fields().items())
    can_be_checked = bool(fields) and is_written_well
    problem = _checks.problem_with(profile.keys, folder) if can_be_checked else None
    can_be_checked &= not problem
    actions = [
        action_card(
            name, it, _checks.problem_with(profile.keys, folder, name) if can_be_checked else None
        )
        for name, it in profile.actions.items()
        if it is not None
    ]
    if actions and not fields:
        problem = "A profile needs a field too: click a value."
    return {
        "source": source.title,
        "pages": [sheet.title for sheet in source.sheets],
        "page": source.shown,
        "device": _device(source) if isinstance(source, Device) else None,
        "version": bench.sheet.version,
        "notes": [*source.notes, *bench.sheet.notes],
        "ready": [] if profile.fields() else source.ready,
        "file": bench.file.path.name,
        "is_unsaved": bench.is_unsaved,
        "can_undo": bench.work.can_undo,
        "board": bench.board.name,
        "fields": fields,
        "actions": actions,
        "current": bench.current,
        "offer": _offer(bench),
        "problem": problem,
        "is_valid": can_be_checked and not any(action["error"] for action in actions),
    }


def vocabulary(bench: Workbench) -> Json:
    units = {unit for them in _KNOWN["units"]["sensor"].values() for unit in them if unit}
    return {
        "types": TYPES,
        "classes": _KNOWN["classes"],
        "state_classes": _STATE_CLASSES,
        "units": sorted(units),
        "boards": list(bench.boards),
    }


def entities(bench: Workbench) -> int:
    found = {name: it for page in _read(bench) if page for name, it in page.found.items()}
    return count_entities(bench.profile, found)


def _device(source: Device) -> Json:
    survey = source.sheets[source.shown].survey
    loads = loaded_paths(survey, "redirect", "frame", "request", "script")
    return {"path": source.path, "loads": loads, "links": linked_paths(survey)}


def _read(bench: Workbench) -> list[_values.Values | None]:
    """For each of the profile's pages, if the source has it."""
    profile, limits = bench.profile, bench.board.limits
    return [
        _values.read(sheet.page, profile.fields(page), profile.options(page), limits)
        if sheet
        else None
        for page, sheet in enumerate(map(bench.source.sheet_of, profile.requests))
    ]


def _field_cards(bench: Workbench) -> list[Json]:
    cards = []
    for page, values in enumerate(_read(bench)):
        for name, spec in bench.profile.fields(page).items():
            if _values.is_in_a_header(spec):
                card = field_card(name, spec, None, None) | {"elsewhere": "a header"}
            elif values:
                card = field_card(name, spec, values.found.get(name), values.errors.get(name))
                if name in values.defaulted:
                    card["note"], card["error"] = f"Its default is used: {card['error']}", None
            else:
                card = field_card(name, spec, None, _values.mistake_in(name, spec))
                card["elsewhere"] = bench.profile.requests[page].get("path", "another page")
            if origin := bench.work.origins.get(name):
                card["spot"] = origin.spot if origin.version == bench.sheet.version else None
                card["ways"] = [
                    {
                        "locator": to_json(locator_of(way.locator)),
                        "text": way.text,
                        "is_chosen": number == origin.chosen,
                    }
                    for number, way in enumerate(origin.ways)
                ]
            cards.append(card)
    return cards


def _offer(bench: Workbench) -> Json | None:
    if not bench.offer:
        return None
    state = bench.offer.state
    title = f"Should Home Assistant also set {state}?" if state else "Offer this in Home Assistant?"
    return {"title": title, "choices": [choice.text for choice in bench.offer.choices]}
