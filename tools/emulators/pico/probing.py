"""Call a function of tools/probes/ on a newly started Pico W."""

import ast
import asyncio
import functools
from pathlib import Path
from typing import Any

from htmlparse_cli._boards import load_board
from htmlparse_cli._build import Code
from htmlparse_cli._mpy import compile_module
from htmlparse_cli.flash.delivery import prepare_delivery
from installing import ROOT

from . import firmware
from .board import Crash, Pico
from .storage import Storage


def call(frozen: bool, files: dict[str, bytes], target: str, *arguments: object) -> Any:
    """Run "module.function" on a board that holds the library and `files`."""
    module = target.partition(".")[0]
    storage = Storage(_with_probe(module, frozen))
    for path, content in files.items():
        storage.write(path, content)
    code = f"import {module}\nprint(repr({target}(*{arguments!r})))"
    image = firmware.frozen() if frozen else firmware.plain()
    printed = asyncio.run(_execute(image, storage, code))
    try:
        return ast.literal_eval(printed)
    except (SyntaxError, ValueError):
        raise Crash(f"the board printed {printed!r:.600}") from None


@functools.cache
def _with_probe(module: str, frozen: bool) -> bytes:
    storage = Storage()
    source = ROOT / f"tools/probes/{module}.py"
    storage.write(f"/{module}.mpy", compile_module(source, module, "armv6m"))
    if not frozen:
        delivery = prepare_delivery(Code(), load_board(firmware.BOARD), None)
        for path, content in delivery.packed_files.items():
            storage.write(path, content)
    return storage.image


async def _execute(image: Path, storage: Storage, code: str) -> str:
    async with Pico(image, storage) as pico:
        return await pico.execute(code)
