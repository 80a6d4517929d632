"""A stand-in for a board's `network`, for the unix port. A test switches `in_range`.

It follows extmod/network_cyw43.c for a Pico, and ports/esp32/network_wlan.c.
"""

import sys

STA_IF = 0
STAT_CONNECTING = 1
STAT_NO_AP_FOUND = -2
STAT_GOT_IP = 3
_WPA3 = 0x01000004

radio = "Pico"  # or "Pico before 1.25", or "ESP32"
in_range = True
only_wpa3 = False
stuck = False  # until it has been switched off
failing = None  # "WLAN" or "active": that call fails, as on an ESP32 that is short of memory
joins = 0
radio_restarts = 0
settings = {}
modules_at_start = None  # those that had been imported when the radio was first switched on


def country(code):
    if radio != "ESP32":  # which stores it, and never reads it
        settings["country"] = code


def hostname(name):
    settings["hostname"] = name


def WLAN(interface):
    _attempt("WLAN")
    return {"Pico": _Pico, "Pico before 1.25": _OldPico, "ESP32": _Esp32}[radio]()


def _attempt(step):
    if step == failing:
        raise RuntimeError("Wifi Unknown Error 0x0101")


class _Radio:
    _active = _joined = False

    def active(self, on):
        global modules_at_start
        _attempt("active")
        modules_at_start = modules_at_start or " ".join(sys.modules)
        self._active = on

    def isconnected(self):
        self._joined = self._joined and self._active and in_range
        return self._joined

    def status(self):
        if self.isconnected():
            return STAT_GOT_IP
        return STAT_CONNECTING if in_range else STAT_NO_AP_FOUND

    def ifconfig(self):
        return ("127.0.0.1", "255.0.0.0", "127.0.0.1", "127.0.0.1")

    def _join(self, ssid, key, with_wpa3):
        global joins
        if not self._active:
            raise OSError("Wifi Not Started")
        joins += 1
        settings.update(ssid=ssid, key=key)
        self._joined = in_range and not stuck and (with_wpa3 or not only_wpa3)

    def _switch_off(self):
        global radio_restarts, stuck
        radio_restarts += 1
        self._active = stuck = False


class _Esp32(_Radio):
    SEC_WPA3 = 6

    def active(self, on):
        super().active(on)
        if not on:
            self._switch_off()

    def connect(self, ssid, key=None):
        self._join(ssid, key, True)


class _OldPico(_Radio):
    def deinit(self):
        self._switch_off()

    def connect(self, ssid, key=None, *, security=-1):
        self._join(ssid, key, False)


class _Pico(_OldPico):
    SEC_WPA3 = _WPA3

    def connect(self, ssid, key=None, *, security=-1):
        self._join(ssid, key, security == _WPA3)
