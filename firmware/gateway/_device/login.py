"""Log in before reading, again when the session has lapsed, and out if the device wants that."""

from .poll import DeviceError

if False:
    from .._values import Values
    from .poll import Device, Errors, Steps


def read_pages(device: "Device", values: "Values", errors: "Errors") -> "Steps":
    try:
        while True:
            fresh = not device.logged_in
            try:
                if fresh:
                    yield from _log_in(device)
                    device.error_kinds.clear()
                yield from device.read_pages(values, errors)
                if all(device.error_kinds.get(name) == "not_found" for name in values):
                    raise DeviceError("missing", "no field is on the page after logging in")
                device.doubted = False
                return
            except DeviceError as error:
                refused = error.kind == "auth" or error.status in (401, 403)
                if not (refused or _may_be_refusal(error)):
                    raise  # a busy or absent device says nothing about the password
                if not refused and device.logged_in:
                    # The session may be alive, and the only one.
                    yield from _log_out(device, values, {})
                device.logged_in = False
                if fresh:
                    # One strange answer may be a glitch. Two may be how this device says no.
                    if not (refused or device.doubted):
                        device.doubted = True
                        raise error
                    raise DeviceError("auth", "the login failed: %s" % error)
            values.clear()
            errors.clear()
            device.error_kinds.clear()
    finally:
        if device.logged_in and not device.keep_session:
            yield from _log_out(device, values, errors)


def _log_in(device: "Device") -> "Steps":
    device.session.cookies.clear()
    device.last_url = ""
    for request in device.login:
        yield from device.read(request, device.variables, {})
    device.variables.pop("form", None)
    device.logged_in = True


def _log_out(device: "Device", values: "Values", errors: "Errors") -> "Steps":
    """If this fails the session counts as open, so that the next poll uses it and ends it."""
    known = dict(values)
    try:
        for request in device.logout:
            yield from device.read(request, known, {})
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
