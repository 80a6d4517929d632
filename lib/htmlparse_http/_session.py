"""What a device expects to be remembered between requests. `_exchange` makes them."""

from collections import OrderedDict

from ._base import HttpError, const, to_bytes

if False:
    from collections.abc import Callable, Sequence

    from ._connection import Connection
    from ._cookies import Jar
    from ._digest import Digest
    from ._form import Form
    from ._page import Page
    from ._request import Headers
    from ._tls import Trust

    Login = Sequence[str | bytes]

_MAX_BODY = const(8 * 1024 * 1024)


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
        self._connection: Connection | None = None  # while it is open

    def get(self, url: str, headers: "Headers | None" = None) -> "Page":
        return self._open(url, None, headers)

    def post(
        self, url: str, data: "Form | str | bytes", headers: "Headers | None" = None
    ) -> "Page":
        """Send a dict or pairs as a form, or a str or bytes as it is."""
        if not isinstance(data, (str, bytes, bytearray)):
            from ._form import encode_form

            data = encode_form(data or ())
        return self._open(url, to_bytes(data), headers)

    def _open(self, url: str, body: bytes | None, headers: "Headers | None") -> "Page":
        if self._connection:
            self._connection.close()  # so that forgotten pages cannot use up the sockets
        try:
            from ._exchange import exchange

            return exchange(self, url, body, headers)
        except BaseException as error:
            if self._connection:
                self._connection.close()
            if isinstance(error, MemoryError):
                raise HttpError("memory", "There is not enough memory for the request")
            raise
