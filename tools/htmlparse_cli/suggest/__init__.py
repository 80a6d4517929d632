"""`htmlparse suggest`: the fields that read a value, or a drafted profile. See docs/suggest.md."""

import argparse
import re

from .._errors import UserError
from .._parsing import folded
from .._terminal import to_json, warn
from ..har import is_recording
from ._absent import hints_on_source
from ._draft import draft, layout
from ._fit import SMALLEST_BOARD, fit, listed
from ._login import Settings, asks_for_a_password, fetch, is_login_page
from ._ready import announce, lend_units, ready_profiles
from ._recorded_report import suggest_in_recording
from ._report import (
    ONLY_ASCII_ON_A_BOARD,
    add_notes,
    explain_absence,
    fields_as_json,
    list_loaded,
    show,
)
from ._suggestions import suggest
from ._survey import Survey
from ._worth import has_readings

_NOTHING_FOUND = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "value",
        metavar="VALUE",
        nargs="?",
        help="a value as the browser shows it; without one, draft a profile of the whole page",
    )
    parser.add_argument("--json", action="store_true", help="print only a JSON list of fields")
    parser.add_argument(
        "--places", type=_count, default=10, metavar="N", help="show up to N places (10)"
    )
    parser.add_argument(
        "--board",
        default=SMALLEST_BOARD,
        help=f"the board that a draft must fit ({SMALLEST_BOARD})",
    )
    # Readings such as -5dB and --.- are values, not options. argparse has no public way to say so.
    parser._negative_number_matcher = re.compile(r"-+(?:[^a-zA-Z-]|$)")


def run(arguments: argparse.Namespace) -> int:
    value = arguments.value
    if value is not None and not folded(value):
        raise UserError("VALUE is empty; leave it out to draft a profile of the whole page")
    if value and re.search("[\ud800-\udfff]", value):
        raise UserError("VALUE is not valid text in this terminal's encoding")
    if is_recording(arguments.source):
        return 0 if suggest_in_recording(arguments) else _NOTHING_FOUND
    survey, login = fetch(arguments)
    ready = ready_profiles(survey.document.page)
    announce(ready, "page")
    return _draft(survey, login, ready, arguments) if value is None else _suggest(survey, arguments)


def _suggest(survey: Survey, arguments: argparse.Namespace) -> int:
    value = arguments.value
    outcome = suggest(survey, value, arguments.places)
    # Copied from a browser, a value often comes with no-break spaces, or a tab at its end.
    if folded(value) != value and not outcome.is_convincing:
        tidied = suggest(survey, folded(value), arguments.places)
        outcome = tidied if tidied.is_convincing or not outcome.suggestions else outcome
    if arguments.json:
        print(fields_as_json(outcome.fields()))
    else:
        show(survey, outcome)
    if not outcome.suggestions:
        explain_absence(survey, outcome)
        return _NOTHING_FOUND
    if outcome.value != value:
        why = (
            "a field folds white space" if outcome.value == folded(value) else "the page's spelling"
        )
        warn(f"These give {to_json(outcome.value)}: {why}.")
    add_notes(survey, outcome)
    return 0


def _draft(survey: Survey, login: Settings, ready: list[str], arguments: argparse.Namespace) -> int:
    profile, left_out, secrets, is_whole, values = draft(survey, arguments.charset)
    if is_login_page(survey) or asks_for_a_password(survey) and not has_readings(profile["fields"]):
        warn(
            "htmlparse: this is a login form. Save the page behind it, or give that page's URL"
            " with --user and --password. If that fails, record the visit (docs/recordings.md)."
        )
        return _NOTHING_FOUND
    lend_units(ready, profile["fields"])
    profile = {key: value for key, value in profile.items() if key != "fields"} | login | profile
    fitted = fit(profile, values, arguments.board) if profile["fields"] else None
    if fitted:
        print(layout(fitted.profile))
    elif not left_out and not secrets:
        warn("htmlparse: this page has no value with a name to go by; try suggest SOURCE VALUE.")
    if left_out:
        warn(f"Left out, as more than a board's limits hold: {listed(left_out)}")
    if secrets:
        warn(f"Left out, as they may be secrets: {', '.join(secrets)}")
    if survey.document.damage:
        warn(f"Not all of it could be decoded: {survey.document.damage}.")
    elif not survey.document.board_reads(layout(profile)):
        warn(ONLY_ASCII_ON_A_BOARD)
    if not is_whole:
        warn("The page offers more than one profile holds: ask for the rest by VALUE.")
    for hint in hints_on_source(survey):
        warn(hint)
    if len(profile["fields"]) < 2:
        list_loaded(survey)
    if login:
        warn('It logs in first: give the device "auth": ["USER", "PASSWORD"] in the config.')
    for sentence in fitted.sentences() if fitted else ():
        warn(sentence)
    return 0 if profile["fields"] else _NOTHING_FOUND


def _count(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,2}", text):
        raise argparse.ArgumentTypeError("give a whole number from 1 to 999")
    return int(text)
