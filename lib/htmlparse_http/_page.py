"""A reply whose body is still to be read."""

if False:
    from typing import Protocol

    from ._connection import Connection

    class Body(Protocol):
        def readinto(self, buffer: bytearray | memoryview) -> int: ...


class Page:
    """Closes at its end or a fault. _reply fills it in, and can then leave the heap."""

    url: str
    status: int
    content_type: str | None
    charset: str | None = None
    sized: bool

    def __init__(self, connection: "Connection", body: "Body", max_body: int) -> None:
        self._connection = connection
        self._body: Body | None = body
        self._max_body = max_body
        self._received = 0
        self._ended = False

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
