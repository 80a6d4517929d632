"""`htmlparse act`: carry out one action with the gateway's own code, or show what it would send."""

import argparse
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote_plus

from gateway._config.actions import compile_actions
from gateway._config.device import compile_device
from gateway._config.entities import Entities
from gateway._config.schema import suggest
from gateway._device import commands
from gateway._device.extractors import Extractors
from gateway._device.forms import text_of
from gateway._device.job import Job
from gateway._device.poll import DeviceError
from gateway._device.requests import fill_in
from gateway._start.link import link_device
from gateway.config import load
from htmlparse_mp import Buffers, Limits

from ._errors import UserError
from ._hiding import HIDDEN, hide_named, hide_texts, spellings
from ._project import PROFILES
from ._settings import check_config_file
from ._terminal import printable, to_json

_CHOSEN = (b"checkbox", b"radio", b"select", b"submit")
_SECRET_NAME = re.compile(
    r"pass|phrase|pwd|psk|secret|key[\W\d_]*$|community|authorization|cookie|^pw|^pin$",
    re.IGNORECASE,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", type=Path, help="the gateway's config.json")
    parser.add_argument("device", metavar="DEVICE", help="a device's name")
    parser.add_argument("action", metavar="ACTION", help="one of its actions")
    parser.add_argument("value", metavar="VALUE", nargs="?", help="ON, OFF, a number or an option")
    parser.add_argument(
        "--dry-run", action="store_true", help="log in and read, but only show each write"
    )


def run(arguments: argparse.Namespace) -> int:
    job = _job(arguments)
    command = commands.check(job, arguments.action, arguments.value or "PRESS")
    if command["problem"]:
        raise UserError(f"{arguments.action}: {command['problem']}")
    if arguments.dry_run:
        command["preview"] = lambda request, known: _preview(job, request, known)
    outcome: Any
    try:
        outcome = job.device.poll(command)
    except DeviceError as error:
        outcome = error
    if arguments.dry_run and command["kind"] == "done":
        print("Nothing was changed.")
        return 0
    result = commands.result_of(command, outcome)
    print(to_json(result))
    return int(not result["ok"])


def _job(arguments: argparse.Namespace) -> Job:
    check_config_file(arguments.config)
    config = load(arguments.config.as_posix(), {}, [PROFILES.as_posix()])
    devices = {device["name"]: device for device in config["devices"]}
    if arguments.device not in devices:
        advice = suggest(arguments.device, list(devices))
        raise UserError(f'there is no device "{arguments.device}"; {advice}')
    settings = devices[arguments.device]
    parts: Any = []

    def add(part: Any) -> int:
        parts.append(part)
        return len(parts) - 1

    if settings["login"] and settings["logout"]:  # or the device's only session would stay taken
        settings["keep_session"] = False
    limits, entities = Limits(), Entities()
    planned = compile_device(settings, limits, entities, add)
    actions = list(compile_actions(settings, planned, limits, entities, add))
    if arguments.action not in (names := [action["name"] for action in actions]):
        advice = suggest(arguments.action, names)
        raise UserError(f'there is no action "{arguments.action}" that "allow" permits; {advice}')
    job = Job(
        settings["name"], link_device(planned, Extractors(Buffers(limits), parts)), 0, parts, 0
    )
    job.actions = add([{**action, "steps": add(action["steps"])} for action in actions])
    return job


def _preview(job: Job, request: Any, known: dict[str, Any]) -> None:
    (path, method, data, headers, _, submits, *lets), reading, *more = request
    # What stays from a login, or comes from a header, may be a key or a token under any name.
    secret_names = set(job.device.variables) - {"origin", "user"}
    secret_names |= {name for name in known if name.startswith("_")}
    for name, template, _ in lets:
        if _has_secret(template, secret_names):
            secret_names.add(name)
    device = job.device
    secrets: dict[str, bool] = {}  # by a control's name
    passwords = [device.variables.get("password", "")]
    notes = []
    if submits:
        controls, charset = known["form"][0], known["form"][-1]
        names = [text_of(control[0], charset) or "" for control in controls]
        filled_in = [raw for it in controls if it[1] == b"password" for raw in it[2]]
        passwords += [text_of(raw, charset) or "" for raw in filled_in]
        secrets = _hide_controls(controls, names)
        notes = _notes(controls, names, [name for name, _ in data["pairs"]])

    def without(template: Any, is_secret: bool = False) -> Any:
        return _without_secrets(template, secret_names, is_secret)

    def hidden(pairs: Any) -> list[tuple[str, Any]]:
        return [
            (name, without(it, secrets.get(name, bool(_SECRET_NAME.search(name)))))
            for name, it in pairs
        ]

    data = {"pairs": hidden(data["pairs"])} if isinstance(data, dict) else without(data)
    target = without(path), method, data, hidden(headers), (), submits, *lets
    method, url, body, headers = fill_in(device, target, known, True)
    lines = [f"{method} {url}", *(f"{name}: {_text(it)}" for name, it in headers.items())]
    if isinstance(body, list):
        lines += ["", *(f"{name}={_text(it)}" for name, it in body if it is not None)]
    elif body:
        is_form = submits and not any(name.lower() == "content-type" for name in headers)
        pairs = (unquote_plus(it, errors="backslashreplace") for it in _text(body).split("&"))
        lines += ["", *(pairs if is_form else _text(body).splitlines())]

    def is_secret(name: str, value: str) -> bool:
        return value != known["value"] and secrets.get(name, bool(_SECRET_NAME.search(name)))

    # A page may repeat a password under any name, and the config may spell out another.
    spelt = {it for password in passwords if len(password) > 3 for it in spellings(password)}
    for line in [*lines, "", *notes]:
        print(printable(hide_named(hide_texts(line, spelt), is_secret)))
    readings = [it for it in (reading, *(it.get("headers") for it in more)) if it is not None]
    for name in (name for it in readings for name in device.extractors.names(it)):
        known[name] = f"{name.upper()}_FROM_THE_ANSWER"


def _hide_controls(controls: list[Any], names: list[str]) -> dict[str, bool]:
    """Replace the values of those that hold a secret, and tell which they are."""
    secrets = dict.fromkeys(names, False)
    for name, (_, kind, values, *_) in zip(names, controls, strict=True):
        if kind == b"password" or kind not in _CHOSEN and _SECRET_NAME.search(name):
            secrets[name] = True
            values[:] = [HIDDEN.encode() if it and isinstance(it, bytes) else it for it in values]
    return secrets


def _notes(controls: list[Any], names: list[str], given: list[str]) -> list[str]:
    notes = [
        f'Note: the form has no control "{name}", which is sent all the same; '
        + suggest(name, sorted(set(names) - {""}))
        for name in dict.fromkeys(given)
        if name not in names
    ]
    buttons = [name for name, it in zip(names, controls, strict=True) if it[4] and it[3]]
    if buttons[1:] and any(buttons) and not set(buttons) & set(given):
        listed = ", ".join(dict.fromkeys(filter(None, buttons)))
        notes.append(f'Note: no button is pressed; name one in "data" if it is needed: {listed}')
    return notes


def _without_secrets(template: Any, names: set[str], is_secret: bool) -> Any:
    """The template, with a word in place of all that a password may have gone into."""
    if isinstance(template, str):
        return HIDDEN if is_secret and template else template
    if template is True:
        return template
    return [
        HIDDEN if is_secret and part != ("", "value") or _has_secret([part], names) else part
        for part in template
    ]


def _has_secret(template: Any, names: set[str]) -> bool:
    """`names` are variables that are secret, whatever they are called."""
    for part in template if isinstance(template, list | tuple) else ():
        match part:
            case ["", name] if name in names or _SECRET_NAME.search(name):
                return True
            case ["hook", _]:
                return True
            case ["call" | "or", inner] if any(_has_secret(it, names) for it in inner):
                return True
            case [_, inner] if _has_secret(inner, names):
                return True
    return False


def _text(value: Any) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
