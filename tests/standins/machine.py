"""A stand-in for a board's `machine`, for the unix port. It records, and never bites."""

import time

watchdog = None
resets = 0


def unique_id():
    return b"\xe6\x61\x41\x04\x03\x2b"


def reset():
    global resets
    resets += 1


class WDT:
    def __init__(self, id=0, timeout=5000):
        global watchdog
        watchdog = self
        self.timeout = timeout
        self.longest_gap = 0
        self._fed = time.ticks_ms()

    def feed(self):
        now = time.ticks_ms()
        self.longest_gap = max(self.longest_gap, time.ticks_diff(now, self._fed))
        self._fed = now
