"""Connect to the broker, with back-off, and say how the gateway and its devices are doing."""

import gc
import select
import socket

from umqtt.simple import MQTTException

from ._link import Json
from ._system import call_and_unload, const, log, now

if False:
    from ._loop import Job
    from ._mqtt import Publisher

_TIMEOUT_S = const(5)  # for each wait, and so inside every board's watchdog
_FIRST_RETRY_MS = const(1000)
_LONGEST_RETRY_MS = const(60_000)
_HEALTH_MS = const(60_000)
_BAD_PASSWORD = const(4)  # CONNACK's return codes
_NOT_AUTHORIZED = const(5)


def tend(publisher: "Publisher") -> None:
    if publisher.failure:
        _back_off(publisher, publisher.failure)
        return
    try:
        if publisher.connected:
            publisher.patience = 0  # only now, or a broker that keeps hanging up is hammered
        else:
            _connect(publisher)
        publisher.due = now() + _HEALTH_MS
        gc.collect()
        polls = publisher.gateway.polls
        health = {"free_heap": gc.mem_free(), "uptime": now() // 1000, "polls": polls}
        publisher.send("health", Json(health))
    except Exception as error:
        publisher.close(error)


def report_trouble(
    publisher: "Publisher", job: "Job", problem: "str | None", errors: "dict[str, str]"
) -> None:
    publisher.send(job.name + "/errors", Json({"problem": problem, "errors": errors}))
    publisher.send(job.name + "/availability", b"offline" if problem else b"online")
    log(job.name, "offline: " + problem if problem else "online")
    for sentence in errors.values():
        log(job.name, sentence)


def _connect(publisher: "Publisher") -> None:
    _open(publisher)
    publisher.client.sock = None  # or some releases begin by closing the link
    publisher.client.connect()
    publisher.connected = True
    # The broker may have lost all that it retained.
    for job in publisher.gateway.jobs:
        job.due = 0
        job.reported = job.announced = b""
    if publisher.discovery:
        call_and_unload("_discovery", "announce_gateway", publisher)
    publisher.send("status", b"online")
    log("MQTT", "connected as " + publisher.name)


def _open(publisher: "Publisher") -> None:
    link, host = publisher.link, publisher.client.server
    try:
        addresses = socket.getaddrinfo(host, publisher.client.port, 0, socket.SOCK_STREAM)
    except OSError:
        raise OSError("cannot find its address")
    for address in addresses:
        link.close()
        link.feed()
        try:
            link.stream = socket.socket(address[0], socket.SOCK_STREAM)
            link.stream.settimeout(_TIMEOUT_S)
            link.stream.connect(address[-1])
            break
        except OSError:
            if address is addresses[-1]:
                raise
    if publisher.tls:
        link.feed()
        link.stream = publisher.tls.wrap_socket(link.stream, server_hostname=host)
    link.poller = select.poll()
    link.poller.register(link.stream, select.POLLIN)


def _back_off(publisher: "Publisher", error: Exception) -> None:
    publisher.failure = None
    publisher.patience = min(publisher.patience * 2 or _FIRST_RETRY_MS, _LONGEST_RETRY_MS)
    publisher.due = now() + publisher.patience
    cause = " ".join(str(error).split()) or type(error).__name__
    if isinstance(error, MQTTException):
        refused = error.args[0] in (_BAD_PASSWORD, _NOT_AUTHORIZED)
        cause = "it refuses the user or password" if refused else "it refuses, with code " + cause
    details = (publisher.client.server, cause, publisher.patience // 1000)
    log("MQTT", "no connection to %s (%s); next try in %d s" % details)
