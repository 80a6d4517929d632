"""Carry out a command at most once, and then read the device.

A device that shows its login page in answer to a write may have refused it, or may have carried it
out and ended the session. So the session is tried on the pages first, where repeating does no harm.
"""

from .. import _overlay
from .._system import const, now
from .poll import DeviceError, is_no

if False:
    from typing import Any

    from .._values import Values
    from .commands import Command
    from .poll import Device, Errors, Request, Steps

EXPECT = const("expect")  # the names under which those fields are read
PASSWORD_BOX = const("password")
_LOGIN = const("gateway._device.login")
_BAR_MS = const(300_000)


def carry_out(device: "Device", values: "Values", errors: "Errors", command: "Command") -> "Steps":
    try:
        if now() < device._commands_barred_until:
            command["problem"] = "nothing was sent: the device refused the login a moment ago"
        else:
            yield from _act(device, command)
        _restart_deadline(device)
        yield from _read(device, values, errors)
    finally:
        if device.login:
            yield from _overlay.call(_LOGIN, "leave", device, values, errors)


def _read(device: "Device", values: "Values", errors: "Errors") -> "Any":
    """Steps that give whether they had to log in."""
    if device.login:
        return _overlay.call(_LOGIN, "read_logged_in", device, values, errors)
    device.error_kinds.clear()
    return device.read_pages(values, errors)


def _act(device: "Device", command: "Command") -> "Steps":
    """Raises only while nothing has been sent, or for lack of memory."""
    command["sent"] = 0  # writes that the device may have carried out
    while True:
        known: "Values" = {}
        fresh = False
        if device.login or command["uses_fields"]:
            fresh = yield from _read(device, known, {})
        if not command["uses_fields"]:
            known.clear()
        known["value"] = () if command["value"] is None else command["value"]
        _restart_deadline(device)
        try:
            for request, writes in command["requests"]:
                if not writes:
                    yield from _overlay.call(_LOGIN, "read_step", device, request, known)
                elif "preview" in command:
                    command["preview"](request, known)
                else:
                    yield from _write(device, command, request, known)
            command.update(kind="done", problem=None)
            return
        except DeviceError as error:
            failure = error
        locked_out = failure.kind == "auth" or failure.status == 403
        if device.login and not fresh:
            # Where there is a logout, the session may be alive and the only one.
            if locked_out or failure.kind in ("missing", "doubt") and not device.logout:
                device.logged_in = False
            if locked_out and not command["sent"]:
                _restart_deadline(device)
                command.update(kind="refused", problem=None)
                continue
        if locked_out and (fresh or not command["sent"]) and (device.login or device.session.auth):
            device._commands_barred_until = now() + _BAR_MS  # trying again could lock the account
        if command["kind"] == "refused":
            command["problem"] = "nothing was sent: %s" % failure
        elif command["kind"] == "failed" and command["sent"]:
            command["problem"] = "after %d of its requests: %s" % (command["sent"], failure)
        else:
            command["problem"] = str(failure)
        if failure.kind == "memory":
            raise failure  # so that the gateway makes room
        return


def _write(device: "Device", command: "Command", request: "Request", known: "Values") -> "Steps":
    """The command's kind is "unknown" from sending until an answer has been judged."""
    sent_before = command["sent"]
    errors: "Errors" = {}

    def send() -> "Any":
        return _overlay.call("gateway._device.writing", "send", device, command, request[0], known)

    try:
        yield from device.read((send,) + tuple(request[1:]), known, errors)
    except DeviceError as error:
        if error.kind == "auth" and command["sent"] > sent_before:  # it shows its login page
            are_public = (yield from _pages_are_public(device)) if device.login else True
            if not are_public:
                # Only pages that need a login have shown that the password is right.
                status = 403 if are_public is None else None
                raise DeviceError("doubt", "the device answered with its login page", status)
            command.update(kind="failed", sent=sent_before)
        raise error
    form = known.pop("form", None) if request[0][5] else None
    asks_for_password = known.pop(PASSWORD_BOX, None) is not None
    if is_no(known.pop(EXPECT, True)):
        if device.error_kinds.get(EXPECT) not in ("cut", "limit", "charset"):
            command.update(kind="failed", sent=sent_before)
        cause = errors.get(EXPECT, "expect: it is false")
        raise DeviceError("answer", "the answer is not as expected (%s)" % cause)
    if asks_for_password and not (form and any(it[1] == b"password" for it in form[0])):
        raise DeviceError("doubt", "the answer asks for a password; set login_page or expect")
    command.update(kind="failed", problem="it was cut short")  # unless all its requests follow


def _pages_are_public(device: "Device") -> "Any":
    """Steps that give whether they read with no session, and so had not shown that it was alive.

    None if that cannot be tried.
    """
    session, cookies = device.session, device.session.cookies
    if not cookies or not all(isinstance(page[0], str) for page in device.pages):
        return None  # the session may lie in our address, or in a request's variables
    session.cookies = {}
    try:
        yield from device.read_pages({}, {})
        return True
    except DeviceError:
        return False
    finally:
        session.cookies = cookies


def _restart_deadline(device: "Device") -> None:
    device._ends_at = now() + device._deadline_ms
