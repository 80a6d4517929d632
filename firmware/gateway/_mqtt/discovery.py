"""Describe entities to Home Assistant: https://www.home-assistant.io/integrations/mqtt/"""

import json

from .._system import const, now
from .._values import field_of, fingerprint, leaves

if False:
    from typing import Any

    from .._device.job import Job
    from .._values import Path, Values
    from .client import Client

_REPEAT_MS = const(15_000)
_MOST_ANNOUNCED = const(3072)  # bytes of fingerprints
_PLAIN = const(b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")

# Options are written as JSON text, since short strings in code would stay on the heap for good.
_FREE_HEAP = const("""{"name": "Free heap", "unit_of_measurement": "B", "device_class": "data_size",
    "state_class": "measurement", "entity_category": "diagnostic"}""")
_UPTIME = const("""{"name": "Uptime", "unit_of_measurement": "s", "device_class": "duration",
    "entity_category": "diagnostic"}""")
_PROBLEM = const("""{"name": "Problem", "entity_category": "diagnostic", "value_template":
    "{{ (value_json.problem or value_json.errors.values() | join('; ') or 'OK')[:255] }}"}""")
_TRUE_OR_FALSE = const("""{"payload_on": "True", "payload_off": "False"}""")


def announce_gateway(client: "Client") -> None:
    root = "htmlparse/" + client.name
    shared = {
        "device": {"identifiers": [root], "name": client.name, "model": "htmlparse_mp"},
        "availability": [{"topic": root + "/status"}],
        "state_topic": root + "/health",
    }
    _publish(client, "", ("free_heap",), json.loads(_FREE_HEAP), shared)
    _publish(client, "", ("uptime",), json.loads(_UPTIME), shared)


def announce(client: "Client", job: "Job", values: "Values | None") -> None:
    """Announce those of a device's entities that are new."""
    # Home Assistant subscribes a moment later, and so misses the state of this poll.
    job.due = min(job.due, now() + _REPEAT_MS)
    if len(job.announced) > _MOST_ANNOUNCED:
        job.announced = b""  # records whose keys keep changing must not fill the heap
    root = "htmlparse/" + client.name
    status = {"topic": root + "/status"}
    device, declared, groups = job.entities()
    topic = root + "/" + job.name
    device.update({"identifiers": [topic], "via_device": root})
    if not job.announced:
        # Why a device is offline must stay readable while it is.
        shared = {"device": device, "availability": [status], "state_topic": topic + "/errors"}
        _publish(client, job.name, (), json.loads(_PROBLEM), shared)
        job.announced = fingerprint(("",))  # no field has that name

    shared = {
        "device": device,
        "availability": [status, {"topic": topic + "/availability"}],
        "availability_mode": "all",
        "state_topic": topic + "/state",
    }
    # A declared field should be one value, and is announced even while the device is away. The
    # others show their shape once they are read.
    values = values or {}
    for name in declared:
        if isinstance(values.get(name), list) and fingerprint((name,)) in job.announced:
            identity = _identity(client, job.name, (name,))
            client.publish(_topic(client, "sensor", identity), b"")  # an array
    for tree in (values, {name: "" for name in declared if values.get(name) is None}):
        for holder, path in leaves(tree):
            value = holder[path[-1]]
            mark = fingerprint(path)
            if value is None or mark in job.announced:
                continue
            options = _options(groups, path)
            if options is not None:
                if isinstance(value, bool):
                    options["binary"] = True
                _publish(client, job.name, path, options, shared)
            job.announced += mark


def _options(groups: "list[Any]", path: "Path") -> "dict[str, Any] | None":
    """The entity's options, with its name; None if the value gets no entity."""
    if len(path) > 2 and isinstance(path[1], int):
        return None  # a record without a key may be another one at the next poll
    outer: "Any" = {}
    own: "Any" = {}
    field = field_of(path)
    for options, fields in groups:
        if path[0] in fields:
            outer = options
        if field in fields:
            own = options
    if own is None or outer is None:
        return None
    words = [str(key + 1 if isinstance(key, int) else key) for key in path]
    words[0] = outer.get("name") or words[0].replace("_", " ")
    if len(path) > 2:
        words[2] = own.get("name") or words[2].replace("_", " ")
    name = " ".join(words)
    options = dict(outer)
    options.update(own)
    options["name"] = name[:1].upper() + name[1:]
    return options


def _publish(
    client: "Client",
    device: str,
    path: "Path",
    entity: "dict[str, Any]",
    shared: "dict[str, Any]",
) -> None:
    component = "sensor"
    if entity.pop("binary", False):
        component = "binary_sensor"
        entity.update(json.loads(_TRUE_OR_FALSE))
    entity.update(shared)
    if path:
        entity["value_template"] = _template(path)
    identity = entity["unique_id"] = _identity(client, device, path)
    entity["origin"] = {"name": "htmlparse_mp"}
    message = json.dumps(entity, separators=(",", ":")).encode()
    client.publish(_topic(client, component, identity), message)


def _topic(client: "Client", component: str, identity: str) -> str:
    return "%s/%s/%s/config" % (client.discovery, component, identity)


def _identity(client: "Client", device: str, path: "Path") -> str:
    keys = b"--".join([_plain(key) for key in (device,) + path])
    return (b"htmlparse_" + _plain(client.name) + b"/" + keys).decode()


def _plain(key: "str | int") -> bytes:
    """A name in the letters that a discovery topic may have. No two names give the same."""
    name = str(key).encode()
    if not name.strip(_PLAIN):
        return name
    plain = bytearray()
    for byte in name:
        if byte in _PLAIN:
            plain.append(byte)
        else:
            plain.extend(b"-%02x" % byte)
    return bytes(plain)


def _template(path: "Path") -> str:
    """Gives None, which Home Assistant shows as unknown, wherever the value is missing."""
    expression = "value_json.get(%s)" % json.dumps(path[0])
    for key in path[1:]:
        if isinstance(key, int):
            expression = "((%s or [])[%d] | default(none))" % (expression, key)
        else:
            expression = "(%s or {}).get(%s)" % (expression, json.dumps(key))
    return "{{ %s }}" % expression
