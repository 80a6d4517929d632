"""The heap that a config needs on a board, worked out on the desktop.

The gateway is started here, with no hardware and no network, to learn which modules it loads and
which objects it keeps. The modules are compiled for the board. Code and objects are then sized as
MicroPython lays them out. tests/test_cli_heap.py holds the result against the 32-bit interpreter.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._settings import Board
from ._layout import Layout
from ._mpy import compile_module
from ._rehearsal import rehearse
from ._rehearsal import without_hardware as without_hardware

# umqtt.simple belongs to the board, so is not here to be sized. These were measured.
_MQTT_CLIENT_WORDS = 888
_MQTT_CLIENT_NAMES = 51
# Objects never move, so the least heap that works is larger than their sum. This is the
# measured excess, rounded up; a test starts the gateway in a heap of the size that results.
_ROOM_FOR_GAPS = 0.15


@dataclass(frozen=True)
class Estimate:
    """Bytes. The first three stay in use; `starting` and `polling` come on top, by turns."""

    machine_code: int
    code: int
    data: int
    starting: int
    polling: int

    @property
    def peak(self) -> int:
        return max(self.starting, self.polling)

    @property
    def gaps(self) -> int:
        return round((self.code + self.data + self.peak) * _ROOM_FOR_GAPS)

    @property
    def total(self) -> int:
        return self.machine_code + self.code + self.data + self.peak + self.gaps


def estimate(path: Path, config: dict[str, Any], board: Board) -> Estimate:
    """`config` is what gateway.config.load made of `path`."""
    architecture = board.keys["architecture"]
    layout = Layout(word=8 if architecture == "host" else 4)
    seen = rehearse(path, board.path)
    compiled = {
        name: compile_module(Path(str(module.__file__)), architecture)
        for name, module in seen.modules.items()
    }
    sizes = {it: layout.code(compiled[it]) + layout.namespace(seen.modules[it]) for it in compiled}

    def size(names: set[str]) -> int:
        return sum(sizes[name] for name in names)

    hook_files = (file for file in config["files"].values() if file.endswith(".py"))
    hooks = [compile_module(Path(file), architecture) for file in hook_files]
    everything = [*compiled.values(), *hooks]
    client = _MQTT_CLIENT_WORDS * layout.word * ("mqtt" in config)
    # Neither names nor machine code are ever given back.
    spelt = {name for module in everything for name in module.names}
    names = layout.names(spelt, more=_MQTT_CLIENT_NAMES if client else 0)
    machine_code = sum(layout.blocks(it) for module in everything for it in module.machine_code)

    # The MQTT client is loaded last, once the code that compiles fields has gone.
    compilers = {it for it in sizes if it.startswith("htmlparse_fields")} - seen.resident
    done = max((at for at, stage in enumerate(seen.stages, 1) if stage & compilers), default=0)
    early, late = seen.stages[:done], seen.stages[done:]
    fullest = max([*(size(stage) - client for stage in early), *map(size, late)])
    # At its end, start-up loads for a moment each module that a poll loads for a moment.
    only_starts = set.intersection(*late) if late else set()
    passing = max((size(stage - seen.resident - only_starts) for stage in late), default=0)
    return Estimate(
        machine_code=machine_code if board.keys["machine_code_in_heap"] else 0,
        code=size(seen.resident) + sum(map(layout.code, hooks)) + names + client,
        data=layout.objects(seen.gateway),
        starting=max(fullest - size(seen.resident) + layout.objects(config), 0),
        polling=passing + board.limits.results,
    )
