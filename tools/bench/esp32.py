"""How the gateway fits an ESP32's heap: the least that it runs in, a soak, and `check`."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from emulators import sites
from emulators.qemu import gateway
from htmlparse_cli._boards import load_board
from htmlparse_cli._project import PROFILES, names_in
from runtimes import ROOT

from .report import Figure, table

_BOARD = "ESP32_GENERIC"
_KB = 1024
_ROUNDS = 4


def measure(options: argparse.Namespace) -> list[Figure]:
    safe_heap = load_board(_BOARD).safe_heap
    least = _least_heap()
    with tempfile.TemporaryDirectory() as scratch:
        estimates = {name: _estimate(name, Path(scratch)) for name in names_in(PROFILES)}
    table(
        "Each ready profile on an ESP32, by check",
        ("bytes",),
        ((name, f"{size:,}") for name, size in estimates.items()),
    )
    largest = max(estimates, key=estimates.__getitem__)
    soaked = safe_heap if _soak_passes(safe_heap, options.soak_polls) else None
    return [
        Figure("The least heap for three devices and MQTT", least, 90 * _KB, "bytes"),
        Figure(f"A soak of {options.soak_polls:,} polls passes in", soaked, safe_heap, "bytes"),
        Figure(f"Any one profile on an ESP32 ({largest})", estimates[largest], safe_heap, "bytes"),
    ]


def _least_heap() -> int | None:
    """To the nearest KB and without machine code, when flashed to save all that it can."""
    too_small, enough = 80, 144
    devices = [sites.made_up_device(profile) for profile in sites.THREE_PROFILES]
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


def _estimate(profile: str, scratch: Path) -> int:
    config = scratch / "config.json"
    config.write_text(json.dumps(sites.config_for([sites.silent_device(profile)])))
    command = [sys.executable, "-m", "htmlparse_cli", "check", str(config), "--board", _BOARD]
    # It gives its figures for a config that does not fit, too.
    figures = subprocess.run([*command, "--json"], stdout=subprocess.PIPE).stdout
    return int(json.loads(figures)["total"])


def _soak_passes(heap: int, polls: int) -> bool:
    print(flush=True)
    command = ["make", "--silent", "soak", f"SOAK_ARGS=--heap {heap} --polls {polls}"]
    return subprocess.run(command, cwd=ROOT).returncode == 0
