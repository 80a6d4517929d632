"""Turn the files on a board, or those named on the command line, into a gateway.

Each stage imports what it needs, and is unloaded before the next, so that starting takes little
more heap than running. All that has machine code is imported before Wi-Fi takes its share.
"""

import binascii
import hashlib
import os

import htmlparse_http
from htmlparse_mp import Buffers, Limits, SpecError

from ._schema import ConfigError
from ._system import call_and_unload, collect, log, unload

if False:
    from typing import Any

    from ._loop import Gateway
    from ._recipes import Recipes
    from .config import Settings


def start(arguments: "list[str]") -> "Gateway | None":
    """None if the gateway cannot run, once the reason has been logged."""
    collect()
    try:
        config, buffers = _read(*arguments[:2])
        htmlparse_http.unload()
        unload("config _files".split())
        from ._recipes import Recipes

        recipes = Recipes(buffers)
        jobs = [_draft_job(device, recipes) for device in config.pop("devices")]
        unload("build _entities _templates".split())
        recipes.check()
        gateway = _assemble(config, jobs)
        call_and_unload("_board", "pause", gateway.board)
        return gateway
    except ConfigError as error:
        log("cannot start", error)
    except MemoryError:
        log("cannot start", "the config needs more memory than there is; read fewer devices")
    finally:
        unload("config _files build _entities _templates _recipes _tls _schema".split())
        # This module lies where main.py was compiled, so a stale pointer often keeps it for good.
        for name in [name for name in globals() if not name.startswith("__")]:
            del globals()[name]
    return None


def _read(path: str = "config.json", board_path: "str | None" = None) -> "tuple[Settings, Buffers]":
    """The config, with what the board adds to it."""
    from ._files import find, folder_of, read_json

    firmware = folder_of(folder_of(__file__))
    board_path = (
        board_path
        or find("board.json", [folder_of(path)])
        or find("unix.json", [firmware + "/../boards"])
        or "board.json"
    )
    pinned = read_json(board_path)
    try:
        buffers = Buffers(Limits(**pinned["limits"]))
    except (KeyError, TypeError, SpecError) as error:
        raise ConfigError('%s: the "limits" are missing or wrong: %s' % (board_path, error))
    from .config import load

    config = load(path, pinned, [firmware + "/profiles"])
    board = config["board"] = {"watchdog_ms": pinned.get("watchdog_ms"), "wifi": config.get("wifi")}
    # Only a certificate file's dates are checked. With no internet, asking could trip a watchdog.
    trusted = [device.get("ssl") for device in config["devices"]]
    trusted.append((config.get("mqtt", {}).get("tls") or {}).get("ca"))
    if any(path in trusted for path in config["files"].values()):
        board["ntp"] = config.get("ntp", "pool.ntp.org")
    identity = call_and_unload("_board", "unique_id") or _unix_id(path)
    config["id"] = binascii.hexlify(identity).decode()
    return config, buffers


def _draft_job(settings: "Settings", recipes: "Recipes") -> "tuple[Any, ...]":
    """The arguments of the device's Job."""
    from ._entities import Entities
    from .build import _draft_device

    entities = Entities()
    device = _draft_device(settings, entities, recipes)
    interval_ms = max(1, int(settings.get("interval", 60) * 1000))
    hold_ms = settings.get("hold_zero", 600) * 1000
    totals = None
    if entities.totals and hold_ms:
        from ._totals import Totals

        totals = Totals(entities.totals, entities.meters, -(-hold_ms // interval_ms))
    about = {"configuration_url": settings["origin"]}
    about.update(
        {key: settings[key] for key in ("name", "manufacturer", "model") if key in settings}
    )
    return settings["name"], device, interval_ms, totals, entities.pack(about)


def _assemble(config: "Settings", jobs: "list[tuple[Any, ...]]") -> "Gateway":
    # Every name in a module stays on the heap, in a table that grows by ever larger blocks. So
    # load for a moment what the first poll would, while there is still room for such a block.
    for module in ("_exchange", "_reply"):
        __import__("htmlparse_http." + module)
    htmlparse_http.unload()
    from ._loop import Board, Gateway, Job

    board = Board(config["board"])
    output: "Any"
    if "mqtt" in config:
        output = _publisher(config["mqtt"], config.get("name", config["id"]), config["id"])
    else:
        from ._console import Console

        output = Console()
    gateway = output.gateway = Gateway(board, output, [Job(*job) for job in jobs])
    for job in gateway.jobs:
        job.device.on_wait = gateway.on_wait
    return gateway


def _publisher(mqtt: "Settings", name: str, identity: str) -> "Any":
    try:
        __import__("umqtt.simple")
    except ImportError:
        raise ConfigError('"mqtt" needs umqtt.simple, which `make flash` installs')
    from ._mqtt import Publisher, unload_umqtt

    for module in ("_broker", "_discovery"):  # for their names, as in _assemble
        __import__("gateway." + module)
    unload_umqtt()
    publisher = Publisher(mqtt, name, identity)
    if mqtt.get("tls"):
        from ._tls import context_for

        publisher.tls = context_for(mqtt.pop("tls"))
    mqtt["port"] = mqtt.get("port") or (8883 if publisher.tls else 1883)
    mqtt.setdefault("keepalive", 60)
    if mqtt.get("discovery", True) is True:
        mqtt["discovery"] = "homeassistant"
    return publisher


def _unix_id(path: str) -> bytes:
    """The same at every start, and different for each computer and config."""
    from ._files import find, read_bytes

    digest = hashlib.sha256((path if path.startswith("/") else os.getcwd() + "/" + path).encode())
    for name in ("machine-id", "hostname"):
        if find(name, ["/etc"]):
            digest.update(read_bytes("/etc/" + name))
    return bytes(digest.digest()[:6])
