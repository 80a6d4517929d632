"""Inflate a body that a device compressed unasked.

The firmware's DeflateIO pulls its input, and cannot resume once that has run dry. A page that may
block waits inside the pull. Any other reads ahead, and asks only for the output that is sure to
be there.
"""

import io

from ._base import HttpError, const, cut_short, fault

try:
    from deflate import DeflateIO
except ImportError:
    try:
        from ._cpython import DeflateIO  # type: ignore[no-redef]
    except ImportError:
        DeflateIO = None  # type: ignore[assignment,misc]

if False:
    from collections.abc import Callable

    from ._base import Buffer
    from ._connection import Connection

_BLOCK = const(256)
_READ_AHEAD = const(3072)
_RESERVE = const(1024)  # for what gives no output: gzip's header, and a block's tables (under 300)
_INPUT_PER_BYTE = const(8)  # from a compressor that flushes after every byte


def is_gzip(device: str, codings: list[bytes]) -> bool:
    """Judge the Content-Encoding. As browsers do, ignore one that is none, such as `utf-8`."""
    if any(coding in (b"br", b"zstd", b"compress") for coding in codings):
        raise fault(device, "unsupported", "uses a Content-Encoding other than gzip")
    layers = sum(coding in (b"gzip", b"x-gzip", b"deflate") for coding in codings)
    if layers > 1:
        raise fault(device, "unsupported", "compressed its page more than once")
    if layers and DeflateIO is None:
        raise fault(device, "unsupported", "sent gzip, and this firmware has no deflate")
    return layers == 1


class Inflater(io.IOBase):
    """`inflate` gives the output. `readinto` is for DeflateIO, which takes one byte a call."""

    def __init__(
        self, connection: "Connection", receive: "Callable[[Buffer], int | None]", may_block: bool
    ) -> None:
        self._connection = connection
        self._receive = receive
        self._may_block = may_block
        self._block = bytearray(_BLOCK if may_block else _READ_AHEAD)
        self._next = self._end = 0  # the input that is left in the block
        self._input_ended = False
        self._failure: HttpError | None = None  # what ended it, raised only if more is needed
        self._waiting = False
        self._deflate = DeflateIO(self)

    def inflate(self, buffer: "Buffer") -> int | None:
        """Give the count, 0 at the end, or None if more must arrive first."""
        if not (self._may_block or self._input_ended):
            self._read_ahead()
            if not self._input_ended:
                if self._end - self._next < _READ_AHEAD // 2:
                    return None
                sure = (self._end - self._next - _RESERVE) // _INPUT_PER_BYTE
                buffer = memoryview(buffer)[:sure]
        device = self._connection.device
        try:
            count: int = self._deflate.readinto(buffer)
        except MemoryError:
            raise fault(
                device, "memory", "sent gzip, and there is no free block of 32 KB to inflate it"
            )
        except EOFError:
            raise self._failure or cut_short(device)
        except OSError:
            if self._waiting:  # the caller's own error, from on_wait
                raise
            raise fault(device, "protocol", "sent corrupt gzip data")
        return count

    def _read_ahead(self) -> None:
        if self._end - self._next >= _READ_AHEAD // 2:
            return
        block = memoryview(self._block)
        if self._next:
            block[: self._end - self._next] = block[self._next : self._end]
            self._next, self._end = 0, self._end - self._next
        try:
            while self._end < _READ_AHEAD and (count := self._receive(block[self._end :])):
                self._end += count
            self._input_ended = count == 0
        except HttpError as error:
            self._input_ended, self._failure = True, error

    def readinto(self, buffer: bytearray) -> int:
        if self._next == self._end:
            if self._input_ended:
                return 0
            connection = self._connection
            if not self._may_block:
                raise fault(
                    connection.device, "limit", "sent over %d bytes of empty gzip data", _RESERVE
                )
            self._waiting = True
            connection.tick()  # endless input can inflate to nothing
            while (count := self._receive(self._block)) is None:
                connection.wait()
            self._waiting = False
            self._next, self._end = 0, count
            if not count:
                return 0
        buffer[0] = self._block[self._next]
        self._next += 1
        return 1
