"""Read a HAR file, as Chrome, Firefox, Safari and the tools that sanitise one write it."""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode, urlsplit

from .._errors import UserError, file_error
from .._source import RECORDING_START, is_url
from ._bodies import saved_body
from ._exchange import Exchange, Headers
from ._matching import identity
from ._redirects import with_posts_apart

LARGEST_RECORDING = 200_000_000

_SNIFFED = 1 << 16
_BROWSERS = ("WebInspector", "Firefox", "WebKit Web Inspector")
# Firefox may save a form's body with the headers that it adds to it.
_UPLOAD_HEADERS = re.compile(r"\A(?:Content-(?:Type|Length): [^\r\n]*\r?\n)+\r?\n")
_SAVE_IT = "save it again from the browser's network tab"


@dataclass(frozen=True)
class Recording:
    name: str
    creator: str  # the program that saved it
    exchanges: list[Exchange]  # of every host, in order

    @cached_property
    def origin(self) -> str:
        """The device: of the hosts whose pages were opened, the one that was asked the most."""
        asked = Counter(each.origin for each in self.exchanges if each.is_text and each.succeeded)
        shown = {each.origin for each in self.exchanges if _is_opened(each)}
        origins = dict.fromkeys(each.origin for each in self.exchanges)
        return max(origins, key=lambda origin: (origin in shown, asked[origin]))

    @cached_property
    def own(self) -> list[Exchange]:
        return [each for each in self.exchanges if each.origin == self.origin]

    @cached_property
    def is_sanitised(self) -> bool:
        """Chrome leaves out cookies and Authorization, unless it is told to keep them."""
        private = ("cookie", "set-cookie", "authorization")
        headers = (pair for each in self.own for pair in each.request_headers + each.headers)
        return self.creator == "WebInspector" and all(n.lower() not in private for n, _ in headers)

    def replies(self) -> list[Exchange]:
        """The device's replies that may hold values. Of a request that was repeated, the last."""
        readable = (each for each in self.own if each.is_readable)
        return list({identity(each): each for each in readable}.values())


def is_recording(source: str) -> bool:
    """By the file's name, or else by how it starts."""
    if is_url(source) or source == "-":
        return False
    if source.lower().endswith(".har"):
        return True
    if not os.path.isfile(source):  # a pipe can be read only once
        return False
    try:
        with open(source, "rb") as file:
            return bool(RECORDING_START.match(file.read(_SNIFFED)))
    except OSError:
        return False


def read_recording(name: str) -> Recording:
    log = _object(_object(_load(name)).get("log"))
    if not isinstance(log.get("entries"), list):
        raise UserError(f"{name} is not a HAR file, as it has no log.entries; {_SAVE_IT}")
    creator = _text(_object(log.get("creator")).get("name"))
    by_browser = creator in _BROWSERS
    entries = enumerate(map(_object, log["entries"]), 1)
    exchanges = [it for number, entry in entries if (it := _exchange(number, entry, by_browser))]
    if not exchanges:
        raise UserError(f"{name} holds no request: open the network tab first, then load the page")
    return Recording(name, creator, _with_cached_bodies(list(with_posts_apart(exchanges))))


def _load(name: str) -> Any:
    try:
        with open(name, "rb") as file:
            is_too_large = os.fstat(file.fileno()).st_size > LARGEST_RECORDING
            data = b"" if is_too_large else file.read(LARGEST_RECORDING)
    except OSError as error:
        raise file_error("read", name, error) from error
    if is_too_large:
        most = LARGEST_RECORDING // 10**6
        raise UserError(f"{name} is over {most} MB, the most allowed; record fewer pages")
    if data.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise UserError(f"{name} is compressed; unpack it first")
    try:
        return json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        cause = f"its JSON breaks off or is damaged at line {error.lineno}"
    except (ValueError, RecursionError):
        cause = "it is not JSON in UTF-8"
    raise UserError(f"{name} is not a whole HAR file: {cause}; {_SAVE_IT}")


def _exchange(number: int, entry: dict[str, Any], by_browser: bool) -> Exchange | None:
    """None for what is not HTTP, such as a data: URL or a WebSocket."""
    request, response = _object(entry.get("request")), _object(entry.get("response"))
    url = _text(request.get("url")).partition("#")[0]
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            return None
    except ValueError:
        return None
    posted, content = _object(request.get("postData")), _object(response.get("content"))
    sent, headers = _headers(request, "Cookie"), _headers(response, "Set-Cookie")
    if not sent.get("content-type") and _text(posted.get("mimeType")):
        sent.append(("Content-Type", posted["mimeType"]))
    if not headers.get("location") and _text(response.get("redirectURL")):
        headers.append(("Location", response["redirectURL"]))
    content_type = headers.get("content-type") or _text(content.get("mimeType"))
    status = _text(response.get("status"))
    return Exchange(
        number,
        _text(request.get("method")).upper() or "GET",
        url,
        sent,
        _UPLOAD_HEADERS.sub("", _text(posted.get("text")))
        or urlencode(_pairs(posted.get("params")), safe="%"),
        int(status) if status.isdecimal() else 0,
        headers,
        content_type.partition(";")[0].strip().lower(),
        *saved_body(content, content_type, by_browser),
    )


def _headers(message: dict[str, Any], cookie_header: str) -> Headers:
    """Firefox joins a repeated header's values by line ends; some tools only list cookies apart."""
    pairs = _pairs(message.get("headers"))
    headers = Headers((name, line) for name, value in pairs for line in value.split("\n"))
    headers.extend((cookie_header, "=".join(pair)) for pair in _pairs(message.get("cookies")))
    return headers


def _with_cached_bodies(exchanges: list[Exchange]) -> list[Exchange]:
    """A 304 says that the body is the one last sent."""
    last: dict[str, Exchange] = {}
    for at, each in enumerate(exchanges):
        if each.status == 304 and not each.body and (sent := last.get(each.url)):
            exchanges[at] = replace(sent, number=each.number, request_headers=each.request_headers)
        elif each.succeeded and each.body and each.method == "GET":
            last[each.url] = each
    return exchanges


def _is_opened(exchange: Exchange) -> bool:
    return exchange.succeeded and exchange.request_headers.get("accept").startswith("text/html")


def _pairs(items: Any) -> list[tuple[str, str]]:
    objects = map(_object, items if isinstance(items, list) else [])
    return [(_text(item.get("name")), _text(item.get("value"))) for item in objects]


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    return str(value).encode(errors="replace").decode() if isinstance(value, str | int) else ""
