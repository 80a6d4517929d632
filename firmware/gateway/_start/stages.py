"""Load the overlay's stages before the first poll."""

import gc
import sys

from .. import _overlay

if False:
    from collections.abc import Iterator

    from .._config.settings import Settings
    from .._device.extractors import Extractors


def lacks_much(planned: "Settings") -> bool:
    """Whether the heap is so far short of the plan's that trying would only leave it in pieces."""
    if sys.implementation.name != "micropython":
        return False
    return bool(gc.mem_alloc() + gc.mem_free() < planned.get("heap", 0) * 9 // 10)


def load_all(planned: "Settings", extractors: "Extractors") -> None:
    """Load every stage, if only for a moment. `planned` is the "overlay" of the plan's header.

    An ESP32 needs all machine code loaded before Wi-Fi takes its share. And every name in a module
    stays on the heap, in a table that grows by ever larger blocks, for which there is room now.
    """
    extractors.deferred = {number: [] for number in planned["deferred"]}
    if "fields" in planned["swapped"]:
        _load_kernels(planned, extractors)
    # More is swapped if boot.py has taken what the plan counted on.
    for count in range(len(planned["swapped"]), len(_overlay.STAGES) + 1):
        swapped = _overlay.swapped = _overlay.STAGES[:count]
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
            if _overlay.has_room():
                return
        except MemoryError:
            if swapped == _overlay.STAGES:
                raise


def _load_kernels(planned: "Settings", extractors: "Extractors") -> None:
    """While the heap is nearly empty: one that grows for a large page leaves them no room."""
    _overlay.swapped = _overlay.STAGES
    modules = ["htmlparse_fields._engine.engine"]
    for number in planned["readings"]:
        needed = extractors._reading(number)["program"]["modules"]
        modules += [module for module in needed if module not in modules]
    for module in modules:
        _overlay.load(module)
        _overlay.release()


def load_stage(stage: str, planned: "Settings", extractors: "Extractors") -> "Iterator[None]":
    """Yields after each step."""
    for module in planned["modules"].get(stage, ()):
        _overlay.load(module)
        yield
    for number in planned["readings"] if stage in ("extractors", "fields") else ():
        extractors.take(number)
        yield
        extractors.tidy()
