"""An Extractor's life over several pages, and the sources that it reads."""

from io import BytesIO

from htmlparse_mp import Buffers, Extractor, HtmlParseError, Limits, extract


class Stream:
    """Gives `step` bytes at a time, and then raises `failure` if there is one."""

    def __init__(self, data, step=256, failure=None):
        self.file, self.step, self.failure = BytesIO(data), step, failure
        self.closed = False
        self.buffers = set()

    def readinto(self, buffer):
        self.buffers.add((id(buffer), len(buffer)))
        data = self.file.read(min(self.step, len(buffer)))
        if self.failure and not data:
            raise self.failure
        buffer[: len(data)] = data
        return len(data)

    def close(self):
        self.closed = True


class Response:
    def __init__(self, stream, headers):
        self.raw, self.headers, self.close = stream, headers, stream.close


def attempt(action, *args):
    """The result, or the name of the error."""
    try:
        return action(*args)
    except (HtmlParseError, KeyError, TypeError) as error:
        return type(error).__name__


def read(page, fields, headers=None, step=256, breaks=False, chunk=256):
    """Extract from a stream, or with `headers` from a response."""
    stream = Stream(page, step, OSError(104) if breaks else None)
    source = stream if headers is None else Response(stream, headers)
    return {
        "result": attempt(lambda: extract(source, fields, limits=Limits(chunk=chunk))),
        "read": stream.file.tell(),
        "closed": stream.closed,
        "buffers": [size for _, size in stream.buffers],
    }


def each_kind_of_bytes(page, fields):
    kinds = (page, bytearray(page), memoryview(page), BytesIO(page), page.decode())
    return [attempt(extract, source, fields) for source in kinds]


def steps(fields, calls, **limits):
    """Call methods in turn, or read attributes. The results are as they stand at the end."""
    extractor = Extractor(fields, Limits(**limits))
    results = []
    for name, *args in calls:
        member = getattr(extractor, name)
        results.append(attempt(member, *args) if callable(member) else member)
    return results


def after_each_cut(page, fields):
    """The outcomes on a page that follow each of its prefixes, closed or abandoned."""
    extractor = Extractor(fields)
    outcomes = []
    for cut in range(0, len(page), 3):
        extractor.reset()
        extractor.feed(page[:cut])
        if cut & 1:
            extractor.close()
        outcome = extractor.read(page), extractor.errors
        if outcome not in outcomes:
            outcomes.append(outcome)
    return outcomes


def after_each_raise(page, fields):
    """Raise from each callback in turn. What follows: feeding on, and a page after reset()."""
    heard = []
    fatal = 0

    def callback(name, value):
        if len(heard) == fatal:
            raise KeyError(name)
        heard.append((name, value))

    extractor = Extractor(fields, on_field=callback, on_row=callback)
    outcomes = []
    for turn in range(1000):
        fatal = turn
        heard.clear()
        if attempt(extractor.read, page) != "KeyError":
            return outcomes, heard
        refused = attempt(extractor.feed, b"<p>")
        fatal = -1
        heard.clear()
        extractor.reset()
        extractor.feed(page)
        extractor.close()
        outcomes.append((refused, heard[:]))


def from_a_callback(page, fields, method, args):
    """Call the Extractor from its own on_field, and then read the page properly."""
    results = []

    def callback(name, value):
        if not results:
            results.append(attempt(getattr(extractor, method), *args))

    extractor = Extractor(fields, on_field=callback)
    return attempt(extractor.read, page), results[0]


def sharing(page, first_fields, second_fields):
    buffers = Buffers(Limits(chunk=16))
    first = Extractor(first_fields, buffers=buffers)
    second = Extractor(second_fields, buffers=buffers)
    in_turn = [extractor.read(page) for extractor in (first, second, first)]
    first.reset()
    first.feed(page[:5])
    second.read(page)
    return in_turn, attempt(first.feed, page[5:])


def floats_as_text(page, fields):
    return extract(page, fields, parse_float=lambda text: "float " + text)


def read_each(pages, fields):
    """The values of each page, which is fed in chunks of a size that varies from page to page."""
    extractor = Extractor(fields, Limits(results=1 << 20))
    return [extractor.read(Stream(page, (1, 7, 256)[len(page) % 3])) for page in pages]
