"""The room that the library takes in flash, and what the gateway leaves of a Pico W's."""

import argparse

from emulators import sites
from emulators.pico import firmware, gateway
from emulators.pico.storage import BLOCKS
from library_heap import budgets, machine_code_in

import build

from .report import Figure, against, table


def measure(_: argparse.Namespace) -> list[Figure]:
    rows = []
    for name in build.board_names():
        if budget := budgets(name).get("library_flash"):
            board = build.load_board(name)
            library = build.build(board) / "lib"
            size, code = build.size(library), machine_code_in(library.rglob("*.mpy"))
            rows.append((name, board.architecture, f"{code:,}", f"{size:,}", against(size, budget)))
    table("Flash in bytes: all of lib/", ("architecture", "machine code", "total", "budget"), rows)
    name = "Free flash on a Pico W with ten profiles"
    return [Figure(name, _free_blocks(), -(-BLOCKS // 3), "blocks", more_is_better=True)]


def _free_blocks() -> int | None:
    config = sites.config_for([sites.silent_device(name) for name in sites.TEN_PROFILES])
    try:
        return gateway.flash(firmware.plain(), config)[0].free_blocks
    except gateway.NotFlashed as refusal:
        print(refusal)
        return None
