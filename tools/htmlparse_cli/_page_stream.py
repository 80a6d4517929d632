"""SOURCE as a page for an Extractor: streamed, or whole for one that is read many times."""

import argparse
import io
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from htmlparse_mp import Extractor

from ._parsing import is_read_as_xml
from ._progress import with_progress
from ._source import Source, open_source, xml_option
from ._terminal import warn
from ._transcode import Transcoder, byte_order_mark


@dataclass(frozen=True)
class Page:
    data: bytes
    charset: str | None  # None leaves it to the page's <meta>
    script: bool  # the whole body is JavaScript or JSON
    url: str | None  # after redirects, with no password; None for a file
    xml: bool | None = None  # None leaves it to the page's declaration

    def extractor(self, fields: dict[str, Any]) -> Extractor:
        return Extractor(fields, charset=self.charset, script=self.script, xml=self.xml)


class PageStream:
    """Has what the library and the gateway expect of a Session's page.

    The bytes stay as a board would get them, unless they are UTF-16, as editors may save a file.
    """

    def __init__(self, arguments: argparse.Namespace, source: Source | None = None) -> None:
        """`source` is SOURCE, if that is open already."""
        with ExitStack() as opened:
            source = opened.enter_context(source or open_source(arguments))
            progress = opened.enter_context(closing(with_progress(source.chunks(), source.size)))
            marked, chunks = byte_order_mark(progress)
            self.close = opened.pop_all().close
        self._source = source
        self._xml = xml_option(arguments)
        self.content_type = source.content_type
        self.charset = arguments.charset or marked or source.charset
        if self.charset and self.charset.lower().startswith("utf-16"):
            if source.url:
                warn("htmlparse: the device sends UTF-16, which a board cannot read")
            chunks, self.charset = Transcoder(self.charset, None).to_utf8(chunks), "utf-8"
        self._chunks = filter(None, chunks)
        self._chunk = io.BytesIO()

    @property
    def sized(self) -> bool:
        return self._source.sized

    def readinto(self, buffer: memoryview) -> int:
        if count := self._chunk.readinto(buffer):
            return count
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.readinto(buffer)

    def whole(self) -> Page:
        data, source = b"".join(self._chunks), self._source
        xml = is_read_as_xml(data, self.content_type) if self._xml is None else self._xml
        return Page(data, self.charset, source.script and not xml, source.url, xml)

    def __enter__(self) -> "PageStream":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
