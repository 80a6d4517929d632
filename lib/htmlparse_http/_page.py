"""A reply whose body is still to be read."""

from ._base import const, fault
from ._body import Body
from ._connection import Connection as Connection

if False:
    from typing import Any

    from ._base import BaseSession, Buffer

_POLLIN = const(1)


class Page:
    """Closes at its end or a fault. `_exchange` fills it in, and can then leave the heap."""

    url: str
    status: int
    headers: "dict[str, str | bytes | None]"
    content_type: str | None
    charset: str | None
    sized: bool  # False if only the connection's close marks the end, so that a cut cannot be seen
    _is_gzip: bool
    _unread: bytes  # the start of the body, if it was read in search of a header
    _may_block = True

    def __init__(self, session: "BaseSession") -> None:
        self._connection = Connection(session)
        self._body = Body()
        self._inflater: Any = None
        self._received = 0
        self._ended = False

    def readinto(self, buffer: "Buffer") -> int:
        """Read what has arrived, at least one byte. Give the count, or 0 at the body's end."""
        try:
            while (count := self._read(buffer)) is None:
                self._connection.wait()
            return count
        except BaseException:
            self.close()
            raise

    def _read(self, buffer: "Buffer") -> int | None:
        """As `readinto`, but None if nothing has arrived."""
        if self._ended or not len(buffer):
            return 0
        connection = self._connection
        if not connection.stream:
            raise fault(connection.device, "truncated", "has more to send, but the page was closed")
        if self._body.wanted or self._inflater:
            connection.tick()
        count: int | None = (
            self._inflater.inflate(buffer) if self._inflater else self._receive(buffer)
        )
        if count:
            self._received += count
            limit = connection.session._max_body
            if self._received > limit:
                raise fault(connection.device, "limit", "sent over %d bytes: raise max_body", limit)
        elif count == 0:
            self._ended = True
            self.close()
        return count

    def _receive(self, buffer: "Buffer") -> int | None:
        """Read the body as it was sent, less its framing."""
        body = self._body
        while body.wanted:
            size = body.wanted if 0 < body.wanted < len(buffer) else len(buffer)
            if self._unread:
                count = min(size, len(self._unread))
                buffer[:count] = self._unread[:count]
                self._unread = self._unread[count:]
            elif (count := self._connection.transfer(_POLLIN, buffer, size)) is None:
                return None
            if content := body.accept(buffer, count):
                return content
        return 0

    def close(self) -> None:
        self._inflater = None
        self._connection.close()

    def __enter__(self) -> "Any":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
