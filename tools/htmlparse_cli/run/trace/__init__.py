"""`htmlparse run --trace`: each request and reply, with secrets hidden.

_recording   a Session that keeps what goes over its connections
_secrets     what must not be shown
_lines       an exchange, for a reader

None of this is on a board. An exchange is shown once its fields have been read, since only then
is it known which of its words are tokens.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from gateway._start import link

from ..._terminal import warn
from ._lines import lines_of
from ._recording import RecordingSession
from ._secrets import Secrets

_NO_FIELDS = {"form", "value", "origin", "user", "password"}


@contextmanager
def tracing() -> Iterator[None]:
    """For the devices that are built meanwhile."""
    link_device = link.link_device

    def link_traced(planned: dict[str, Any], extractors: Any) -> Any:
        device = link_device(planned, extractors)
        _Trace(planned["name"], device)
        return device

    with patch.multiple(link, Session=RecordingSession, link_device=link_traced):
        yield


def _named_values(target: Any) -> list[str]:
    return [name for name, *_ in target[6:]] if isinstance(target, list | tuple) else []


class _Trace:
    def __init__(self, name: str, device: Any) -> None:
        self._name, self._device = name, device
        self._secrets = Secrets(device.session.auth)
        self._read, self._tasks = device.read, device.tasks
        device.read, device.tasks = self._traced_read, self._traced_tasks
        device.on_computed = self._secrets.add_computed

    def _traced_tasks(self, *arguments: Any) -> Iterator[Any]:
        try:
            yield from self._tasks(*arguments)
        finally:
            self._show([])

    def _traced_read(self, request: Any, values: dict[str, Any], errors: dict[str, str]) -> Any:
        self._show([])  # the look at a login page that follows a refusal
        self._secrets.add_names_in(request[0])
        before, failed_before = set(values), set(errors)
        try:
            yield from self._read(request, values, errors)
        finally:
            variables = getattr(self._device, "variables", {})
            for name, value in [*variables.items(), *values.items()]:
                if name not in _NO_FIELDS and (name in variables or name.startswith("_")):
                    self._secrets.add_token(value)
            failed = sorted(errors.keys() - failed_before - {"password"})
            others = {*before, *errors, *_NO_FIELDS, *_named_values(request[0])}
            found = [it for it in values if it not in others]
            notes = [f"found {', '.join(found)}"] * bool(found)
            kinds = self._device.error_kinds
            self._show(notes + [f"failed {it}: {kinds.get(it, '')}" for it in failed])

    def _show(self, notes: list[str]) -> None:
        exchanges = self._device.session.take_exchanges()
        for cookie in self._device.session.cookies.values():
            self._secrets.add_token(cookie)
        for exchange in exchanges:
            self._secrets.add_from(exchange)
        lines = [line for exchange in exchanges for line in lines_of(exchange, self._secrets)]
        for line in lines + [f"= {note}" for note in notes if exchanges]:
            warn(f"{self._name} {line}")
