"""Check a device's allowed actions, and compile them into plain data. See docs/actions.md."""

import json

from .._device.acting import EXPECT, PASSWORD_BOX, PASSWORD_NAME
from .._device.commands import scaled, shortest
from .._device.poll import LOGIN_PAGE
from .._mqtt.inbox import LONGEST_COMMAND
from .._system import const
from . import ConfigError
from .controls import control_for
from .device import VARIABLES, Compiler, specs_of
from .entities import for_library
from .schema import suggest

if False:
    from collections.abc import Iterator
    from typing import Any

    from htmlparse_mp import Limits

    from .device import Add
    from .entities import Entities
    from .settings import Settings

_MOST_ACTIONS = const(64)
_VALUE = ("", "value")  # that variable in a compiled template


def compile_actions(
    settings: "Settings", device: "Settings", limits: "Limits", entities: "Entities", add: "Add"
) -> "Iterator[Settings]":
    """Each with its requests under "steps", one at a time, since a board has no room for all.

    `device`, from compile_device, gains what they need.
    """
    numbers: "dict[str, int]" = {}

    def add_once(reading: "Any") -> int:
        text = repr(reading)
        if text not in numbers:
            numbers[text] = add(reading)
        return numbers[text]

    compiler = Compiler(settings, limits, entities, add_once)
    compiler.hook, compiler.needs = device.get("functions"), device["needs"]
    names: "list[str]" = []
    for name, action in _spelt_out(settings):
        where = '%s, action "%s"' % (settings["where"], name)
        if name in names:
            raise ConfigError(where + ": two actions have this name")
        if len(names) == _MOST_ACTIONS:
            raise ConfigError("%s: a device may have %d actions" % (where, _MOST_ACTIONS))
        described = {"name": name, "type": action["type"]}
        described["state"] = _state(action, settings, where)
        described.update(_commands(action, where))
        described["control"] = control_for(described, action.get("publish", {}), where)
        for label, _ in described.get("values", ()):
            if len((name + label).encode()) > LONGEST_COMMAND:
                raise ConfigError('%s: the label "%s" is too long to be sent' % (where, label))
        described["steps"] = _steps(compiler, action, described.get("values", ()), where)
        names.append(name)
        yield described
    device.update(url=settings["url"], origin=settings["origin"])
    if compiler.has_forms:
        device["forms"] = True


def _spelt_out(settings: "Settings") -> "Any":
    """The names and actions, with one for every item of an `each`."""
    for name in sorted(settings["actions"]):
        action = settings["actions"][name]
        if "each" not in action:
            yield name, action
        for item in action.get("each", ()):
            own = _with_item(action, item)
            if action["each"][1:] and own["requests"] == action["requests"]:
                problem = '%s, action "%s": no request has "${each}", so all would do the same'
                raise ConfigError(problem % (settings["where"], name))
            publish = own.get("publish")
            if isinstance(publish, dict) and publish.get("name", 0) == action["publish"].get(
                "name"
            ):
                publish["name"] = "%s %s" % (publish["name"], item)
            yield "%s_%s" % (name, item), own


def _with_item(value: "Any", item: str) -> "Any":
    if isinstance(value, dict):
        return {_with_item(key, item): _with_item(value[key], item) for key in value}
    if isinstance(value, list):
        return [_with_item(it, item) for it in value]
    return value.replace("${each}", item) if isinstance(value, str) else value


