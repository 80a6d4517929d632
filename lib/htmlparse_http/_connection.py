"""One non-blocking socket, whose every wait is bounded and reported to `on_wait`."""

import errno
import socket

from ._base import HttpError, const

try:
    from select import poll
    from time import ticks_diff, ticks_ms

    Stream = None  # MicroPython's sockets are streams already
except ImportError:
    from ._cpython import Stream, poll, ticks_diff, ticks_ms  # type: ignore[no-redef]

if False:
    from typing import Any

    from ._request import Target
    from ._session import Session
    from ._tls import Trust

_POLLIN = const(1)
_POLLOUT = const(4)
_WAIT_SLICE_MS = const(100)
_UNLIMITED_SECONDS = const(500_000)  # just inside what ticks_diff can measure
_EINPROGRESS_NEWLIB = const(119)
_EWOULDBLOCK_WINDOWS = const(10035)


class Connection:
    """Carries the requests of one exchange, each over a new socket, under one deadline.

    Nothing is read ahead. That needs no buffer, and loses nothing when a device resets the
    connection straight after its last byte.
    """

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._on_wait = session.on_wait
        self._timeout_ms = int((session.timeout or _UNLIMITED_SECONDS) * 1000)
        self._deadline_ms = int((session.deadline or _UNLIMITED_SECONDS) * 1000)
        self._started = ticks_ms()
        self._one_byte = bytearray(1)
        self._socket: Any = None
        self.stream: Any = None  # the socket or its TLS wrapper; None when closed

    def send(self, target: "Target", request: bytes, trust: "Trust | None") -> None:
        """Connect and send the request."""
        self._name = target.authority
        self._trust = trust
        self.unread = b""  # the start of the body, if it was read in search of a header
        self.remaining = -1  # bytes left in the body or chunk; negative: until the peer closes
        self.tick()
        try:
            addresses = socket.getaddrinfo(target.host, target.port, 0, socket.SOCK_STREAM)
        except (OSError, ValueError):
            addresses = []
        if not addresses:
            raise HttpError("connect", "Cannot find the address of " + target.host)
        for address in addresses:
            try:
                self._connect(address, target.host)
                unsent = memoryview(request)
                while unsent:
                    unsent = unsent[self._transfer(_POLLOUT, unsent, 0) :]
                return
            except HttpError as error:
                self.close()
                if error.kind != "connect" or address is addresses[-1]:
                    raise

    def _connect(self, address: "Any", host: str) -> None:
        self._session._connection = self
        try:
            self._socket = socket.socket(address[0], socket.SOCK_STREAM)
            self._socket.setblocking(False)
            self._socket.connect(address[-1])
        except OSError as error:
            if error.errno not in (errno.EINPROGRESS, _EINPROGRESS_NEWLIB, _EWOULDBLOCK_WINDOWS):
                raise self._explain(error, _POLLOUT)
        self.stream = Stream(self._socket) if Stream else self._socket
        self._poller: Any = poll()
        self._wait(_POLLOUT)  # if the connection failed, the first write says why
        if self._trust:
            try:
                self.stream = self._trust.wrap(self.stream, host)
            except (OSError, ValueError, MemoryError) as error:
                raise self._explain(error, _POLLOUT)
            self._poller = poll()

    def readinto(self, buffer: "bytearray | memoryview") -> int:
        """Read some of the `remaining` bytes."""
        size = len(buffer)
        if 0 <= self.remaining < size:
            size = self.remaining
        if not size:
            return 0
        if self.unread:
            size = min(size, len(self.unread))
            buffer[:size] = self.unread[:size]
            self.unread = self.unread[size:]
        else:
            size = self._transfer(_POLLIN, buffer, size)
        if self.remaining > 0:
            if not size:
                raise self.cut_short()
            self.remaining -= size
        return size

    def read_byte(self) -> int:
        """Give the next byte, or -1 once the peer has closed."""
        return self._one_byte[0] if self._transfer(_POLLIN, self._one_byte, 1) else -1

    def _transfer(self, event: int, buffer: "bytearray | memoryview", size: int) -> int:
        while True:
            try:
                if event == _POLLIN:
                    count: int | None = self.stream.readinto(buffer, size)
                else:
                    count = self.stream.write(buffer) or None
            except (OSError, ValueError) as error:  # ValueError: a rejected certificate
                raise self._explain(error, event)
            if count is not None:
                return int(count)
            self._wait(event)

    def _wait(self, event: int) -> None:
        self._poller.register(self.stream, event)
        since = ticks_ms()
        while True:
            self.tick()
            for _ in self._poller.ipoll(_WAIT_SLICE_MS):  # unlike poll(), allocates nothing
                return
            if ticks_diff(ticks_ms(), since) >= self._timeout_ms:
                raise self.error("timeout", "was silent for %g s", self._timeout_ms / 1000)

    def tick(self) -> None:
        """Call `on_wait` and enforce the deadline."""
        if self._on_wait:
            self._on_wait()
        if ticks_diff(ticks_ms(), self._started) >= self._deadline_ms:
            raise self.error("timeout", "passed the deadline of %g s", self._deadline_ms / 1000)

    def _explain(self, error: Exception, event: int) -> HttpError:
        failure = self._trust and self._trust.explain(self, error)
        if failure:
            return failure
        code = getattr(error, "errno", None)
        if code in (errno.ENOMEM, errno.ENOBUFS):
            return self.error("memory", "needs a socket, and there is no memory for one")
        if event == _POLLIN:
            return self.cut_short()
        # lwIP reports a refusal as a reset.
        if code in (errno.ECONNREFUSED, errno.ECONNRESET):
            return self.error("connect", "refused the connection")
        return self.error("connect", "is unreachable (%s)", error)

    def cut_short(self) -> HttpError:
        return self.error("truncated", "closed the connection before its reply was complete")

    def error(self, kind: str, predicate: str, *values: object) -> HttpError:
        """Make an error whose subject is the device. A path or query may be secret: omit them."""
        return HttpError(kind, self._name + " " + predicate % values)

    def close(self) -> None:
        # After a failed handshake, a TLS wrapper no longer closes its socket.
        for opened in (self.stream, self._socket):
            if opened:
                opened.close()
        self.stream = self._socket = self._poller = None
        if self._session._connection is self:
            self._session._connection = None  # or it would keep this code from being unloaded
