"""One call of a session, through challenges and redirects to the final reply's body. No I/O.

A request goes out again only where the device's reply says that it was not carried out: after a
401, a 307 or a 308.
"""

import htmlparse_http

from ._base import HttpError, to_bytes
from ._reply import describe, read_head
from ._request import build_request
from ._url import Target

if False:
    from collections.abc import Generator
    from typing import Any

    from ._base import BaseSession, Headers


def exchange(
    session: "BaseSession",
    page: "Any",
    method: str,
    url: str,
    data: "Any",
    headers: "Headers | None",
) -> "Generator[tuple[Target, bytes] | int, Any, None]":
    """Yields a target with the bytes to send it on a new connection, then what read_head yields.

    At its end, `page` has the attributes of the final reply.
    """
    method, target = method.upper(), Target(url)
    if data is None and method in ("POST", "PUT", "PATCH"):
        data = b""
    if not (data is None or isinstance(data, (str, bytes, bytearray, memoryview))):
        data = htmlparse_http._form.encode_form(data or ())
    body = None if data is None else to_bytes(data)
    asked = session.reply_headers or ()
    if isinstance(asked, str):
        asked = (asked,)
    if session._home not in ("", target.origin):
        htmlparse_http._cookies.move_home(session, target.origin)
    session._home = target.origin
    login = (target.login or session.auth) and htmlparse_http._login.login_for(session, target)
    redirects = challenges = 0
    while True:
        device, at_home = target.authority, target.origin == session._home
        if at_home:
            jar, layers = session.cookies, [session.headers, headers]
            if login and session._scheme:
                value = htmlparse_http._login.authorization(session._scheme, login, method, target)
                layers.append({"Authorization": value})
        else:  # any of the caller's headers might be a secret
            jar, layers = htmlparse_http._cookies.jar_for(session._jars, target.origin), []
        if jar:
            layers.insert(0, {"Cookie": htmlparse_http._cookies.cookie_header(jar)})
        yield target, build_request(method, target, layers, body)

        status, head, unread = yield from read_head(device, asked)
        if at_home and session._on_head:
            session._on_head(head)
        if b"set-cookie" in head:
            htmlparse_http._cookies.store_cookies(jar, head)
        if status == 401 and login and at_home:
            if not htmlparse_http._login.accept_challenge(session, device, head, challenges):
                session._scheme = False
                refusal = "rejected the user name or password"
                break
            challenges += 1
        elif status in (301, 302, 303, 307, 308) and session._follows:
            target, method = htmlparse_http._redirect.follow(
                target, method, body is not None, status, head, redirects
            )
            if status < 307:
                body = None
            redirects += 1
            page._redirected = True
            challenges = 0
        elif status < 400:
            page.url, page._unread = target.origin + target.resource, unread
            describe(page, device, method, status, head, asked)
            return
        else:
            if status != 401:
                is_busy = status == 429 or status >= 500
                refusal = "is busy or faulty" if is_busy else "turned the request down"
            elif at_home:
                refusal = "needs a user name and password: set auth"
            else:
                refusal = "needs a login, which no redirect passes on"
            break
    message = "%s %s (HTTP %d)" % (device, refusal, status)
    raise HttpError("auth" if status == 401 else "status", message, status)
