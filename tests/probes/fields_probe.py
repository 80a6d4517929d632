"""Extractor, as the tests drive it in each interpreter."""

from htmlparse_mp import Extractor, Limits, extract


def _options(options):
    options = dict(options)
    if "limits" in options:
        options["limits"] = Limits(**options["limits"])
    return options


def _fed(extractor, page, size):
    extractor.reset()
    for at in range(0, len(page), size):
        extractor.feed(page[at : at + size])
    return extractor.close(), extractor.errors


def outcomes(page, fields, sizes, options):
    """(values, errors) at each chunk size, from one Extractor."""
    extractor = Extractor(fields, **_options(options))
    return [_fed(extractor, page, size) for size in sizes]


def extracted(page, fields, **options):
    return extract(page, fields, **_options(options))


def callbacks(page, fields, size=7, **options):
    """The values, and what on_field and on_row heard, each with the bytes fed by then."""
    heard = []
    fed = 0
    extractor = Extractor(
        fields,
        on_field=lambda name, value: heard.append(("field", name, value, fed)),
        on_row=lambda name, row: heard.append(("row", name, row, fed)),
        **_options(options),
    )
    while fed < len(page) and not extractor.done:
        fed += size
        extractor.feed(page[fed - size : fed])
    return extractor.close(), heard
