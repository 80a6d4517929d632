"""Remove from the broker what this gateway retained there for an earlier config.

The broker is the only record of that, so its retained messages are asked for once after each start.
A value may be missing for months, so only what the config rules out is removed.
"""

from binascii import unhexlify

from .._paths import fingerprint
from .._system import const
from .broker import RETAINED, packets_until, subscribe
from .client import header, publish, sized
from .discovery import field_of, options_of, plain

if False:
    from collections.abc import Iterator
    from typing import Any

    from .._device.job import Job
    from .._paths import Path
    from .publisher import Publisher

_UNSUBSCRIBE = const(0xA2)  # a packet's first byte
_UNSUBACK = const(0xB0)
_PINGRESP = const(0xD0)
_SENSORS = ("sensor", "binary_sensor")
_CONTROLS = ("button", "switch", "number", "select")
_ANYTHING = const(0b1111111111)  # in an outline: see ../_config/outline.py
_DEEPEST = const(5)
_MOST_INHERITED = const(2048)  # bytes of fingerprints


def sweep(publisher: "Publisher") -> None:
    """Entities go first, or Home Assistant would hear their topics being cleared."""
    jobs = {job.name: job for job in publisher.gateway.jobs}
    if publisher.settings["discovery"]:
        prefix = publisher.settings["discovery"].encode()
        judge = _Judge(jobs)
        ours = b"/+/htmlparse_" + plain(publisher.name) + b"/+/config"
        for topic in _retained_topics(publisher, [prefix + ours]):
            if judge.is_ghost(topic):
                publish(publisher, topic, b"")
    filters = [publisher.root + b"+/" + it for it in b"state errors availability".split()]
    names = [name.encode() for name in jobs]
    for topic in _retained_topics(publisher, filters):
        *_, name, kind = topic.split(b"/")
        # A state that nothing will replace would be shown at each of Home Assistant's restarts.
        if name not in names or kind == b"state" and not publisher.settings.get("retain"):
            publish(publisher, topic, b"")


def _retained_topics(publisher: "Publisher", filters: "list[bytes]") -> "Iterator[bytes]":
    subscribe(publisher, filters)
    # Nothing marks the last retained message, so wait for a ping's time in which none has come.
    quiet_rounds = -1
    while quiet_rounds < 1:
        quiet_rounds += 1
        publisher.ping()
        for kind, body in packets_until(publisher, _PINGRESP):
            end = 2 + int.from_bytes(body[:2], "big")
            if kind == RETAINED and end < len(body):
                quiet_rounds = 0
                yield body[2:end]
    body = b"\0\2" + b"".join([sized(it) for it in filters])
    publisher.write(header(_UNSUBSCRIBE, len(body)) + body)
    for _ in packets_until(publisher, _UNSUBACK):
        pass


class _Judge:
    """Holds one device's parts of the plan at a time."""

    _job: "Job | None" = None

    def __init__(self, jobs: "dict[str, Job]") -> None:
        self._jobs = jobs

    def is_ghost(self, topic: bytes) -> bool:
        levels = topic.split(b"/")
        try:
            component = levels[-4].decode()
            keys = tuple([_unescaped(key) for key in levels[-2].split(b"--")])
        except ValueError:  # no gateway made that topic
            return False
        if not keys[0] or component not in _SENSORS + _CONTROLS:  # the gateway's, or not ours
            return False
        job = self._jobs.get(keys[0])
        if not job:
            return True
        if job is not self._job:
            self._turn_to(job)
        if component in _CONTROLS:
            return (component, keys[-1]) not in self._controls
        return len(keys) > 1 and self._rules_out(job, keys[1:], component)

    def _turn_to(self, job: "Job") -> None:
        self._job = job
        self._groups: "Any" = None  # so that two devices' are never held together
        self._groups = job.entities()[2]
        self._outline = job.outline()
        actions = () if job.actions is None else job.parts[job.actions]
        self._controls = [(action["control"], action["name"]) for action in actions]

    def _rules_out(self, job: "Job", path: "Path", component: str) -> bool:
        adds = job.device.hook_adds
        bits = 0
        ends_in_name = len(path) > 1 and not str(path[-1]).isdigit()
        for name in "*", path[0], field_of(path), ".".join(map(str, path[:2])):
            outlined = "%s.*" % name if ends_in_name and name == path[0] else name
            bits |= _ANYTHING if name in (adds or ()) else self._outline.get(outlined, 0)
        if adds is not None:  # a hook may make true or false of any value
            bits |= (bits << 1 & 0b1010101010) | (bits >> 1 & 0b0101010101)
        own = 1 << 2 * (min(len(path), _DEEPEST) - 1) + _SENSORS.index(component)
        if not bits & own or options_of(self._groups, path) is None:
            return True
        if bits != own and len(job.inherited) < _MOST_INHERITED:  # its value will tell
            job.inherited += fingerprint((component,) + path)
        return False


def _unescaped(key: bytes) -> str:
    """The name that `plain` was given."""
    first, *rest = key.split(b"-")
    return (first + b"".join([unhexlify(it[:2]) + it[2:] for it in rest])).decode()
