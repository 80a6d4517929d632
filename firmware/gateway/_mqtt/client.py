"""Publish with umqtt.simple, over the connection that the Publisher holds."""

from binascii import crc32

from umqtt import simple

from .. import _overlay
from .._system import log
from .._values import HOLDERS, fingerprint, leaves
from .stream import Json, Link

if False:
    from typing import Any

    from .._device.job import Job
    from .._values import Values
    from .publisher import Publisher


class Client:
    """Keeps no state of its own, since every message has QoS 0."""

    def __init__(self, publisher: "Publisher") -> None:
        settings = publisher.settings
        self.name = publisher.name
        self.discovery: "str | None" = settings["discovery"]  # Home Assistant's prefix
        self._link = Link(publisher.stream, publisher.gateway.board.feed)
        self._mqtt = simple.MQTTClient(
            ("htmlparse-%s-%s" % (publisher.identity, self.name)).encode(),
            settings["host"],
            settings["port"],
            settings.get("user", "").encode() or None,
            settings.get("password", "").encode(),
            settings["keepalive"],
        )
        setattr(simple, "socket", self._link)  # noqa: B010

    def connect(self) -> None:
        self._mqtt.set_last_will(("htmlparse/%s/status" % self.name).encode(), b"offline", True)
        self._mqtt.connect()

    def send(self, topic: str, message: "bytes | Json", retain: bool = True) -> None:
        self.publish("htmlparse/%s/%s" % (self.name, topic), message, retain)

    def publish(self, topic: str, message: "bytes | Json", retain: bool = True) -> None:
        self._mqtt.sock = self._link
        # umqtt would take a str's length in characters for its length in bytes.
        self._mqtt.publish(topic.encode(), message, retain)
        self._link.flush()


def report(
    publisher: "Publisher",
    job: "Job",
    values: "Values | None",
    errors: "dict[str, str]",
    problem: "str | None",
) -> None:
    client = Client(publisher)
    if client.discovery and _has_news(job, values):
        _overlay.call("gateway._mqtt.discovery", "announce", client, job, values)
    if values is not None:
        client.send(job.name + "/state", Json(values), publisher.settings.get("retain", False))
    trouble = fingerprint((problem,)) + fingerprint(errors.items())
    if trouble != job.reported:
        client.send(job.name + "/errors", Json({"problem": problem, "errors": errors}))
        client.send(job.name + "/availability", b"offline" if problem else b"online")
        log(job.name, "offline: " + problem if problem else "online")
        for sentence in errors.values():
            log(job.name, sentence)
        job.reported = trouble


def _has_news(job: "Job", values: "Values | None") -> bool:
    if not job.announced:
        job.shape = 0
        return True
    shape = _shape(values or {}, 1)
    if shape != job.shape:
        for holder, path in leaves(values or {}):
            if holder[path[-1]] is not None and fingerprint(path) not in job.announced:
                return True
        job.shape = shape
    return False


def _shape(holder: "Any", checksum: int) -> int:
    """A checksum of which values there are. It is far quicker than a fingerprint of each."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        value = holder[key]
        if value is not None:
            checksum = crc32((key if isinstance(key, str) else str(key)).encode(), checksum + 1)
            if isinstance(value, HOLDERS):
                checksum = crc32(b"}", _shape(value, checksum))
    return checksum
