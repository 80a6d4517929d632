"""Inflate a body that a device compressed unasked."""

import io

from ._base import const

if False:
    from ._connection import Connection
    from ._page import Body

_BLOCK = const(256)


def decoded(connection: "Connection", body: "Body", codings: list[bytes]) -> "Body":
    """Undo the Content-Encoding. As browsers do, ignore one that is none, such as `utf-8`."""
    if any(coding in (b"br", b"zstd", b"compress") for coding in codings):
        raise connection.error("unsupported", "uses a Content-Encoding other than gzip")
    layers = sum(coding in (b"gzip", b"x-gzip", b"deflate") for coding in codings)
    if layers > 1:
        raise connection.error("unsupported", "compressed its page more than once")
    return _Inflated(connection, body) if layers else body


class _Inflated:
    def __init__(self, connection: "Connection", body: "Body") -> None:
        try:
            from deflate import DeflateIO
        except ImportError:
            try:
                from ._cpython import DeflateIO  # type: ignore[no-redef]
            except ImportError:
                raise connection.error("unsupported", "sent gzip, and this firmware has no deflate")
        self._connection = connection
        self._source = _Source(connection, body)
        self._inflater = DeflateIO(self._source)

    def readinto(self, buffer: bytearray | memoryview) -> int:
        try:
            count: int = self._inflater.readinto(buffer)
        except MemoryError:
            raise self._connection.error(
                "memory", "sent gzip, and there is no free block of 32 KB to inflate it"
            )
        except EOFError:
            raise self._connection.cut_short()
        except OSError:
            if self._source.reading:  # the caller's own error, from on_wait
                raise
            raise self._connection.error("protocol", "sent corrupt gzip data")
        return count


class _Source(io.IOBase):
    """Gives DeflateIO the one byte a call that it asks for, while reading the body in blocks."""

    def __init__(self, connection: "Connection", body: "Body") -> None:
        self._connection = connection
        self._body = body
        self._block = bytearray(_BLOCK)
        self._next = self._end = 0
        self.reading = False

    def readinto(self, buffer: bytearray) -> int:
        if self._next == self._end:
            self.reading = True
            self._connection.tick()  # endless input can inflate to nothing
            self._end = self._body.readinto(self._block)
            self._next = 0
            self.reading = False
            if not self._end:
                return 0
        buffer[0] = self._block[self._next]
        self._next += 1
        return 1
