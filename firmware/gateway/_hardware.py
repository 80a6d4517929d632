"""All that is particular to boards. The unix port does without a watchdog and Wi-Fi."""

import os
import socket
import time

import htmlparse_http
import machine

from ._system import const, log, now

if False:
    from typing import Any

    from ._board import Board

_PAUSE_S = const(3)
_LONG_PAUSE_S = const(60)
_INTERRUPTED = const("interrupted")  # a file: the one thing that outlasts the watchdog's reset
_PICO_WATCHDOG_MS = const(8000)
_NTP_PORT = const(123)
_FIRST_RETRY_MS = const(20_000)
_LONGEST_RETRY_MS = const(300_000)


def unique_id() -> bytes:
    return machine.unique_id() if hasattr(machine, "unique_id") else b""


def restart_python() -> None:
    """Start main.py again in an empty heap. A console stays connected."""
    if hasattr(machine, "soft_reset"):
        machine.soft_reset()


def pause(board: "Board") -> None:
    """Leave time for Ctrl-C, since nothing can stop a watchdog once it runs."""
    if _has_watchdog(board):
        seconds = _PAUSE_S
        if _INTERRUPTED in os.listdir():
            os.remove(_INTERRUPTED)
            seconds = _LONG_PAUSE_S
        log("gateway", "starting in %d s; press Ctrl-C for the REPL" % seconds)
        time.sleep(seconds)


def start(board: "Board") -> None:
    board.restart = getattr(machine, "reset", None)
    if board.settings["wifi"]:
        _start_wifi(board)
    if _has_watchdog(board):
        try:
            board.watchdog = machine.WDT(timeout=board.settings["watchdog_ms"])
        except ValueError:  # a Pico 2 W before 1.29, with a board file that asks for more
            board.watchdog = machine.WDT(timeout=_PICO_WATCHDOG_MS)


def interrupted(board: "Board") -> None:
    if board.watchdog:
        open(_INTERRUPTED, "w").close()
        log("gateway", "the watchdog will restart the board, which then waits for Ctrl-C")


def tend_network(board: "Board") -> None:
    """Called when Wi-Fi has come or gone, or a retry is due. Joining goes on in the background."""
    joined = bool(board.wlan) and board.wlan.isconnected()
    if joined != board.joined:
        log("Wi-Fi", "joined as " + board.wlan.ifconfig()[0] if joined else "lost")
        board.joined = joined
        board.patience = 0
    retrying = board.patience > 0
    board.patience = min(board.patience * 2 or _FIRST_RETRY_MS, _LONGEST_RETRY_MS)
    board.due = now() + board.patience
    try:
        if joined:
            _set_clock(board)
            board.due = None
        else:
            _join(board, retrying)
    except (OSError, RuntimeError) as error:  # an ESP32 short of memory raises either
        log("no time from the ntp server, which TLS needs" if joined else "Wi-Fi", error)


def _has_watchdog(board: "Board") -> bool:
    return bool(board.settings["watchdog_ms"]) and hasattr(machine, "WDT")


def _start_wifi(board: "Board") -> None:
    try:
        import network
    except ImportError:
        return
    wifi = board.settings["wifi"]
    if "country" in wifi:
        network.country(wifi["country"].upper())
    if "hostname" in wifi:
        network.hostname(wifi["hostname"])
    board.joined = False
    tend_network(board)


def _join(board: "Board", retrying: bool) -> None:
    import network

    wifi = board.settings["wifi"]
    is_first = not board.wlan
    wlan: "Any" = board.wlan or network.WLAN(network.STA_IF)
    board.wlan = wlan
    is_pico = hasattr(wlan, "deinit")  # only the driver of its radio has that
    if is_first and "country" in wifi and not is_pico:
        log("Wi-Fi", 'an ESP32 ignores "country"; if it cannot join, use a channel from 1 to 11')
    if retrying and not is_first:
        advice = "check ssid and password"
        if is_pico and "security" not in wifi:
            advice += ', or set "security": "wpa3" if the network takes only WPA3'
        log("Wi-Fi", "cannot join (status %d): %s" % (wlan.status(), advice))
        # A stuck radio recovers only by starting afresh. A Pico's stays on when it is not active.
        wlan.active(False)
        if is_pico:
            wlan.deinit()
    options = {}
    if is_pico and wifi.get("security") == "wpa3":  # an ESP32 finds out by itself
        if hasattr(wlan, "SEC_WPA3"):
            options["security"] = wlan.SEC_WPA3
        else:
            log("Wi-Fi", "trying WPA2, since WPA3 needs MicroPython 1.25 or later")
    board.feed()
    wlan.active(True)
    wlan.connect(wifi["ssid"], wifi.get("password", ""), **options)


def _set_clock(board: "Board") -> None:
    server = board.settings.get("ntp")
    # A board wakes in the year 2000 or 2021, when today's certificates were not yet valid.
    if server and time.gmtime()[0] < 2025:
        import ntptime

        if hasattr(socket, "print_pcbs"):  # a Pico, whose look-up can outlast its watchdog
            server = htmlparse_http._lwip.look_up(server, _NTP_PORT, board.feed)[0][-1][0]
        board.feed()
        ntptime.host = server
        ntptime.settime()
