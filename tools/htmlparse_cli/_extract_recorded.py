"""`extract` for a recording: the gateway's own poll, with the recording in the device's place."""

import argparse
from pathlib import Path
from typing import Any

from gateway._config.entities import for_library
from gateway.build import DeviceError, build_device
from gateway.config import check_device
from htmlparse_mp import Buffers, Extractor, LimitError, Limits

from ._errors import UserError
from ._outcome import Outcome
from ._profile import apply_options
from ._project import PROFILES
from ._terminal import warn
from .har import Exchange, read_recording
from .har.plan import Plan
from .har.replay import UNKNOWN, Replay

_MOST_TRIED = 3_000_000  # bytes of replies, for fields that name no path


def poll_recording(
    profile: dict[str, Any], path: Path, limits: Limits, arguments: argparse.Namespace
) -> Outcome:
    recording = read_recording(arguments.source)
    plan = Plan(recording, arguments.password)
    entry = profile | {"name": "device", "url": recording.origin, "auth": [UNKNOWN, UNKNOWN]}
    entry.pop("ssl", None)
    settings = check_device(entry, path.parent.as_posix(), [PROFILES.as_posix()], str(path))
    build_device(settings, Buffers(limits))  # so that a mistake is named as `check` would name it
    apply_options(settings, arguments)
    replay = Replay(recording)
    for page in settings["pages"]:
        if page["fields"] and not page.keys() & {"path", "data", "json"}:
            replay.home = _best_reply(plan, page["fields"], limits)
    # A login cannot be repeated against a recording, so what it would have read is made up.
    variables = [name for step in settings["login"] for name in _names_given(step)]
    settings.update(headers={}, cookies={}, logout=[], keep_session=True)
    settings.pop("login_page", None)
    device = build_device(settings, Buffers(limits))
    device.login = ()
    replay.listen_as(device.session)
    device.session = replay
    if device.url:
        device.variables.update(dict.fromkeys(variables, UNKNOWN))
    try:
        values, errors = device.poll()
    except DeviceError as error:
        raise UserError(plan.secrets.hide(str(error))) from error
    fields = {name: spec for page in settings["pages"] for name, spec in page["fields"].items()}
    hide = plan.secrets.hide_in_json
    return Outcome(fields, hide(values), hide(errors), device.error_kinds)


def _names_given(step: dict[str, Any]) -> list[str]:
    return [*step.get("fields", ()), *step.get("let", ())]


def _best_reply(plan: Plan, fields: dict[str, Any], limits: Limits) -> Exchange | None:
    specs = {
        name: for_library(spec, name)
        for name, spec in fields.items()
        if not (isinstance(spec, dict) and "header" in spec)
    }
    best, most, room = None, 0, _MOST_TRIED
    for reading in sorted(
        plan.readings if specs else (), key=lambda it: len(it.exchange.body or b"")
    ):
        page = reading.exchange.page()
        if (room := room - len(page.data)) < 0 and best:
            break
        extractor = Extractor(specs, limits, page.charset, script=page.script, xml=page.xml)
        try:
            extractor.read(page.data)
        except LimitError:
            continue
        count = len(specs) - list(extractor.error_kinds.values()).count("not_found")
        if count > most:
            best, most = reading, count
    if not best:
        raise UserError("no reply in the recording has any of these fields")
    warn(f"Read from {best.title}")
    return best.exchange
