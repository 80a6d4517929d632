"""Times the gaps between the watchdog's feeds."""

from collections.abc import Callable
from typing import Any

from rp2040py.peripherals.watchdog import LOAD, REASON, TIMER


class Watchdog:
    """With `bites` off, it never resets the board, so that a gap can be timed whole."""

    def __init__(self, registers: Any, now: Callable[[], float]) -> None:
        self.bites = True
        self._registers = registers
        self._now = now
        self._plain_write = registers.write_uint32
        registers.write_uint32 = self._write
        self.reset()

    @property
    def running(self) -> bool:
        return self._fed_at is not None

    @property
    def timed_out(self) -> bool:
        """Whether it caused the last reset by itself. `machine.reset()` uses it too."""
        return bool(self._registers.read_uint32(REASON) == TIMER)

    @property
    def longest_unfed(self) -> float:
        """Seconds, since the last reset."""
        return 0 if self._fed_at is None else max(self._longest, self._now() - self._fed_at)

    def reset(self) -> None:
        self._fed_at: float | None = None
        self._longest = 0.0

    def _write(self, offset: int, value: int) -> None:
        if offset == LOAD:
            self._longest = self.longest_unfed
            self._fed_at = self._now()
        self._plain_write(offset, value)
        if not self.bites:
            self._registers.alarm.enable = False
