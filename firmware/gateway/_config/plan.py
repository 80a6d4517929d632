"""Compile a config into a plan: plain data, from which a gateway starts with no compiler.

A plan is a list of parts, which ../_plan.py reads: each request's compiled fields, each device's
entities, and last the header.

    sources, stamp   the files that it was made from or would have been, and their hash
    parts            how many there are
    limits, board, name, mqtt, devices
    overlay
        swapped      the stages for which there is no room; None leaves that to each start
        heap         the bytes that the desktop worked out for that, if it did
        modules      for each stage, the code that this config needs
        readings     the numbers of the parts that hold fields
        deferred     those of them whose rare code waits for a page that needs it, if room is short
        tls_heap     the bytes to leave free for TLS
"""

import sys

import htmlparse_http
from htmlparse_fields._late import _FOR_VALUES

from .. import _overlay
from .._system import const
from . import passwords
from .device import compile_device
from .entities import Entities
from .files import folder_of
from .lines import as_line
from .outline import outline_of

if False:
    from collections.abc import Iterable
    from typing import Any

    from htmlparse_mp import Limits

    from .settings import Settings

_PICOS = ("armv6m", "armv7emsp")
_SUBMITS = const(5)  # where a request's target says whether it sends a form
_ROWS = const(6)  # in a part, counting sub-fields
_TLS_HEAP = const(35 * 1024)  # for each connection that is open


def compile_plan(
    config: "Settings", board: "Settings", limits: "Limits", into: "Any" = None
) -> "tuple[Settings, list[bytes]]":
    """The header, which lacks only its stamp, and the other parts.

    `config` is what `load` gave, and `board` a board file's content. `into` takes the place of a
    list for the parts, and needs only `append` and a length.
    """
    lines: "list[bytes]" = [] if into is None else into
    readings: "list[int]" = []
    is_pico = board.get("architecture") in _PICOS and not board.get("heap_grows")

    def add(reading: "Any") -> int:
        if is_pico:
            reading["rare"] = _rare_code(reading["program"])
        reading["stored"] = _store_long_members(reading["program"], lines)
        readings.append(len(lines))
        lines.append(as_line(reading))
        return readings[-1]

    header = {
        "limits": board["limits"],
        "board": _board(config, board),
        "name": config.get("name"),
        "mqtt": dict(config["mqtt"]) if "mqtt" in config else None,
        "devices": [],
    }
    for settings in config["devices"]:
        entities = Entities()
        device = compile_device(settings, limits, entities, add)
        if settings["actions"]:
            compile_actions = _overlay.load("gateway._config.actions").compile_actions
            _add_actions(device, compile_actions(settings, device, limits, entities, add), lines)
        _add_job(device, settings, entities, lines)
        header["devices"].append(device)
        if "ntp" in config and "time" in device["needs"].get("functions", ()):
            header["board"]["ntp"] = config["ntp"]
    header["overlay"] = {
        "swapped": None,
        "modules": _modules(header, is_pico),
        "readings": readings,
        "deferred": _repeatable(header["devices"]) if is_pico else [],
        "tls_heap": _tls_heap(config),
    }
    for device in header["devices"]:
        _store_requests(device, lines)
    header["parts"] = len(lines) + 1
    passwords.take_out(header)
    return header, lines


def sources_of(path: str, config: "Settings") -> "list[str]":
    """The config, its profiles and hooks, and the files that would be taken in their place."""
    folder = folder_of(path)
    found: "set[str]" = set()
    for name, source in config["files"].items():
        if name.startswith("profiles/"):
            stem, _, ending = name.partition("/")[2].rpartition(".")
            for file in (stem + ".json",) if ending == "json" else (stem + ".py", stem + ".mpy"):
                found.update((source, folder + "/profiles/" + file, folder + "/" + file))
    return [path] + sorted(found)


def _board(config: "Settings", pinned: "Settings") -> "Settings":
    """The settings of ../_board.py."""
    wifi = config.get("wifi")
    board = {
        "watchdog_ms": pinned.get("watchdog_ms"),
        "wifi": wifi and dict(wifi),
        "safe_heap": pinned.get("safe_heap") or pinned.get("heap_budget", 1 << 29),
        "heap_grows": pinned.get("heap_grows", sys.platform == "esp32"),
    }
    # Only a certificate file's dates are checked. With no internet, asking could trip a watchdog.
    trusted = [device.get("ssl") for device in config["devices"]]
    trusted.append((config.get("mqtt", {}).get("tls") or {}).get("ca"))
    if any(path in trusted for path in config["files"].values()):
        board["ntp"] = config.get("ntp", "pool.ntp.org")
    return board


def _add_actions(device: "Settings", actions: "Iterable[Settings]", lines: "list[bytes]") -> None:
    """A list of their names, which leads to a part for each, and its control in the next."""
    index = []
    for action in actions:
        control = action.pop("control")
        action.update(action.pop("steps"))
        kind = control and action["type"]
        index.append({"name": action["name"], "steps": len(lines), "control": kind})
        lines.append(as_line(action))
        lines.append(as_line(control or {}))
    device["actions"] = len(lines)
    lines.append(as_line(index))


