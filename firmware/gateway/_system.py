"""The clock and the log, alike on MicroPython and CPython."""

import sys
import time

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
    _elapsed = -int(time.monotonic() * 1000)  # type: ignore[attr-defined]

    def now() -> int:
        return _elapsed + int(time.monotonic() * 1000)  # type: ignore[attr-defined]


def log(subject: str, sentence: object) -> None:
    print(subject, sentence, sep=": ", file=sys.stderr)
