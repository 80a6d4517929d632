"""Compile a config on the desktop, so that a board need not, and judge whether it fits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gateway._config import passwords
from gateway._config.files import load_json
from gateway._config.lines import as_line
from gateway._config.plan import compile_plan, sources_of
from gateway._config.stamp import stamp
from gateway._plan import Parts
from gateway._start.stored import PLAN
from gateway.config import load

from . import _build
from ._boards import Board
from ._project import PROFILES
from ._settings import read_json
from .heap import Estimate, estimates

Settings = dict[str, Any]


@dataclass(frozen=True)
class Prepared:
    config: Settings  # as gateway.config.load gives it
    heap: Estimate  # the least that it runs in
    planned: Estimate  # with no more unloading than the board's safe figure demands
    warning: str | None  # it needs more than is safe
    refusal: str | None  # it needs more than the budget
    files: dict[str, bytes]  # to put on the board, by path


def prepare(path: Path, board: Board, files: dict[str, bytes], frozen: bool) -> Prepared:
    """Raises ConfigError or UserError. `files` are the others that go on the board, by path."""
    read_json(path)  # for the reason, if it cannot be read
    config = load(path.as_posix(), board.keys, [PROFILES.as_posix()])
    heap, planned = _estimate(config, load_json(path.as_posix()), board, frozen)

    header, lines = compile_plan(_as_on_a_board(config, path), board.keys, board.limits)
    header["overlay"].update(swapped=planned.swapped, beforehand=planned.beforehand)
    header["sources"] = ["./board.json", *sources_of("config.json", _as_on_a_board(config, path))]
    header["stamp"] = stamp(
        header["sources"],
        lambda source: [files.get("/" + source.removeprefix("./"), b"")],
        _build.stamp(),
    )
    warning = refusal = None
    if heap.total > board.heap_budget:
        refusal = (
            f"{path} needs {kb(heap.total - board.heap_budget)} more heap than"
            f" {board.name} has: read fewer devices or kinds of field, or take a larger board"
        )
    elif heap.total > board.safe_heap:
        warning = f"{path} needs {kb(heap.total - board.safe_heap)} more heap than is safe"
    return Prepared(
        config, heap, planned, warning, refusal, {PLAN: b"".join([*lines, as_line(header)])}
    )


def kb(size: int) -> str:
    return f"{max(round(size / 1024), 1)} KB"


def _estimate(
    config: Settings, written: Settings, board: Board, frozen: bool
) -> tuple[Estimate, Estimate]:
    header, lines = compile_plan(config, board.keys, board.limits)
    parts = Parts([*lines, as_line(header)])
    header = parts[-1]
    passwords.put_back(header, written)
    ways = estimates(config, header, parts, board, frozen)
    room = header["board"]["safe_heap"] - header["overlay"]["tls_heap"]
    fitting = [way for way in ways if way.total <= room]
    return min(ways, key=lambda way: way.total), fitting[0] if fitting else ways[-1]


def _as_on_a_board(config: Settings, path: Path) -> Settings:
    """The config, with the paths that its files have once they are flashed."""
    moved = {source: f"./{name}" for name, source in config["files"].items()}
    there = {**config, "files": {name: f"./{name}" for name in config["files"]}, "devices": []}
    for device in config["devices"]:
        device = {**device, "where": "config.json" + device["where"].removeprefix(path.as_posix())}
        if "hook" in device:
            device["hook"] = ("./profiles", device["hook"][1])
        if device.get("ssl") in moved:
            device["ssl"] = moved[device["ssl"]]
        there["devices"].append(device)
    if tls := config.get("mqtt", {}).get("tls"):
        there["mqtt"] = {**config["mqtt"], "tls": {k: moved.get(v, v) for k, v in tls.items()}}
    return there
