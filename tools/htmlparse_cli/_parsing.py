"""What -tag, outline and suggest share: a Parser over the whole of a transcoded page."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from htmlparse_mp import LimitError, Limits

from ._errors import UserError

DEEPEST = 4096  # elements within elements
LONGEST_NAME = 255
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


@contextmanager
def depth_explained() -> Iterator[None]:
    """The library's own sentence is for programmers, who can raise the limit."""
    try:
        yield
    except LimitError as error:
        raise UserError(f"the page nests over {DEEPEST} deep, the most allowed") from error
