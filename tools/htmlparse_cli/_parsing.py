"""What -tag, outline and suggest share: a Parser over the whole of a transcoded page."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from htmlparse_mp import Extractor, LimitError, Limits

from ._errors import UserError

DEEPEST = 4096  # elements within elements
LONGEST_NAME = 255
_BEFORE_THE_ROOT = 8192  # room for an XML declaration, a doctype and comments
# An element's text is what a field would read: a test holds these against the library's tables.
BLOCKS = frozenset(
    """address article aside blockquote body br caption center col colgroup dd details dialog dir
    div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li
    listing main menu nav ol optgroup option p plaintext pre search section summary table tbody td
    tfoot th thead tr ul xmp""".split()
)
CODE = frozenset(("script", "style"))
VERBATIM = CODE | {"pre", "textarea"}
WHITE_SPACE = re.compile("[ \t\n\f\r\xa0]+")


def generous_limits(value: int, depth: int = DEEPEST) -> Limits:
    return Limits(chunk=4096, name=LONGEST_NAME, value=value, depth=depth)


def room_for_any_value(page: bytes) -> int:
    return min(len(page) + (1 << 16), 1 << 26)


def folded(text: str) -> str:
    return WHITE_SPACE.sub(" ", text).strip(" ")


class _Reply(io.BytesIO):
    charset = None
    content_type = ""


def is_read_as_xml(page: bytes, content_type: str = "") -> bool:
    """What fields take a page for when the option does not say. The library decides."""
    start = page[:_BEFORE_THE_ROOT]
    if "xml" not in content_type and b"<?xml" not in start.lower():
        return False
    reply = _Reply(start)
    reply.content_type = content_type
    extractor = Extractor({"all": "html"})
    with suppress(LimitError):
        extractor.read(reply)
    return bool(extractor._engine.is_xml)


@contextmanager
def depth_explained() -> Iterator[None]:
    """The library's own sentence is for programmers, who can raise the limit."""
    try:
        yield
    except LimitError as error:
        raise UserError(f"the page nests over {DEEPEST} deep, the most allowed") from error
