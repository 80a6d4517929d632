"""The clock, the log and unloading, alike on MicroPython and CPython."""

import gc
import sys
import time

if False:
    from collections.abc import Iterable
    from typing import Any

_elapsed = 0

if sys.implementation.name == "micropython":
    from micropython import const as const

    _ticks = time.ticks_ms()

    def now() -> int:
        """Milliseconds since start-up. Unlike ticks, they do not wrap after twelve days."""
        global _ticks, _elapsed
        ticks = time.ticks_ms()
        _elapsed += time.ticks_diff(ticks, _ticks)
        _ticks = ticks
        return _elapsed

else:
    globals()["const"] = lambda value: value

    def now() -> int:
        return _elapsed + int(time.monotonic() * 1000)  # type: ignore[attr-defined]


def log(subject: str, sentence: object) -> None:
    print(subject, sentence, sep=": ", file=sys.stderr)


def collect() -> None:
    """Collect garbage, and what a MemoryError in an import may have left in sys.modules.

    That is an entry with no value, on which MicroPython crashes at the next import of that module.
    """
    if sys.implementation.name == "micropython":
        for name in sys.modules:
            if sys.modules.get(name) is None:
                sys.modules.pop(name, None)
        gc.collect()
        # Objects never move. Left to collect only when the heap is full, MicroPython would scatter
        # those that last all over it, with no room between them for anything large.
        gc.threshold(gc.mem_free() // 4)


def unload(names: "Iterable[str]", package: str = "gateway") -> None:
    """Give back the heap that these modules hold. It allocates nothing, so works in a full heap."""
    members = sys.modules.get(package)
    for name in names:
        if hasattr(members, name):
            sys.modules.pop(getattr(members, name).__name__, None)
            delattr(members, name)
    collect()


def call_and_unload(module: str, function: str, *arguments: object) -> "Any":
    """Run code that is needed too seldom, or too briefly, to earn a place on the heap."""
    names = (module,)
    try:
        return getattr(__import__("gateway." + module, None, None, names), function)(*arguments)
    finally:
        unload(names)
