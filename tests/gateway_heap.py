"""Print the heap that the gateway takes with an inverter, a 32-channel modem and a heat pump.

It runs from .mpy files on 32-bit ARM MicroPython, whose objects are as large as a board's, with
plain HTTP and MQTT. MicroPython keeps every name that it has ever loaded, in one table that grows
by doubling, so the names are a row of their own.
"""

import argparse
import io
import json
import re
import tempfile
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import runtimes
from broker import Broker
from gateway._entities import for_library
from gateway_support import PROFILES, NotStarted, Running, booted
from machine_code import machine_code_size
from standin_devices import Device, modem_page

PAGES = {
    "/status.html": """<script>var webdata_now_p = "219", webdata_today_e = "0.23",
        webdata_total_e = "6454.5", webdata_alarm = "";</script>""",
    "/cmconnectionstatus.html": modem_page(),
    "/?s=1,0": "<table><tr><td>OUTSIDE TEMPERATURE<td>17,9 °C</table>",
}
NAMES = ("omnik", "arris-sb8200", "stiebel-isg")
POLLS = 2 * len(NAMES)


@dataclass
class Heap:
    at_rest: int  # between polls
    busiest: int  # the most that was in use at any wait for a device or write to the broker
    machine_code: int  # which is in neither
    names: int  # how many are interned, the probe's own included
    names_size: int  # the part of `at_rest` that the gateway's take


@contextmanager
def three_devices(folder):
    """The broker, and a config for it and the devices."""
    with Broker(folder) as broker, Device(PAGES) as device:
        devices = [{"name": name, "url": device.url, "profile": name} for name in NAMES]
        yield broker, {"mqtt": {"host": "127.0.0.1", "port": broker.port}, "devices": devices}


def measure(runtime, folder, config):
    with runtime.fresh() as idle:
        _, probes_names_size = _names(Running(idle))
    with booted(runtime, folder, **config, keep_log=False) as gateway:
        busiest = gateway.busiest_heap(POLLS) - gateway.heap_before
        at_rest = gateway.heap() - gateway.heap_before
        names, names_size = _names(gateway)
        code = sum(machine_code(runtime, gateway.modules()).values())
    return Heap(at_rest, busiest, code, names, names_size - probes_names_size)


def machine_code(runtime, modules):
    """By module. A module's __file__ may be relative to the folder that it was compiled in."""
    return {
        module: machine_code_size(next(f / file for f in runtime.library if (f / file).exists()))
        for module, file in modules.items()
        if module.startswith(("htmlparse", "gateway."))
    }


def _names(gateway):
    """How many names are interned, and the bytes that they take."""
    with redirect_stdout(io.StringIO()) as printed:
        gateway.print_names()
    count, size = re.search(r"n_qstr=(\d+).*n_total_bytes=(\d+)", printed.getvalue()).groups()
    return int(count), int(size)


def _shares(runtime, url):
    """Of the library and of the HTTP sessions, without their names."""
    pages = [json.loads((PROFILES / f"{name}.json").read_bytes())["pages"][0] for name in NAMES]
    fields = [{name: for_library(f, "") for name, f in page["fields"].items()} for page in pages]
    bodies = [PAGES[page["path"]].encode() for page in pages]
    with runtime.fresh() as process:
        probe = Running(process)
        used = [probe.heap() - _names(probe)[1]]
        probe.use_the_library(json.dumps(fields).encode(), bodies)
        used.append(probe.heap() - _names(probe)[1])
        probe.use_sessions([url + page["path"] for page in pages])
        used.append(probe.heap() - _names(probe)[1])
    return used[1] - used[0], used[2] - used[1]


def _smallest_heap(runtime, folder, config):
    """To the nearest KB, the least in which it starts and polls with no lack of memory."""
    too_small, enough = 32, 224
    while enough - too_small > 1:
        size = (too_small + enough) // 2
        try:
            with booted(runtime, folder, **config, heap=size * 1024) as gateway:
                gateway.run(polls=POLLS)
                fits = "emory" not in str(gateway.take_log())
        except (NotStarted, runtimes.Raised, RuntimeError):
            fits = False
        too_small, enough = (too_small, size) if fits else (size, enough)
    return enough * 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smallest", action="store_true", help="also find the least heap it needs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, runtimes.start("arm") as arm:
        folder = Path(scratch)
        with three_devices(folder) as (_, config):
            heap = measure(arm, folder, config)
            library, http = _shares(arm, config["devices"][0]["url"])
            rows = {
                "the library, with the three devices' fields": library,
                "the HTTP sessions": http,
                "the gateway, with umqtt.simple": heap.at_rest - library - http - heap.names_size,
                f"the names in all of these ({heap.names:,} with the probe's)": heap.names_size,
                "in all, between polls": heap.at_rest,
                "in all, at its busiest": heap.busiest,
                "machine code, besides": heap.machine_code,
            }
            if options.smallest:
                rows["the smallest heap that it runs in"] = _smallest_heap(arm, folder, config)
    for what, size in rows.items():
        print(f"{size:8,}  {what}")


if __name__ == "__main__":
    main()
