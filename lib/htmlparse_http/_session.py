"""Requests, with what a device expects to be remembered between them."""

from binascii import b2a_base64
from collections import OrderedDict

from ._base import HttpError, const, to_bytes
from ._connection import Connection
from ._page import Page
from ._reply import read_head
from ._request import Target, build_request

if False:
    from collections.abc import Callable, Sequence

    from ._cookies import Jar
    from ._digest import Digest
    from ._form import Form
    from ._reply import ReplyHeaders
    from ._request import Headers
    from ._tls import Trust

    Login = Sequence[str | bytes]

_MAX_BODY = const(8 * 1024 * 1024)
_MAX_CHALLENGES = const(2)  # the second only if it calls the first one's nonce stale


class Session:
    """Talks to a device, one page at a time. docs/http.md describes the options."""

    def __init__(
        self,
        auth: "Login | None" = None,
        headers: "Headers | None" = None,
        timeout: float | None = 10,
        deadline: float | None = 30,
        ssl: object = None,
        on_wait: "Callable[[], object] | None" = None,
        max_body: int = _MAX_BODY,
    ) -> None:
        self.auth = auth
        self.headers = headers
        self.timeout = timeout
        self.deadline = deadline
        self.on_wait = on_wait
        self.cookies: Jar = OrderedDict()
        self._ssl = ssl
        self._max_body = max_body
        self._home = ""  # the origin that the caller last named, to which `cookies` belongs
        self._jars: dict[str, Jar] = OrderedDict()  # the cookies of other origins
        self._scheme: Digest | bool = False  # what `_home` asked for; True is Basic
        self._trust: Trust | None = None
        self._connection: Connection | None = None

    def get(self, url: str, headers: "Headers | None" = None) -> Page:
        return self._open(url, None, headers)

    def post(self, url: str, data: "Form | str | bytes", headers: "Headers | None" = None) -> Page:
        """Send a dict or pairs as a form, or a str or bytes as it is."""
        if not isinstance(data, (str, bytes, bytearray)):
            from ._form import encode_form

            data = encode_form(data or ())
        return self._open(url, to_bytes(data), headers)

    def _open(self, url: str, body: bytes | None, headers: "Headers | None") -> Page:
        if self._connection:
            self._connection.close()  # so that forgotten pages cannot use up the sockets
        connection = self._connection = Connection(self)
        try:
            return self._exchange(connection, Target(url), body, headers)
        except BaseException as error:
            connection.close()
            if isinstance(error, MemoryError):
                raise HttpError("memory", "There is not enough memory for the request")
            raise

    def _exchange(
        self, connection: Connection, target: Target, body: bytes | None, headers: "Headers | None"
    ) -> Page:
        """Repeat the request through challenges and redirects, until a reply is final."""
        login = self._begin(target)
        redirects = challenges = 0
        while True:
            at_home = target.origin == self._home
            status, reply = self._ask(connection, target, body, headers, login)
            if status == 401 and login and at_home:
                again = self._accept_challenge(connection, reply, challenges)
                challenges += 1
                if not again:
                    self._scheme = False
                    raise _refusal(connection, status, "rejected the user name or password")
            elif status in (301, 302, 303, 307, 308):
                from ._redirect import follow

                target, body = follow(connection, target, body, status, reply, redirects)
                redirects += 1
                challenges = 0
            elif status == 401 and at_home:
                raise _refusal(connection, status, "needs a user name and password: set auth")
            elif status == 401:
                raise _refusal(connection, status, "needs a login, which no redirect passes on")
            elif status == 429 or status >= 500:
                raise _refusal(connection, status, "is busy or faulty")
            elif status >= 400:
                raise _refusal(connection, status, "turned the request down")
            else:
                url = target.origin + target.resource
                return Page(connection, url, status, reply, self._max_body)
            connection.close()

    def _begin(self, target: Target) -> "Login | None":
        """Make the target's origin the home, and give the user name and password for it."""
        if self._home not in ("", target.origin):
            from ._cookies import jar_for

            cookies = jar_for(self._jars, target.origin)
            del self._jars[target.origin]
            self._jars[self._home] = self.cookies
            self.cookies, self._scheme = cookies, False
        self._home = target.origin
        if target.login:
            from ._form import unquote

            return [unquote(part) for part in target.login]
        login = self.auth
        if login:
            if (
                not isinstance(login, (list, tuple))
                or len(login) < 2
                or list(login[2:]) not in ([], ["basic"])
            ):
                raise HttpError(
                    "auth", 'auth must be (user, password) or (user, password, "basic")'
                )
            self._scheme = self._scheme or len(login) > 2
        return login

    def _ask(
        self,
        connection: Connection,
        target: Target,
        body: bytes | None,
        headers: "Headers | None",
        login: "Login | None",
    ) -> "tuple[int, ReplyHeaders]":
        """Send one request, and read the reply up to its body."""
        own: dict[str, bytes] = {}
        if target.origin == self._home:
            jar, layers = self.cookies, [self.headers, headers, own]
            if login and self._scheme:
                user, password = to_bytes(login[0]), to_bytes(login[1])
                if self._scheme is True:
                    value = b"Basic " + b2a_base64(user + b":" + password).strip()
                else:
                    method = b"GET" if body is None else b"POST"
                    uri = target.resource.encode()
                    value = self._scheme.authorization(user, password, method, uri)
                own["Authorization"] = value
        else:  # any of the caller's headers might be a secret
            from ._cookies import jar_for

            jar, layers = jar_for(self._jars, target.origin), [own]
        if jar:
            from ._cookies import cookie_header

            layers.insert(0, {"Cookie": cookie_header(jar)})
        if target.secure and not self._trust:
            from ._tls import Trust

            self._trust = Trust(self._ssl)
        request = build_request(target, layers, body)
        connection.send(target, request, self._trust if target.secure else None)
        status, reply = read_head(connection)
        if b"set-cookie" in reply:
            from ._cookies import store_cookies

            store_cookies(jar, reply)
        return status, reply

    def _accept_challenge(
        self, connection: Connection, reply: "ReplyHeaders", answered: int
    ) -> bool:
        """Adopt the scheme that a 401 asks for, and tell whether another try could succeed."""
        lines = reply.get(b"www-authenticate", [])
        offer = b"".join(lines).lower()
        if b"digest" in offer:
            from ._digest import choose_digest

            digest = choose_digest(connection, lines)
            if digest:
                self._scheme = digest
                return not answered or digest.stale and answered < _MAX_CHALLENGES
        if offer and b"basic" not in offer:
            raise connection.error("unsupported", "asks for a login other than Basic or Digest")
        # A device that has just refused a Digest must not be handed the password in the clear.
        untried = self._scheme is not True and not answered
        self._scheme = True
        return untried


def _refusal(connection: Connection, status: int, predicate: str) -> HttpError:
    error = connection.error(
        "auth" if status == 401 else "status", predicate + " (HTTP %d)", status
    )
    error.status = status
    return error
