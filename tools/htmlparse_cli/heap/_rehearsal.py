"""Start the gateway on CPython, in a heap that seems full, to see what it loads and keeps."""

import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import MagicMock, patch

from .._errors import UserError

_PACKAGES = ("gateway", "htmlparse_mp", "htmlparse_core", "htmlparse_fields", "htmlparse_http")
_DESKTOP_ONLY = ("_standin", "_cpython")


@dataclass(frozen=True)
class Reader:
    """What one page's fields bring onto the heap."""

    fields: dict[str, Any]
    extractor: object
    modules: set[str]  # loaded while the page is read
    stages: list[set[str]]  # loaded at each import, while the fields are compiled


@dataclass(frozen=True)
class Rehearsal:
    gateway: Any
    modules: dict[str, ModuleType]  # all that were ever loaded
    resident: set[str]
    stages: list[set[str]]  # loaded at each import of the start
    readers: list[Reader]


class _ImportLog:
    """An import hook that finds nothing, and only looks on."""

    def __init__(self) -> None:
        self.stages: list[set[str]] = []

    def find_spec(self, name: str, *_: object) -> None:
        if _goes_on_a_board(name):
            self.stages.append(_loaded() | {name})


class _Implementation(SimpleNamespace):
    """A function asks for the name to learn whether to unload code, and here it should.

    A module asks for it to choose its imports, which must be CPython's.
    """

    @property
    def name(self) -> str:
        caller = sys._getframe(1)
        in_function = caller.f_code.co_name != "<module>"
        ours = _goes_on_a_board(caller.f_globals["__name__"])
        return "micropython" if ours and in_function else str(vars(self)["name"])


@contextmanager
def without_hardware() -> Iterator[None]:
    """Stand in for the modules of a board's firmware, which the gateway and hooks import."""
    names = ("umqtt", "tls", "network", "micropython", "esp32", "rp2")
    modules = {name: MagicMock(__name__=name) for name in names}
    modules["machine"] = MagicMock(unique_id=lambda: bytes(8))
    del modules["machine"].WDT  # or the gateway would pause for Ctrl-C
    modules["umqtt.simple"] = modules["umqtt"].simple = MagicMock(__name__="umqtt.simple")
    collector: dict[str, Any] = {
        "threshold": lambda *_: -1,
        "mem_free": lambda: 0,
        "mem_alloc": lambda: 0,
        "collect": lambda: 0,
    }
    with patch.dict(sys.modules, modules), patch.multiple(gc, create=True, **collector):
        yield


def rehearse(config: Path, board: Path) -> Rehearsal:
    log = _ImportLog()
    with without_hardware(), redirect_stderr(io.StringIO()) as logged:
        for name in list(sys.modules):
            if name.partition(".")[0] in _PACKAGES:
                del sys.modules[name]
        implementation = _Implementation(**vars(sys.implementation))
        with patch.multiple(sys, meta_path=[log, *sys.meta_path], implementation=implementation):
            start = import_module("gateway._system").call_and_unload
            gateway = start("_boot", "start", [config.as_posix(), board.as_posix()])
            if not gateway:
                raise UserError(f"the gateway {logged.getvalue().strip()}")
            resident, stages = _loaded(), log.stages
            extractors = gateway.jobs[0].device.extractors
            readers = []
            for number in range(len(extractors.recipes)):
                log.stages = []
                extractor = extractors.take(number)
                readers.append(
                    Reader(extractors.recipe(number)[0], extractor, _loaded(), log.stages)
                )
                extractors.tidy()
        with without_hardware():  # afresh, since the gateway has unloaded umqtt
            modules = {name: import_module(name) for name in sorted(resident.union(*stages))}
    return Rehearsal(gateway, modules, resident, stages, readers)


def _loaded() -> set[str]:
    return set(filter(_goes_on_a_board, sys.modules))


def _goes_on_a_board(name: str) -> bool:
    package, _, module = name.partition(".")
    return package in _PACKAGES and not module.startswith(_DESKTOP_ONLY)
