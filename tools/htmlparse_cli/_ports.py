"""Find and open a board's serial port, without resetting the board.

An ESP32 board resets while RTS is set and DTR is not, and a Pico is silent without DTR. mpremote
knows the order in which each system must change the two, so it does the opening and closing.
"""

import argparse
import os
from contextlib import suppress
from typing import Any

from mpremote.commands import CommandError, do_connect
from mpremote.main import State
from serial.tools import list_ports

from ._errors import UserError

# Raspberry Pi's, MicroPython's and Espressif's. A USB-to-serial chip may lead to anything.
_VENDORS_OF_BOARDS = (0x2E8A, 0xF055, 0x303A)
_WINDOWS_PREFIX = "\\\\.\\"  # pyserial adds it where it is needed, and mpremote fails on it


class PortError(UserError):
    """The port is absent, or cannot be opened."""


class Port:
    """An open port, which `with` closes."""

    def __init__(self, transport: Any) -> None:
        self.transport = transport  # mpremote's
        self.name: str = transport.device_name
        self._serial_number = _usb_ports().get(_real_name(self.name))

    def read(self, seconds: float) -> bytes:
        """What has come, or nothing after so long. Raises OSError once the port is gone."""
        line = self.transport.serial
        if line.timeout != seconds:
            line.timeout = seconds
        return bytes(line.read(line.in_waiting or 1))

    def reopened(self) -> "Port":
        """The same board, which may have come back under another name."""
        if self._serial_number and _usb_ports().get(_real_name(self.name)) != self._serial_number:
            return open_port(f"id:{self._serial_number}")
        return open_port(f"port:{self.name}")

    def __enter__(self) -> "Port":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.transport.close()
        except OSError:  # The board is gone, and its name stays taken until this is closed.
            with suppress(OSError):
                self.transport.serial.close()


def add_port_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        default="",
        help="such as COM3, /dev/ttyACM0 or id:SERIAL; `list` shows them (the first board)",
    )


def open_port(name: str) -> Port:
    """By any name that `mpremote connect` takes."""
    name = _first_port() if name in ("", "auto") else name.replace(_WINDOWS_PREFIX, "")
    state = State()
    try:
        do_connect(state, argparse.Namespace(device=[name]))
    except (CommandError, ValueError, OSError):
        raise PortError(f"Cannot reach a board: {_cause(name)}.") from None
    if state.transport is None:  # after `list`
        raise PortError("Give one of the ports above as --port.")
    return Port(state.transport)


def _first_port() -> str:
    """mpremote would pass over a board that is in use, and so flash the one beside it."""
    if ports := _usb_ports():
        return next(iter(ports))
    raise PortError(
        "Cannot reach a board: there is no USB serial port. Plug in a board that has MicroPython"
        " (micropython.org/download), with a cable that carries data, or give --port."
    )


def _usb_ports() -> dict[str, str | None]:
    """Their serial numbers, by name. Those that are likely to be boards come first."""
    ports = sorted(list_ports.comports(), key=lambda it: (it.vid not in _VENDORS_OF_BOARDS, it))
    return {it.device: it.serial_number for it in ports if it.vid is not None}


def _real_name(name: str) -> str:
    """As the system lists it: Linux has links in /dev/serial, and Windows takes `com3`."""
    return name.upper() if os.name == "nt" else os.path.realpath(name)


def _cause(name: str) -> str:
    """mpremote gives the same words for a port that is absent, forbidden or in use."""
    ports = _usb_ports()
    name = name.removeprefix("port:")
    name = next((it for it, number in ports.items() if name == f"id:{number}"), name)
    if os.name != "nt" and os.path.exists(name):
        if not os.access(name, os.R_OK | os.W_OK):
            return f"you may not use {name}. Join its group, such as dialout, and log in again"
    elif _real_name(name) not in ports:
        others = f"give --port {' or '.join(ports)}" if ports else "check --port"
        return f"there is no port {name}. Plug the board in, or {others}"
    others = " or ".join(it for it in ports if it != _real_name(name))
    return (
        f"{name} does not open. Close any program that holds it, such as Thonny or htmlparse logs"
        + (f". If that is not the board, give --port {others}" if others else "")
    )
