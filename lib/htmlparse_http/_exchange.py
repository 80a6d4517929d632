"""Make a session's request, through challenges and redirects, as far as the final reply's body."""

from binascii import b2a_base64

from ._base import HttpError, to_bytes
from ._connection import Connection
from ._request import Target, build_request

if False:
    from ._page import Page
    from ._reply import ReplyHeaders
    from ._request import Headers
    from ._session import Login, Session


def exchange(session: "Session", url: str, body: bytes | None, headers: "Headers | None") -> "Page":
    connection, target = Connection(session), Target(url)
    login = _begin(session, target)
    redirects = challenges = 0
    while True:
        at_home = target.origin == session._home
        status, reply = _ask(session, connection, target, body, headers, login)
        if status == 401 and login and at_home:
            from ._challenge import accept_challenge

            again = accept_challenge(session, connection, reply, challenges)
            challenges += 1
            if not again:
                session._scheme = False
                raise refusal(connection, status, "rejected the user name or password")
        elif status in (301, 302, 303, 307, 308):
            from ._redirect import follow

            target, body = follow(connection, target, body, status, reply, redirects)
            redirects += 1
            challenges = 0
        elif status == 401 and at_home:
            raise refusal(connection, status, "needs a user name and password: set auth")
        elif status == 401:
            raise refusal(connection, status, "needs a login, which no redirect passes on")
        elif status == 429 or status >= 500:
            raise refusal(connection, status, "is busy or faulty")
        elif status >= 400:
            raise refusal(connection, status, "turned the request down")
        else:
            from ._reply import open_page

            url = target.origin + target.resource
            return open_page(connection, url, status, reply, session._max_body)
        connection.close()


def _begin(session: "Session", target: Target) -> "Login | None":
    """Make the target's origin the home, and give the user name and password for it."""
    if session._home not in ("", target.origin):
        from ._cookies import jar_for

        cookies = jar_for(session._jars, target.origin)
        del session._jars[target.origin]
        session._jars[session._home] = session.cookies
        session.cookies, session._scheme = cookies, False
    session._home = target.origin
    if target.login:
        from ._form import unquote

        return [unquote(part) for part in target.login]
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


def _ask(
    session: "Session",
    connection: Connection,
    target: Target,
    body: bytes | None,
    headers: "Headers | None",
    login: "Login | None",
) -> "tuple[int, ReplyHeaders]":
    """Send one request, and read the reply up to its body."""
    own: dict[str, bytes] = {}
    if target.origin == session._home:
        jar, layers = session.cookies, [session.headers, headers, own]
        if login and session._scheme:
            user, password = to_bytes(login[0]), to_bytes(login[1])
            if session._scheme is True:
                value = b"Basic " + b2a_base64(user + b":" + password).strip()
            else:
                method = b"GET" if body is None else b"POST"
                uri = target.resource.encode()
                value = session._scheme.authorization(user, password, method, uri)
            own["Authorization"] = value
    else:  # any of the caller's headers might be a secret
        from ._cookies import jar_for

        jar, layers = jar_for(session._jars, target.origin), [own]
    if jar:
        from ._cookies import cookie_header

        layers.insert(0, {"Cookie": cookie_header(jar)})
    if target.secure and not session._trust:
        from ._tls import Trust

        session._trust = Trust(session._ssl)
    request = build_request(target, layers, body)
    connection.send(target, request, session._trust if target.secure else None)
    from ._reply import read_head  # only now, when making the request has given back its room

    status, reply = read_head(connection)
    if b"set-cookie" in reply:
        from ._cookies import store_cookies

        store_cookies(jar, reply)
    return status, reply


def refusal(connection: Connection, status: int, predicate: str) -> HttpError:
    error = connection.error(
        "auth" if status == 401 else "status", predicate + " (HTTP %d)", status
    )
    error.status = status
    return error
