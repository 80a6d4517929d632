"""Parser's events from a runtime, and what html5lib makes of the same page."""

from itertools import zip_longest

import html5lib

ROOMY = {"name": 255, "value": 1 << 16, "depth": 1024}


def events_of_each(runtime, pages, sizes=(0, 1), **options):
    """Each page's events, which must be the same at every chunk size (0: whole)."""
    pages = [page.encode() if isinstance(page, str) else page for page in pages]
    results = []
    for at in range(0, len(pages), 500):
        results += runtime.call("parser_probe.events", pages[at : at + 500], sizes, **options)
    for page, (first, *others) in zip(pages, results, strict=True):
        for size, other in zip(sizes[1:], others, strict=True):
            for got, expected in zip_longest(first if other is None else other, first):
                assert got == expected, f"{page[:200]} in chunks of {size}: {got}, not {expected}"
    return [runs[0] for runs in results]


def events(runtime, page, **options):
    return events_of_each(runtime, [page], **options)[0]


def outline(heard):
    """Events as markup with every tag spelt out, and no attributes, comments or doctype."""
    forms = {"start": b"<%s>", "end": b"</%s>", "text": b"%s"}
    parts = [forms[kind] % data for kind, data, *_ in heard if kind in forms]
    return b"".join(parts).decode()


def browser_tree(page):
    return html5lib.parse(page, namespaceHTMLElements=False)


def name_of(element):
    return element.tag.rpartition("}")[2].lower()


def children_of(element):
    return [child for child in element if isinstance(child.tag, str)]


def spelt_out(element):
    if not isinstance(element.tag, str):
        return ""
    inside = "".join(spelt_out(child) + (child.tail or "") for child in element)
    return f"<{name_of(element)}>{element.text or ''}{inside}</{name_of(element)}>"


def browser_outline(page):
    return spelt_out(browser_tree(page))


def in_body(spelt):
    """An outline less the html, head and body around it, where the head is empty."""
    before, after = "<html><head></head><body>", "</body></html>"
    if spelt.startswith(before) and spelt.endswith(after):
        return spelt[len(before) : -len(after)]
    return spelt
