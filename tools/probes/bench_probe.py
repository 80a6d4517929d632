"""The MicroPython side of tools/bench/race.py.

A contestant is set up once for a page, and is then a function of the page's chunks.
"""

import gc
import time

if False:
    from collections.abc import Callable
    from typing import Any

    Run = Callable[[list[bytes]], object]

_CHUNK = 256
_pages: "dict[bytes, list[bytes]]" = {}
_entries: "list[tuple[Run, list[bytes]]]" = []

try:
    # CPU time: by the wall clock, a busy machine slows a long run more than a short one.
    _now = __import__("ffi").open("libc.so.6").func("l", "clock", "")
except (ImportError, OSError):
    _now = time.ticks_us


def clock_name() -> str:
    return "the wall clock" if _now is time.ticks_us else "CPU time"


def clock() -> int:
    return int(_now())


def bare_loop() -> "Run":
    def run(chunks: "list[bytes]") -> object:
        n = 0
        for chunk in chunks:
            for c in chunk:
                if c == 60:
                    n += 1
        return n

    return run


def extractor(fields: "Any", options: "Any") -> "Run":
    from htmlparse_mp import Extractor

    reader = Extractor(fields, **options)

    def run(chunks: "list[bytes]") -> object:
        reader.reset()
        for chunk in chunks:
            reader.feed(chunk)
        if reader.done:
            raise RuntimeError("every field was settled, so not every byte was read")
        return reader.close()

    return run


def parser() -> "Run":
    from htmlparse_mp import Parser

    reader = Parser(lambda name, attrs: None, lambda name: None, lambda data: None)

    def run(chunks: "list[bytes]") -> None:
        reader.reset()
        for chunk in chunks:
            reader.feed(chunk)
        reader.close()

    return run


def text_and_search(patterns: "list[str]") -> "Run":
    import re

    compiled = [re.compile(pattern) for pattern in patterns]

    def run(chunks: "list[bytes]") -> None:
        text = b"".join(chunks).decode()
        for pattern in compiled:
            pattern.search(text)

    return run


def html_parser() -> "Run":
    from html.parser import HTMLParser  # type: ignore[import-not-found]

    def run(chunks: "list[bytes]") -> None:
        reader = HTMLParser()
        for chunk in chunks:
            reader.feed(chunk.decode())
        reader.close()

    return run


def enter(page: bytes, contestant: str, *arguments: object) -> object:
    """Set up a contestant for a page, and give the result of a first run, which loads its code."""
    if page not in _pages:
        _pages[page] = [page[at : at + _CHUNK] for at in range(0, len(page), _CHUNK)]
    run = globals()[contestant](*arguments)
    _entries.append((run, _pages[page]))
    return run(_pages[page])


def microseconds() -> "list[int]":
    """One run of each entry. A round fits the heap, so none pays for another's garbage."""
    times = []
    gc.collect()
    for run, chunks in _entries:
        start = _now()
        run(chunks)
        times.append(time.ticks_diff(_now(), start))
    return times


def allocated() -> "list[int]":
    """The bytes of heap that one run of each entry asks for."""
    sizes = []
    for run, chunks in _entries:
        gc.collect()
        gc.disable()
        before = gc.mem_alloc()
        run(chunks)
        sizes.append(gc.mem_alloc() - before)
        gc.enable()
    return sizes
