"""Print the heap that the gateway takes with an inverter, a 32-channel modem and a heat pump.

It runs from .mpy files on 32-bit ARM MicroPython, whose objects are as large as a board's, with
plain HTTP and MQTT. MicroPython keeps every name that it has ever loaded, in one table that grows
by doubling, so the names are a row of their own.
"""

import argparse
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import runtimes
from broker import Broker
from gateway_support import NotStarted, flash, flashed, powered_on
from htmlparse_cli._build import board_modules
from htmlparse_cli._mpy import take_stock
from standin_devices import Device, modem_page

PAGES = {
    "/status.html": """<script>var webdata_now_p = "219", webdata_today_e = "0.23",
        webdata_total_e = "6454.5", webdata_alarm = "";</script>""",
    "/cmconnectionstatus.html": modem_page(),
    "/?s=1,0": "<table><tr><td>OUTSIDE TEMPERATURE<td>17,9 °C</table>",
}
NAMES = ("omnik", "arris-sb8200", "stiebel-isg")
BOARD = "ESP32_GENERIC"
POLLS = 2 * len(NAMES)
# So little that everything is swapped, with 32 bits and with 64.
SMALL_HEAP = 112_000
SMALL_UNIX_HEAP = 170 * 1024


@dataclass
class Heap:
    at_rest: int  # between polls
    busiest: int  # the most that was in use at any wait for a device or write to the broker
    machine_code: int  # which is in neither
    names: int  # how many are interned
    names_size: int  # the part of `at_rest` that they take


@contextmanager
def three_devices(folder):
    """The broker, and a config for it and the devices."""
    with Broker(folder) as broker, Device(PAGES) as device:
        devices = [{"name": name, "url": device.url, "profile": name} for name in NAMES]
        yield broker, {"mqtt": {"host": "127.0.0.1", "port": broker.port}, "devices": devices}


def measure(runtime, folder, config):
    with flashed(
        runtime, folder, **config, board=BOARD, heap=SMALL_HEAP, keep_log=False
    ) as gateway:
        busiest = gateway.busiest_heap(POLLS) - gateway.heap_before
        at_rest = gateway.heap_at_rest()
        names = gateway.names()
        loaded = gateway.modules()
        code = sum(size for name, size in machine_code(runtime).items() if name in loaded)
    names_size = names.letters + names.table - gateway.names_before.letters
    return Heap(at_rest, busiest, code, names.count - gateway.names_before.count, names_size)


def machine_code(runtime):
    """The bytes of it in each module that has any."""
    built = board_modules("armv6m" if runtime.name == "arm" else "host")
    sizes = {name: sum(take_stock(module.mpy).machine_code) for name, module in built.items()}
    return {name: size for name, size in sizes.items() if size}


def runs_in(runtime, folder, heap, polls):
    """Whether the board that `flash` has laid out starts and polls with no lack of memory.

    An interpreter that crashes is no answer, and raises.
    """
    try:
        with powered_on(runtime, folder, heap, keep_log=False) as gateway:
            gateway.run(polls=polls)
            return not gateway.own_faults()
    except NotStarted as refusal:
        if "more memory" not in str(refusal):
            raise
    except runtimes.Raised as error:  # the probe's own lack of memory
        if error.type != "MemoryError":
            raise
    return False


def _smallest_heap(runtime, folder, config):
    """To the nearest KB."""
    flash(runtime, folder, board=BOARD, safe_heap=1, **config)
    too_small, enough = 80, 112
    while enough - too_small > 1:
        size = (too_small + enough) // 2
        fits = runs_in(runtime, folder, size * 1024, 2 * POLLS)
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
            rows = {
                f"{heap.names:,} names": heap.names_size,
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
