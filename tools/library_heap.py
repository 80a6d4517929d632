"""The library's heap, as the benchmark reports it and the budgets bound it.

A `target` is "frozen", or a runtime that runs .mpy files and keeps machine code off its heap.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import runtimes
from emulators import cases
from emulators.cases import Case
from htmlparse_cli._mpy import take_stock


@dataclass(frozen=True)
class Heap:
    data: int
    machine_code: int

    @property
    def total(self) -> int:
        return self.data + self.machine_code


def saved_pages() -> list[Case]:
    """Each saved device page with its fields; none without ../shared."""
    path = runtimes.SHARED / "cases/pages.json"
    return cases.load(path) if path.exists() else []


def budgets(board: str) -> dict[str, int]:
    return dict(json.loads((runtimes.ROOT / f"boards/{board}.json").read_bytes())["budgets"])


def machine_code_in(files: Iterable[Path]) -> int:
    return sum(sum(take_stock(file.read_bytes()).machine_code) for file in files)


def of_parser(target: str) -> Heap:
    return _measure(target, "parser_heap", Case("no page", b"", {}))


def of_fields(target: str, case: Case) -> Heap:
    return _measure(target, "fields_heap", case)


def _measure(target: str, function: str, case: Case) -> Heap:
    data, files = cases.call(target, function, case)
    if target == "frozen":
        return Heap(data, 0)
    library = runtimes.start(target).library[0].parent
    return Heap(data, machine_code_in(library / name for name in files))
