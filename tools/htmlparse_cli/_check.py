"""`htmlparse check`: a config by the gateway's own rules, and its heap against a board's budget."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gateway.build import build_device
from gateway.config import load
from htmlparse_mp import Buffers

from ._project import BOARDS, PROFILES, names_in
from ._settings import Board, load_board, read_json
from ._terminal import printable, to_json, warn
from .heap import Estimate, estimate, without_hardware


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", type=Path, help="the gateway's config.json")
    parser.add_argument(
        "--board", required=True, help=f"{', '.join(names_in(BOARDS))}, or a board file's path"
    )
    parser.add_argument("--json", action="store_true", help="give the figures as JSON, in bytes")


def run(arguments: argparse.Namespace) -> int:
    board = load_board(arguments.board)
    read_json(arguments.config)  # for the reason, if it cannot be read
    with without_hardware():
        config = load(arguments.config.as_posix(), board.keys, [PROFILES.as_posix()])
        buffers = Buffers(board.limits)
        for device in config["devices"]:
            build_device(device, buffers)
    heap = estimate(arguments.config, config, board)

    budget = board.keys["heap_budget"]
    if arguments.json:
        figures = {**asdict(heap), "gaps": heap.gaps, "total": heap.total, "budget": budget}
        print(to_json(figures, indent=2))
    else:
        _report(arguments.config, config, board, heap)
    if heap.total > budget:
        warn(
            f"htmlparse: {arguments.config} needs {_kb(heap.total - budget)} more heap than"
            f" {board.path.stem} has: read fewer devices or kinds of field, or take a larger board"
        )
    return int(heap.total > budget)


def _report(path: Path, config: dict[str, Any], board: Board, heap: Estimate) -> None:
    devices = config["devices"]
    print(printable(f"{path} is valid."))
    for device in devices:
        count = sum(len(page["fields"]) for page in device["pages"])
        fields = f"{count} field{'s' * (count != 1)}"
        print(printable(f"  {device['name']}: {fields} from {device['origin']}"))

    rows = {
        "Machine code": heap.machine_code,
        "Other code": heap.code,
        "Buffers and fields": heap.data,
        "While starting" if heap.peak == heap.starting else "While polling": heap.peak,
        "Room for gaps": heap.gaps,
        "Needed": heap.total,
        "Budget": board.keys["heap_budget"],
    }
    print()
    print(printable(f"Heap on {board.path.stem}, estimated from the compiled code and fields:"))
    for label, size in rows.items():
        if size:
            print(f"  {label:<28}{_kb(size):>8}")
    if config.get("mqtt", {}).get("tls") or any(it["url"].startswith("https") for it in devices):
        print("TLS needs more, which is not counted: it depends on the firmware and the server.")


def _kb(size: int) -> str:
    return f"{max(round(size / 1024), 1)} KB"
