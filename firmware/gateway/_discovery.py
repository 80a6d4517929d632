"""Describe entities to Home Assistant: https://www.home-assistant.io/integrations/mqtt/"""

import json

from ._link import Json
from ._system import const, now
from ._values import field_of, fingerprint, leaves

if False:
    from typing import Any

    from ._loop import Job
    from ._mqtt import Publisher
    from ._values import Path, Values

_REPEAT_MS = const(15_000)
_MOST_ANNOUNCED = const(3072)  # bytes of fingerprints

# Options are written as JSON text, since short strings in code would stay on the heap for good.
_FREE_HEAP = """{"name": "Free heap", "unit_of_measurement": "B", "device_class": "data_size",
    "state_class": "measurement", "entity_category": "diagnostic"}"""
_UPTIME = """{"name": "Uptime", "unit_of_measurement": "s", "device_class": "duration",
    "entity_category": "diagnostic"}"""
_PROBLEM = """{"name": "Problem", "entity_category": "diagnostic", "value_template":
    "{{ (value_json.problem or value_json.errors.values() | join('; ') or 'OK')[:255] }}"}"""
_TRUE_OR_FALSE = """{"payload_on": "True", "payload_off": "False"}"""


def announce_gateway(publisher: "Publisher") -> None:
    root = "htmlparse/" + publisher.name
    shared = {
        "device": {"identifiers": [root], "name": publisher.name, "model": "htmlparse_mp"},
        "availability": [{"topic": root + "/status"}],
        "state_topic": root + "/health",
    }
    _publish(publisher, "", ("free_heap",), json.loads(_FREE_HEAP), shared)
    _publish(publisher, "", ("uptime",), json.loads(_UPTIME), shared)


def announce(publisher: "Publisher", job: "Job", values: "Values | None") -> None:
    """Announce those of a device's entities that are new."""
    # Home Assistant subscribes a moment later, and so misses the state of this poll.
    job.due = min(job.due, now() + _REPEAT_MS)
    if len(job.announced) > _MOST_ANNOUNCED:
        job.announced = b""  # records whose keys keep changing must not fill the heap
    root = "htmlparse/" + publisher.name
    status = {"topic": root + "/status"}
    device, declared, groups = json.loads(job.entities)
    topic = root + "/" + job.name
    device.update({"identifiers": [topic], "via_device": root})
    if not job.announced:
        # Why a device is offline must stay readable while it is.
        shared = {"device": device, "availability": [status], "state_topic": topic + "/errors"}
        _publish(publisher, job.name, (), json.loads(_PROBLEM), shared)
        job.announced = fingerprint(())

    shared = {
        "device": device,
        "availability": [status, {"topic": topic + "/availability"}],
        "availability_mode": "all",
        "state_topic": topic + "/state",
    }
    # A declared field is known to be one value. The others show their shape once they are read.
    for tree in ({name: "" for name in declared}, values or {}):
        for holder, path in leaves(tree):
            value = holder[path[-1]]
            mark = fingerprint(path)
            if value is None or mark in job.announced:
                continue
            options = _options(groups, path)
            if options is not None:
                if isinstance(value, bool):
                    options["binary"] = True
                _publish(publisher, job.name, path, options, shared)
            job.announced += mark


def _options(groups: "list[Any]", path: "Path") -> "dict[str, Any] | None":
    """The entity's options, with its name; None if the value gets no entity."""
    if len(path) > 2 and isinstance(path[1], int):
        return None  # a record without a key may be another one at the next poll
    found: "dict[str, Any] | None" = {}
    for field in (path[0], field_of(path)):
        for options, fields in groups:
            if field in fields:
                found = options
    if found is None:
        return None
    words = [str(key + 1 if isinstance(key, int) else key) for key in path]
    own = 2 if len(path) > 2 else 0
    words[0] = words[0].replace("_", " ")
    words[own] = found.get("name") or words[own].replace("_", " ")
    name = " ".join(words)
    return dict(found, name=name[:1].upper() + name[1:])


def _publish(
    publisher: "Publisher",
    device: str,
    path: "Path",
    entity: "dict[str, Any]",
    shared: "dict[str, Any]",
) -> None:
    component = "sensor"
    if entity.pop("binary", False):
        component = "binary_sensor"
        entity.update(json.loads(_TRUE_OR_FALSE))
    node = _plain(publisher.name)
    name = "--".join(_plain(str(key)) for key in (device,) + path)
    entity.update(shared)
    entity.setdefault("value_template", _template(path))
    entity["unique_id"] = "htmlparse/%s/%s" % (node, name)
    entity["origin"] = {"name": "htmlparse_mp"}
    topic = "%s/%s/htmlparse_%s/%s/config" % (publisher.discovery, component, node, name)
    publisher.publish(topic, Json(entity))


def _plain(name: str) -> str:
    """A name in the letters that a discovery topic may have. No two names give the same."""
    return "".join(
        chr(byte)
        if byte < 128 and (chr(byte).isalpha() or chr(byte) in "0123456789_")
        else "-%02x" % byte
        for byte in name.encode()
    )


def _template(path: "Path") -> str:
    """Gives None, which Home Assistant shows as unknown, wherever the value is missing."""
    expression = "value_json"
    for key in path:
        if isinstance(key, int):
            expression = "((%s or [])[%d] | default(none))" % (expression, key)
        else:
            expression = "(%s or {}).get(%s)" % (expression, json.dumps(key))
    return "{{ %s }}" % expression.replace("(value_json or {})", "value_json", 1)
