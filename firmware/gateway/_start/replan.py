"""Make a plan where the gateway runs: on the unix port, or after a board's files were edited.

No watchdog runs yet, since a mistake in the config must leave the board at the REPL. The old plan
stays until the new one is whole, so an edit that cannot be compiled can still be undone.
"""

import os
import sys

from .. import _overlay
from .._config import ConfigError
from .._config.files import folder_of
from .._config.lines import as_line
from .._config.stamp import stamp
from .._plan import Parts
from .._system import const, log
from .stored import PLAN, RESTARTING, remove

if False:
    from typing import Any

    from .._config.settings import Settings

_DRAFT = const("/htmlparse.draft")
_CHECKER = const("gateway._config.settings")
_COMPILER = (
    "htmlparse_fields._compile.css",
    "htmlparse_fields._compile.patterns",
    "htmlparse_fields._compile.check",
    "htmlparse_fields._compile.locators",
    "htmlparse_fields._compile.program",
    "gateway._config.device",
    "gateway._config.plan",
)
_FOR_ACTIONS = ("gateway._mqtt.client", "gateway._mqtt.discovery", "gateway._config.controls")


def make_plan(path: str, board_path: str, profiles: str) -> "tuple[Settings, Parts]":
    """The plan, but for what is swapped. A board stores it, and restarts.

    That rids it of the compiler's names, which would leave too little room for the gateway.
    """
    folder = folder_of(path)
    # If each start finds the files changed, as when boot.py writes them, restarting would not end.
    has_restarted = remove(folder + RESTARTING)
    if not sys.argv:
        try:
            with open(folder + _DRAFT, "wb") as file:
                draft = _Draft(file)
                _compile(path, board_path, profiles, draft)
            os.rename(folder + _DRAFT, folder + PLAN)
            if not has_restarted:
                open(folder + RESTARTING, "wb").close()
                _overlay.call("gateway._hardware", "restart_python")
            parts = Parts(draft.offsets, folder + PLAN)
            return parts[-1], parts
        except OSError as error:
            remove(folder + PLAN)
            log("gateway", "cannot store the compiled config (%s): each start compiles it" % error)
        except MemoryError:
            raise ConfigError(
                path + ": the board has too little memory to compile this; undo the edit, or make"
                " it on your computer and run `htmlparse flash`"
            )
        finally:
            remove(folder + _DRAFT)
    parts = Parts([])
    _compile(path, board_path, profiles, parts.lines)
    return parts[-1], parts  # just as it would come from the file


def _compile(path: str, board_path: str, profiles: str, lines: "Any") -> None:
    config, board, limits = _overlay.load(_CHECKER).read_files(path, board_path, profiles)
    _overlay.drop_start(_CHECKER)
    # From the bottom up, since each import within an import takes more of a Pico's stack.
    for module in _COMPILER:
        compiler = _overlay.load(module)
    if any(device["actions"] for device in config["devices"]):
        for module in _FOR_ACTIONS:
            _overlay.load(module)
    sources = [board_path] + compiler.sources_of(path, config)
    header = compiler.compile_plan(config, board, limits, lines)[0]
    header["sources"], header["stamp"] = sources, stamp(sources)
    del config, compiler
    _overlay.drop_start(_COMPILER[-1])
    lines.append(as_line(header))


class _Draft:
    """Takes each line straight to the file, since the compiler leaves no room for them all."""

    def __init__(self, file: "Any") -> None:
        self._file = file
        self.offsets = [0]  # as Parts takes them

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def append(self, line: bytes) -> None:
        self._file.write(line)
        self.offsets.append(self.offsets[-1] + len(line))
