"""Log in before reading, again when the session has lapsed, and out if the device wants that."""

from ._device import DeviceError
from ._requests import ScriptedDevice

if False:
    from ._device import Errors, Request
    from ._values import Values


class LoginDevice(ScriptedDevice):
    login: "list[Request]"
    logout: "list[Request]"
    keep_session: bool
    _logged_in = False
    _doubted = False  # the last login led to neither the fields nor a known refusal

    def read_pages(self, values: "Values", errors: "Errors") -> None:
        try:
            while True:
                fresh = not self._logged_in
                try:
                    if fresh:
                        self._log_in()
                    super().read_pages(values, errors)
                    if all("not found" in errors.get(name, "") for name in values):
                        raise DeviceError("missing", "no field is on the page after logging in")
                    self._doubted = False
                    return
                except DeviceError as error:
                    refused = error.kind == "auth" or error.status in (401, 403)
                    if not (refused or _may_be_refusal(error)):
                        raise  # a busy or absent device says nothing about the password
                    if not refused and self._logged_in:
                        self._log_out(values, {})  # the session may be alive, and the only one
                    self._logged_in = False
                    if fresh:
                        # One strange answer may be a glitch. Two may be how this device says no.
                        if not (refused or self._doubted):
                            self._doubted = True
                            raise error
                        raise DeviceError("auth", "the login failed: %s" % error)
                values.clear()
                errors.clear()
        finally:
            if self._logged_in and not self.keep_session:
                self._log_out(values, errors)

    def _log_in(self) -> None:
        self.session.cookies.clear()
        self._last_url = ""
        for request in self.login:
            self.read(request, self.variables, {})
        self.variables.pop("form", None)
        self._logged_in = True

    def _log_out(self, values: "Values", errors: "Errors") -> None:
        """If this fails the session counts as open, so that the next poll uses it and ends it."""
        known = dict(values)
        try:
            for request in self.logout:
                self.read(request, known, {})
        except DeviceError as error:
            if error.kind != "auth":  # which is how some devices confirm a logout
                errors["logout"] = str(error)
                return
        self._logged_in = False


def _may_be_refusal(error: DeviceError) -> bool:
    """Devices also meet an unknown session with a redirect loop, a 400 or a 404."""
    if error.status:
        return error.status < 500 and error.status not in (408, 429)
    return error.kind in ("missing", "redirect")
