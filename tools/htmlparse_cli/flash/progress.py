"""Show how far flashing has got: as a bar on a terminal, and otherwise line by line."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from .._terminal import console, printable

Advance = Callable[[str, int], None]  # takes a file's path, and how many of its bytes are sent


@contextmanager
def working(activity: str) -> Iterator[None]:
    """For a step whose length is not known."""
    if sys.stdout.isatty():
        with console().status(Text(printable(activity))):
            yield
    else:
        print(printable(activity), flush=True)
        yield


@contextmanager
def copying(sizes: dict[str, int]) -> Iterator[Advance]:
    """`sizes` has the files in the order in which they are sent."""
    if not (sizes and sys.stdout.isatty()):
        numbers = {path: number for number, path in enumerate(sizes, 1)}

        def announce(path: str, sent: int) -> None:
            if path in numbers:
                print(printable(f"[{numbers.pop(path)}/{len(sizes)}] {path}"), flush=True)

        yield announce
        return

    starts, total = {}, 0
    for path, size in sizes.items():
        starts[path], total = total, total + size
    name = TextColumn("{task.description}", markup=False)
    columns = ("Copying", BarColumn(24), DownloadColumn(), TimeRemainingColumn(), name)
    with Progress(*columns, console=console(), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda path, sent: bar.update(
            task, completed=starts[path] + sent, description=printable(path)
        )
