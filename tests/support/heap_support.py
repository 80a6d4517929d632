"""The library's heap, as the benchmark reports it and the budgets bound it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from machine_code import machine_code_size
from runtimes import ROOT, SHARED


@dataclass(frozen=True)
class Case:
    page: Path
    fields: dict[str, Any]
    options: dict[str, Any]
    expected: dict[str, Any]


@dataclass(frozen=True)
class Heap:
    data: int
    machine_code: int

    @property
    def total(self) -> int:
        return self.data + self.machine_code


def shared_cases() -> list[Case]:
    """Each saved device page with its fields; none without ../shared."""
    path = SHARED / "cases/pages.json"
    return [
        Case(SHARED / "pages" / it["page"], it["fields"], it.get("options", {}), it["expect"])
        for it in (json.loads(path.read_bytes()) if path.exists() else [])
    ]


def budgets(board: str) -> dict[str, int]:
    return json.loads((ROOT / f"boards/{board}.json").read_bytes())["budgets"]


def with_machine_code(runtime: Any, data: int, files: list[str]) -> Heap:
    """A module's __file__ may be relative to the folder that it was compiled in."""
    paths = [
        next(folder / name for folder in runtime.library if (folder / name).exists())
        for name in files
        if name.endswith(".mpy")
    ]
    return Heap(data, sum(map(machine_code_size, paths)))


def parser_heap(runtime: Any) -> Heap:
    with runtime.fresh("-X", "heapsize=1M") as process:
        return with_machine_code(runtime, *process.call("heap_probe.parser"))


def library_heap(runtime: Any, case: Case) -> Heap:
    with runtime.fresh("-X", "heapsize=1M") as process:
        used = process.call("heap_probe.fields", str(case.page), case.fields, case.options)
        return with_machine_code(runtime, *used)
