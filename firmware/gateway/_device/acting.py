"""Carry out a command at most once, and then read the device.

A device that shows its login page in answer to a write may have refused it, or may have carried it
out and ended the session. So that write is never sent again. The session is tried on the pages
first, where repeating does no harm; if they need none, it is renewed.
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
PASSWORD_BOX = const("password box")
PASSWORD_NAME = const("password name")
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
    if device.logged_in and (yield from _pages_are_public(device)):
        yield from _overlay.call(_LOGIN, "log_out", device, {}, {})
    while True:
        known: "Values" = {}
        fresh = False
        if device.login or command["uses_fields"]:
            fresh = yield from _read(device, known, {})
        if not command["uses_fields"]:
            known.clear()
        for name, has_records in device.optional.items():
            if name in device.error_kinds and not has_records:
                known[name] = None  # a default must not be written over the real setting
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

    def send() -> "Any":
        return _overlay.call("gateway._device.writing", "send", device, command, request[0], known)

    try:
        yield from device.read((send,) + tuple(request[1:]), known, {})
    except DeviceError as error:
        if error.kind == "auth" and command["sent"] > sent_before:
            # Only pages that need a login have shown that the password is right.
            status = None if (yield from _pages_are_public(device)) is False else 403
            raise DeviceError("doubt", "the device answered with its login page", status)
        raise error
    controls = known.pop("form")[0] if request[0][5] else ()
    asks_for_password = known.pop(PASSWORD_BOX, None) is not None
    box = (known.pop(PASSWORD_NAME, None) or "").encode()
    if is_no(known.pop(EXPECT, True)):
        # The field's own sentence is left out, since it may quote a password.
        if device.error_kinds.get(EXPECT) in ("cut", "limit", "charset"):
            raise DeviceError("answer", "the answer could not be read")
        command.update(kind="failed", sent=sent_before)
        raise DeviceError("answer", 'the answer is not what "expect" asks for')
    if asks_for_password and not _is_form_back(controls, box, request[0][2]):
        raise DeviceError("doubt", "the answer asks for a password; set login_page or expect")
    command.update(kind="failed", problem="it was cut short")  # unless all its requests follow


def _is_form_back(controls: "Any", box: bytes, data: "Any") -> bool:
    """Whether that password box is the sent form's own, and that form was no login page itself."""
    for name, kind, values, _, _ in controls:
        if name == box and kind == b"password":
            given = [pair[0].encode() for pair in data["pairs"]]
            return values != [b""] or any(control[0] in given for control in controls)
    return False


def _pages_are_public(device: "Device") -> "Any":
    """Steps that give whether they read with no session, or None if that cannot be tried."""
    session, cookies = device.session, device.session.cookies
    # Otherwise the session may lie in our address, or in a request's variables.
    can_try = device.login and cookies and all(isinstance(page[0], str) for page in device.pages)
    if can_try and device.pages_are_public is None:
        session.cookies = {}
        values: "Values" = {}
        errors: "Errors" = {}
        try:
            yield from device.read_pages(values, errors)
            device.pages_are_public = len(errors) < len(values)
        except DeviceError as error:
            if error.kind in ("connect", "timeout"):
                raise
            device.pages_are_public = False
        finally:
            session.cookies = cookies
    return device.pages_are_public


def _restart_deadline(device: "Device") -> None:
    device._ends_at = now() + device._deadline_ms
