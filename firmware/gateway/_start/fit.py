"""Find by trying what must be swapped, for a plan that was not made on the desktop."""

import gc
import struct
import sys

from .. import _overlay
from .._system import const
from .stages import load_all, load_stage

if False:
    from .._config.settings import Settings
    from .._device.extractors import Extractors

_ROOM_FOR_STAGE = const(5000)  # words: the most that a swapped stage takes while at work
_ROOM_FOR_RARE_CODE = const(7000)  # words


def fit(planned: "Settings", extractors: "Extractors") -> None:
    """`planned` is the "overlay" of the plan's header."""
    if sys.implementation.name != "micropython":
        planned.update(swapped=(), deferred=())
        return
    # On an ESP32 this sum is too high, and the safe figure is the lower.
    heap = min(_overlay.safe_heap, gc.mem_alloc() + gc.mem_free()) - planned["tls_heap"]
    most = heap * 100 // (100 + _overlay.GAPS_PERCENT) - _overlay.ROOM_FOR_POLL
    word = struct.calcsize("P")
    planned["swapped"] = _overlay.STAGES
    load_all(planned, extractors)  # first, or what lasts of them would be strewn all over the heap
    while planned["swapped"]:
        stage, _overlay.swapped = planned["swapped"][-1], planned["swapped"][:-1]
        room = _ROOM_FOR_STAGE * word * ("extractors" in _overlay.swapped)
        if not _fits(stage, planned, extractors, most - room):
            return
        planned["swapped"] = _overlay.swapped
    if planned["deferred"] and not _exceeds(most - _ROOM_FOR_RARE_CODE * word):
        planned["deferred"] = ()
        _overlay.swapped = ("extractors",)
        extractors.tidy()  # so that each is linked again, with its rare code


def _fits(stage: str, planned: "Settings", extractors: "Extractors", most: int) -> bool:
    try:
        if _exceeds(most):
            return False
        for _ in load_stage(stage, planned, extractors):
            if _exceeds(most):
                return False
        return True
    except MemoryError:
        return False


def _exceeds(most: int) -> bool:
    if gc.mem_alloc() > most:
        _overlay.collect()
    return bool(gc.mem_alloc() > most)
