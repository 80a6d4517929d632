"""The socket that umqtt.simple is given in place of its own.

Its releases differ in how they take TLS, most cannot time out (so a dead broker would trip the
watchdog), and all want a message in one block. Standing in for their `socket` module mends all
three, on whichever release the firmware has.
"""

import errno
import select
import socket

from ._system import const
from ._values import json_pieces

if False:
    from collections.abc import Callable
    from typing import Any

_TIMEOUT_S = const(5)
_SEGMENT = const(512)


class Json:
    """A message that is written a piece at a time."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __len__(self) -> int:
        return sum(len(piece.encode()) for piece in json_pieces(self.value))


class Link:
    def __init__(self, host: str, tls: "Any", feed: "Callable[[], None]") -> None:
        self._host = host
        self._tls = tls
        self._feed = feed
        self._socket: "Any" = None
        self._pending = bytearray()
        self.getaddrinfo = socket.getaddrinfo

    def socket(self) -> "Link":
        return self

    def settimeout(self, _: object) -> None:
        pass

    setblocking = settimeout

    def connect(self, address: "Any") -> None:
        self._feed()
        self._socket = socket.socket()
        self._socket.settimeout(_TIMEOUT_S)
        self._socket.connect(address)
        if self._tls:
            self._feed()
            self._socket = self._tls.wrap_socket(self._socket, server_hostname=self._host)
        self._poller = select.poll()
        self._poller.register(self._socket, select.POLLIN)

    def readable(self) -> bool:
        return bool(self._poller.poll(0))

    def write(self, data: "bytes | Json", length: "int | None" = None) -> None:
        if isinstance(data, Json):
            for piece in json_pieces(data.value):
                self.write(piece.encode())
        else:
            self._pending.extend(data[:length])
            if len(self._pending) >= _SEGMENT:
                self.flush()

    def flush(self) -> None:
        self._feed()
        pending, self._pending = self._pending, bytearray()
        if pending and self._socket.write(pending) != len(pending):
            raise OSError(errno.ETIMEDOUT)

    def read(self, length: int) -> bytes:
        self.flush()
        data: "bytes | None" = self._socket.read(length)
        if data is None or len(data) < length:
            raise OSError(errno.ECONNRESET)
        return data

    def close(self) -> None:
        self._pending = bytearray()
        opened, self._socket = self._socket, None
        if opened:
            opened.close()
