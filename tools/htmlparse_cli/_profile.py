"""Run a profile with the gateway's own code: on the device, login and all, or on a saved page."""

import argparse
from pathlib import Path
from typing import Any

from gateway.build import DeviceError, build_device
from gateway.config import check_device
from htmlparse_mp import Buffers, Limits

from ._errors import UserError
from ._outcome import Outcome
from ._page_stream import PageStream
from ._project import PROFILES
from ._source import credentials, is_url, xml_option

_NO_DEVICE = "http://saved-page.invalid"
_FOR_READING = ("fields", "charset", "script", "xml")
_WAITS_IN_A_POLL = 3  # the gateway's default deadline, in timeouts


def is_profile(document: Any) -> bool:
    """No field is a list, so only a field that is named "fields" could be mistaken."""
    return isinstance(document, dict) and (
        isinstance(document.get("fields"), dict) or isinstance(document.get("pages"), list)
    )


def poll(
    profile: dict[str, Any], path: Path, limits: Limits, arguments: argparse.Namespace
) -> Outcome:
    live = is_url(arguments.source)
    entry = profile | {"name": "device", "url": arguments.source if live else _NO_DEVICE}
    if live and (auth := credentials(arguments)):
        entry["auth"] = auth
    if not live or arguments.ssl is not None:
        entry.pop("ssl", None)
    settings = check_device(entry, path.parent.as_posix(), [PROFILES.as_posix()], str(path))
    apply_options(settings, arguments)
    if live:
        if settings["login"] and "auth" not in settings and "${password}" in str(profile):
            raise UserError(f"{path.stem} logs in: give --user and --password")
    else:
        _keep_only_reading(settings)

    device = build_device(settings, Buffers(limits))
    if not live:
        device.session = _SavedPage(arguments)
    try:
        values, errors = device.poll()
    except DeviceError as error:
        # To a refused login the gateway adds when it would try again.
        first = error.__context__
        raise UserError(str(first if isinstance(first, DeviceError) else error)) from error
    fields = {name: spec for page in settings["pages"] for name, spec in page["fields"].items()}
    return Outcome(fields, values, errors, device.error_kinds)


def apply_options(settings: dict[str, Any], arguments: argparse.Namespace) -> None:
    pages = settings["pages"]
    if arguments.page is not None:
        if not 1 <= arguments.page <= len(pages):
            raise UserError(f"--page must be from 1 to {len(pages)} for this profile")
        settings["pages"] = [pages[arguments.page - 1]]
    for page in pages:
        if arguments.charset:
            page["charset"] = arguments.charset
        if arguments.script:
            page.update(script=True, xml=False)
        elif (xml := xml_option(arguments)) is not None:
            page.update(script=page.get("script", False) and not xml, xml=xml)
    headers = {name: value.replace("${", "$${") for name, value in arguments.header}
    settings["headers"] = settings.get("headers", {}) | headers
    if arguments.ssl is not None:
        settings["ssl"] = arguments.ssl
    if arguments.timeout:
        settings["timeout"] = arguments.timeout
        settings["deadline"] = max(
            settings.get("deadline", 30), _WAITS_IN_A_POLL * arguments.timeout
        )


def _keep_only_reading(settings: dict[str, Any]) -> None:
    """A saved page needs no request. Another page's fields might find wrong values on it."""
    pages = settings["pages"]
    with_fields = [page for page in pages if page["fields"]]
    if len(with_fields) != 1:
        choices = (f"{n} for {page.get('path', 'the URL')}" for n, page in enumerate(pages, 1))
        raise UserError(f"say which page of the profile this is: --page {', '.join(choices)}")
    page = {key: value for key, value in with_fields[0].items() if key in _FOR_READING}
    settings.update(pages=[page], login=[], logout=[], headers={}, cookies={})


class _SavedPage:
    """Takes the place of a device's Session."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments

    def get(self, _: str) -> PageStream:
        return PageStream(self._arguments)
