"""Hold the connection to the broker, and keep it alive.

That is all that is needed while a page is read. The code that connects and publishes,
umqtt.simple included, may be loaded only for each use.
"""

import errno

from .. import _overlay
from .._system import const, now

if False:
    from typing import Any

    from .._app import Gateway
    from .._device.job import Job
    from .._values import Values

_PING = const(b"\xc0\0")
_PING_REPLY = const(b"\xd0\0")


class Publisher:
    gateway: "Gateway"
    tls: "Any" = None
    stream: "Any" = None  # broker.py opens it, and its poller
    poller: "Any" = None
    connected = False
    failure: "Exception | None" = None
    due = 0  # when broker.py has work: the next try at connecting, or the next health report
    patience = 0
    ping_at = 0

    def __init__(self, settings: "dict[str, Any]", name: str, identity: str) -> None:
        self.settings = settings  # the config's "mqtt"
        self.name = name
        self.identity = identity

    def ready(self) -> bool:
        """Whether values can be published. If not, connect once the back-off has passed."""
        # Nothing is subscribed to, so all that the broker sends unasked is its hang-up.
        if self.connected and self.poller.poll(0):
            self.ping_at = 0
        self.keep_alive()
        if self.failure or now() >= self.due:
            _overlay.call("gateway._mqtt.broker", "tend", self)
        return self.connected

    def keep_alive(self) -> None:
        if self.connected and now() >= self.ping_at:
            self.ping_at = now() + self.settings["keepalive"] * 500
            try:
                self.stream.write(_PING)
                self.gateway.board.feed()
                if self.stream.read(len(_PING_REPLY)) != _PING_REPLY:
                    raise OSError(errno.ECONNRESET)
            except Exception as error:
                self.close(error)

    def close(self, failure: "Exception | None" = None) -> None:
        """Hang up without a DISCONNECT, so that the broker publishes the last will."""
        self.connected = False
        self.failure = failure
        self.due = 0
        opened, self.stream = self.stream, None
        if opened:
            opened.close()

    def report(
        self, job: "Job", values: "Values | None", errors: "dict[str, str]", problem: "str | None"
    ) -> None:
        if self.connected:
            try:
                _overlay.call("gateway._mqtt.client", "report", self, job, values, errors, problem)
            except Exception as error:
                self.close(error)  # a message may be half written
