"""What reading a page allocates, as opposed to what the library keeps."""

import gc

import micropython
from htmlparse_mp import Extractor, Parser


def _fed_under_lock(reader, start, markup):
    """Whether `markup` goes by with the heap locked, in whole chunks and a short one."""
    chunks = [markup[at : at + 256] for at in range(0, len(markup), 256)]
    feed = reader.feed
    feed(start)
    micropython.heap_lock()
    try:
        for chunk in chunks:
            feed(chunk)
    except MemoryError:
        return False
    finally:
        micropython.heap_unlock()
    return True


def extractor_under_lock(fields, start, markup, end):
    extractor = Extractor(fields)
    if not _fed_under_lock(extractor, start, markup):
        return "allocated"
    extractor.feed(end)
    return extractor.close()


def parser_under_lock(tags, start, markup, end):
    names = []
    parser = Parser(lambda name, attrs: names.append(name), tags=tags)
    if not _fed_under_lock(parser, start, markup):
        return "allocated"
    parser.feed(end)
    return names


def allocated_by_reading(fields, path):
    """The values on a page, and the bytes allocated by reading it a second time."""
    extractor = Extractor(fields)
    for _ in range(2):
        with open(path, "rb") as page:
            gc.collect()
            gc.disable()
            before = gc.mem_alloc()
            values = extractor.read(page)
            allocated = gc.mem_alloc() - before
            gc.enable()
    return values, allocated
