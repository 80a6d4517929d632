"""Describe entities to Home Assistant: https://www.home-assistant.io/integrations/mqtt/"""

import json

from .._paths import fingerprint, leaves
from .._system import const, now
from .client import LONGEST_STATE, is_unkeyed, publish

if False:
    from typing import Any

    from .._device.job import Job
    from .._paths import Path
    from .._values import Values
    from .publisher import Publisher

    Options = dict[str, Any]

_REPEAT_MS = const(15_000)
_MOST_VALUES = const(512)  # of one device, or records whose keys keep changing would never end
_MARK_SIZE = const(4)  # of a fingerprint
_PLAIN = const(b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")

# Options are written as JSON text, since short strings in code would stay on the heap for good.
_FREE_HEAP = const("""{"name": "Free heap", "unit_of_measurement": "B", "device_class": "data_size",
    "state_class": "measurement", "entity_category": "diagnostic"}""")
_UPTIME = const("""{"name": "Uptime", "unit_of_measurement": "s", "device_class": "duration",
    "entity_category": "diagnostic"}""")
_PROBLEM = const("""{"name": "Problem", "entity_category": "diagnostic", "value_template":
    "{{ (value_json.problem or value_json.errors.values() | join('; ') or 'OK')[:255] }}"}""")
_TRUE_OR_FALSE = const("""{"payload_on": "True", "payload_off": "False"}""")


def announce_gateway(publisher: "Publisher") -> None:
    root = "htmlparse/" + publisher.name
    shared = {
        "device": {"identifiers": [root], "name": publisher.name, "model": "htmlparse_mp"},
        "availability": [{"topic": root + "/status"}],
        "state_topic": root + "/health",
    }
    _announce_sensor(publisher, ("", "free_heap"), json.loads(_FREE_HEAP), shared)
    _announce_sensor(publisher, ("", "uptime"), json.loads(_UPTIME), shared)


def announce(
    publisher: "Publisher", job: "Job", values: "Values | None", errors: "dict[str, str]"
) -> None:
    """Announce those of a device's entities that are new, and fail what no entity can show."""
    device, declared, groups = job.entities()
    shared = shared_options(publisher, job, device)
    has_news = not job.announced
    if has_news:
        # Why a device is offline must stay readable while it is.
        always = {"device": device, "availability": shared["availability"][:1]}
        always["state_topic"] = device["identifiers"][0] + "/errors"
        _announce_sensor(publisher, (job.name,), json.loads(_PROBLEM), always)
        job.announced = fingerprint(("",))  # no field has that name

    # A declared field should be one value, and is announced even while the device is away. The
    # others show their shape once they are read.
    values = values or {}
    for name in declared:
        if isinstance(values.get(name), list) and fingerprint((name,)) in job.announced:
            _remove(publisher, job, "sensor", (name,))
    for tree in ({name: "" for name in declared if values.get(name) is None}, values):
        for holder, path in leaves(tree):
            value = holder[path[-1]]
            if value is None or is_unkeyed(path):
                continue
            mark = fingerprint(path)
            is_new = mark not in job.announced
            is_long = isinstance(value, str) and len(value) > LONGEST_STATE
            options = options_of(groups, path) if is_new or is_long else None
            if is_long and options is not None:
                holder[path[-1]] = None
                errors[str(path[0])] = (
                    "%s: Home Assistant takes %d characters at most; shorten it with"
                    ' "match", or set "publish": false' % (field_of(path), LONGEST_STATE)
                )
            if is_new and (len(path) == 1 or len(job.announced) <= _MOST_VALUES * _MARK_SIZE):
                if options is not None:
                    options["binary"] = options.get("binary") or isinstance(value, bool)
                    if job.inherited and tree is values:
                        _remove_rivals(publisher, job, path, options["binary"])
                    _announce_sensor(publisher, (job.name,) + path, options, shared)
                    has_news = True
                job.announced += mark
            elif is_new and options is not None:
                errors[str(path[0])] = (
                    "%s: the device has shown %d different values, so new ones get no entity;"
                    ' choose a "key" that stays the same' % (path[0], _MOST_VALUES)
                )
    # Home Assistant subscribes a moment later, and so misses the state of this poll. But a device
    # that has news at every poll must keep its interval.
    if has_news and not job.hurried:
        job.due = min(job.due, now() + _REPEAT_MS)
    job.hurried = has_news and bool(values)


def shared_options(publisher: "Publisher", job: "Job", device: "Options") -> "Options":
    """Those of all of a device's entities."""
    root = "htmlparse/" + publisher.name
    topic = root + "/" + job.name
    device.update({"identifiers": [topic], "via_device": root})
    return {
        "device": device,
        "availability": [{"topic": root + "/status"}, {"topic": topic + "/availability"}],
        "availability_mode": "all",
        "state_topic": topic + "/state",
    }


def _remove_rivals(publisher: "Publisher", job: "Job", path: "Path", is_binary: bool) -> None:
    """Remove the entities that this value had while it was of another kind, or a list, or none."""
    keys = tuple(str(key) for key in path)
    for component in ("sensor", "binary_sensor"):
        for depth in range(1, len(keys) + 1):
            is_own = depth == len(keys) and is_binary == (component != "sensor")
            if _disinherit(job, component, keys[:depth]) and not is_own:
                _remove(publisher, job, component, keys[:depth])
        item = 0
        while _disinherit(job, component, keys + (str(item),)):
            _remove(publisher, job, component, keys + (item,))
            item += 1


def _disinherit(job: "Job", component: str, path: "Path") -> bool:
    """Whether the broker had this entity when the gateway started."""
    before = job.inherited
    job.inherited = before.replace(fingerprint((component,) + path), b"")
    return len(job.inherited) < len(before)


def _remove(publisher: "Publisher", job: "Job", component: str, path: "Path") -> None:
    publish(publisher, _topic(publisher, component, _identity(publisher, (job.name,) + path)), b"")


def field_of(path: "Path") -> str:
    """Which field a value came from: "watts", or "ports.speed" for any record's "speed"."""
    if len(path) == 2 and isinstance(path[1], str):  # the one record that an `index` picks
        return "%s.%s" % path
    return "%s.%s" % (path[0], path[2]) if len(path) > 2 else str(path[0])


def options_of(groups: "list[Any]", path: "Path") -> "Options | None":
    """The entity's options, with its name; None if the value gets no entity."""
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
    elif field != path[0]:
        words[1] = own.get("name") or words[1]
    name = " ".join(words)
    options = dict(outer)
    options.update(own)
    options["name"] = name[:1].upper() + name[1:]
    return options


def _announce_sensor(
    publisher: "Publisher", keys: "Path", entity: "Options", shared: "Options"
) -> None:
    component = "sensor"
    if entity.pop("binary", False):
        component = "binary_sensor"
        entity.update(json.loads(_TRUE_OR_FALSE))
    if len(keys) > 1:
        entity["value_template"] = "{{ %s }}" % expression_for(keys[1:])
    entity.update(shared)
    announce_entity(publisher, component, keys, entity)


def announce_entity(
    publisher: "Publisher", component: str, keys: "Path", entity: "Options"
) -> None:
    """`keys` are the device's name, and the path to the value."""
    identity = _identity(publisher, keys)
    entity["unique_id"] = identity.decode()
    entity["origin"] = {"name": "htmlparse_mp"}
    message = json.dumps(entity, separators=(",", ":")).encode()
    publish(publisher, _topic(publisher, component, identity), message)


def _topic(publisher: "Publisher", component: str, identity: bytes) -> bytes:
    prefix = publisher.settings["discovery"].encode()
    return b"/".join((prefix, component.encode(), identity, b"config"))


def _identity(publisher: "Publisher", keys: "Path") -> bytes:
    return b"htmlparse_" + plain(publisher.name) + b"/" + b"--".join([plain(key) for key in keys])


def plain(key: "str | int") -> bytes:
    """A name in the letters that a discovery topic may have. No two names give the same."""
    name = str(key).encode()
    if not name.strip(_PLAIN):
        return name
    escaped = bytearray()
    for byte in name:
        if byte in _PLAIN:
            escaped.append(byte)
        else:
            escaped.extend(b"-%02x" % byte)
    return bytes(escaped)


def quoted(text: str) -> str:
    """For a Home Assistant template, which would misread JSON's escapes of an emoji."""
    return '"%s"' % text.replace("\\", "\\\\").replace('"', '\\"').replace("\r", "\\r")


def expression_for(path: "Path") -> str:
    """Gives None, which Home Assistant shows as unknown, wherever the value is missing."""
    expression = "value_json.get(%s)" % quoted(str(path[0]))
    for key in path[1:]:
        if isinstance(key, int):
            expression = "((%s or [])[%d] | default(none))" % (expression, key)
        else:
            expression = "(%s or {}).get(%s)" % (expression, quoted(key))
    return expression
