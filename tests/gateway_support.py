"""What the gateway's tests share."""

import functools
import json
from contextlib import contextmanager
from decimal import Decimal

from runtimes import MPY_LIB, ROOT

from build import compile_module

PROFILES = ROOT / "firmware" / "profiles"
BOARDS = ROOT / "boards"
WIFI = {"ssid": "home", "password": "wifi-secret"}


def exact(text):
    """JSON with every digit kept. NaN and Infinity, which are not JSON, fail."""
    return json.loads(text, parse_float=Decimal, parse_constant=lambda word: 1 / 0)


def poller(runtime, folder, **entry):
    """A function that polls this device once, after some seconds, and gives the outcome."""
    entry = json.dumps({"name": "device", **entry}, ensure_ascii=False)
    runtime.call(
        "device_probe.prepare", entry.encode(), str(folder), str(runtime.library[1] / "profiles")
    )
    return lambda after=0: exact(runtime.call("device_probe.poll", after))


def write_config(folder, **config):
    path = folder / "config.json"
    path.write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
    return path


class NotStarted(Exception):
    """With what the gateway logged."""


class Running:
    """Calls gateway_probe's functions as methods."""

    def __init__(self, runtime):
        self._runtime = runtime

    def __getattr__(self, name):
        return lambda *args, **options: self._runtime.call(
            f"gateway_probe.{name}", *args, **options
        )


@contextmanager
def booted(
    runtime, folder, *, board="RPI_PICO_W", heap=2**20, keep_log=True, failing_radio=None, **config
):
    """The gateway in a process of its own, on the stand-in board, with `heap` bytes to itself."""
    path = write_config(folder, **{"name": "attic", "wifi": WIFI, **config})
    with runtime.fresh("-X", f"heapsize={heap + _probe_heap(runtime)}") as process:
        if runtime.name != "micropython":
            _add_compiled_umqtt(process, folder)
        gateway = Running(process)
        gateway.break_radio(failing_radio)
        gateway.heap_before = gateway.heap()
        refusal = gateway.boot(str(path), str(BOARDS / f"{board}.json"), keep_log)
        if refusal:
            raise NotStarted(refusal)
        yield gateway


def _add_compiled_umqtt(process, folder):
    """A board never compiles it, which would take heap."""
    compiled = compile_module(MPY_LIB / "umqtt/simple.py", "umqtt/simple.py", "host")
    (folder / "umqtt").mkdir(exist_ok=True)
    (folder / "umqtt/simple.mpy").write_bytes(compiled)
    process.env = {**process.env, "MICROPYPATH": f"{folder}:{process.env['MICROPYPATH']}"}


@functools.cache
def _probe_heap(runtime):
    with runtime.fresh() as process:
        return Running(process).heap()