def _commands(action: "Settings", where: str) -> "Settings":
    """A number's "min", "max" and "step", or else "values": each command and what it sends."""
    kind = action["type"]
    own = {"number": "min max step state", "button": ""}.get(kind, "values state").split()
    for key in "min max step values state".split():
        if key in action and key not in own:
            raise ConfigError('%s: a %s has no "%s"' % (where, kind, key))
    if kind == "number":
        return _range(action, where)
    if kind == "button":
        return {"values": [("PRESS", None)]}
    pairs = _values(action.get("values", ["ON", "OFF"] * (kind == "switch")), where)
    if kind == "switch":
        pairs.sort(key=lambda pair: pair[0], reverse=True)
        if [pair[0] for pair in pairs] != ["ON", "OFF"]:
            raise ConfigError(where + ': "values" must have "ON" and "OFF", and nothing else')
        if pairs[0][1] == pairs[1][1]:
            raise ConfigError(where + ': "ON" and "OFF" have the same value; a toggle is a button')
    elif not pairs:
        raise ConfigError(where + ': a select needs "values", such as {"Eco": "1", "Boost": "2"}')
    return {"values": pairs}


def _range(action: "Settings", where: str) -> "Settings":
    numbers: "dict[str, Any]" = {}
    for key in ("min", "max", "step"):
        numbers[key] = scaled(str(action.get(key, 1 if key == "step" else "")).strip())
        if numbers[key] is None:
            raise ConfigError(
                '%s: a number needs "%s", as 0.5, with up to 9 decimals' % (where, key)
            )
    if numbers["step"] <= 0 or numbers["min"] >= numbers["max"]:
        raise ConfigError(where + ': "max" must be above "min", and "step" above 0')
    return {key: shortest(number) for key, number in numbers.items()}


def _values(given: "Any", where: str) -> "list[Any]":
    pairs: "list[Any]" = []
    for item in given.items() if isinstance(given, dict) else given:
        is_pair = isinstance(item, (list, tuple)) and len(item) == 2
        label, sent = item if is_pair else (item, item)
        if type(label) not in (str, int) or isinstance(sent, (list, dict, float)):
            raise ConfigError(where + ': each of "values" must be text in quotes')
        label = str(label)
        if not label or label != label.strip() or any(label == pair[0] for pair in pairs):
            raise ConfigError(where + ': a label in "values" is repeated, blank or padded')
        pairs.append((label, sent if sent is None or isinstance(sent, str) else json.dumps(sent)))
    if isinstance(given, dict):  # on a board, an object keeps no order
        pairs.sort(key=lambda pair: (scaled(pair[1] or "") or 0, pair[0]))
    return pairs


def _state(action: "Settings", settings: "Settings", where: str) -> "list[Any] | None":
    """The keys that lead to it."""
    if "state" not in action:
        return None
    fields = {name: page["fields"][name] for page in settings["pages"] for name in page["fields"]}
    names = [name for name in list(fields) + list(settings.get("computed", ())) if name[:1] != "_"]
    state = action["state"]
    starts = [name for name in names if (state + ".").startswith(name + ".")]
    if "hook" in settings and state[:1] != "_":  # which may add any value
        starts = [name for name in starts if name in fields] or [state.partition(".")[0]]
    if not starts:
        advice = suggest(state.partition(".")[0], names)
        raise ConfigError('%s: "state" names no published field; %s' % (where, advice))
    name = max(starts, key=len)
    keys: "list[Any]" = state[len(name) :].split(".")[1:]
    spec = fields.get(name)
    if not isinstance(spec, dict):
        spec = {}
    elif "any" in spec and "fields" not in spec and isinstance(spec["any"][0], dict):
        spec = spec["any"][0]
    if "form" in spec and keys:
        return [name, ".".join(keys)]
    if "fields" in spec and "hook" not in settings and "index" not in spec:
        if keys[2:] and keys[1] not in spec["fields"]:  # the record's key has a dot
            keys = [".".join(keys[:-1]), keys[-1]]
        if len(keys) < 2 or keys[1] not in spec["fields"]:
            example = "%s.KEY.%s" % (name, "|".join(sorted(spec["fields"])))
            raise ConfigError('%s: "state" must name a value in a record: %s' % (where, example))
    if keys and keys[0].isdigit() and name in fields and "key" not in spec:
        keys[0] = int(keys[0])
    return [name] + keys


