"""What every module of the package needs."""

from collections import OrderedDict

try:
    from micropython import const as const
except ImportError:
    from ._cpython import const as const  # type: ignore[no-redef]

if False:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    Buffer = bytearray | memoryview
    Headers = Mapping[str, object]
    Jar = dict[str | bytes, str | bytes]  # cookies by name
    Login = Sequence[str | bytes]
    ReplyHeaders = dict[bytes, list[bytes]]  # by lower-case name

_MAX_BODY = const(8 * 1024 * 1024)

# `text.strip(ALPHABET)` is empty only if all of the text is in that alphabet. The package checks
# text this way because it runs in C and needs no `re`.
DIGITS = "0123456789"
UNRESERVED = DIGITS + "abcdefghijklmnopqrstuvwxyz-._~"


class HttpError(Exception):
    """Any failure. `kind` is for programs to test; `status` is set if the status was the cause."""

    def __init__(self, kind: str, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status


def fault(device: str, kind: str, predicate: str, *values: object) -> HttpError:
    """Make an error whose subject is the device. A path or query may be secret: omit them."""
    return HttpError(kind, device + " " + predicate % values)


def cut_short(device: str) -> HttpError:
    return fault(device, "truncated", "closed the connection before its reply was complete")


class BaseSession:
    """The options of both Sessions, and what a device expects them to remember."""

    _requests = 0  # in progress, in all sessions together
    _follows = True  # or else a redirect is the page, as the gateway needs for a write
    _guesses_basic = True  # or else a 401 that does not ask for it is the answer to a form or token
    _on_head: "Callable[[ReplyHeaders], None] | None" = None  # of each reply, redirects included

    def __init__(
        self,
        auth: "Login | None" = None,
        headers: "Headers | None" = None,
        timeout: float | None = 10,
        deadline: float | None = 30,
        ssl: object = None,
        on_wait: "Callable[[], object] | None" = None,
        max_body: int = _MAX_BODY,
        reply_headers: "Sequence[str]" = (),
    ) -> None:
        self.auth = auth
        self.headers = headers
        self.timeout = timeout
        self.deadline = deadline
        self.on_wait = on_wait
        self.reply_headers = reply_headers
        self.cookies: Jar = OrderedDict()
        self._ssl = ssl
        self._max_body = max_body
        self._home = ""  # the origin that the caller last named, to which `cookies` belongs
        self._jars: dict[str, Jar] = OrderedDict()  # the cookies of other origins
        self._scheme: Any = False  # what `_home` asked for: a Digest, or True for Basic
        self._trust: Any = None  # made from `_ssl` for the first https request
        self._connection: Any = None  # while it is open

    def _close(self, cause: BaseException | None = None) -> None:
        """End the request or the page in progress, so that none can use up the sockets."""
        if self._connection:
            self._connection.close()
        if isinstance(cause, MemoryError):
            raise HttpError("memory", "There is not enough memory for the request")


def to_bytes(value: object) -> bytes:
    if isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    try:
        return str(value).encode()
    except UnicodeError:  # a lone surrogate on CPython, whose message would quote it
        raise HttpError("url", "The request has text that is not valid Unicode")


def text_if_ascii(value: bytes) -> str | bytes:
    """Headers declare no charset, so only ASCII becomes a str. Either goes back unchanged."""
    return value if value and max(value) > 127 else value.decode()
