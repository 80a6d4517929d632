"""Hold the connection to the broker: keep it alive, and read what the broker sends.

That is all that is needed while a page is read. The code that connects and publishes may be loaded
only for each use.
"""

from .. import _overlay
from .._system import const, now

if False:
    from collections.abc import Iterator
    from typing import Any

    from .._app import Gateway
    from .._device.job import Job
    from .._values import Values
    from .inbox import Inbox

    Packet = tuple[int, bytes]  # its first byte, and what follows its length

_POLLIN = const(1)
_POLLOUT = const(4)
_PUBLISH = const(0x30)  # a packet's first byte, with QoS 0 and not retained
_PING = const(b"\xc0\0")
LONGEST_PACKET = const(512)
_CHUNK = const(256)
_CHUNKS_IN_A_POLL = const(4)  # at each wait, so that a flood cannot hold up a page
_CHUNKS_AT_REST = const(128)
_TIMEOUT_MS = const(5000)  # inside every board's watchdog
_LONGEST_SILENCE_MS = const(15_000)  # which bounds how long a command can be stuck on its way
_STAGGER_MS = const(1000)


class Publisher:
    gateway: "Gateway"
    tls: "Any" = None
    stream: "Any" = None  # broker.py opens it, with its socket and poller; it never blocks
    socket: "Any" = None
    poller: "Any" = None
    inbox: "Inbox | None" = None
    sweeps_left = 3  # tries at removing what an earlier config left
    connected = False
    online = False  # what the status topic says
    failure: "Exception | None" = None
    due = 0  # the next try at connecting, or the next health report
    patience = 0
    ping_at = 0
    _unread = b""  # the start of a packet
    _skip = 0  # the bytes still to come of a packet that was cut short

    def __init__(self, settings: "dict[str, Any]", name: str) -> None:
        self.settings = settings  # the config's "mqtt", and the client's "identity"
        self.name = name
        self.root = b"htmlparse/" + name.encode() + b"/"

    def ready(self) -> bool:
        """Whether values can be published. If not, connect once the back-off has passed."""
        self.keep_alive(_CHUNKS_AT_REST)
        if now() >= self.due:
            if self.connected:
                _overlay.call("gateway._mqtt.client", "report_health", self)
            else:
                _overlay.call("gateway._mqtt.broker", "connect", self)
        return self.connected

    def keep_alive(self, chunks: int = _CHUNKS_IN_A_POLL) -> None:
        """On a Pico, what lies unread holds buffers that the device's socket needs too."""
        if not self.connected:
            return
        try:
            if now() >= self.ping_at:
                self.ping()
                self.wait(_POLLIN)  # whatever comes shows that the broker is there
            while chunks and self.is_ready(_POLLIN, 0):
                chunks -= 1
                for kind, body in self.read():
                    self.receive(kind, body)
        except Exception as error:
            self.close(error)

    def ping(self) -> None:
        self.ping_at = now() + min(self.settings["keepalive"] * 500, _LONGEST_SILENCE_MS)
        if self.inbox:
            self.inbox.pings.append(now())
        self.write(_PING)

    def read(self) -> "Iterator[Packet]":
        """The packets that the next chunk completes. Of one too long, a byte too many is kept."""
        data = self.stream.read(_CHUNK)
        if data == b"":
            raise OSError("it hung up")
        data = data or b""  # None: only part of a TLS record has come
        skipped = min(self._skip, len(data))
        self._skip -= skipped
        data = self._unread + data[skipped:]
        size, start = 0, 1
        while start < len(data):
            size |= (data[start] & 0x7F) << 7 * (start - 1)
            start += 1
            if data[start - 1] < 0x80:
                end = start + min(size, LONGEST_PACKET + 1)
                if end > len(data):
                    break
                yield data[0], data[start:end]
                self._skip = max(start + size - len(data), 0)
                data = data[start + size :]
                size, start = 0, 1
            elif start > 4:
                raise OSError("it does not speak MQTT")
        self._unread = data

    def receive(self, kind: int, body: bytes) -> None:
        """Take note of a message. This may be in the middle of a page, so nothing is loaded."""
        if self.inbox:
            self.inbox.receive(kind, body)
        if kind != _PUBLISH:
            return
        end = 2 + (body[0] << 8 | body[1])
        topic, payload = body[2:end], body[end:]
        if topic == self.root + b"status" and payload == b"offline":
            self.online, self.due = False, 0  # the last will of an earlier connection
        is_birth = topic == b"homeassistant/status" and payload == b"online"
        for turn, job in enumerate(self.gateway.jobs):
            if is_birth or topic == self.root + job.name.encode() + b"/poll":
                job.due = min(job.due, now() + is_birth * (turn + 1) * _STAGGER_MS)

    def write(self, data: bytes) -> None:
        self.gateway.board.feed()
        while data := data[self.stream.write(data) or 0 :]:
            self.wait(_POLLOUT)

    def wait(self, event: int) -> None:
        self.gateway.board.feed()
        if not self.is_ready(event, _TIMEOUT_MS):
            raise OSError("it is silent")

    def is_ready(self, event: int, milliseconds: int) -> bool:
        self.poller.register(self.stream, event)
        for _ in self.poller.ipoll(milliseconds):  # unlike poll(), allocates nothing
            return True
        return False

    def close(self, failure: "Exception | None" = None) -> None:
        """Hang up without a DISCONNECT, so that the broker publishes the last will."""
        self.connected = self.online = False
        self.failure = failure
        self.due = self._skip = 0
        self._unread = b""
        if self.stream:
            self.stream.close()
            self.socket.close()  # a TLS wrapper that has failed no longer closes it
            self.stream = self.socket = self.poller = None

    def report(
        self, job: "Job", values: "Values | None", errors: "dict[str, str]", problem: "str | None"
    ) -> None:
        if self.connected:
            try:
                _overlay.call("gateway._mqtt.client", "report", self, job, values, errors, problem)
            except Exception as error:
                self.close(error)  # a message may be half written
