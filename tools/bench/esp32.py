"""How the gateway fits an ESP32's heap: the least that it runs in, a soak, and `check`."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from emulators import sites
from emulators.qemu import gateway
from htmlparse_cli._boards import load_board
from htmlparse_cli._plan import least_heap
from htmlparse_cli._project import PROFILES, names_in
from runtimes import ROOT

from .report import Figure, table

_BOARD = "ESP32_GENERIC"
_KB = 1024
_ROUNDS = 4
_SOAK_BOARD = "ESP32_GENERIC_S3"  # to try if the soak fails in the safe heap of the other


def measure(options: argparse.Namespace) -> list[Figure]:
    board = load_board(_BOARD)
    safe = board.safe_heap
    estimates = {name: _estimate([sites.silent_device(name)]) for name in names_in(PROFILES)}
    table(
        "Each ready profile on an ESP32, by check",
        ("bytes",),
        ((name, f"{size:,}") for name, size in estimates.items()),
    )
    print(f"{sum(size <= safe for size in estimates.values())} of {len(estimates)} are safe.")
    largest = max(estimates, key=estimates.__getitem__)
    three = [sites.made_up_device(profile) for profile in sites.THREE_PROFILES]
    first, *others = map(sites.made_up_device, sites.SMALL_PROFILES)
    acting = [sites.with_actions(first), *others]
    heaps = (safe, load_board(_SOAK_BOARD).safe_heap)
    soaked = next((heap for heap in heaps if _soak_passes(heap, options.soak_polls)), None)
    return [
        Figure("The least heap for three devices and MQTT", _least_heap(three), 90 * _KB, "bytes"),
        Figure("Those three on an ESP32, by check", _estimate(three), safe, "bytes"),
        Figure("Three small devices with actions, likewise", _estimate(acting), safe, "bytes"),
        Figure(f"Any one profile, likewise ({largest})", estimates[largest], safe, "bytes"),
        Figure(f"A soak of {options.soak_polls:,} polls passes in", soaked, safe, "bytes"),
    ]


def _least_heap(devices: list[sites.Device]) -> int | None:
    """To the nearest KB and without machine code, when flashed to save all that it can."""
    too_small, enough = 88, 120
    with gateway.flashed(_BOARD, devices, swaps_all=True) as board:

        def states(size: int) -> list[list[str]]:
            report = board.run_fixed(size * _KB, _ROUNDS)
            return [report.payloads(f"{device.name}/state") for device in devices]

        with_room = states(enough)
        if any(len(it) != _ROUNDS for it in with_room):
            return None
        while enough - too_small > 1:
            size = (too_small + enough) // 2
            too_small, enough = (too_small, size) if states(size) == with_room else (size, enough)
    return enough * _KB


def _estimate(devices: list[sites.Device]) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config.json")
        config.write_text(json.dumps(sites.config_for(devices)))
        return least_heap(config, load_board(_BOARD))


def _soak_passes(heap: int, polls: int) -> bool:
    print(flush=True)
    command = ["make", "--silent", "soak", f"SOAK_ARGS=--heap {heap} --polls {polls}"]
    return subprocess.run(command, cwd=ROOT).returncode == 0
