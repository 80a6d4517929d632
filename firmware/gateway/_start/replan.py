"""Make a plan where the gateway runs: on the unix port, or after a board's files were edited.

No watchdog runs yet, since a mistake in the config must leave the board at the REPL. The plan is
the only file that is written, and one that a power cut has damaged is made again.
"""

import sys

from .. import _overlay
from .._config.files import folder_of
from .._config.lines import as_line
from .._config.stamp import stamp
from .._plan import Parts
from .._system import log
from .stored import PLAN, RESTARTING, remove

if False:
    from .._config.settings import Settings

_COMPILER = (
    "htmlparse_fields._compile.css",
    "htmlparse_fields._compile.patterns",
    "htmlparse_fields._compile.check",
    "htmlparse_fields._compile.locators",
    "htmlparse_fields._compile.program",
    "gateway._config.settings",
    "gateway._config.device",
    "gateway._config.plan",
)
_FOR_ACTIONS = ("gateway._mqtt.client", "gateway._mqtt.discovery", "gateway._config.controls")


def make_plan(path: str, board_path: str, profiles: str) -> "tuple[Settings, Parts]":
    """The plan, but for what is swapped. A board stores it, and restarts.

    That rids it of the compiler's names, which would leave too little room for the gateway.
    """
    # From the bottom up, since each import within an import takes more of a Pico's stack.
    for module in _COMPILER:
        compiler = _overlay.load(module)
    config, board, limits = compiler.read_files(path, board_path, profiles)
    if any(device["actions"] for device in config["devices"]):
        for module in _FOR_ACTIONS:
            _overlay.load(module)
    sources = [board_path] + compiler.sources_of(path, config)
    header, lines = compiler.compile_plan(config, board, limits)
    header["sources"], header["stamp"] = sources, stamp(sources)
    del config, compiler
    _overlay.drop_start(_COMPILER[-1])
    lines.append(as_line(header))
    del header

    folder = folder_of(path)
    # If each start finds the files changed, as when boot.py writes them, restarting would not end.
    has_restarted = remove(folder + RESTARTING)
    if not sys.argv and _write(folder + PLAN, lines):
        if not has_restarted and _write(folder + RESTARTING, []):
            _overlay.call("gateway._hardware", "restart_python")
    parts = Parts(lines)
    return parts[-1], parts  # just as it would come from the file


def _write(path: str, lines: "list[bytes]") -> bool:
    try:
        with open(path, "wb") as file:
            for line in lines:
                file.write(line)
        return True
    except OSError as error:
        remove(path)
        log("gateway", "cannot store the compiled config (%s), so each start compiles it" % error)
        return False
