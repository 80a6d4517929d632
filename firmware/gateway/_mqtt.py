"""Publish each poll, and keep the connection alive. What happens less often is in _broker."""

from ._link import Json
from ._system import call_and_unload, now
from ._values import fingerprint, leaves

if False:
    from typing import Any

    from ._link import Link
    from ._loop import Gateway, Job
    from ._values import Values


class Publisher:
    gateway: "Gateway"
    tls: "Any" = None
    connected = False
    failure: "Exception | None" = None
    due = 0  # when _broker has work: the next try at connecting, or the next health report
    patience = 0
    ping_at = 0

    def __init__(
        self, client: "Any", link: "Link", name: str, discovery: "str | None", retain: bool
    ) -> None:
        self.client = client
        self.link = link
        self.name = name
        self.discovery = discovery  # Home Assistant's prefix
        self.retain = retain

    def ready(self) -> bool:
        """Whether values can be published. If not, connect once the back-off has passed."""
        # Nothing is subscribed to, so all that the broker sends unasked is its hang-up.
        if self.connected and self.link.poller.poll(0):
            self.ping_at = 0
        self.keep_alive()
        if self.failure or now() >= self.due:
            call_and_unload("_broker", "tend", self)
        return self.connected

    def keep_alive(self) -> None:
        if self.connected and now() >= self.ping_at:
            self.ping_at = now() + self.client.keepalive * 500
            try:
                self.client.ping()
                self.client.wait_msg()
            except Exception as error:
                self.close(error)

    def close(self, failure: "Exception | None" = None) -> None:
        """Hang up without a DISCONNECT, so that the broker publishes the last will."""
        self.connected = False
        self.failure = failure
        self.due = 0
        self.link.close()

    def report(
        self, job: "Job", values: "Values | None", errors: "dict[str, str]", problem: "str | None"
    ) -> None:
        if not self.connected:
            return
        try:
            if self.discovery and _has_news(job, values):
                call_and_unload("_discovery", "announce", self, job, values)
            if values is not None:
                self.send(job.name + "/state", Json(values), self.retain)
            trouble = fingerprint((problem,)) + fingerprint(errors.items())
            if trouble != job.reported:
                call_and_unload("_broker", "report_trouble", self, job, problem, errors)
                job.reported = trouble
        except Exception as error:
            self.close(error)  # a message may be half written

    def send(self, topic: str, message: "bytes | Json", retain: bool = True) -> None:
        self.publish("htmlparse/%s/%s" % (self.name, topic), message, retain)

    def publish(self, topic: str, message: "bytes | Json", retain: bool = True) -> None:
        # umqtt would take a str's length in characters for its length in bytes.
        self.client.publish(topic.encode(), message, retain)
        self.link.flush()


def _has_news(job: "Job", values: "Values | None") -> bool:
    for holder, path in leaves(values or {}):
        if holder[path[-1]] is not None and fingerprint(path) not in job.announced:
            return True
    return not job.announced
