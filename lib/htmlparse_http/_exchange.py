"""One call of a session, through challenges and redirects to the final reply's body. No I/O.

A request goes out again only where the device's reply says that it was not carried out: after a
401, a 307 or a 308.
"""

import htmlparse_http as package

from ._base import HttpError, const, fault, to_bytes
from ._reply import Reply, read_head
from ._request import authorization, build_request
from ._url import Target

if False:
    from collections.abc import Generator
    from typing import Any

    from ._base import BaseSession, Headers, Login, ReplyHeaders

    Exchange = Generator[tuple[Target, bytes] | int, Any, Reply]

_MAX_CHALLENGES = const(2)  # the second only if it calls the first one's nonce stale


def exchange(
    session: "BaseSession", method: str, url: str, data: "Any", headers: "Headers | None"
) -> "Exchange":
    """Yields a target with the bytes to send it on a new connection, then what read_head yields."""
    method, target = method.upper(), Target(url)
    if data is None and method in ("POST", "PUT", "PATCH"):
        data = b""
    if not (data is None or isinstance(data, (str, bytes, bytearray, memoryview))):
        data = package._form.encode_form(data or ())
    body = None if data is None else to_bytes(data)
    asked = session.reply_headers
    if isinstance(asked, str):
        asked = (asked,)
    login = _begin(session, target)
    redirects = challenges = 0
    while True:
        device, at_home = target.authority, target.origin == session._home
        if at_home:
            jar, layers = session.cookies, [session.headers, headers]
            if login and session._scheme:
                layers.append(
                    {"Authorization": authorization(session._scheme, login, method, target)}
                )
        else:  # any of the caller's headers might be a secret
            jar, layers = package._cookies.jar_for(session._jars, target.origin), []
        if jar:
            layers.insert(0, {"Cookie": package._cookies.cookie_header(jar)})
        yield target, build_request(method, target, layers, body)

        status, head, unread = yield from read_head(device, asked)
        if b"set-cookie" in head:
            package._cookies.store_cookies(jar, head)
        if status == 401 and login and at_home:
            if not _accept_challenge(session, device, head, challenges):
                session._scheme = False
                raise _refusal(device, status, "rejected the user name or password")
            challenges += 1
        elif status in (301, 302, 303, 307, 308):
            target, method = package._redirect.follow(
                target, method, body is not None, status, head, redirects
            )
            if status < 307:
                body = None
            redirects += 1
            challenges = 0
        elif status == 401 and at_home:
            raise _refusal(device, status, "needs a user name and password: set auth")
        elif status == 401:
            raise _refusal(device, status, "needs a login, which no redirect passes on")
        elif status == 429 or status >= 500:
            raise _refusal(device, status, "is busy or faulty")
        elif status >= 400:
            raise _refusal(device, status, "turned the request down")
        else:
            reply = Reply(device, method, status, head, asked)
            reply.url, reply.unread = target.origin + target.resource, unread
            return reply


def _begin(session: "BaseSession", target: Target) -> "Login | None":
    """Make the target's origin the home, and give the user name and password for it."""
    if session._home not in ("", target.origin):
        cookies = package._cookies.jar_for(session._jars, target.origin)
        del session._jars[target.origin]
        session._jars[session._home] = session.cookies
        session.cookies, session._scheme = cookies, False
    session._home = target.origin
    if target.login:
        return [package._form.unquote(part) for part in target.login]
    login = session.auth
    if login:
        if (
            not isinstance(login, (list, tuple))
            or len(login) < 2
            or list(login[2:]) not in ([], ["basic"])
        ):
            raise HttpError("auth", 'auth must be (user, password) or (user, password, "basic")')
        session._scheme = session._scheme or len(login) > 2
    return login


def _accept_challenge(
    session: "BaseSession", device: str, head: "ReplyHeaders", answered: int
) -> bool:
    """Adopt the scheme that a 401 asks for, and tell whether another try could succeed."""
    lines = head.get(b"www-authenticate", [])
    offer = b"".join(lines).lower()
    digest = b"digest" in offer and package._digest.choose_digest(device, lines)
    if digest:
        session._scheme = digest
        return not answered or digest.stale and answered < _MAX_CHALLENGES
    if offer and b"basic" not in offer:
        error = _refusal(device, 401, "asks for a login other than Basic or Digest")
        error.kind = "unsupported"
        raise error
    # A device that has just refused a Digest must not be handed the password in the clear.
    untried = session._scheme is not True and not answered
    session._scheme = True
    return untried


def _refusal(device: str, status: int, predicate: str) -> HttpError:
    error = fault(device, "auth" if status == 401 else "status", predicate + " (HTTP %d)", status)
    error.status = status
    return error
