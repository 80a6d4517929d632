"""Connect to the broker, with back-off, and subscribe."""

import htmlparse_http

from .. import _overlay
from .._system import const, log, now
from .client import header, report_health, sized

if False:
    from collections.abc import Iterator

    from .publisher import Packet, Publisher

_POLLIN = const(1)
_TIMEOUT_S = const(5)  # for each wait
_REPLY_MS = const(30_000)  # for a reply that other messages keep waiting
_FIRST_RETRY_MS = const(1000)
_LONGEST_RETRY_MS = const(60_000)
# The first bytes of packets:
_CONNECT = const(0x10)
_CONNACK = const(0x20)
RETAINED = const(0x31)  # a PUBLISH that the broker had kept
_SUBSCRIBE = const(0x82)
_SUBACK = const(0x90)
# CONNECT's flags:
_CLEAN_SESSION = const(0x02)
_RETAINED_WILL = const(0x24)
_USER_AND_PASSWORD = const(0xC0)
# CONNACK's and SUBACK's return codes:
_BAD_PASSWORD = const(4)
_NOT_AUTHORIZED = const(5)
_FAILURE = const(0x80)


def connect(publisher: "Publisher") -> None:
    if not publisher.failure:
        try:
            _open(publisher)
            if publisher.sweeps_left:
                publisher.sweeps_left -= 1
                _overlay.load("gateway._mqtt.ghosts").sweep(publisher)
                publisher.sweeps_left = 0
            _begin(publisher)
        except Exception as error:
            publisher.close(error)
    if publisher.failure:
        _back_off(publisher, publisher.failure)


def subscribe(publisher: "Publisher", filters: "list[bytes]") -> None:
    body = b"\0\1" + b"".join([sized(it) + b"\0" for it in filters])  # an id, and QoS 0 for each
    publisher.write(header(_SUBSCRIBE, len(body)) + body)


def packets_until(publisher: "Publisher", last: int) -> "Iterator[Packet]":
    """All that the broker sends, until it has sent a packet of that kind."""
    give_up = now() + _REPLY_MS
    has_come = False
    while not has_come:
        if now() > give_up:
            raise OSError("it does not answer")
        publisher.wait(_POLLIN)
        for packet in publisher.read():
            has_come |= packet[0] == last
            if packet[0] == RETAINED:  # there may be many, but there is an end to them
                give_up = now() + _REPLY_MS
            yield packet


def _open(publisher: "Publisher") -> None:
    settings = publisher.settings
    flags = _CLEAN_SESSION | _RETAINED_WILL
    body = sized(settings["identity"]) + sized(publisher.root + b"status") + sized(b"offline")
    if settings.get("user"):
        flags |= _USER_AND_PASSWORD
        body += sized(settings["user"].encode()) + sized(settings.get("password", "").encode())
    body = sized(b"MQTT") + bytes((4, flags)) + settings["keepalive"].to_bytes(2, "big") + body
    publisher.stream, publisher.socket, publisher.poller = htmlparse_http._stream.open_stream(
        settings["host"],
        settings["port"],
        header(_CONNECT, len(body)) + body,
        publisher.tls,
        publisher.gateway.board.feed,
        _TIMEOUT_S,
    )
    if "requests" in _overlay.swapped:
        htmlparse_http.unload()
    for kind, body in packets_until(publisher, _CONNACK):
        if kind != _CONNACK or len(body) != 2:
            raise OSError("it does not speak MQTT")
        if body[1] in (_BAD_PASSWORD, _NOT_AUTHORIZED):
            raise OSError("it refuses the user or password")
        if body[1]:
            raise OSError("it refuses, with code %d" % body[1])


def _begin(publisher: "Publisher") -> None:
    # The broker may have lost all that it retained.
    for job in publisher.gateway.jobs:
        job.due = 0
        job.reported = job.announced = b""
        job.hurried = False
    filters = [publisher.root + b"status", publisher.root + b"+/poll"]
    if publisher.inbox:
        publisher.inbox.pings, publisher.inbox.since = [], now()
        filters.append(publisher.root + b"+/set/+")
    if publisher.settings["discovery"]:
        _overlay.call("gateway._mqtt.discovery", "announce_gateway", publisher)
        filters.append(b"homeassistant/status")
    subscribe(publisher, filters)
    for kind, body in packets_until(publisher, _SUBACK):
        publisher.receive(kind, body)
        for topic, code in zip(filters, body[2:] if kind == _SUBACK else b""):
            if code == _FAILURE:
                log("MQTT", "the broker does not let this user read " + topic.decode())
    for job in publisher.gateway.jobs if publisher.settings["discovery"] else ():
        if job.actions is not None:
            _overlay.call("gateway._mqtt.controls", "announce", publisher, job)
    publisher.connected = True
    log("MQTT", "connected as " + publisher.name)
    report_health(publisher)


def _back_off(publisher: "Publisher", error: Exception) -> None:
    publisher.failure = None
    publisher.patience = min(publisher.patience * 2 or _FIRST_RETRY_MS, _LONGEST_RETRY_MS)
    publisher.due = now() + publisher.patience
    cause = " ".join(str(error).split()) or type(error).__name__
    details = (publisher.settings["host"], cause, publisher.patience // 1000)
    log("MQTT", "no connection to %s (%s); next try in %d s" % details)
