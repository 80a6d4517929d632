"""Load the overlay's stages before the first poll."""

import gc
import struct
import sys

from .. import _overlay
from .._system import const

if False:
    from collections.abc import Iterator

    from .._config.settings import Settings
    from .._device.extractors import Extractors

ROOM_FOR_POLL = const(3500)  # words, for its values and its socket


def load_all(planned: "Settings", extractors: "Extractors") -> None:
    """Load every stage, if only for a moment. `planned` is the "overlay" of the plan's header.

    An ESP32 needs all machine code loaded before Wi-Fi takes its share. And every name in a module
    stays on the heap, in a table that grows by ever larger blocks, for which there is room now.
    """
    extractors.loads_beforehand = planned["beforehand"]
    for swapped in (tuple(planned["swapped"]), _overlay.STAGES):
        _overlay.swapped = swapped
        extractors.tidy()
        try:
            # Linking leaves gaps, which the code of the later stages then fills.
            for stage in ("fields", "requests", "publishing", "upkeep"):
                for _ in load_stage(stage, planned, extractors):
                    pass
                if "extractors" not in swapped:
                    _overlay.drop_linker()
                _overlay.release()
                _overlay.collect()
            if _has_room():
                return
        except MemoryError:  # boot.py may have taken what the plan counted on
            if swapped == _overlay.STAGES:
                raise


def _has_room() -> bool:
    """An ESP32 overstates what is free, so this can only show that the plan was wrong."""
    is_board = sys.implementation.name == "micropython"
    return not is_board or gc.mem_free() >= ROOM_FOR_POLL * struct.calcsize("P")


def load_stage(stage: str, planned: "Settings", extractors: "Extractors") -> "Iterator[None]":
    """Yields after each step."""
    for module in planned["modules"].get(stage, ()):
        _overlay.load(module)
        yield
    for number in planned["readings"] if stage in ("extractors", "fields") else ():
        extractors.take(number)
        yield
        extractors.tidy()
