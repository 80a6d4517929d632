"""Keep a connection to the broker, and publish each poll."""

import gc

from umqtt.simple import MQTTException

from ._link import Json
from ._system import const, log, now, unload
from ._values import fingerprint, leaves

if False:
    from typing import Any

    from ._link import Link
    from ._loop import Gateway, Job
    from ._values import Values

_LONGEST_RETRY_MS = const(60_000)
_HEALTH_MS = const(60_000)
_REPEAT_MS = const(15_000)
_MOST_ANNOUNCED = const(3072)  # bytes of fingerprints
_BAD_PASSWORD = const(4)  # CONNACK's return codes
_NOT_AUTHORIZED = const(5)


class Publisher:
    gateway: "Gateway"

    def __init__(
        self, client: "Any", link: "Link", name: str, discovery: "str | None", retain: bool
    ) -> None:
        self._client = client
        self._link = link
        self.name = name
        self.discovery = discovery  # Home Assistant's prefix
        self._retain = retain
        self._connected = False
        self._retry_at = self._patience = self._ping_at = self._health_at = 0

    def ready(self) -> bool:
        """Whether values can be published. If not, connect once the back-off has passed."""
        self.keep_alive()
        try:
            if not self._connected and now() >= self._retry_at:
                self._connect()
            if self._connected and now() >= self._health_at:
                self._health_at = now() + _HEALTH_MS
                gc.collect()
                polls = self.gateway.polls
                health = {"free_heap": gc.mem_free(), "uptime": now() // 1000, "polls": polls}
                self._send("health", Json(health))
        except Exception as error:
            self._fail(error)
        return self._connected

    def keep_alive(self) -> None:
        try:
            # Nothing is subscribed to, so all that the broker sends unasked is its hang-up.
            if self._connected and (now() >= self._ping_at or self._link.readable()):
                self._ping_at = now() + self._client.keepalive * 500
                self._client.ping()
                self._client.wait_msg()
                self._patience = 0
        except Exception as error:
            self._fail(error)

    def close(self) -> None:
        """Hang up without a DISCONNECT, so that the broker publishes the last will."""
        self._connected = False
        self._link.close()

    def report(
        self, job: "Job", values: "Values | None", errors: "dict[str, str]", problem: "str | None"
    ) -> None:
        if not self._connected:
            return
        try:
            if self.discovery and _has_news(job, values):
                self._announce(job, values)
                # Home Assistant subscribes a moment later, and so misses this state.
                job.due = min(job.due, now() + _REPEAT_MS)
            if values is not None:
                self._send(job.name + "/state", Json(values), self._retain)
            trouble = {"problem": problem, "errors": errors}
            reported = fingerprint(trouble)
            if reported != job.reported:
                self._send(job.name + "/errors", Json(trouble))
                self._send(job.name + "/availability", b"offline" if problem else b"online")
                job.reported = reported
                log(job.name, problem or errors or "online")
        except Exception as error:
            self._fail(error)

    def publish(self, topic: str, message: "bytes | Json", retain: bool = True) -> None:
        # umqtt takes a str's length in characters for its length in bytes.
        self._client.publish(topic.encode(), message, retain)
        self._link.flush()

    def _send(self, topic: str, message: "bytes | Json", retain: bool = True) -> None:
        self.publish("htmlparse/%s/%s" % (self.name, topic), message, retain)

    def _connect(self) -> None:
        self._client.connect()
        self._connected = True
        self._ping_at = now() + self._client.keepalive * 500
        self._health_at = 0
        # The broker may have lost all that it retained.
        for job in self.gateway.jobs:
            job.due = 0
            job.reported = job.announced = b""
        if self.discovery:
            self._announce(None, None)
        self._send("status", b"online")
        log("MQTT", "connected")

    def _announce(self, job: "Job | None", values: "Values | None") -> None:
        try:
            from ._discovery import announce

            announce(self, job, values)
        finally:
            unload("_discovery")

    def _fail(self, error: Exception) -> None:
        self.close()
        self._patience = min(self._patience * 2 or 1000, _LONGEST_RETRY_MS)
        self._retry_at = now() + self._patience
        cause = repr(error)
        if isinstance(error, MQTTException) and error.args[0] in (_BAD_PASSWORD, _NOT_AUTHORIZED):
            cause = "user or password refused"
        seconds = self._patience // 1000
        log(
            "MQTT",
            "no connection to %s (%s); next try in %d s" % (self._client.server, cause, seconds),
        )


def _has_news(job: "Job", values: "Values | None") -> bool:
    if len(job.announced) > _MOST_ANNOUNCED:
        job.announced = b""
    return not job.announced or any(
        holder[path[-1]] is not None and fingerprint(path) not in job.announced
        for holder, path in leaves(values or {})
    )