def _add_job(
    device: "Settings", settings: "Settings", entities: Entities, lines: "list[bytes]"
) -> None:
    """What a gateway needs of a device, beyond polling it."""
    device["name"] = settings["name"]
    interval_ms = device["interval_ms"] = max(1, int(settings.get("interval", 60) * 1000))
    hold_ms = settings.get("hold_zero", 600) * 1000
    if entities.totals and hold_ms:
        device["totals"] = entities.totals, entities.meters, hold_ms, interval_ms
    about = {"configuration_url": settings["origin"]}
    for key in ("name", "manufacturer", "model"):
        if key in settings:
            about[key] = settings[key]
    device["entities"] = len(lines)
    lines.append(as_line(entities.as_data(about)))
    lines.append(as_line(outline_of(settings)))


def _rare_code(program: "Settings") -> "list[str]":
    """All that a page could make this program load."""
    can_need = {
        "_engine.script_escape": "script_names" in program,
        "_engine.script_null": "script_names" in program,
        "_locators.label_edges": "htmlparse_fields._locators.label" in program["modules"],
        "_locators.label_siblings": "htmlparse_fields._locators.label" in program["modules"],
        "_locators.characters": "htmlparse_fields._locators.pieces" in program["modules"],
        "_values.digits": bool(program["shapes"]),
    }
    return ["htmlparse_fields." + it for it in _FOR_VALUES.split() if can_need.get(it, True)]


def _repeatable(devices: "list[Settings]") -> "list[int]":
    """The readings whose request does no harm if it is made twice: pages, and a login's form."""
    requests = []
    for device in devices:
        requests += device["pages"]
        login = device.get("login", ())
        for fetch, (target, *_) in zip(login, login[1:]):
            if not isinstance(target, str) and target[_SUBMITS]:
                requests.append(fetch)
    return [request[1] for request in requests if request[1] is not None]


def _store_long_members(program: "Settings", lines: "list[bytes]") -> "dict[str, tuple[int, int]]":
    """So that linking needs no room for a whole program. Gives the parts that each now fills."""
    spans = {}
    for key in ("selectors", "trie"):
        if isinstance(program.get(key), list):
            pieces, start = program.pop(key), len(lines)
            while pieces:
                lines.append(as_line([pieces.pop(0)]))
            spans[key] = start, len(lines)
    rows, start = program.pop("fields"), len(lines)
    while rows:
        batch, count = [], 0
        while rows and count < _ROWS:
            batch.append(rows.pop(0))
            count += 1 + len(batch[-1].get("fields", ()))
        lines.append(as_line(batch))
    spans["fields"] = start, len(lines)
    return spans


def _store_requests(device: "Settings", lines: "list[bytes]") -> None:
    """Those that are more than a URL take much heap, so each becomes a part."""
    device["stored"] = {}
    for key in ("login", "pages", "logout"):
        if not all(isinstance(request[0], str) for request in device.get(key, ())):
            device["stored"][key] = len(lines), len(lines) + len(device[key])
            for request in device.pop(key):
                lines.append(as_line(request))


def _tls_heap(config: "Settings") -> int:
    to_broker = config.get("mqtt", {}).get("tls", False) is not False
    to_device = any(device["url"].startswith("https") for device in config["devices"])
    return _TLS_HEAP * (to_broker + to_device)


def _modules(header: "Settings", is_pico: bool) -> "dict[str, list[str]]":
    """What these import comes with them. The code for a page's fields is listed in its reading."""
    upkeep, publishing = ["gateway._hardware"], []
    for_http = htmlparse_http._FOR_PAGE + htmlparse_http._FOR_REQUEST + ("_lwip",) * is_pico
    if any(device["auth"] for device in header["devices"]):
        for_http += ("_login",)
    requests = ["htmlparse_http." + name for name in for_http]
    if header["mqtt"]:
        publishing.append("gateway._mqtt.client")
        upkeep += ["gateway._mqtt.broker", "gateway._mqtt.ghosts"]
        requests.append("htmlparse_http._stream")
        upkeep.append("gateway._mqtt.discovery")
        if any("actions" in device for device in header["devices"]):
            upkeep += ["gateway._mqtt.controls", "gateway._mqtt.dispatch"]
    if any("totals" in device for device in header["devices"]):
        publishing.append("gateway._device.totals")
    if any("login" in device for device in header["devices"]):
        requests.append("gateway._device.login")
    if any("url" in device for device in header["devices"]):
        requests.append("gateway._device.requests")
    if any("actions" in device for device in header["devices"]):
        acting = "commands acting writing login".split()
        requests += ["gateway._device." + name for name in acting]
    if any("forms" in device for device in header["devices"]):
        requests.append("gateway._device.forms")
    for need in ("functions", "pbkdf2"):
        if any(need in device["needs"] for device in header["devices"]):
            requests.append("gateway._device." + need)
    return {"upkeep": upkeep, "publishing": publishing, "requests": requests}
