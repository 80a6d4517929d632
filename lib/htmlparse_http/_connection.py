"""A non-blocking socket under a session's time limits. `_transport` opens it."""

from ._base import const, cut_short, fault

try:
    from time import ticks_diff, ticks_ms
except ImportError:
    from ._cpython import ticks_diff, ticks_ms  # type: ignore[no-redef]

if False:
    from typing import Any

    from ._base import BaseSession, HttpError

_POLLIN = const(1)
_WAIT_SLICE_MS = const(100)
_UNLIMITED_SECONDS = const(500_000)  # just inside what ticks_diff can measure


class Connection:
    """Carries the requests of one call, each over a new socket, under one deadline.

    Nothing is read ahead, so it needs no buffer.
    """

    device: str  # its name in messages
    events: int  # what `wait` waits for
    trust: "Any"  # with TLS
    explain: "Any"  # a function that may know better what an error of the socket means

    def __init__(self, session: "BaseSession") -> None:
        self.session = session
        session._connection = self
        self.timeout_ms = int((session.timeout or _UNLIMITED_SECONDS) * 1000)
        self._deadline_ms = int((session.deadline or _UNLIMITED_SECONDS) * 1000)
        self._started = ticks_ms()
        self._silent_since: Any = None
        self.socket: Any = None
        self.stream: Any = None  # the socket or its TLS wrapper; None when closed
        self.poller: Any = None

    def transfer(self, event: int, buffer: "Any", size: int = 0) -> "Any":
        """Write, read, or with no buffer read within a line. None means: `wait`, and try again."""
        try:
            if event != _POLLIN:
                result = self.stream.write(buffer) or None
            elif buffer is None:
                result = self.stream.readline(size)
            else:
                result = self.stream.readinto(buffer, size)
        except (OSError, ValueError) as error:  # ValueError: a rejected certificate
            raise self.failure(error)
        self.events = event
        if result is not None:
            self._silent_since = None
        elif self._silent_since is None:
            self._silent_since = ticks_ms()
        elif ticks_diff(ticks_ms(), self._silent_since) >= self.timeout_ms:
            raise fault(self.device, "timeout", "was silent for %g s", self.timeout_ms / 1000)
        return result

    def failure(self, error: Exception) -> "HttpError":
        known = self.trust and self.trust.explain(self.device, error)
        return known or self.explain and self.explain(self.device, error) or cut_short(self.device)

    def wait(self, milliseconds: int = _WAIT_SLICE_MS) -> int:
        """Block for that long at most. Give poll's flags, or 0 if nothing has happened."""
        self.tick()
        if self.stream:
            self.poller.register(self.stream, self.events)
            for ready in self.poller.ipoll(milliseconds):  # unlike poll(), allocates nothing
                self._silent_since = None  # though TLS may have nothing to show for it yet
                return int(ready[1])
        return 0

    def tick(self) -> int:
        """Call `on_wait`, enforce the deadline, and give the milliseconds since the call began."""
        if self.session.on_wait:
            self.session.on_wait()
        elapsed: int = ticks_diff(ticks_ms(), self._started)
        if elapsed >= self._deadline_ms:
            seconds = self._deadline_ms / 1000
            raise fault(self.device, "timeout", "passed the deadline of %g s", seconds)
        return elapsed

    def hang_up(self) -> None:
        # After a failed handshake, a TLS wrapper no longer closes its socket.
        if self.stream:
            self.stream.close()
        if self.socket:
            self.socket.close()
        self.stream = self.socket = self.poller = None

    def close(self) -> None:
        self.hang_up()
        if self.session._connection is self:
            self.session._connection = None  # or it would keep this code from being unloaded
