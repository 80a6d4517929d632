"""`htmlparse check`: a config by the gateway's own rules, and its heap against a board's budget."""

import argparse
from dataclasses import asdict
from pathlib import Path

from ._boards import Board, load_board
from ._login_notes import notes_on
from ._plan import Prepared, kb, prepare
from ._project import BOARDS, names_in
from ._terminal import printable, to_json, warn

_STAGES = {
    "upkeep": "the code for Wi-Fi and discovery",
    "extractors": "each page's fields",
    "publishing": "the code for publishing",
    "requests": "the code for requests",
    "fields": "the code for reading pages",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", type=Path, help="the gateway's config.json")
    parser.add_argument(
        "--board", required=True, help=f"{', '.join(names_in(BOARDS))}, or a board file's path"
    )
    parser.add_argument(
        "--frozen", action="store_true", help="for firmware that has this project frozen in"
    )
    parser.add_argument("--json", action="store_true", help="give the figures as JSON, in bytes")


def run(arguments: argparse.Namespace) -> int:
    board = load_board(arguments.board)
    prepared = prepare(arguments.config, board, {}, arguments.frozen)
    heap = prepared.heap
    if arguments.json:
        figures = {**asdict(heap), "gaps": heap.gaps, "collector": heap.collector}
        figures["total"] = heap.total
        del figures["deferred"], figures["heap_grows"]
        figures.update(swapped=prepared.planned.swapped, planned=prepared.planned.total)
        print(
            to_json(
                {**figures, "safe": board.keys["safe_heap"], "budget": board.heap_budget}, indent=2
            )
        )
    else:
        _report(arguments.config, prepared, board)
    for complaint in filter(None, (*prepared.warnings, prepared.refusal)):
        warn(f"htmlparse: {complaint}")
    return int(bool(prepared.refusal))


def _report(path: Path, prepared: Prepared, board: Board) -> None:
    config, heap = prepared.config, prepared.heap
    devices = config["devices"]
    print(printable(f"{path} is valid."))
    for device in devices:
        count = sum(len(page["fields"]) for page in device["pages"])
        fields = f"{count} field{'s' * (count != 1)}"
        print(printable(f"  {device['name']}: {fields} from {device['origin']}"))
        for note in notes_on(config, device, board):
            print(f"    {note}")

    safe = board.keys["safe_heap"]
    rows = {
        "Machine code": heap.machine_code,
        "Other code": heap.code,
        "Buffers and fields": heap.data,
        "While starting" if heap.peak == heap.starting else "While polling": heap.peak,
        "Room for gaps": heap.gaps,
        "The collector's tables": heap.collector,
        "TLS, roughly": heap.tls,
        "Needed": heap.total,
        "Safe": safe * (safe < board.heap_budget),
        "Budget": board.heap_budget,
    }
    print()
    print(printable(f"Heap on {board.path.stem}, estimated from the compiled code and fields:"))
    for label, size in rows.items():
        if size:
            print(f"  {label:<28}{kb(size):>8}")
    if swapped := prepared.planned.swapped:
        print(f"Loaded only while in use: {'; '.join(_STAGES[stage] for stage in swapped)}.")
    else:
        used = kb(prepared.planned.total)
        print(f"Everything stays loaded. That takes {used}, and there is room for {kb(safe)}.")
