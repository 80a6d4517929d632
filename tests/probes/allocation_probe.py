"""What reading a page takes of MicroPython's heap and stack."""

import gc

import micropython
from htmlparse_mp import Extractor

CHUNK = 256


def _chunks(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def locked(fields, start, unwanted, end, size):
    """Feed `unwanted` with the heap locked. Returns the chunk that needed it, or the values."""
    extractor = Extractor(fields)
    extractor.feed(start)
    chunks = _chunks(unwanted, size)
    chunk = None
    micropython.heap_lock()
    try:
        for chunk in chunks:
            extractor.feed(chunk)
    except MemoryError:
        return chunk
    finally:
        micropython.heap_unlock()
    extractor.feed(end)
    return extractor.close()


class _Page:
    """A stream of `start`, `middle` over and over, and `end`, each padded to whole chunks."""

    def __init__(self, start, middle, end, size):
        self.start, self.middle, self.end = (
            _chunks(part + b" " * (-len(part) % CHUNK), CHUNK) for part in (start, middle, end)
        )
        self.length = size // CHUNK // len(self.middle) * len(self.middle)
        self.at = 0
        self.whole = self[:]  # made once, as older firmware allocates a slice at each use

    def __getitem__(self, key):
        return key

    def readinto(self, buffer):
        if self.start:
            buffer[self.whole] = self.start.pop(0)
        elif self.at < self.length:
            buffer[self.whole] = self.middle[self.at % len(self.middle)]
            self.at += 1
        elif self.end:
            buffer[self.whole] = self.end.pop(0)
        else:
            return 0
        return CHUNK


def allocated(fields, start, middle, end, sizes):
    """For a page of each size, its values and all the bytes allocated, garbage included."""
    extractor = Extractor(fields)
    extractor.read(_Page(start, middle, end, 0))  # loading code needs the collector
    results = []
    for size in sizes:
        page = _Page(start, middle, end, size)
        extractor.reset()
        gc.collect()
        gc.disable()
        try:
            before = gc.mem_alloc()
            values = extractor.read(page)
            used = gc.mem_alloc() - before
        finally:
            gc.enable()
        results.append((values, used))
    return results


def live_at_rows(fields, start, row, end, marks):
    """The heap in use when on_row hears each of the rows numbered in `marks`."""
    live = [0] * len(marks)
    count = 0

    def on_row(name, record):
        nonlocal count
        count += 1
        if count in marks:
            gc.collect()
            live[marks.index(count)] = gc.mem_alloc()

    extractor = Extractor(fields, on_row=on_row)
    extractor.feed(start)
    for _ in range(marks[-1] + 100):
        extractor.feed(row)
    streamed = count >= marks[-1]
    extractor.feed(end)
    extractor.close()
    return live if streamed else None


def in_fragments(fields, page, largest):
    """Read a page in a heap that has no free run much longer than `largest`."""
    extractor = Extractor(fields)
    blocks = [None] * (gc.mem_free() // 64)
    gc.collect()
    count = 0
    try:
        while True:
            blocks[count] = bytes(largest - 64)
            count += 1
    except MemoryError:
        pass
    for at in range(0, count, 2):
        blocks[at] = None
    gc.collect()
    try:
        bytes(2 * largest)
    except MemoryError:
        return extractor.read(page)
    return "the heap was not fragmented"


def with_calls_left(fields, page, calls):
    """Read the page with stack left for only so many plain calls.

    Imports are got out of the way first, as on the unix port each puts a 4 KB path on the stack.
    """
    extractor = Extractor(fields)
    extractor.read(page)

    def descend(depth, job):
        reached[0] = depth
        return job() if depth == bottom else descend(depth + 1, job)

    reached = [0]
    bottom = -1
    try:
        descend(0, None)
    except RuntimeError:
        bottom = reached[0] - calls
    return descend(0, lambda: extractor.read(page))
