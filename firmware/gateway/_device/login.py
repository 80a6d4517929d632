"""Log in before reading, again when the session has lapsed, and out if the device wants that."""

from .. import _overlay
from .poll import LOGIN_PAGE, MISTAKES, DeviceError

if False:
    from collections.abc import Generator
    from typing import Any

    from .._values import Values
    from .poll import Device, Errors, Request, Steps


def read_pages(device: "Device", values: "Values", errors: "Errors") -> "Steps":
    try:
        yield from read_logged_in(device, values, errors)
    finally:
        yield from leave(device, values, errors)


def read_logged_in(
    device: "Device", values: "Values", errors: "Errors"
) -> "Generator[Any, Any, bool]":
    """Gives whether it had to log in."""
    while True:
        fresh = not device.logged_in
        try:
            if fresh:
                yield from _log_in(device)
            values.clear()
            errors.clear()
            device.error_kinds.clear()
            yield from device.read_pages(values, errors)
            if LOGIN_PAGE in errors and not fresh:
                raise DeviceError("missing", "this may be the login page")
            if _finds_nothing(device, values):
                raise DeviceError("missing", "no field is on the page after logging in: check auth")
            device.doubted = False
            return fresh
        except DeviceError as error:
            refused = error.kind == "auth" or error.status in (401, 403)
            if not (refused or _may_be_refusal(error)):
                raise  # a busy or absent device says nothing about the password
            shown_at = device.last_url * device.logged_in
            if not refused and device.logged_in:
                # The session may be alive, and the only one.
                yield from log_out(device, values, {})
            device.logged_in = False
            if fresh:
                error = yield from _overlay.call(MISTAKES, "cause_of", device, error, shown_at)
                # One strange answer may be a glitch. Two may be how this device says no.
                if not (refused or device.doubted):
                    device.doubted = True
                    raise error
                raise DeviceError("auth", "the login failed: %s" % error)


def leave(device: "Device", values: "Values", errors: "Errors") -> "Steps":
    if device.logged_in and not device.keep_session:
        yield from log_out(device, values, errors)


def read_step(device: "Device", request: "Request", known: "Values") -> "Steps":
    """A request of a login, a logout or an action. Its fields become variables."""
    errors: "Errors" = {}
    yield from device.read(request, known, errors)
    if "form" in errors:
        if device.error_kinds["form"] != "not_found":
            raise DeviceError("form", "the form could not be read (%s)" % errors["form"])
        # A login has sent no password yet. For an action, the session may have lapsed.
        kind = "form" if known is device.variables else "missing"
        place = device.last_url.partition("?")[0]
        if kind == "missing":  # after a login, a path may hold its token
            place = place[place.rfind("/") :]
        raise DeviceError(kind, 'the "form" selector finds no form on ' + place)


def _finds_nothing(device: "Device", values: "Values") -> bool:
    """A page whose fields all have a default may be asleep, if it is known to be no login page."""
    if device.login_page is not None and all(name in device.optional for name in values):
        return False
    return all(device.error_kinds.get(name) == "not_found" for name in values)


def _log_in(device: "Device") -> "Steps":
    device.session.cookies.clear()
    device.last_url = ""
    for name in list(device.variables):
        if name not in ("origin", "user", "password"):
            del device.variables[name]
    try:
        for request in device.login:
            yield from read_step(device, request, device.variables)
    finally:
        device.variables.pop("form", None)
    device.logged_in = True


def log_out(device: "Device", values: "Values", errors: "Errors") -> "Steps":
    """If this fails the session counts as open, so that the next poll uses it and ends it."""
    known = dict(values)
    try:
        for request in device.logout:
            yield from read_step(device, request, known)
    except DeviceError as error:
        if error.kind != "auth":  # which is how some devices confirm a logout
            errors["logout"] = str(error)
            return
    device.logged_in = False


def _may_be_refusal(error: DeviceError) -> bool:
    """Devices also meet an unknown session with a redirect loop, a 400 or a 404."""
    if error.status:
        return error.status < 500 and error.status not in (408, 429)
    return error.kind in ("missing", "redirect")
