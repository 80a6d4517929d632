"""A Parser with MicroPython's heap locked."""

import micropython
from htmlparse_mp import Parser


def names_heard(tags, start, locked, end):
    """Raises MemoryError if the markup `locked` allocates, in whole chunks or a short one."""
    names = []
    feed = Parser(lambda name, attrs: names.append(name), tags=tags).feed
    chunks = [locked[at : at + 256] for at in range(0, len(locked), 256)]
    feed(start)
    micropython.heap_lock()
    try:
        for chunk in chunks:
            feed(chunk)
    finally:
        micropython.heap_unlock()
    feed(end)
    return names
