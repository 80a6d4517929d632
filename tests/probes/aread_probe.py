"""aread(), as the tests drive it in each interpreter."""

import asyncio
import sys

from htmlparse_mp import Buffers, Extractor, HtmlParseError, Parser


class Page:
    """As the asyncio Session's. It never waits, and raises a part that is no bytes."""

    def __init__(self, parts, content_type="text/html", charset=None, sized=True):
        self.parts = list(parts)
        self.content_type, self.charset, self.sized = content_type, charset, sized
        self.closed = False

    async def readinto(self, buffer):
        part = self.parts.pop(0) if self.parts else b""
        if type(part) is not bytes:
            raise OSError(part)
        buffer[: len(part)] = part
        return len(part)

    def close(self):
        self.closed = True


async def _outcome(reading):
    try:
        return await reading
    except (HtmlParseError, TypeError, asyncio.CancelledError) as error:
        return type(error).__name__


def page(parts, fields, cancel_at=None, **headers):
    """The values or error, whether it was closed, its unread parts, and another task's turns."""

    async def main():
        turns = 0
        task = asyncio.create_task(_outcome(Extractor(fields).aread(source)))
        while not task.done():
            await asyncio.sleep(0)
            turns += 1
            if turns == cancel_at:
                task.cancel()
        return await task, source.closed, len(source.parts), turns

    source = Page(parts, **headers)
    return asyncio.run(main())


def stream(port, fields):
    """From the server at `port`: an Extractor's values, and then the tags that a Parser hears."""

    async def read(reader):
        source, writer = await asyncio.open_connection("127.0.0.1", port)
        try:
            return await reader.aread(source)
        finally:
            writer.close()
            await writer.wait_closed()

    async def main():
        names = []
        values = await read(Extractor(fields))
        await read(Parser(lambda name, attrs: names.append(name)))
        return values, names

    return asyncio.run(main())


def at_once(sharing):
    """Two tasks read at once, with what they share: "nothing", "buffers" or "extractor"."""
    buffers = Buffers() if sharing == "buffers" else None
    first = Extractor({"v": "p"}, buffers=buffers)
    second = first if sharing == "extractor" else Extractor({"v": "p"}, buffers=buffers)

    async def main():
        return await asyncio.gather(
            _outcome(first.aread(Page([b"<p>1", b"1", b"1"]))),
            _outcome(second.aread(Page([b"<p>2", b"2", b"2"]))),
        )

    return asyncio.run(main())


def of_bytes():
    return asyncio.run(_outcome(Parser().aread(b"<p>")))


def is_loaded_by_read():
    Extractor({"v": "p"}).read(b"<p>")
    return "htmlparse_core._async_read" in sys.modules
