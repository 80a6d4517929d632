"""Cases: pages, each with fields and their right values, read on each processor.

A file of them is a JSON list. A case has `fields`, `options` for Extractor, and either `html` (to
be encoded as `encode`) or `page` (a file in ../pages or ../replies). `expect` has the values, and
`errors` a piece of each failing field's sentence. A field in `or_error` may fail instead.
"""

import json
import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import runtimes

from .pico import probing
from .pico.board import Crash

_ON_THE_PICO = ("armv6m", "frozen")
TARGETS = ("xtensawin", "rv32imc", "armv7emsp", *_ON_THE_PICO)  # Any other runtime will do, too.

_CHUNK = 256
_SMALL_CHUNK = 7  # So that a small page, too, has every kind of thing cut in two.


@dataclass(frozen=True)
class Case:
    name: str
    page: bytes
    fields: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)
    expect: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    or_error: list[str] = field(default_factory=list)

    @property
    def files(self) -> dict[str, bytes]:
        """What a probe reads."""
        case = json.dumps([self.fields, self.options], ensure_ascii=False)
        return {"page": self.page, "case.json": case.encode()}

    @property
    def chunk_size(self) -> int:
        return _CHUNK if len(self.page) > 4 * _CHUNK else _SMALL_CHUNK

    def wrong_fields(self, outcome: Any) -> list[str]:
        """`outcome` is the values and the errors, or the exception that came in their place."""
        if isinstance(outcome, Exception):
            return list(self.fields)
        values, errors = outcome
        return [
            name
            for name in self.fields
            if name not in values or not self._is_right(name, values[name], errors.get(name))
        ]

    def _is_right(self, name: str, value: object, error: str | None) -> bool:
        if name in self.errors:
            failed = error is not None and self.errors[name] in error
            return failed and _same(value, self.expect.get(name))
        if error is not None:
            return name in self.or_error and value is None
        return _same(value, self.expect[name])


def load(path: Path) -> list[Case]:
    def page_of(case: dict[str, Any]) -> bytes:
        if "html" in case:
            return str(case["html"]).encode(case.get("encode", "utf-8"))
        places = [
            path.resolve().parent.parent / folder / case["page"] for folder in ("pages", "replies")
        ]
        return bytes(max(places, key=Path.exists).read_bytes())

    return [
        Case(
            name=case.get("name") or case["page"],
            page=page_of(case),
            fields=case["fields"],
            options=case.get("options", {}),
            expect=case.get("expect", {}),
            errors=case.get("errors", {}),
            or_error=case.get("or_error", []),
        )
        for case in json.loads(path.read_bytes())
    ]


def read_all(target: str, cases: Sequence[Case], function: str = "read") -> Iterator[Any]:
    """What a function of case_probe gives for each case, or what went wrong."""
    with _started(target) as runtime:
        for case in cases:
            try:
                yield _call(runtime, target, function, case)
            except (Crash, runtimes.Raised, RuntimeError) as failure:
                if runtime:
                    runtime.close()  # Its memory may be corrupt.
                yield failure


def call(target: str, function: str, case: Case) -> Any:
    """The same for one case, in a new interpreter. A failure is raised."""
    with _started(target) as runtime:
        return _call(runtime, target, function, case)


def _started(target: str) -> AbstractContextManager[runtimes.Runtime | None]:
    return nullcontext() if target in _ON_THE_PICO else runtimes.start(target)


def _call(runtime: runtimes.Runtime | None, target: str, function: str, case: Case) -> Any:
    function = f"case_probe.{function}"
    if runtime is None:
        files = {f"/{name}": content for name, content in case.files.items()}
        return probing.call(target == "frozen", files, function, "", case.chunk_size)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in case.files.items():
            Path(folder, name).write_bytes(content)
        return runtime.call(function, folder, case.chunk_size)


def _same(found: object, expected: object) -> bool:
    """Equal, but for a board's floats having 32 bits."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return found.keys() == expected.keys() and all(_same(found[k], expected[k]) for k in found)
    if isinstance(found, list) and isinstance(expected, list):
        return len(found) == len(expected) and all(map(_same, found, expected))
    if isinstance(found, float) and isinstance(expected, float):
        return math.isclose(found, expected, rel_tol=1e-6)
    return found == expected and isinstance(found, bool) == isinstance(expected, bool)
