"""Connect to the broker, with back-off, and say how the gateway is doing."""

import gc
import select
import socket

from umqtt.simple import MQTTException

from .. import _overlay
from .._system import const, log, now
from .client import Client
from .stream import Json

if False:
    from .publisher import Publisher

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
        Client(publisher).send("health", Json(health))
    except Exception as error:
        publisher.close(error)


def _connect(publisher: "Publisher") -> None:
    _open(publisher)
    client = Client(publisher)
    try:
        client.connect()
    except MQTTException as error:
        if error.args[0] in (_BAD_PASSWORD, _NOT_AUTHORIZED):
            raise OSError("it refuses the user or password")
        raise OSError("it refuses, with code %s" % error)
    publisher.connected = True
    # The broker may have lost all that it retained.
    for job in publisher.gateway.jobs:
        job.due = 0
        job.reported = job.announced = b""
    if client.discovery:
        _overlay.call("gateway._mqtt.discovery", "announce_gateway", client)
    client.send("status", b"online")
    log("MQTT", "connected as " + publisher.name)


def _open(publisher: "Publisher") -> None:
    host, feed = publisher.settings["host"], publisher.gateway.board.feed
    try:
        addresses = socket.getaddrinfo(host, publisher.settings["port"], 0, socket.SOCK_STREAM)
    except OSError:
        raise OSError("cannot find its address")
    for address in addresses:
        publisher.close()
        feed()
        try:
            publisher.stream = socket.socket(address[0], socket.SOCK_STREAM)
            publisher.stream.settimeout(_TIMEOUT_S)
            publisher.stream.connect(address[-1])
            break
        except OSError:
            if address is addresses[-1]:
                raise
    if publisher.tls:
        feed()
        publisher.stream = publisher.tls.wrap_socket(publisher.stream, server_hostname=host)
    publisher.poller = select.poll()
    publisher.poller.register(publisher.stream, select.POLLIN)


def _back_off(publisher: "Publisher", error: Exception) -> None:
    publisher.failure = None
    publisher.patience = min(publisher.patience * 2 or _FIRST_RETRY_MS, _LONGEST_RETRY_MS)
    publisher.due = now() + publisher.patience
    cause = " ".join(str(error).split()) or type(error).__name__
    details = (publisher.settings["host"], cause, publisher.patience // 1000)
    log("MQTT", "no connection to %s (%s); next try in %d s" % details)
