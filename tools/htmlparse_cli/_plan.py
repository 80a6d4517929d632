"""Compile a config on the desktop, so that a board need not, and judge whether it fits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gateway._config.lines import as_line
from gateway._config.plan import compile_plan, sources_of
from gateway._config.stamp import stamp
from gateway._plan import Parts
from gateway._start.stored import PLAN
from gateway.config import load
from htmlparse_fields._compile.shapes import warnings_for

from . import _build
from ._boards import Board
from ._home_assistant import home_assistant_warnings
from ._project import PROFILES
from ._settings import check_config_file
from .heap import Estimate, estimates, readings_of
from .heap.advice import what_to_drop

Settings = dict[str, Any]


@dataclass(frozen=True)
class Prepared:
    config: Settings  # as gateway.config.load gives it
    heap: Estimate  # the least that it runs in
    planned: Estimate  # with no more unloading than the board's safe figure demands
    warnings: list[str]
    refusal: str | None  # it needs more than the budget
    files: dict[str, bytes]  # to put on the board, by path

    @property
    def warning(self) -> str:
        return "; and ".join(self.warnings)


def prepare(path: Path, board: Board, files: dict[str, bytes], frozen: bool) -> Prepared:
    """Raises ConfigError or UserError. `files` are the others that go on the board, by path."""
    check_config_file(path)
    config = load(path.as_posix(), board.keys, [PROFILES.as_posix()])
    ways = _ways_to_run(config, board, frozen)
    heap = min(ways, key=lambda way: way.total)

    on_board = _as_on_a_board(config, path)
    header, lines = compile_plan(on_board, board.keys, board.limits)
    room = header["board"]["safe_heap"]
    planned = next((way for way in ways if way.total <= room), ways[-1])
    header["overlay"].update(swapped=planned.swapped, deferred=planned.deferred, heap=planned.own)
    header["sources"] = ["./board.json", *sources_of("config.json", on_board)]
    header["stamp"] = stamp(
        header["sources"],
        lambda source: [files.get("/" + source.removeprefix("./"), b"")],
        _build.stamp(),
    )

    def cure(
        size: Callable[[Estimate], int] = lambda way: way.total, room: int = board.safe_heap
    ) -> str:
        return what_to_drop(
            config, lambda it: min(map(size, _ways_to_run(it, board, frozen))), room
        )

    warnings = [*_warnings(config, header, Parts(lines)), *home_assistant_warnings(config)]
    refusal = None
    if (lack := heap.essential - board.heap_budget) > 0:  # a rough figure refuses nothing
        advice = cure(lambda way: way.essential, board.heap_budget)
        refusal = f"{path} needs {kb(lack)} more heap than {board.name} has: {advice}"
    elif heap.total - heap.tls <= board.safe_heap < heap.total:
        warnings.append(
            f"with about {kb(heap.tls)} for TLS, {path} needs {kb(heap.total - board.safe_heap)}"
            f" more heap than is safe on {board.name}, so a secure connection may fail:"
            f" do without TLS, or {cure()}"
        )
    elif heap.total > board.safe_heap:
        warnings.append(
            f"{path} needs {kb(heap.total - board.safe_heap)} more heap than is safe on"
            f" {board.name}, and may leave Wi-Fi too little: {cure()}"
        )
    plan = b"".join([*lines, as_line(header)])
    return Prepared(config, heap, planned, warnings, refusal, {PLAN: plan})


def least_heap(path: Path, board: Board) -> int:
    """The estimate that `prepare` holds against the safe heap, TLS aside, and no other work."""
    config = load(path.as_posix(), board.keys, [PROFILES.as_posix()])
    return min(way.own + way.collector for way in _ways_to_run(config, board, False))


def kb(size: int) -> str:
    return f"{max(round(size / 1024), 1)} KB"


def _ways_to_run(config: Settings, board: Board, frozen: bool) -> list[Estimate]:
    header, lines = compile_plan(config, board.keys, board.limits)
    parts = Parts([*lines, as_line(header)])
    header = parts[-1]
    for device, settings in zip(header["devices"], config["devices"], strict=True):
        device["auth"] = settings.get("auth")
    return estimates(config, header, parts, board, frozen)


def _warnings(config: Settings, header: Settings, parts: Parts) -> Iterator[str]:
    for device, settings in zip(header["devices"], config["devices"], strict=True):
        for number in readings_of(device, parts):
            for sentence in warnings_for(parts[number]["program"]["shapes"]):
                yield f"{settings['where']}: {sentence}"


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
