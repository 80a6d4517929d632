"""A recording in the place of a device's Session, so that the gateway's own code can poll it."""

import io
import json
import re
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

from htmlparse_http import HttpError, encode_form

from ._exchange import Exchange, Headers
from ._matching import UNKNOWN as UNKNOWN
from ._matching import answer_to
from ._reader import Recording

_MOST_REDIRECTS = 5
_NOT_FOUND = 404


class Replay:
    auth = None

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.cookies = _Cookies()
        self.home: Exchange | None = None  # what the device's own `url` is to give
        self._on_head: Any = None

    def listen_as(self, session: Any) -> None:
        """Tell of each reply's headers whoever that Session would have told."""
        self._on_head = getattr(session, "_on_head", None)

    def get(self, url: str) -> "Reply":
        return self.request("GET", url)

    def request(
        self, method: str, url: str, data: Any = None, headers: dict[str, Any] | None = None
    ) -> "Reply":
        if data and not isinstance(data, str | bytes):
            data = encode_form(data)
        sent = Headers((name, _text(value)) for name, value in (headers or {}).items())
        is_home = self.home and (method, url) == ("GET", self._recording.origin + "/")
        found = self.home if is_home else self.find(method, url, _text(data or ""), sent)
        # A query may be secret.
        what = f"{method} {urlsplit(url).path.replace(UNKNOWN, '...')}"
        if not found:
            others = any(each.path == urlsplit(url).path for each in self._recording.own)
            problem = f"the recording has no {what}" + " that asks for the same" * others
        elif not found.succeeded:
            problem = f"in the recording, {what} was answered with HTTP {found.status}"
        elif found.body is None:
            problem = f"the browser did not save the reply to {what}"
        else:
            if self._on_head:
                names = {name.lower() for name, _ in found.headers}
                self._on_head({it.encode(): [found.headers.get(it).encode()] for it in names})
            return Reply(found, url)
        raise HttpError("status", problem, _NOT_FOUND)

    def find_for(self, request: dict[str, Any]) -> Exchange | None:
        """The reply to a profile's request, whatever its variables would be."""
        path, data = _blanked(request.get("path", "/")), request.get("data")
        if "json" in request:
            data = json.dumps(request["json"])
        elif data and not isinstance(data, str):
            pairs = data.items() if isinstance(data, dict) else data
            data = urlencode([(name, _blanked(str(value))) for name, value in pairs])
        method = request.get("method", "GET" if data is None else "POST").upper()
        return self.find(method, self._recording.origin + path, _blanked(data or ""))

    def find(
        self, method: str, url: str, body: str = "", headers: Headers | None = None
    ) -> Exchange | None:
        """The reply that the request led to, after any redirects."""
        for _ in range(_MOST_REDIRECTS):
            asked = Exchange(0, method, url, headers or Headers(), body, 0, Headers(), "", None)
            found = answer_to(asked, self._recording.own)
            if not found or found.succeeded or not found.headers.get("location"):
                break
            try:
                method, url, body = "GET", urljoin(url, found.headers.get("location")), ""
            except ValueError:
                break
        return found


class Reply(io.BytesIO):
    """Has what the library and the gateway expect of a Session's page."""

    sized = True

    def __init__(self, exchange: Exchange, url: str) -> None:
        page = exchange.page()
        super().__init__(page.data)
        self.url = url
        self.status = exchange.status
        self.charset = page.charset
        self.content_type = exchange.content_type


class _Cookies(dict[str, Any]):
    """Any that a live login would have set is there."""

    def __missing__(self, name: str) -> str:
        return UNKNOWN

    def get(self, name: str, default: Any = None) -> Any:
        return self[name]


def _blanked(template: str) -> str:
    count = 1
    while count:  # from the inside out
        template, count = re.subn(r"\$\{[^{}]*\}", UNKNOWN, template)
    return template


def _text(value: str | bytes) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else value
