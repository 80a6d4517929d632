"""The parts of MicroPython that the package uses, made from CPython's library.

A board never loads this module.
"""

import os
import selectors
import socket
import ssl
import time
import zlib
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_POLLIN, _POLLOUT, _POLLHUP = 1, 4, 16


def const(value: int) -> int:
    return value


def ticks_ms() -> int:
    return time.monotonic_ns() // 1_000_000


def ticks_diff(later: int, earlier: int) -> int:
    return later - earlier


def look_up_in_thread(host: str, port: int) -> Generator[None, None, list[Any]]:
    """Yields until `getaddrinfo` has answered, so that asyncio's other tasks need not wait."""
    pool = ThreadPoolExecutor(1)
    answer = pool.submit(socket.getaddrinfo, host, port, 0, socket.SOCK_STREAM)
    pool.shutdown(wait=False)
    while not answer.done():
        yield
    return answer.result()


class Stream:
    """A non-blocking socket, whose reads and writes give None when they would block."""

    def __init__(self, plain: socket.socket) -> None:
        self.socket = plain
        self.awaits = 0  # if the last call would block; with TLS, not always in its own direction
        self.failure = 0  # the errno with which connecting failed
        self._verify_callback: Any = None
        self._in_handshake = False

    def start_tls(self, context: Any, host: str) -> "Stream":
        self.socket.send(b"")  # raises if the connection failed, which wrap_socket may hide
        self.socket = context.wrap_socket(
            self.socket, server_hostname=host, do_handshake_on_connect=False
        )
        self._verify_callback = getattr(context, "verify_callback", None)
        self._in_handshake = True
        return self

    def readinto(self, buffer: bytearray, size: int) -> int | None:
        return self._attempt(selectors.EVENT_READ, self.socket.recv_into, buffer, size)

    def read(self, size: int) -> bytes | None:
        buffer = bytearray(size)
        count = self.readinto(buffer, size)
        return None if count is None else bytes(buffer[:count])

    def readline(self, _size: int) -> bytes | None:
        """One byte, which is sure not to pass the line's end."""
        return self.read(1)

    def write(self, data: bytes) -> int | None:
        return self._attempt(selectors.EVENT_WRITE, self.socket.send, data)

    def _attempt(self, event: int, operation: Any, *arguments: object) -> int | None:
        if self.failure:
            raise OSError(self.failure, os.strerror(self.failure))
        self.awaits = 0
        try:
            if self._in_handshake and isinstance(self.socket, ssl.SSLSocket):
                self.socket.do_handshake()
                check = self._verify_callback
                if check and check(self.socket.getpeercert(True) or b"", 0):
                    raise ValueError
                self._in_handshake = False
            return int(operation(*arguments))
        except BlockingIOError:
            self.awaits = event
        except ssl.SSLWantReadError:
            self.awaits = selectors.EVENT_READ
        except ssl.SSLWantWriteError:
            self.awaits = selectors.EVENT_WRITE
        return None

    def close(self) -> None:
        self.socket.close()


class poll:
    """Built on `selectors`, since Windows has no select.poll."""

    def register(self, stream: Stream, events: int) -> None:
        self._stream = stream
        self._is_connecting = events & _POLLHUP
        self._event = selectors.EVENT_READ if events == _POLLIN else selectors.EVENT_WRITE

    def ipoll(self, milliseconds: int) -> list[Any]:
        stream = self._stream
        event = stream.awaits or self._event
        if event == selectors.EVENT_READ and isinstance(stream.socket, ssl.SSLSocket):
            if stream.socket.pending():  # decrypted already, so the system knows nothing of it
                return [(stream, _POLLIN)]
        with selectors.DefaultSelector() as selector:
            selector.register(stream.socket, event)
            if not selector.select(milliseconds / 1000):
                return []
        if self._is_connecting and not stream.failure:
            stream.failure = stream.socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        return [(stream, _POLLHUP if stream.failure else _POLLOUT)]


class DeflateIO:
    def __init__(self, source: Any) -> None:
        self._source = source
        self._inflater = zlib.decompressobj(32 + zlib.MAX_WBITS)  # a gzip or a zlib header

    def readinto(self, buffer: bytearray) -> int:
        byte = bytearray(1)
        pending = self._inflater.unconsumed_tail
        while not self._inflater.eof:
            try:
                data = self._inflater.decompress(pending, len(buffer))
            except zlib.error:
                raise OSError
            if data or self._inflater.eof:
                buffer[: len(data)] = data
                return len(data)
            if not self._source.readinto(byte):
                raise EOFError
            pending = bytes(byte)
        return 0


class tls:
    PROTOCOL_TLS_CLIENT, CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = range(4)

    class SSLContext:
        """Trusts the system's CAs until it is given others."""

        def __init__(self, _protocol: int) -> None:
            self.verify_mode = tls.CERT_REQUIRED
            self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            self._context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
            self._has_roots = False

        def load_verify_locations(self, der: bytes) -> None:
            if not der:
                raise ValueError
            self._context.load_verify_locations(cadata=der)
            self._has_roots = True

        def wrap_socket(self, plain: socket.socket, **options: Any) -> ssl.SSLSocket:
            if self.verify_mode != tls.CERT_REQUIRED:
                self._context.check_hostname = False
                self._context.verify_mode = ssl.CERT_NONE
            elif not self._has_roots:
                self._context.load_default_certs()
                self._has_roots = True
            return self._context.wrap_socket(plain, **options)
