"""A progress bar on the terminal, for a page that takes a while."""

import sys
import time
from collections.abc import Generator, Iterable
from contextlib import ExitStack

from ._terminal import console

_PATIENCE_S = 0.5


def with_progress(
    chunks: Iterable[bytes], size: int | None, wanted: bool = True
) -> Generator[bytes, None, None]:
    """Close the iterator to take the bar down."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield from chunks
        return
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    progress = Progress(
        "Reading",
        BarColumn(),
        DownloadColumn(),
        TimeRemainingColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = progress.add_task("", total=size)
    due = time.monotonic() + _PATIENCE_S
    with ExitStack() as shown:
        for chunk in chunks:
            yield chunk
            progress.advance(task, len(chunk))
            if not progress.live.is_started and time.monotonic() > due:
                shown.enter_context(progress)
