"""Publish a poll's outcome and the gateway's health, over the Publisher's connection."""

import gc
from binascii import crc32

from .. import _overlay
from .._json_text import json_pieces
from .._paths import fingerprint, leaves
from .._system import const, log, now
from .._values import HOLDERS

if False:
    from typing import Any

    from .._device.job import Job
    from .._values import Values
    from .publisher import Publisher

_PUBLISH = const(0x30)  # a packet's first byte, whose lowest bit asks the broker to retain it
_HEALTH_MS = const(60_000)
LONGEST_STATE = const(255)  # characters; Home Assistant refuses more


def header(kind: int, size: int) -> bytes:
    """A packet's first byte, and the size of the rest in groups of seven bits."""
    head = [kind]
    while size > 0x7F:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes(head + [size])


def sized(text: bytes) -> bytes:
    return len(text).to_bytes(2, "big") + text


def publish(publisher: "Publisher", topic: bytes, message: "Any", retain: bool = True) -> None:
    """A message that is not bytes goes as JSON, a piece at a time."""
    pieces: "Any" = [message]
    if not isinstance(message, bytes):
        pieces = json_pieces(message)
        for at, piece in enumerate(pieces):
            pieces[at] = piece.encode()
    size = 2 + len(topic) + sum(map(len, pieces))
    pieces[0] = header(_PUBLISH | retain, size) + sized(topic) + pieces[0]
    for piece in pieces:
        publisher.write(piece)


def report_health(publisher: "Publisher") -> None:
    try:
        if publisher.online:
            publisher.patience = 0  # only now, or a broker that keeps hanging up is hammered
        else:
            publish(publisher, publisher.root + b"status", b"online")
            publisher.online = True
        publisher.due = now() + _HEALTH_MS
        gc.collect()
        free = gc.mem_free()
        # It grows into what Wi-Fi and sockets need. CPython's has no size.
        if free and publisher.gateway.board.settings["heap_grows"]:
            free = max(min(free, _overlay.safe_heap - gc.mem_alloc()), 0)
        health = {"free_heap": free, "uptime": now() // 1000, "polls": publisher.gateway.polls}
        publish(publisher, publisher.root + b"health", health)
    except Exception as error:
        publisher.close(error)


def report(
    publisher: "Publisher",
    job: "Job",
    values: "Values | None",
    errors: "dict[str, str]",
    problem: "str | None",
) -> None:
    if publisher.settings["discovery"]:
        if _has_news(job, values or {}):
            _overlay.call("gateway._mqtt.discovery", "announce", publisher, job, values, errors)
        else:
            job.hurried = False
    topic = publisher.root + job.name.encode()
    if values is not None:
        publish(publisher, topic + b"/state", values, publisher.settings.get("retain", False))
    trouble = fingerprint((problem,)) + fingerprint(errors.items())
    if trouble != job.reported:
        publish(publisher, topic + b"/errors", {"problem": problem, "errors": errors})
        publish(publisher, topic + b"/availability", b"offline" if problem else b"online")
        log(job.name, "offline: " + problem if problem else "online")
        for sentence in errors.values():
            log(job.name, sentence)
        job.reported = trouble


def _has_news(job: "Job", values: "Values") -> bool:
    """Whether discovery.py has anything to do."""
    shape = _shape(values, 1)
    if not (job.announced and shape):
        job.shape = 0
        return True
    if shape != job.shape:
        for holder, path in leaves(values):
            is_named = holder[path[-1]] is not None and not is_unkeyed(path)
            if is_named and fingerprint(path) not in job.announced:
                return True
        job.shape = shape
    return False


def is_unkeyed(path: "Any") -> bool:
    """A record without a key gets no entities, since it may be another one at the next poll."""
    return len(path) > 2 and isinstance(path[1], int)


def _shape(holder: "Any", checksum: int) -> int:
    """A checksum of which values there are, or 0 if a text is too long for a state.

    It is far quicker than a fingerprint of each.
    """
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        value = holder[key]
        if value is not None:
            checksum = crc32((key if isinstance(key, str) else str(key)).encode(), checksum + 1)
            if isinstance(value, HOLDERS):
                checksum = _shape(value, checksum)
                if not checksum:
                    return 0
                checksum = crc32(b"}", checksum)
            elif isinstance(value, str) and len(value) > LONGEST_STATE:
                return 0
    return checksum
