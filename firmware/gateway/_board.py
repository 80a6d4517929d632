"""All that touches the hardware. The unix port has no watchdog and no Wi-Fi, and does without."""

import os
import time

import machine

from ._system import const, log, now

try:
    import network
except ImportError:
    network = None

if False:
    from typing import Any

_PAUSE_S = const(3)
_LONG_PAUSE_S = const(60)
_INTERRUPTED = const("interrupted")  # a file: the one thing that outlasts the watchdog's reset
_FIRST_JOIN_MS = const(20_000)
_LONGEST_JOIN_MS = const(300_000)


def unique_id() -> bytes:
    return machine.unique_id() if hasattr(machine, "unique_id") else b""


class Board:
    def __init__(self, watchdog_ms: "int | None") -> None:
        self._watchdog_ms = hasattr(machine, "WDT") and watchdog_ms
        self._watchdog: "Any" = None
        self._wlan: "Any" = None
        self.wifi: "dict[str, str] | None" = None
        self.ntp: "str | None" = None
        self._retry_at = self._patience = 0

    def pause(self) -> None:
        """Leave time for Ctrl-C, since nothing can stop a watchdog once it runs."""
        if self._watchdog_ms:
            seconds = _PAUSE_S
            if _INTERRUPTED in os.listdir():
                os.remove(_INTERRUPTED)
                seconds = _LONG_PAUSE_S
            log("gateway", "starting in %d s; press Ctrl-C for the REPL" % seconds)
            time.sleep(seconds)

    def interrupted(self) -> None:
        if self._watchdog:
            open(_INTERRUPTED, "w").close()
            log("gateway", "the watchdog will restart the board, which then waits for Ctrl-C")

    def start(self) -> None:
        if network and self.wifi:
            if "country" in self.wifi:
                network.country(self.wifi["country"])
            if "hostname" in self.wifi:
                network.hostname(self.wifi["hostname"])
            self._wlan = network.WLAN(network.STA_IF)
            self.online()
        if self._watchdog_ms:
            self._watchdog = machine.WDT(timeout=self._watchdog_ms)

    def feed(self) -> None:
        if self._watchdog:
            self._watchdog.feed()

    def restart(self) -> None:
        if hasattr(machine, "reset"):
            machine.reset()

    def online(self) -> bool:
        """Whether the network is up. If not, work on that, without waiting."""
        wlan = self._wlan
        if not wlan:
            return True
        if wlan.isconnected():
            if self._patience:
                log("Wi-Fi", "joined as " + wlan.ifconfig()[0])
                self._retry_at = self._patience = 0
            if self.ntp and now() >= self._retry_at:
                self._set_clock()
            return True
        if now() >= self._retry_at or not self._patience:
            try:
                self._join()
            except OSError as error:
                log("Wi-Fi", error)
        return False

    def _join(self) -> None:
        wlan = self._wlan
        failed = self._patience
        self._patience = min(failed * 2 or _FIRST_JOIN_MS, _LONGEST_JOIN_MS)
        self._retry_at = now() + self._patience
        if failed:
            log("Wi-Fi", "cannot join (status %d): check ssid and password" % wlan.status())
            wlan.active(False)  # a stuck radio recovers only by starting afresh
        wlan.active(True)
        wlan.connect(self.wifi["ssid"], self.wifi.get("password"))  # type: ignore[index,union-attr]

    def _set_clock(self) -> None:
        # A board wakes in the year 2000 or 2021, when no certificate was valid yet.
        self._retry_at = now() + _FIRST_JOIN_MS
        try:
            if time.gmtime()[0] < 2025:
                import ntptime

                ntptime.host = self.ntp
                ntptime.settime()
            self.ntp = None
        except OSError:
            log("clock", "no answer from %s, and TLS needs the date" % self.ntp)
