"""The gateway's output: each line at once, and nothing that a terminal would act on.

Messages start with the time, unless they go to systemd's journal, which adds its own.
"""

import io
import os
import sys
import time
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


class _TimedLines(_Lines):
    _is_in_line = False

    def write(self, text: str) -> int:
        for piece in io.StringIO(text):
            super().write(
                piece if self._is_in_line else time.strftime("%Y-%m-%d %H:%M:%S ") + piece
            )
            self._is_in_line = not piece.endswith("\n")
        return len(text)


def _is_journal(stream: TextIO | None) -> bool:
    """The variable is inherited, so it counts only if it names this very stream."""
    if not (stream and "JOURNAL_STREAM" in os.environ):
        return False
    status = os.fstat(stream.fileno())
    return os.environ["JOURNAL_STREAM"] == f"{status.st_dev}:{status.st_ino}"


@contextmanager
def as_log(is_timed: bool) -> Iterator[None]:
    """Values that cannot be written raise OSError here. Messages that cannot are dropped."""
    values = _Lines(sys.stdout, is_needed=True)
    kind = _TimedLines if is_timed and not _is_journal(sys.stderr) else _Lines
    messages = kind(sys.stderr, is_needed=False)
    try:
        with redirect_stdout(values), redirect_stderr(messages):
            yield
    except _OutputLost as lost:
        raise lost.__cause__ or lost from None
