"""The clock, the log and unloading, alike on MicroPython and CPython."""

import gc
import sys
import time

if False:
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


def unload(names: str) -> None:
    """Give back the heap that these modules of the package hold."""
    for name in names.split():
        if sys.modules.pop("gateway." + name, None):
            delattr(sys.modules["gateway"], name)
    gc.collect()


def call_and_unload(module: str, function: str, *arguments: object) -> "Any":
    """Run code that is needed too seldom to earn a place on the heap."""
    try:
        name = "gateway." + module
        return getattr(__import__(name, None, None, (function,)), function)(*arguments)
    finally:
        unload(module)
