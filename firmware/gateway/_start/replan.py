"""Make a plan where the gateway runs: on the unix port, or after a board's files were edited.

No watchdog runs yet, since a mistake in the config must leave the board at the REPL. The plan is
the only file that is written, and one that a power cut has damaged is made again.
"""

import gc
import struct
import sys

from .. import _overlay
from .._config.files import folder_of
from .._config.lines import as_line
from .._config.stamp import stamp
from .._device.extractors import AFTER_PAGE, BEFORE_PAGE
from .._plan import Parts
from .._system import const, log
from .stages import load_all, load_stage
from .stored import PLAN, RESTARTING, remove

if False:
    from .._config.settings import Settings
    from .._device.extractors import Extractors

_COMPILER = (
    "htmlparse_fields._compile.program",
    "gateway._config.settings",
    "gateway._config.device",
    "gateway._config.plan",
)
_ROOM_FOR_STAGE = const(5000)  # words: the most that a swapped stage takes while at work


def make_plan(path: str, board_path: str, profiles: str) -> "tuple[Settings, Parts]":
    """The plan, but for what is swapped."""
    # From the bottom up, since each import within an import takes more of a Pico's stack.
    for module in _COMPILER:
        compiler = _overlay.load(module)
    config, board, limits = compiler.read_files(path, board_path, profiles)
    sources = [board_path] + compiler.sources_of(path, config)
    header, lines = compiler.compile_plan(config, board, limits)
    header["sources"], header["stamp"] = sources, stamp(sources)
    del config, compiler
    _overlay.drop_start(module)
    lines.append(as_line(header))
    parts = Parts(lines)
    return parts[-1], parts  # just as it would come from the file


def finish_plan(path: str, planned: "Settings", parts: Parts, extractors: "Extractors") -> None:
    """Decide what is swapped. A board stores the plan, and restarts to be rid of the compiler."""
    folder = folder_of(path)
    # If each start finds the files changed, as when boot.py writes them, restarting would not end.
    has_restarted = remove(folder + RESTARTING)
    is_stored = not sys.argv and _write(folder + PLAN, "wb", parts.lines[:-1])
    restarts = is_stored and not has_restarted
    freed = sum(map(len, parts.lines)) if restarts else 0
    swapped = _try_out(planned, extractors, freed)
    if swapped and planned["rare_code"] == BEFORE_PAGE and planned["repeatable"]:
        planned["rare_code"] = AFTER_PAGE
        swapped = _try_out(planned, extractors, freed)
    planned["swapped"] = swapped
    header = parts[-1]
    header["overlay"] = planned
    if is_stored and _write(folder + PLAN, "ab", [as_line(header)]) and restarts:
        if _write(folder + RESTARTING, "wb", []):
            _overlay.call("gateway._hardware", "restart_python")


def _write(path: str, mode: str, lines: "list[bytes]") -> bool:
    try:
        with open(path, mode) as file:
            for line in lines:
                file.write(line)
        return True
    except OSError as error:
        remove(path)
        log("gateway", "cannot store the compiled config (%s), so each start compiles it" % error)
        return False


def _try_out(planned: "Settings", extractors: "Extractors", freed: int) -> "tuple[str, ...]":
    """Load the stages, dearest first, for as long as what is in use leaves enough room.

    A restart will give back `freed` bytes.
    """
    if sys.implementation.name != "micropython":
        return ()
    # On an ESP32 this sum is too high, and the safe figure is the lower.
    heap = min(_overlay.safe_heap, gc.mem_alloc() + gc.mem_free()) - planned["tls_heap"]
    word = struct.calcsize("P")
    stages = planned["swapped"] = _overlay.STAGES
    load_all(planned, extractors)  # first, or what lasts of them would be strewn all over the heap
    for count in range(len(stages), 0, -1):
        _overlay.swapped = stages[: count - 1]
        room = _overlay.ROOM_FOR_POLL + _ROOM_FOR_STAGE * word * ("extractors" in _overlay.swapped)
        most = heap * 100 // (100 + _overlay.GAPS_PERCENT) - room + freed
        try:
            if _exceeds(most):
                return stages[:count]
            for _ in load_stage(stages[count - 1], planned, extractors):
                if _exceeds(most):
                    return stages[:count]
        except MemoryError:
            return stages[:count]
    return ()


def _exceeds(most: int) -> bool:
    if gc.mem_alloc() > most:
        _overlay.collect()
    return bool(gc.mem_alloc() > most)
