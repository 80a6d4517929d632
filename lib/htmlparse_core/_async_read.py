"""Reader.read for asyncio. It is loaded by the first `aread`."""

import asyncio

from . import HtmlParseError, SourceError
from ._buffers import copy
from ._viper import const

if False:
    from typing import Any

    from ._reader import Reader

# Shared constants, written by `make generate` from tools/tables/.
_READY = const(2)  # for more of the page


async def read(reader: "Reader", source: "Any") -> None:
    """Read a whole page: the asyncio Session's, which is then closed, or a stream."""
    is_page: Any = hasattr(source, "content_type")
    may_block = getattr(source, "_may_block", None)  # only a Session's page says
    if may_block or not (is_page or hasattr(source, "readexactly")):
        raise TypeError("aread() takes a page of the asyncio Session, or an asyncio stream")
    try:
        reader.begin(is_page and source.charset, is_page and source.content_type)
        # Not the arena's chunk, which another task could be using when the bytes come.
        received = bytearray(len(reader.chunk))
        reader.buffers._awaited = received
        while reader.phase == _READY:
            try:
                if hasattr(source, "readinto"):
                    count = await source.readinto(received)
                else:  # CPython's streams
                    data = await source.read(len(received))
                    count = copy(received, 0, data, 0, len(data))
            except OSError as error:
                raise SourceError(f"the page could not be read to its end: {error!r}")
            # A source that has bytes ready need not have yielded. A Session's page has, and a pause
            # between its reads would let a request that is waiting close it.
            if may_block is None:
                await asyncio.sleep(0)
            if reader.buffers._awaited is not received:
                raise HtmlParseError(
                    "another page was begun in these buffers while this one was awaited: give"
                    " each task an Extractor or Parser, and Buffers, of its own"
                )
            if count == 0:
                reader.finish(getattr(source, "sized", is_page))
            elif count and reader.phase == _READY:  # None: MicroPython's stream had nothing yet
                reader.take(copy(reader.chunk, 0, received, 0, min(count, len(received))))
        reader.closed, reader.buffers._awaited = True, None
    finally:
        if is_page:
            source.close()
