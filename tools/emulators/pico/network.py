"""The other half of port/emu_wlan.c: a network that reaches only the servers named to it."""

import asyncio
import collections
from typing import Any

from rp2040py.external.cyw43.nat import NatBridge
from rp2040py.peripherals.peripheral import BasePeripheral

from .memory_map import RAM

ADDRESS = 0x40070000
_BUFFER, _SEND, _RECEIVE = 0, 4, 8


class NetworkCard(BasePeripheral):
    """`routes` leads from a port, at any address, to a port on loopback. Other ports refuse.

    UDP is dropped, but for DHCP, which the bridge answers itself.
    """

    def __init__(self, chip: Any) -> None:
        super().__init__(chip, "CARD")
        self.routes: dict[int, int] = {}
        self._ram = chip.sram
        self._buffer = 0
        self._received: collections.deque[bytes] = collections.deque()
        self._bridge = NatBridge(chip, self._received.append)
        self._bridge._udp.maybe_handle = lambda eth: True  # type: ignore[method-assign]
        self._bridge._tcp._connect_fn = self._connect

    def disconnect(self) -> None:
        self._received.clear()
        self._bridge.reset()

    def write_uint32(self, offset: int, value: int) -> None:
        if offset == _BUFFER:
            self._buffer = value - RAM
            self.disconnect()
        elif offset == _SEND:
            frame = self._ram[self._buffer : self._buffer + value]
            self._bridge.handle_outbound_ethernet_frame(bytes(frame))

    def read_uint32(self, offset: int) -> int:
        if offset != _RECEIVE or not self._received:
            return 0
        frame = self._received.popleft()
        self._ram[self._buffer : self._buffer + len(frame)] = frame
        return len(frame)

    async def _connect(
        self, _address: str, port: int
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if port not in self.routes:
            raise ConnectionRefusedError
        return await asyncio.open_connection("127.0.0.1", self.routes[port])
