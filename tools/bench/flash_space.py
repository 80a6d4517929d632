"""The room that the library takes in flash, and what the gateway leaves of a Pico W's."""

import argparse

import runtimes
from emulators import sites
from emulators.pico import firmware, gateway
from emulators.pico.storage import BLOCKS
from library_heap import machine_code_in

import build

from .report import Figure, table


def measure(_: argparse.Namespace) -> list[Figure]:
    rows = []
    for name in build.board_names():
        library = runtimes.built(name) / "lib"
        code = machine_code_in(library.rglob("*.mpy"))
        rows.append((name, f"{code:,}", f"{build.size(library):,}"))
    table("Flash in bytes: all of lib/", ("machine code", "total"), rows)
    name = "Free flash on a Pico W with ten profiles"
    return [Figure(name, _free_blocks(), -(-BLOCKS // 3), "blocks", more_is_better=True)]


def _free_blocks() -> int | None:
    config = sites.config_for([sites.silent_device(name) for name in sites.TEN_PROFILES])
    try:
        return gateway.flash(firmware.plain(), config)[0].free_blocks
    except gateway.NotFlashed as refusal:
        print(refusal)
        return None
