"""What the gateway's tests share."""

import functools
import io
import json
import re
import shutil
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from gateway.config import load
from htmlparse_cli._boards import load_board
from htmlparse_cli._mpy import compile_module
from htmlparse_cli._plan import prepare
from runtimes import ROOT

PROFILES = ROOT / "firmware" / "profiles"
PROBE = "gateway_probe"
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


class Commanded:
    """A device that is built from a plan, with its `actions`."""

    def __init__(self, runtime, folder, **entry):
        self._runtime = runtime
        paths = write_config(folder, devices=[{"name": "device", **entry}]), BOARDS / "unix.json"
        listed = runtime.call("device_probe.prepare_from_plan", *map(str, (*paths, PROFILES)))
        self.actions = {action["name"]: action for action in exact(listed)}

    def poll(self, after=0):
        return exact(self._runtime.call("device_probe.poll", after))

    def act(self, name, text="PRESS", after=0):
        return exact(self._runtime.call("device_probe.act", name, text, after))


def write_config(folder, **config):
    path = folder / "config.json"
    path.write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
    return path


class NotStarted(Exception):
    """With what the gateway logged."""


@dataclass
class Names:
    """Those that MicroPython has interned, and the bytes that they take."""

    count: int
    letters: int
    table: int


class Running:
    """Calls a probe's functions as methods."""

    def __init__(self, runtime, probe):
        self._runtime, self._probe = runtime, probe

    def started(self, arguments, keep_log):
        self.names_before = self.names()
        self.heap_before = self.heap() - self.names_before.table
        if refusal := self.boot(arguments, keep_log):
            raise NotStarted(refusal)
        return self

    def heap_at_rest(self):
        """The least after any of a few polls, since a stale pointer can keep code for a while."""
        heaps = []
        for _ in range(5):
            self.run(polls=1)
            heaps.append(self.heap())
        return min(heaps) - self.heap_before

    def names(self):
        with redirect_stdout(io.StringIO()) as printed:
            self.print_names()
        found = re.search(r"n_qstr=(\d+).*=(\d+).*=(\d+)", printed.getvalue())
        count, letters, size = map(int, found.groups())
        return Names(count, letters, size - letters)

    def firmware(self, habit, **options):
        return self._runtime.call(f"firmware_probe.{habit}", **options)

    def __getattr__(self, name):
        return lambda *args, **options: self._runtime.call(
            f"{self._probe}.{name}", *args, **options
        )


@contextmanager
def booted(
    runtime, folder, *, board="RPI_PICO_W", heap=2**20, keep_log=True, before=None, **config
):
    """The gateway as `make run` starts it, on the stand-in board, with `heap` bytes to itself.

    `before` is called with it before it starts.
    """
    path = write_config(folder, **{"name": "attic", "wifi": WIFI, **config})
    with _process(runtime, heap) as gateway:
        if before:
            before(gateway)
        yield gateway.started([str(path), str(BOARDS / f"{board}.json")], keep_log)


def flash(runtime, folder, *, board="RPI_PICO_W", safe_heap, **config):
    """Lay out folder/board/ as `make flash` would. Gives what the desktop made of the config."""
    keys = {
        **load_board(board).keys,
        "architecture": "armv6m" if runtime.name == "arm" else "host",
        "machine_code_in_heap": False,  # the unix port keeps it elsewhere
        "safe_heap": safe_heap,
        "heap_budget": safe_heap,
    }
    (folder / "board-file.json").write_text(json.dumps(keys))
    path = write_config(folder, **{"name": "attic", "wifi": WIFI, **config})
    files = {"/board.json": json.dumps(keys).encode(), "/config.json": path.read_bytes()}
    for name, source in load(str(path), keys, [str(PROFILES)])["files"].items():
        if name.endswith(".py"):
            files[f"/{name[:-3]}.mpy"] = compile_module(Path(source), name, keys["architecture"])
        else:
            files[f"/{name}"] = Path(source).read_bytes()
    prepared = prepare(path, load_board(str(folder / "board-file.json")), files, frozen=False)
    home = folder / "board"
    shutil.rmtree(home, ignore_errors=True)
    (home / "profiles").mkdir(parents=True)
    for name, content in {**files, **prepared.files}.items():
        (home / name[1:]).write_bytes(content)
    (home / "lib").symlink_to(runtime.library[0])
    (home / "gateway").symlink_to(runtime.library[1] / "gateway")
    return prepared


@contextmanager
def powered_on(runtime, folder, heap, keep_log=True, probe=PROBE):
    """The board that `flash` has laid out."""
    with _process(runtime, heap, probe) as gateway:
        gateway.become_board(str(folder / "board"))
        yield gateway.started([], keep_log)


@contextmanager
def flashed(runtime, folder, *, heap, keep_log=True, probe=PROBE, **config):
    """Like `booted`, but from a plan that the desktop made for a heap of this size."""
    flash(runtime, folder, safe_heap=heap, **config)
    with powered_on(runtime, folder, heap, keep_log, probe) as gateway:
        yield gateway


@contextmanager
def _process(runtime, heap, probe=PROBE):
    with runtime.fresh("-X", f"heapsize={_heapsize(runtime, heap, probe)}") as process:
        yield Running(process, probe)


def _heapsize(runtime, free, probe):
    """The -X heapsize that leaves this much free, beside the probe and the collector's tables."""
    taken, usable_share = _overhead(runtime, probe)
    return int((free + taken) / usable_share)


@functools.cache
def _overhead(runtime, probe):
    size = 2**18
    with runtime.fresh("-X", f"heapsize={size}") as process:
        empty = Running(process, probe)
        # The gateway would have needed the table that holds the probe's names anyway.
        return empty.heap() - empty.names().table, empty.whole_heap() / size