def _steps(compiler: Compiler, action: "Settings", values: "Any", where: str) -> "Settings":
    """The requests, each with whether it may change something."""
    settings = compiler.settings
    of_pages = [name for page in settings["pages"] for name in page["fields"]]
    compiler.known = ["origin"] + ["user", "password"] * ("auth" in settings) + of_pages
    for request in settings["login"]:
        compiler.known += list(request.get("fields", ())) + list(request.get("let", ()))
    compiler.typed_value = action["type"] == "number" or _are_typed(action.get("values"))
    guard = {LOGIN_PAGE: settings["login_page"]} if "login_page" in settings else {}
    requests: "list[Any]" = []
    if not action["requests"]:
        raise ConfigError(where + ': "requests" is empty')
    for index, request in enumerate(action["requests"]):
        here = '%s, "requests" %d' % (where, index + 1)
        if "form" in request:
            requests.append((compiler.form_fetch(request, guard, here), False))
        if action["type"] != "button":
            compiler.known.append("value")
        target = compiler.target(request, here, True)
        if not isinstance(target[2], dict):
            target[2] = _with_value_as_text(target[2], [pair[1] or "" for pair in values])
        fields = request.get("fields", {})
        specs = specs_of(fields, VARIABLES + " value " + EXPECT, here)
        specs.update(guard)
        if "expect" in request:
            specs[EXPECT] = for_library(request["expect"], here + ', "expect"')
            if isinstance(specs[EXPECT], dict) and "default" in specs[EXPECT]:
                raise ConfigError(here + ': "expect" cannot have a "default"')
        elif not guard and (not fields or request is action["requests"][-1]):
            specs[PASSWORD_BOX] = {"css": "input[type=password i]"}
            if "form" in request:
                specs[PASSWORD_NAME] = dict(specs[PASSWORD_BOX], attr="name")
        requests.append((compiler.request(target, specs, request, here), True))
        compiler.known = [name for name in compiler.known if name != "value"] + list(fields)
    used = list(_variables([request[0] for request, _ in requests]))
    # Or "{value}" would be sent as it stands, and a toggle's ON could switch off.
    if action["type"] != "button" and not any(it == _VALUE or it[0] == "hook" for it in used):
        raise ConfigError(where + ': no request has "${value}", so every command would do the same')
    uses_fields = any(kind == "hook" or name in of_pages and name != "value" for kind, name in used)
    return {"requests": requests, "uses_fields": uses_fields}


def _are_typed(values: "Any") -> bool:
    """Whether `values` sends numbers or booleans, and no text."""
    items = values.values() if isinstance(values, dict) else values or [""]
    return not any(isinstance(it[-1] if isinstance(it, list) else it, str) for it in items)


def _variables(compiled: "Any") -> "Any":
    """The (function, name) of each variable and hook in compiled templates."""
    if isinstance(compiled, tuple) and len(compiled) == 2 and compiled[0] in ("", "hook"):
        yield compiled
    if isinstance(compiled, (list, tuple, dict)):
        for part in compiled.values() if isinstance(compiled, dict) else compiled:
            yield from _variables(part)


def _with_value_as_text(body: "Any", sent: "list[str]") -> "Any":
    """In `data` that is text, escape a bare ${value} as JSON, XML or a form needs."""
    if isinstance(body, str) or len(body) == 1 or not sent:
        return body
    first = body[0].lstrip()[:1] if isinstance(body[0], str) else ""
    are_literals = all(it in ("true", "false", "null") or scaled(it) is not None for it in sent)
    parts, quotes = [], 0
    for part in body:
        if isinstance(part, str):
            quotes += part.replace("\\\\", "").replace('\\"', "").count('"')
        elif part == _VALUE and first in ("{", "["):
            part = ("in_json" if quotes % 2 else "raw" if are_literals else "json", (part,))
        elif part == _VALUE:
            part = ("in_xml" if first == "<" else "url", (part,))
        parts.append(part)
    return parts
