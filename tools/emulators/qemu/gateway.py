"""Run the files that `make flash` gives an ESP32, with saved replies in place of a network."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from htmlparse_cli._build import Code
from htmlparse_cli._mpy import compile_module
from htmlparse_cli.flash.delivery import prepare_delivery
from installing import ROOT

from emulators import mqtt, sites
from emulators.sites import Device

from . import interpreter

_SECONDS = 120
_ROUNDING = 32  # A second area may be this much larger than the first.


@dataclass
class Report:
    console: str
    publications: list[tuple[str, str]]
    heap_peak: int | None  # The most that the heap grew to, or None if the gateway did not last.
    machine_code: int

    def payloads(self, topic: str) -> list[str]:
        """Those on one of the gateway's own topics, such as "omnik/state"."""
        return [payload for on, payload in self.publications if on == f"{sites.TOPIC}/{topic}"]


class FlashedBoard:
    """Sizes of the heap leave out what the stand-ins for the network take of it."""

    def __init__(
        self, folder: Path, architecture: str, devices: Sequence[Device], estimate: int
    ) -> None:
        self.estimate = estimate  # of the heap that it needs, as `check` gives it
        self._folder = folder
        self._command = [*interpreter.command(architecture), "-X", "root"]
        self._devices = devices
        self._stand_ins = int(self._start(0).stdout.split()[0])

    def run_growing(self, safe_heap: int, pool: int, rounds: int) -> Report:
        """The heap starts at half of `safe_heap`, as on an ESP32, and doubles into `pool`."""
        first_area = (safe_heap + self._stand_ins) // 2 - _ROUNDING
        return self._run(rounds, f"heapsize={first_area}", f"grow={pool}")

    def run_fixed(self, free: int, rounds: int) -> Report:
        """The heap has `free` bytes at the start, beside the collector's 3 bits for each 128."""
        return self._run(rounds, f"heapsize={(free + self._stand_ins) * 131 // 128}")

    def _run(self, rounds: int, *options: str) -> Report:
        ended = self._start(rounds * len(self._devices), *options)
        sent = mqtt.take_publications(bytearray((self._folder / "network/sent").read_bytes()))
        if ended.returncode:
            return Report(ended.stdout + ended.stderr, sent, None, 0)
        _, heap_peak, machine_code = map(int, ended.stdout.splitlines()[-1].split())
        return Report(ended.stderr, sent, heap_peak - self._stand_ins, machine_code)

    def _start(self, requests: int, *options: str) -> subprocess.CompletedProcess[str]:
        (self._folder / "start.py").write_text(f"import replay\nreplay.run({requests})\n")
        flags = [word for option in options for word in ("-X", option)]
        return subprocess.run(
            [*self._command, *flags, "start.py"],
            cwd=self._folder,
            env={},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS,
        )


@contextlib.contextmanager
def flashed(
    board_name: str, devices: Sequence[Device], swaps_all: bool = False
) -> Iterator[FlashedBoard]:
    """Each device must need one page for a poll. Their commands come as soon as they can."""
    with tempfile.TemporaryDirectory() as scratch:
        board = sites.board(board_name, swaps_all, Path(scratch))
        config = Path(scratch, "config.json")
        config.write_text(json.dumps(sites.config_for(devices)))
        delivery = prepare_delivery(Code(), board, config)
        estimate = delivery.plans[False].heap.total
        files = {
            **delivery.files,
            **delivery.plans[False].files,
            **{
                f"/network/{port}{path}": device.reply(path)
                for port, device in sites.by_port(devices).items()
                for path in ("/page", *device.other_pages)
            },
            "/network/commands": b"".join(
                mqtt.publication(f"{sites.TOPIC}/{device.name}/set/{action}", payload)
                for device in devices
                for action, payload in device.commands.items()
            ),
            "/replay.mpy": compile_module(ROOT / "tools/probes/replay.py", "", board.architecture),
        }
        for name, content in files.items():
            path = Path(f"{scratch}/board{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        yield FlashedBoard(Path(scratch, "board"), board.architecture, devices, estimate)
