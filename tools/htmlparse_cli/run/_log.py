"""The gateway's output: each line at once, and nothing that a terminal would act on."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from .._terminal import printable_code


class _OutputLost(BaseException):
    """The gateway outlasts every Exception, and would go on polling for nobody."""


class _Lines(io.TextIOBase):
    def __init__(self, stream: TextIO | None, is_needed: bool) -> None:
        self._stream = stream
        self._is_needed = is_needed

    def write(self, text: str) -> int:
        try:
            if self._stream:
                self._stream.write(printable_code(text))
                if "\n" in text:
                    self._stream.flush()
        except OSError as error:
            if self._is_needed:
                raise _OutputLost from error
        return len(text)


@contextmanager
def as_log() -> Iterator[None]:
    """Values that cannot be written raise OSError here. Messages that cannot are dropped."""
    values, messages = _Lines(sys.stdout, is_needed=True), _Lines(sys.stderr, is_needed=False)
    try:
        with redirect_stdout(values), redirect_stderr(messages):
            yield
    except _OutputLost as lost:
        raise lost.__cause__ or lost from None
