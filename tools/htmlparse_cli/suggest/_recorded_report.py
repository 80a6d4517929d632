"""Show what `suggest` finds in a recording."""

import argparse

from .._parsing import folded
from .._source import credentials
from .._terminal import printable, to_json, warn
from ..har import read_recording
from ..har.plan import Plan, listed
from ._absent import near_misses
from ._draft import layout
from ._ready import announce, ready_profiles
from ._recorded import Finding, draft_recording, find
from ._report import add_notes, fields_as_json, show
from ._wording import MEASURE


def suggest_in_recording(arguments: argparse.Namespace) -> bool:
    """Gives whether anything was found."""
    if arguments.script or arguments.xml is not None:
        warn("A recording says what each reply is, so --script and --xml are ignored.")
    recording = read_recording(arguments.source)
    ready = ready_profiles(recording)
    announce(ready, "recording")
    auth = credentials(arguments)
    plan = Plan(recording, auth[1] if auth else None)
    return _draft(plan, ready, arguments) if arguments.value is None else _find(plan, arguments)


def _draft(plan: Plan, ready: list[str], arguments: argparse.Namespace) -> bool:
    profile, notes = draft_recording(plan, arguments.charset, arguments.board, ready)
    if profile:
        print(layout(profile), flush=True)
    else:
        warn("htmlparse: no reply in this recording can be drafted; try suggest FILE VALUE.")
    for note in notes:
        warn(note)
    return bool(profile)


def _find(plan: Plan, arguments: argparse.Namespace) -> bool:
    value = arguments.value
    findings, skipped = find(plan, value, arguments.places, arguments.charset)
    if not findings and folded(value) != value:
        findings, skipped = find(plan, folded(value), arguments.places, arguments.charset)
    found = [finding for finding in findings if finding.outcome.suggestions]
    if arguments.json:
        print(fields_as_json(found[0].outcome.fields() if found else []))
        for number, finding in enumerate(found):
            warn(f"{'It is also in' if number else 'These read'} {finding.reading.title}")
    else:
        for number, finding in enumerate(found):
            print(end="\n" * (number > 0))
            _show(plan, finding)
    if found:
        add_notes(found[0].survey, found[0].outcome)
    elif findings:
        warn(f"htmlparse: a board cannot read that value: {findings[0].outcome.failure}")
    else:
        _explain_absence(plan, arguments)
    if skipped:
        warn(f"Not searched, as they are too large or too many: {listed(skipped)}.")
    return bool(found)


def _show(plan: Plan, finding: Finding) -> None:
    reading = finding.reading
    print(printable(f"Request {reading.exchange.number}, {reading.title}"))
    if reading.may_change:
        print(printable(f"  This request may change something: {reading.may_change}."))
    else:
        print(f"  as a page: {to_json(plan.profile([(reading, {})])['pages'][-1])}")
    show(finding.survey, finding.outcome)


def _explain_absence(plan: Plan, arguments: argparse.Namespace) -> None:
    value = arguments.value
    if plan.secrets.is_in(value):
        warn("htmlparse: that is a password, a cookie or a token of the recording.")
        return
    warn(f'htmlparse: no reply in this recording has "{value[:60]}".')
    measure = MEASURE.match(value)
    if measure and (number := measure["number"]) != value:
        for finding in find(plan, number, 1, arguments.charset)[0]:
            warn(f'  {finding.reading.title} has "{number}", without the unit: try that.')
    elif measure:
        for reading in plan.readings:
            text = plan.secrets.hide_in_page(reading.exchange.page()).data.decode(errors="replace")
            if hint := next(near_misses([text], value), None):
                warn(f"  {reading.title}: {hint}")
                break
    warn("  A script may have rounded it, or worked it out. Without VALUE, all values are drafted.")
    for note in plan.gaps():
        warn(f"  {note}")
