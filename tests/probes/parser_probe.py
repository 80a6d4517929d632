"""Parser, as the tests drive it in each interpreter."""

from htmlparse_mp import Limits, Parser, extract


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
            heard[-1] = ("text", heard[-1][1] + bytes(data))
        else:
            heard.append(("text", bytes(data)))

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
            runs.append(None if runs and heard == runs[0] else heard)
        results.append(runs)
    return results


def texts_at(page, passes):
    """For each list of selectors, what they find in one pass."""
    limits = Limits(value=1 << 16, capture=1 << 17, results=1 << 20)
    return [
        extract(page, {path: path for path in paths}, charset="utf-8", limits=limits)
        for paths in passes
    ]
