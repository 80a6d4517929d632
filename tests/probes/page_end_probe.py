"""Replies that may be XML, or cut short, as the tests drive them in each interpreter."""

import gc
import sys

from htmlparse_mp import Buffers, Extractor, Limits

_kept = []


class Reply:
    """As a Session's page. It gives `parts` in turn, each of which must fit a chunk."""

    def __init__(self, parts, content_type="text/html", charset=None, sized=True):
        self.parts = iter(parts)
        self.content_type, self.charset, self.sized = content_type, charset, sized

    def readinto(self, chunk):
        for part in self.parts:
            chunk[: len(part)] = part
            return len(part)
        return 0

    def close(self):
        pass


def _parts(body, size):
    return (body[at : at + size] for at in range(0, len(body), size))


def _read(extractor, body, size, headers):
    return extractor.read(Reply(_parts(body, size), **headers)), extractor.error_kinds


def replies(bodies, fields, sizes=(256,), headers=None, **options):
    """For each body, (values, kinds of error) at each chunk size. One Extractor reads them all."""
    extractor = Extractor(fields, limits=Limits(results=1 << 20), **options)
    return [[_read(extractor, body, size, headers or {}) for size in sizes] for body in bodies]


def next_reply(body, fields, sizes, headers):
    """As replies(), for the fuzzer: the first call's Extractor serves all that follow."""
    if not _kept:
        _kept.append(Extractor(fields))
    return [_read(_kept[0], body, size, headers) for size in sizes]


def cuts(body, fields, step, **options):
    """(values, kinds of error) for every `step`th prefix of a reply with no length."""
    prefixes = (body[:end] for end in range(0, len(body), step))
    return [runs[0] for runs in replies(prefixes, fields, headers={"sized": False}, **options)]


def by_turns(bodies, fields):
    """The values from an Extractor for each body, all made first, in shared buffers."""
    buffers = Buffers()
    extractors = [Extractor(fields, buffers=buffers) for _ in bodies]
    return [extractors[at].read(bodies[at]) for at in range(len(bodies))]


def fed_in_turn(pages, fields, first_is_read=False, sized=True):
    """What close() gives for each page, with no reset() between them."""
    extractor = Extractor(fields)
    results = [extractor.read(pages.pop(0))] if first_is_read else []
    for page in pages:
        extractor.feed(page)
        extractor.close(sized)
        results.append(extractor.close())
    return results


def loaded_after(body):
    Extractor({"v": "v"}).read(body)
    return list(sys.modules)


def heap_for_xml(part, counts, fields):
    """For a document with `part` so many times: its values, and the bytes allocated meanwhile."""
    extractor = Extractor(fields)

    def read(count):
        extractor.reset()
        extractor.feed(b'<?xml version="1.0"?><log>')
        gc.collect()
        gc.disable()
        before = gc.mem_alloc()
        while count:
            extractor.feed(part)
            count -= 1
        allocated = gc.mem_alloc() - before
        gc.enable()
        extractor.feed(b"<total>7</total></log>")
        return extractor.close(), allocated

    return [read(count) for count in counts]
