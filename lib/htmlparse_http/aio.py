"""A Session for asyncio, with the options, leniency and errors of the blocking one."""

import asyncio

import htmlparse_http

from ._base import BaseSession, const
from ._page import Page as BlockingPage

if False:
    from ._base import Buffer, Headers
    from ._connection import Connection
    from ._form import Form

_LONGEST_PAUSE_MS = const(16)


class Session(BaseSession):
    """Talks to a device, one page at a time. docs/http.md describes the options."""

    _in_use = False  # whether a task is inside `request`, or inside its page's `readinto`

    async def get(self, url: str, headers: "Headers | None" = None) -> "Page":
        return await self.request("GET", url, None, headers)

    async def post(
        self, url: str, data: "Form | str | bytes", headers: "Headers | None" = None
    ) -> "Page":
        return await self.request("POST", url, data, headers)

    async def request(
        self,
        method: str,
        url: str,
        data: "Form | str | bytes | None" = None,
        headers: "Headers | None" = None,
    ) -> "Page":
        """Send a dict or pairs as a form, or a str or bytes as it is."""
        while self._in_use:
            await asyncio.sleep(_LONGEST_PAUSE_MS / 1000)
        self._close()
        self._in_use = True
        BaseSession._requests += 1
        try:
            page = Page(self)
            pause_ms = 0
            for _ in htmlparse_http._transport.open_page(page, method, url, data, headers):
                pause_ms = await _pause(page._connection, pause_ms)
            return page
        except BaseException as error:  # a cancellation too
            self._close(error)
            raise
        finally:
            self._in_use = False
            BaseSession._requests -= 1


class Page(BlockingPage):
    """Closes at its end, at a fault, and when a task that is reading it is cancelled."""

    _may_block = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session

    async def readinto(self, buffer: "Buffer") -> int:  # type: ignore[override]
        """Read what has arrived, at least one byte. Give the count, or 0 at the body's end."""
        if not self._connection.stream:  # so the session may be another page's by now
            return self._read(buffer) or 0
        self._session._in_use = True
        try:
            await asyncio.sleep(0)  # a quick device must not shut out the other tasks either
            pause_ms = 0
            while (count := self._read(buffer)) is None:
                pause_ms = await _pause(self._connection, pause_ms)
            return count
        except BaseException:
            self.close()
            raise
        finally:
            self._session._in_use = False

    async def __aenter__(self) -> "Page":
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()


async def _pause(connection: "Connection", milliseconds: int) -> int:
    """Let the other tasks run. Give the next pause, which grows while the device is silent.

    The two asyncios share no public way to wait on a socket, and MicroPython's needs two more
    tasks to put a time limit on a wait.
    """
    await asyncio.sleep(milliseconds / 1000)
    return 1 if connection.wait(0) else min(2 * milliseconds + 1, _LONGEST_PAUSE_MS)
