"""The socket that umqtt.simple is given in place of its own.

Its releases differ in how they take TLS, most cannot time out (so a dead broker would trip the
watchdog), and all want a message in one block. Standing in for their `socket` module mends all
three, on whichever release the firmware has.
"""

import errno

from .._json_text import json_pieces
from .._system import const

if False:
    from collections.abc import Callable
    from typing import Any

_SEGMENT = const(512)


class Json:
    """A message that is written a piece at a time."""

    def __init__(self, value: object) -> None:
        self.pieces: "list[Any]" = json_pieces(value)
        for at, piece in enumerate(self.pieces):
            self.pieces[at] = piece.encode()

    def __len__(self) -> int:
        return sum(map(len, self.pieces))


class Link:
    """`stream` is open already, so umqtt's own steps in connecting have nothing to do."""

    def __init__(self, stream: "Any", feed: "Callable[[], None]") -> None:
        self.stream = stream
        self.feed = feed
        self._pending = bytearray()

    def socket(self, *_: object) -> "Link":
        return self

    connect = settimeout = setblocking = socket

    def getaddrinfo(self, *_: object) -> "tuple[tuple[None]]":
        return ((None,),)

    def write(self, data: "bytes | Json", length: "int | None" = None) -> None:
        if isinstance(data, Json):
            for piece in data.pieces:
                self.write(piece)
        else:
            self._pending.extend(data if length is None else data[:length])
            if len(self._pending) >= _SEGMENT:
                self.flush()

    def flush(self) -> None:
        self.feed()
        pending, self._pending = self._pending, bytearray()
        if pending and self.stream.write(pending) != len(pending):
            raise OSError(errno.ETIMEDOUT)

    def read(self, length: int) -> bytes:
        self.flush()
        data: "bytes | None" = self.stream.read(length)
        if data is None or len(data) < length:
            raise OSError(errno.ECONNRESET)
        return data
