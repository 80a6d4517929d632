"""The style sheets and images that a recording holds for its pages. Nothing is fetched for one."""

import base64
import re
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from ..har import Exchange

_ROOM = 4_000_000  # bytes for one page, in which an image counts each time that it is shown
_IMAGE = re.compile(r"image/[\w.+-]+")


class Assets:
    def __init__(self, replies: Iterable[Exchange] = (), page_url: str | None = None) -> None:
        self._replies = {it.path: it for it in replies if it.succeeded and it.body}
        self._page_url = page_url or ""
        self._room = _ROOM

    def style(self, address: str) -> str | None:
        reply = self._take(address)
        return (reply.body or b"").decode("utf-8-sig", "replace") if reply else None

    def image(self, address: str) -> str | None:
        """As a data: URL."""
        reply = self._take(address)
        if not reply or not _IMAGE.fullmatch(reply.content_type):
            return None
        return f"data:{reply.content_type};base64,{base64.b64encode(reply.body or b'').decode()}"

    def _take(self, address: str) -> Exchange | None:
        try:
            reply = self._replies.get(urlsplit(urljoin(self._page_url, address)).path)
        except ValueError:
            return None
        if not reply or not address or len(reply.body or b"") > self._room:
            return None
        self._room -= len(reply.body or b"")
        return reply
