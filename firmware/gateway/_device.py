"""Read a device's pages. This needs no board and no broker, so the desktop command uses it too."""

from htmlparse_core import LimitError, SourceError
from htmlparse_http import HttpError, unload

from ._system import const, now

if False:
    from collections.abc import Callable
    from typing import Any

    from ._values import Values

    Errors = dict[str, str]
    # A URL (or for a subclass, more), the Extractor if there are fields, and the fields' names.
    Request = list[Any]

LOGIN_PAGE = const("login_page")  # the name under which that field is read
_FIRST_BAR_MS = const(300_000)
_LONGEST_BAR_MS = const(8_100_000)


class DeviceError(Exception):
    """The poll gave no values. `kind` is an HttpError's, or "missing", or "hook"."""

    def __init__(self, kind: str, message: str, status: "int | None" = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status


class Device:
    def __init__(self, session: "Any", pages: "list[Request]", deadline_ms: int) -> None:
        self.session = session
        self.pages = pages
        self.on_wait: "Callable[[], None] | None" = None
        self.adjust: "Callable[[Values], None] | None" = None
        self._deadline_ms = deadline_ms
        self._ends_at = self._barred_until = self._bar_ms = 0
        self._refusal = ""
        session.on_wait = self._waiting

    def poll(self) -> "tuple[Values, Errors]":
        """The values, and why any of them failed. Raises DeviceError if there are none."""
        if self._refusal and now() < self._barred_until:
            raise DeviceError("auth", self._refusal)
        self._ends_at = now() + self._deadline_ms
        values: "Values" = {}
        errors: "Errors" = {}
        try:
            self.read_pages(values, errors)
        except DeviceError as error:
            if error.kind != "auth" and not (error.status == 403 and self.session.auth):
                raise
            # Trying again soon could lock the account.
            self._bar_ms = min(self._bar_ms * 3 or _FIRST_BAR_MS, _LONGEST_BAR_MS)
            self._barred_until = now() + self._bar_ms
            self._refusal = "%s; next try in %d minutes" % (error, self._bar_ms // 60_000)
            raise DeviceError("auth", self._refusal)
        self._bar_ms = 0
        if self.adjust:
            self.adjust(values)
        for name in list(values):
            if name.startswith("_"):
                del values[name]
                if name in errors:  # the sentence may quote a token
                    errors[name] = name + ": this unpublished field failed"
        return values, errors

    def read_pages(self, values: "Values", errors: "Errors") -> None:
        unread = 0
        for request in self.pages:
            try:
                self.read(request, values, errors)
            except DeviceError as error:
                # A page that this firmware lacks fails only its own fields.
                unread += 1
                if error.kind != "status" or error.status == 403 or unread == len(self.pages):
                    raise
                for name in request[2]:
                    values[name] = None
                    errors[name] = str(error)

    def read(self, request: "Request", values: "Values", errors: "Errors") -> None:
        target, extractor, names = request
        try:
            try:
                page = self.open(target, values)
            finally:
                unload()  # the values need its room
            with page:
                if not extractor:
                    return
                try:
                    found = extractor.read(page)
                    failed = extractor.errors
                except LimitError as error:
                    found = error.values or {}
                    failed = {name: str(error) for name in names if found.get(name) is None}
            if found.get(LOGIN_PAGE) not in (None, False):
                raise DeviceError("auth", "the device shows its login page: check auth")
            for name in names:
                values[name] = found.get(name)
                if name in failed:
                    errors[name] = failed[name]
        except HttpError as error:
            raise DeviceError(error.kind, str(error), error.status)
        except SourceError as error:
            raise DeviceError("truncated", str(error))
        finally:
            if extractor:
                extractor.reset()  # or it would hold the values until its next turn

    def open(self, target: "Any", values: "Values") -> "Any":
        return self.session.get(target)

    def _waiting(self) -> None:
        if self.on_wait:
            self.on_wait()
        if now() >= self._ends_at:
            seconds = self._deadline_ms / 1000
            raise DeviceError("timeout", "the poll passed its deadline of %g s" % seconds)
