"""A stand-in for a board's `network`, for the unix port. A test switches `in_range`."""

import sys

STA_IF = 0
STAT_NO_AP_FOUND = -2
STAT_GOT_IP = 3

in_range = True
failing = None  # "WLAN" or "active": that call fails, as on an ESP32 that is short of memory
joins = 0
radio_restarts = 0
settings = {}
modules_at_start = None  # those that had been imported when the radio was first switched on


def country(code):
    settings["country"] = code


def hostname(name):
    settings["hostname"] = name


def _attempt(step):
    if step == failing:
        raise RuntimeError("Wifi Unknown Error 0x0101")


class WLAN:
    def __init__(self, interface):
        _attempt("WLAN")
        self._active = self._joined = False

    def active(self, on):
        global radio_restarts, modules_at_start
        _attempt("active")
        radio_restarts += not on
        modules_at_start = modules_at_start or " ".join(sys.modules)
        self._active = on

    def connect(self, ssid, key=None):
        global joins
        if not self._active:
            raise OSError("Wifi Not Started")
        joins += 1
        settings.update(ssid=ssid, key=key)
        self._joined = in_range

    def isconnected(self):
        self._joined = self._joined and self._active and in_range
        return self._joined

    def status(self):
        return STAT_GOT_IP if self.isconnected() else STAT_NO_AP_FOUND

    def ifconfig(self):
        return ("127.0.0.1", "255.0.0.0", "127.0.0.1", "127.0.0.1")
