"""Turn the files on a board, or those named on the command line, into a gateway.

All that has machine code is imported here, before Wi-Fi takes its share of the heap.
"""

import binascii
import hashlib
import os

from htmlparse_mp import Buffers, Limits, SpecError

from ._board import pause, unique_id
from ._entities import Entities
from ._files import find, folder_of, read_bytes, read_json
from ._loop import Board, Gateway, Job
from ._schema import ConfigError
from ._system import log
from .build import build_device
from .config import load

if False:
    from typing import Any

    from .config import Settings

_FIRMWARE = folder_of(folder_of(__file__))


def start(arguments: "list[str]") -> "Gateway | None":
    """None if the gateway cannot run, once the reason has been logged."""
    try:
        return _assemble(*arguments[:2])
    except ConfigError as error:
        log("cannot start", error)
    except MemoryError:
        log("cannot start", "the config needs more memory than there is; read fewer devices")
    return None


def _assemble(path: str = "config.json", board_path: "str | None" = None) -> Gateway:
    board_path = (
        board_path
        or find("board.json", [folder_of(path)])
        or find("unix.json", [_FIRMWARE + "/../boards"])
        or "board.json"
    )
    pinned = read_json(board_path)
    try:
        buffers = Buffers(Limits(**pinned["limits"]))
    except (KeyError, TypeError, SpecError) as error:
        raise ConfigError('%s: the "limits" are missing or wrong: %s' % (board_path, error))
    config = load(path, pinned, [_FIRMWARE + "/profiles"])
    board = Board({"watchdog_ms": pinned.get("watchdog_ms"), "wifi": config.get("wifi")})
    mqtt = config.get("mqtt")
    secure = any(device["url"].startswith("https") for device in config["devices"])
    if secure or mqtt and mqtt.get("tls"):
        board.settings["ntp"] = config.get("ntp", "pool.ntp.org")

    jobs = []
    while config["devices"]:  # each one's JSON is freed as soon as it is compiled
        jobs.append(_job(config["devices"].pop(0), buffers))
    output: "Any"
    if mqtt:
        identity = binascii.hexlify(unique_id() or _unix_id(path)).decode()
        output = _publisher(mqtt, config.get("name", identity), identity, board)
    else:
        from ._console import Console

        output = Console()
    gateway = output.gateway = Gateway(board, output, jobs)
    for job in jobs:
        job.device.on_wait = gateway.on_wait
    pause(board)
    return gateway


def _job(settings: "Settings", buffers: "Any") -> Job:
    entities = Entities()
    device = build_device(settings, buffers, entities)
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
    return Job(settings["name"], device, interval_ms, totals, entities.pack(about))


def _publisher(mqtt: "Settings", name: str, identity: str, board: Board) -> "Any":
    try:
        from umqtt import simple
    except ImportError:
        raise ConfigError('"mqtt" needs umqtt.simple, which `make flash` installs')
    # The names in a module stay on the heap, in a table that grows by large blocks: grow it now.
    from . import _broker, _discovery  # noqa: F401
    from ._link import Link
    from ._mqtt import Publisher

    tls = None
    if mqtt.get("tls"):
        from ._tls import context_for

        tls = context_for(mqtt["tls"])
    link = Link(board.feed)
    setattr(simple, "socket", link)  # noqa: B010
    client = simple.MQTTClient(
        ("htmlparse-%s-%s" % (identity, name)).encode(),
        mqtt["host"],
        mqtt.get("port") or (8883 if tls else 1883),
        mqtt.get("user", "").encode() or None,
        mqtt.get("password", "").encode(),
        mqtt.get("keepalive", 60),
    )
    client.set_last_will(("htmlparse/%s/status" % name).encode(), b"offline", True)
    prefix = mqtt.get("discovery", True)
    discovery = "homeassistant" if prefix is True else prefix
    publisher = Publisher(client, link, name, discovery, mqtt.get("retain", False))
    publisher.tls = tls
    return publisher


def _unix_id(path: str) -> bytes:
    """The same at every start, and different for each computer and config."""
    digest = hashlib.sha256((path if path.startswith("/") else os.getcwd() + "/" + path).encode())
    for name in ("machine-id", "hostname"):
        if find(name, ["/etc"]):
            digest.update(read_bytes("/etc/" + name))
    return bytes(digest.digest()[:6])
