"""Parser, as the tests drive it in each interpreter."""

from htmlparse_mp import HtmlParseError, Limits, Parser, extract


def _fed(parser, page, size):
    parser.reset()
    size = size or len(page) or 1
    for at in range(0, len(page), size):
        parser.feed(page[at : at + size])
    parser.close()


def events(pages, sizes, limits=None, **options):
    """For each page, its events at each chunk size (0: whole), with runs of text joined.

    One Parser reads them all. A result that equals the first is given as None, to save time.
    """
    heard = []

    def on_text(data):
        if heard and heard[-1][0] == "text":
            heard[-1][1].append(bytes(data))
        else:
            heard.append(("text", [bytes(data)]))

    parser = Parser(
        lambda name, attrs: heard.append(("start", name, attrs.items(), parser.self_closing)),
        lambda name: heard.append(("end", name)),
        on_text,
        lambda data: heard.append(("comment", bytes(data))),
        lambda data: heard.append(("doctype", bytes(data))),
        limits=Limits(**limits or {}),
        **options,
    )
    results = []
    for page in pages:
        runs = []
        for size in sizes:
            heard = []
            _fed(parser, page, size)
            heard = [("text", b"".join(it[1])) if it[0] == "text" else it for it in heard]
            runs.append(None if runs and heard == runs[0] else heard)
        results.append(runs)
    return results


class Recorder:
    """A Parser that notes (kind, data, attributes, *properties) at each callback."""

    def __init__(self, properties=(), limits=None, listen=None, **options):
        self.heard = []
        self.after_each = None
        self._properties = properties
        for kind in listen or ("start", "end", "text", "comment", "doctype"):
            options["on_" + kind] = self._callback(kind)
        self.parser = Parser(limits=Limits(**limits or {}), **options)

    def _callback(self, kind):
        def callback(data, attrs=None):
            shown = tuple(getattr(self.parser, name) for name in self._properties)
            self.heard.append((kind, bytes(data), attrs and attrs.items()) + shown)
            if self.after_each:
                self.after_each()

        return callback

    def hear(self, page, size=0):
        """The page's events, and last any error."""
        self.heard = []
        try:
            _fed(self.parser, page, size)
        except HtmlParseError as error:
            self.heard.append((type(error).__name__, str(error)))
        return self.heard


def traces(page, sizes, properties=(), **options):
    """Every callback as it came, at each chunk size, from one Parser."""
    recorder = Recorder(properties, **options)
    return [recorder.hear(page, size) for size in sizes]


def texts_at(page, passes):
    """For each list of selectors, what they find in one pass."""
    limits = Limits(value=1 << 16, capture=1 << 17, results=1 << 20)
    return [
        extract(page, {path: path for path in paths}, charset="utf-8", limits=limits)
        for paths in passes
    ]
