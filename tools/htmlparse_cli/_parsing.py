"""What -tag and outline share: a Parser over the whole of a transcoded page."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from htmlparse_mp import LimitError, Limits

from ._errors import UserError
from ._source import DEEPEST

LONGEST_NAME = 255
_WHITE_SPACE = re.compile("[ \t\n\f\r\xa0]+")


def generous_limits(value: int) -> Limits:
    return Limits(chunk=4096, name=LONGEST_NAME, value=value, depth=DEEPEST)


def folded(text: str) -> str:
    return _WHITE_SPACE.sub(" ", text).strip(" ")


@contextmanager
def depth_explained() -> Iterator[None]:
    """The library's own sentence is for programmers, who can raise the limit."""
    try:
        yield
    except LimitError as error:
        raise UserError(f"the page nests over {DEEPEST} deep, the most allowed") from error
