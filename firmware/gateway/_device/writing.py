"""Send a request that changes something, and never send it again.

The session answers a 401 by itself, which is safe: the device has refused the request. Redirects
are followed here, since the session would repeat a request after a 307, or for a GET that leads
to itself.
"""

import htmlparse_http as http  # a name imported from it would keep its module on the heap
from htmlparse_http import HttpError

from .. import _overlay
from .._system import const
from .poll import DeviceError
from .requests import fill_in, origin_of

if False:
    from typing import Any

    from .._values import Values
    from .commands import Command
    from .poll import Device

_MOST_REDIRECTS = const(10)


def send(device: "Device", command: "Command", target: "Any", known: "Values") -> "Any":
    """The page that answers it."""
    method, url, body, headers = fill_in(device, target, known, True)
    _overlay.release()  # in a small heap, the code for forms makes way for that for sending
    session = device.session
    asked = session.reply_headers
    command.update(kind="unknown", problem="the gateway failed", sent=command["sent"] + 1)
    try:
        session._follows, session.reply_headers = False, asked + ("Location",)
        try:
            page = session.request(method, url, body, headers)
        except HttpError as error:
            if error.kind == "connect" or 400 <= (error.status or 0) < 500:
                command.update(kind="failed", sent=command["sent"] - 1)
            raise
        written = page.url
        followed: "list[str]" = []
        while page.status in (301, 302, 303, 307, 308):
            page.close()
            location = page.headers["Location"] or ""
            url = http.join_url(page.url, http.quote(location, "!#$%&'()*+,/:;=?@[]^{|}"))
            if origin_of(url) != origin_of(device.url):
                raise DeviceError("doubt", "the answer leads to " + origin_of(url))
            if method != "GET" and page.status > 303 or not body and _may_repeat(written, url):
                raise DeviceError("doubt", "the answer asks for the request again")
            if url in followed or len(followed) == _MOST_REDIRECTS:  # a GET may act too
                raise DeviceError("doubt", "the answer is a loop of redirects")
            if _names_a_login(url) and not _names_a_login(device.last_url):
                raise DeviceError("doubt", "the answer leads to a login page")
            method = "GET"
            followed.append(url)
            page = session.request(method, url, None, headers)
        return page
    finally:
        session._follows, session.reply_headers = True, asked


def _names_a_login(url: str) -> bool:
    """Such a page may have no form until its script has run."""
    file = http.split_url(url).path.rstrip("/").rpartition("/")[2].lower()
    return "login" in file or "logon" in file or "signin" in file


def _may_repeat(written: str, url: str) -> bool:
    """Whether fetching `url` may do what a request with no body did."""
    first, second = http.split_url(written), http.split_url(url)
    if first.query and first.query in (second.query or ""):
        return True
    return first.path == second.path and bool(second.query or not first.query)
