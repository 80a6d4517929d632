"""A reply whose body is still to be read."""

from ._base import UNRESERVED

if False:
    from typing import Protocol

    from ._connection import Connection
    from ._reply import ReplyHeaders

    class Body(Protocol):
        def readinto(self, buffer: bytearray | memoryview) -> int: ...


class Page:
    """Has `status`, `url`, `content_type` and `charset`, and closes at its end or a fault."""

    def __init__(
        self,
        connection: "Connection",
        url: str,
        status: int,
        headers: "ReplyHeaders",
        max_body: int,
    ) -> None:
        self.url = url
        self.status = status
        parameters = headers.get(b"content-type", [b""])[-1].lower().split(b";")
        self.content_type = _name(parameters[0])
        self.charset = None
        for parameter in parameters[1:]:
            name, _, value = parameter.partition(b"=")
            if name.strip() == b"charset":
                self.charset = self.charset or _name(value)
        self._connection = connection
        self._max_body = max_body
        self._received = 0
        self._ended = False
        self._body: Body | None = _open_body(connection, status, headers)

    def readinto(self, buffer: bytearray | memoryview) -> int:
        """Read what has arrived, at least one byte. Give the count, or 0 at the body's end."""
        if self._ended or not len(buffer):
            return 0
        connection = self._connection
        try:
            if not (self._body and connection.stream):
                raise connection.error("truncated", "has more to send, but the page was closed")
            if connection.remaining or self._body is not connection:
                connection.tick()
            count = self._body.readinto(buffer)
            self._received += count
            if self._received > self._max_body:
                raise connection.error(
                    "limit", "sent over %d bytes: raise max_body", self._max_body
                )
        except BaseException:
            self.close()
            raise
        if not count:
            self._ended = True
            self.close()
        return count

    def close(self) -> None:
        self._body = None
        self._connection.close()

    def __enter__(self) -> "Page":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _name(value: bytes) -> str | None:
    """A media type or charset, if it is one: callers may put it in a message."""
    value = value.strip(b" \t\"'")
    return value.decode() if value and not value.strip((UNRESERVED + "/+:").encode()) else None


def _open_body(connection: "Connection", status: int, headers: "ReplyHeaders") -> "Body":
    body: Body = connection
    transfer = _items(headers, b"transfer-encoding")
    lengths = _items(headers, b"content-length")
    if status in (204, 205, 304):
        connection.remaining = 0
    elif transfer:
        from ._chunked import Chunked

        body = Chunked(connection, transfer)
    elif lengths:
        length = lengths[0]
        if not length.isdigit() or len(length) > 18 or lengths.count(length) != len(lengths):
            raise connection.error("protocol", "sent a bad Content-Length")
        connection.remaining = int(length)
    codings = _items(headers, b"content-encoding")
    if codings and (connection.remaining or body is not connection):
        from ._gzip import decoded

        body = decoded(connection, body, codings)
    return body


def _items(headers: "ReplyHeaders", name: bytes) -> list[bytes]:
    """The first few items of a comma-separated header, less the `identity` that means none."""
    items = b",".join(headers.get(name, ())).lower().split(b",", 8)
    return [item.strip() for item in items if item.strip() not in (b"", b"identity")]
