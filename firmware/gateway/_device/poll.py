"""Read a device's pages."""

from htmlparse_core import LimitError, SourceError
from htmlparse_http import HttpError

from .. import _overlay
from .._system import const, now

if False:
    from collections.abc import Callable, Generator, Iterator, Sequence
    from typing import Any

    from .._values import Values
    from .extractors import Extractors

    Errors = dict[str, str]
    # A URL, what requests.py takes or what opens the page; its Extractor's number, or None; and
    # at times what dialogue.py takes.
    Request = tuple[Any, ...]
    # A function and its argument. What it gives or raises is to be put in the function's place.
    Task = list[Any]
    # Yields each request with the values so far, and is sent what _fetch gave or raised.
    Steps = Generator[tuple[Request, Values], Any, None]

LOGIN_PAGE = const("login_page")  # the name under which that field is read
MISTAKES = const("gateway._device.mistakes")
TOTALS = const("gateway._device.totals")
_FIRST_BAR_MS = const(300_000)
_LONGEST_BAR_MS = const(8_100_000)


class DeviceError(Exception):
    """The poll gave no values. `kind` is an HttpError's, or "missing", or "hook"."""

    def __init__(self, kind: str, message: str, status: "int | None" = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status


def is_no(value: object) -> bool:
    """For `expect` and `if`. With no `type`, JSON's and a script's false arrive as text."""
    return value is None or value is False or value == "false"


class Totals:
    """What totals.py keeps of a device. A key is a fingerprint of a value's path."""

    fields: "list[str]"
    in_records: "list[tuple[str, str]]"  # each way in which a name may be a field and a sub-field
    hold_ms: int
    interval_ms: int
    above_zero: "set[int]"  # when each was last published
    zeros: "dict[int, int]"  # for how long each has read zero, poll after poll
    published: "dict[str, float]"  # the totals that a hook has added
    read_at: int


class Device:
    on_wait: "Callable[[], None] | None" = None
    adjust: "Callable[[Values], None] | None" = None
    hook_adds: "Sequence[str] | None" = None  # the fields that `adjust` adds; "*" is any
    totals: "Totals | None" = None
    optional: "dict[str, bool]" = {}  # the fields with a default, and whether they have records
    # If there is a `login_page`: the kinds of failure which show that it was found all the same.
    login_page: "Sequence[str] | None" = None
    # For login.py:
    login: "Sequence[Request]" = ()
    logout: "Sequence[Request]" = ()
    keep_session = True
    logged_in = False
    doubted = False  # the last login led to neither the fields nor a known refusal
    pages_are_public: "bool | None" = None  # once acting.py has tried
    # For requests.py:
    url = last_url = ""  # the last is what a form's action, or a link, is relative to
    variables: "Values"  # the credentials, and the fields of the login
    hook: "dict[str, Callable[..., Any]]"  # the functions that templates name
    on_computed: "Callable[[str, Any], None] | None" = None  # a trace learns what to hide
    derived_keys: "Sequence[tuple[bytes, bytes]]" = ()  # for pbkdf2.py
    # For mistakes.py:
    redirected = False  # the last request was, to `last_url`
    no_login_at = ""  # the last page that lacked its fields, and proved to be no login page
    _barred_until = _bar_ms = _commands_barred_until = 0
    _refusal = ""
    _tokens: "Sequence[str]" = ()  # fields that dialogue.py moves to the variables

    def __init__(
        self, session: "Any", extractors: "Extractors", pages: "list[Request]", deadline_ms: int
    ) -> None:
        self.session = session
        self.pages = pages
        self.extractors = extractors
        self._deadline_ms = deadline_ms
        self._ends_at = 0
        self.error_kinds: "Errors" = {}  # of the last poll's errors, for code to test
        session.on_wait = self._waiting

    def poll(self, command: "Any" = None) -> "tuple[Values, Errors]":
        """The values, and why any of them failed. Raises DeviceError if there are none."""
        values: "Values" = {}
        errors: "Errors" = {}
        for task in self.tasks(values, errors, command):
            try:
                task[0] = task[0](task[1])
            except BaseException as error:
                task[0] = error
        return values, errors

    def tasks(self, values: "Values", errors: "Errors", command: "Any" = None) -> "Iterator[Task]":
        """Poll into `values` and `errors`, but leave reading each page to the caller.

        That takes nearly all of an RP2040's stack, and a generator that waits takes none.
        A `command`, from commands.py, is carried out first.
        """
        if self._refusal and now() < self._barred_until:
            raise DeviceError("auth", self._refusal)
        self._ends_at = now() + self._deadline_ms
        self.error_kinds = {}
        if command:
            steps = _overlay.call(
                "gateway._device.acting", "carry_out", self, values, errors, command
            )
        elif self.login:
            steps = _overlay.call("gateway._device.login", "read_pages", self, values, errors)
        else:
            steps = self.read_pages(values, errors)
        try:
            outcome: object = None
            while True:
                request, known = steps.send(outcome)
                try:
                    outcome = yield from self._fetch(request[0], request[1], known)
                except BaseException as error:
                    outcome = error
        except StopIteration:
            pass
        except DeviceError as error:
            if error.kind != "auth" and not (error.status == 403 and self.session.auth):
                raise
            # Trying again soon could lock the account.
            self._bar_ms = min(self._bar_ms * 3 or _FIRST_BAR_MS, _LONGEST_BAR_MS)
            self._barred_until = now() + self._bar_ms
            self._refusal = "%s; next try in %d minutes" % (error, self._bar_ms // 60_000)
            raise DeviceError("auth", self._refusal)
        self._bar_ms = 0
        for name in self._tokens:  # a hook sees every field
            values[name] = self.variables.get(name)
        if self.totals:
            _overlay.call(TOTALS, "hold_back", self.totals, values, errors, self.adjust)
        elif self.adjust:
            self.adjust(values)
        for name in list(values):
            if name.startswith("_"):
                del values[name]
                if name in errors:  # the sentence may quote a token
                    errors[name] = name + ": this unpublished field failed"

    def read_pages(self, values: "Values", errors: "Errors") -> "Steps":
        unread = 0
        for request in self.pages:
            try:
                yield from self.read(request, values, errors)
            except DeviceError as error:
                # A page that this firmware lacks fails only its own fields.
                unread += 1
                if error.kind != "status" or error.status == 403 or unread == len(self.pages):
                    raise
                for name in () if request[1] is None else self.extractors.names(request[1]):
                    if name != LOGIN_PAGE:
                        values[name] = None
                        errors[name] = str(error)
                        self.error_kinds[name] = error.kind
            if not self.login and "not_found" in self.error_kinds.values():
                # With no redirect, only a page on which every field has failed is looked at.
                if self.redirected or not self.no_login_at and len(errors) == len(values):
                    yield from _overlay.call(MISTAKES, "check_for_login", self, request)

    def read(self, request: "Request", values: "Values", errors: "Errors") -> "Steps":
        outcome = yield request, values
        while self.extractors.loaded_for(outcome):
            outcome = yield request, values
        if isinstance(outcome, HttpError):
            raise DeviceError(outcome.kind, str(outcome), outcome.status)
        if isinstance(outcome, SourceError):
            raise DeviceError("truncated", str(outcome))
        if isinstance(outcome, BaseException):
            raise outcome
        found, failed, kinds = outcome
        kind = kinds.pop(LOGIN_PAGE, None)
        if found.pop(LOGIN_PAGE, None) not in (None, False) or kind in (self.login_page or ()):
            raise DeviceError("auth", "the device shows its login page: check auth")
        if kind not in ("limit", "charset") or "not_found" not in kinds.values():
            failed.pop(LOGIN_PAGE, None)
        values.update(found)
        errors.update(failed)
        self.error_kinds.update(kinds)

    def _fetch(
        self, target: "Any", number: "int | None", known: "Values"
    ) -> "Generator[Task, None, tuple[Values, Errors, Errors]]":
        """The values, and the sentence and the kind of each failure."""
        if number is None:
            self._open(target, known).close()
            return {}, {}, {}
        # The request goes first, since in a small heap its code and the Extractor's take turns.
        with self._open(target, known) as page:
            started = now()
            extractor = self.extractors.take(number)
            self._ends_at += now() - started  # linking is not the device's time
            task: "Task" = [extractor.read, page]
            try:
                yield task
                if isinstance(task[0], BaseException):
                    raise task[0]
                return task[0], extractor.errors, extractor.error_kinds
            except LimitError as error:
                found = error.values or {}
                failed = [name for name in found if found[name] is None and name != LOGIN_PAGE]
                return found, dict.fromkeys(failed, str(error)), dict.fromkeys(failed, "limit")
            finally:
                extractor.reset()  # or it would hold the values until its next turn
                del extractor, task[:]  # a stale pointer may keep this generator

    def _open(self, target: "Any", known: "Values") -> "Any":
        try:
            if isinstance(target, str):
                page = self.session.get(target)
            elif callable(target):
                page = target()
            else:
                page = self.session.request(
                    *_overlay.call("gateway._device.requests", "fill_in", self, target, known)
                )
        finally:
            _overlay.release()
        self.redirected = getattr(page, "_redirected", False)
        if self.url or self.redirected:
            self.last_url = page.url
        return page

    def _waiting(self) -> None:
        if self.on_wait:
            self.on_wait()
        if now() >= self._ends_at:
            seconds = self._deadline_ms / 1000
            raise DeviceError("timeout", "the poll passed its deadline of %g s" % seconds)
