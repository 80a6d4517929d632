"""The computer's end of the USB cable."""

import asyncio
import contextlib
import os
import tty
from typing import Any

from rp2040py.usb.cdc import USBCDC


class Serial:
    def __init__(self, usb: Any) -> None:
        self.connected = False
        self.received = bytearray()
        self.unsent = bytearray()
        self._usb = usb
        self._pty: int | None = None
        self._waiting_read: tuple[int, int] | None = None
        cdc = USBCDC(usb)
        cdc.on_serial_data = self._receive
        cdc.on_device_connected = lambda: setattr(self, "connected", True)
        # rp2040py answers an idle read with an empty packet every 10 us, which floods the CPU.
        self._read_control = usb.on_endpoint_read
        usb.on_endpoint_read = self._hold_read

    def port(self) -> str:
        """A device that mpremote can connect to."""
        if self._pty is None:
            self._pty, self._far_end = os.openpty()
            tty.setraw(self._far_end)
            os.set_blocking(self._pty, False)
            asyncio.get_running_loop().add_reader(self._pty, self._read_pty, self._pty)
        return os.ttyname(self._far_end)

    def send_some(self) -> None:
        if self.connected and self._waiting_read:
            (endpoint, size), self._waiting_read = self._waiting_read, None
            packet = bytes(self.unsent[:size])
            del self.unsent[:size]
            self._usb.endpoint_read_done(endpoint, packet)

    def disconnect(self) -> None:
        """As at a reset, after which the board connects again."""
        self.connected = False
        self._waiting_read = None
        self.unsent.clear()

    def close(self) -> None:
        if self._pty is not None:
            asyncio.get_running_loop().remove_reader(self._pty)
            os.close(self._pty)
            os.close(self._far_end)
            self._pty = None

    def _read_pty(self, pty: int) -> None:
        self.unsent += os.read(pty, 4096)

    def _hold_read(self, endpoint: int, size: int) -> None:
        if endpoint:
            self._waiting_read = (endpoint, size)
        else:
            self._read_control(endpoint, size)

    def _receive(self, data: bytes | bytearray) -> None:
        self.received += data
        if self._pty is not None:
            with contextlib.suppress(BlockingIOError):  # Nobody is reading.
                os.write(self._pty, data)
