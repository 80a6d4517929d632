"""A Session that keeps what goes over its connections."""

import io
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException, HTTPResponse
from types import SimpleNamespace
from typing import Any

from gateway._device.poll import DeviceError
from htmlparse_http import HttpError, Session

_MOST_KEPT = 256 * 1024  # of a body
_PATIENCE_MS = 1000  # for the part of a body that the gateway has no use for
_READING = 1  # POLLIN
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


@dataclass
class Exchange:
    scheme: str
    request: bytearray = field(default_factory=bytearray)
    head: bytearray = field(default_factory=bytearray)
    body: bytearray = field(default_factory=bytearray)  # without its framing and compression
    charset: str | None = None
    failure: str = ""


class RecordingSession(Session):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._exchanges: list[Exchange] = []
        self._open: Any = None
        super().__init__(*arguments, **options)

    def take_exchanges(self) -> list[Exchange]:
        taken, self._exchanges = self._exchanges, []
        return taken

    def request(self, method: str, url: str, data: Any = None, headers: Any = None) -> Any:
        earlier = len(self._exchanges)
        try:
            page = super().request(method, url, data, headers)
        except Exception as error:
            if len(self._exchanges) == earlier:  # nothing was sent
                self._exchanges.append(Exchange("", bytearray(f"{method} {url}".encode())))
            if not getattr(error, "status", None):
                self._exchanges[-1].failure = str(error)
            raise
        _record_body(page, self._exchanges[-1])
        return page

    def _close(self, cause: BaseException | None = None) -> None:
        if getattr(cause, "status", None) and self._open and self._open.stream:
            _record_refusal(self._open, self._exchanges[-1])
        super()._close(cause)

    @property
    def _connection(self) -> Any:
        return self._open

    @_connection.setter
    def _connection(self, connection: Any) -> None:
        """A Connection names itself here before its first use."""
        self._open = connection
        if connection:
            self._record_transfers(connection)

    def _record_transfers(self, connection: Any) -> None:
        transfer, last_stream = connection.transfer, None

        def recorded(event: int, buffer: Any, size: int = 0) -> Any:
            nonlocal last_stream
            result = transfer(event, buffer, size)
            if result and buffer is None:
                self._exchanges[-1].head += result
            elif result and not size:  # a write
                if connection.stream is not last_stream:
                    last_stream = connection.stream
                    self._exchanges.append(Exchange("https" if connection.trust else "http"))
                self._exchanges[-1].request += buffer[:result]
            return result

        connection.transfer = recorded


def _record_refusal(connection: Any, exchange: Exchange) -> None:
    """A session does not read an error's body, though that often says what is wrong."""
    reply, buffer = bytearray(exchange.head), bytearray(4096)
    give_up = time.monotonic() + _PATIENCE_MS / 1000
    with suppress(HttpError, DeviceError):
        while len(reply) < _MOST_KEPT and time.monotonic() < give_up:
            count = connection.transfer(_READING, buffer, len(buffer))
            if count is None:
                connection.wait()
            elif count:
                reply += buffer[:count]
            else:
                break
    socket: Any = SimpleNamespace(makefile=lambda _: io.BytesIO(reply))
    with suppress(HTTPException, zlib.error), HTTPResponse(socket) as parsed:
        parsed.begin()
        body = parsed.read(_MOST_KEPT)
        if parsed.getheader("Content-Encoding"):
            body = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, _MOST_KEPT)
        exchange.body += body
        exchange.charset = parsed.headers.get_content_charset()


def _record_body(page: Any, exchange: Exchange) -> None:
    readinto, close = page.readinto, page.close
    exchange.charset = page.charset

    def recorded(buffer: Any) -> int:
        page.close = close  # a page closes itself at its end
        count: int = readinto(buffer)
        page.close = close_at_end
        if len(exchange.body) < _MOST_KEPT:
            exchange.body += buffer[:count]
        return count

    def close_at_end() -> None:
        page._connection.timeout_ms = _PATIENCE_MS
        give_up, buffer = time.monotonic() + _PATIENCE_MS / 1000, bytearray(4096)
        with suppress(HttpError):
            while len(exchange.body) < _MOST_KEPT and time.monotonic() < give_up:
                if not recorded(buffer):
                    break
        page.close = close
        close()

    page.readinto, page.close = recorded, close_at_end
