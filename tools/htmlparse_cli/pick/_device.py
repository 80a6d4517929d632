"""A device as the source. It is read when the user asks, and is never sent an action."""

import argparse

from gateway.build import DeviceError
from gateway.config import check_device

from .._errors import UserError
from .._page_stream import Page
from .._source import credentials
from ..suggest._login import is_login_page, login_for
from ..suggest._ready import ready_profiles
from ._fetch import fetch
from ._profile import Json, Profile
from ._sheet import Sheet
from ._source import Source, address_of
from ._values import mistake_in

_LOG_IN = "Choose Log in, above."


class Device(Source):
    url: str

    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(arguments)
        entry = {"name": "device", "url": arguments.source, "fields": {"title": "title"}}
        checked = check_device(entry, ".", [], "SOURCE")
        self.url, self.title = checked["url"], checked["origin"]
        self.name = "device"
        self._auth = credentials(arguments) or checked.get("auth")
        self._login: Json = {}  # the keys that get past its login form, once that has been met
        self._target = self.url.removeprefix(self.title)

    @property
    def path(self) -> str:
        return self._path_of(self.sheets[self.shown].request)

    def open(self, profile: Profile) -> None:
        has_own_pages = self._target == "/" and bool(profile.requests)
        try:
            self.read(profile, None if has_own_pages else self._target)
        except DeviceError as error:
            problem = explained(error, bool(self._auth))
            if not _is_about_the_login(error):
                raise UserError(problem) from error
            request = address_of(profile.requests[0]) if has_own_pages else {}
            self.sheets = [self._sheet(request, problem)]
            self._auth = None  # a wrong password is tried once, lest the account be locked

    def read(self, profile: Profile, path: str | None, auth: list[str] | None = None) -> None:
        """All of the profile's pages, and that at `path`, which is then shown.

        Nothing changes if that fails.
        """
        auth, login = auth or self._auth, self._login
        requests = [_with_sound_fields(profile, page) for page in range(len(profile.requests))]
        shown = self._place_of(path, requests) if path else 0
        sheets = self._fetch(login | profile.keys, requests, auth)
        if auth and not login and "login" not in profile.keys:
            if login := login_for(sheets[shown].survey, self.url):
                sheets = self._fetch(login | profile.keys, requests, auth)
        survey = sheets[shown].survey
        self.sheets, self.shown = sheets, shown
        self._auth, self._login, self.user = auth, login, auth[0] if auth else None
        self.ready = ready_profiles(sheets[shown].page)
        self.notes = [f"This is a login page. {_LOG_IN}"] if is_login_page(survey) else []
        if profile.requests:
            profile.adopt(login)

    def add_page(self, sheet: Sheet, profile: Profile) -> int:
        profile.adopt(self._login)
        return super().add_page(sheet, profile)

    def sheet_of(self, request: Json) -> Sheet | None:
        return next((it for it in self.sheets if self._key(it.request) == self._key(request)), None)

    def _fetch(self, keys: Json, requests: list[Json], auth: list[str] | None) -> list[Sheet]:
        keys = {key: it for key, it in keys.items() if key not in ("fields", "actions")}
        if not auth and "${password}" in str(keys):
            raise DeviceError("auth", "the profile logs in")
        entry = keys | {"name": "device", "url": self.url, "pages": requests}
        pages = fetch(entry | ({"auth": auth} if auth else {}), self.folder, self.arguments)
        return [self._sheet(address_of(a), b) for a, b in zip(requests, pages, strict=True)]

    def _place_of(self, path: str, requests: list[Json]) -> int:
        """Among `requests`, which gain it if need be."""
        if not path.startswith("/"):
            raise UserError("A path starts with /, as in /status.html.")
        if self.sheets and path == self.path:
            wanted = self.sheets[self.shown].request
        else:
            wanted = {} if path == self._target else {"path": path.replace("${", "$${")}
        for place, request in enumerate(requests):
            is_at_path = self._path_of(request) == path and "data" not in wanted
            if self._key(request) == self._key(wanted) or is_at_path:
                return place
        requests.append(dict(wanted))
        return len(requests) - 1

    def _sheet(self, request: Json, page: Page | str) -> Sheet:
        title = self._path_of(request)
        if isinstance(page, str):
            return Sheet(title, request, Page(b"", "utf-8", False, None), page)
        return Sheet(title, request, page)

    def _key(self, request: Json) -> Json:
        return address_of(request) | {"path": self._path_of(request)}

    def _path_of(self, request: Json) -> str:
        return str(request.get("path", self._target))


def explained(error: DeviceError, has_password: bool) -> str:
    if not _is_about_the_login(error):
        return str(error)
    if not has_password:
        return f"The device asks for a login. {_LOG_IN}"
    return (
        f"The login failed ({error}). See that the path is that of the page with the values,"
        f" and not the login page's. {_LOG_IN}"
    )


def _is_about_the_login(error: DeviceError) -> bool:
    return error.kind == "auth" or error.status in (401, 403)


def _with_sound_fields(profile: Profile, page: int) -> Json:
    """A later request may need them. One that is half written must not stop the reading."""
    fields = {name: it for name, it in profile.fields(page).items() if not mistake_in(name, it)}
    return profile.requests[page] | {"fields": fields}
