"""The pages that are measured, and the fields that are read from them."""

from emulators.cases import Case
from library_heap import saved_pages
from runtimes import ROOT

NEVER = {"never": "#no-such-id"}  # keeps the page from ending early
FIVE_CSS = {
    "title": "title",
    "heading": "h1",
    "cell": "table tr:nth-child(2) > td:nth-child(2)",
    "token": {"css": "input[type=hidden]", "attr": "value"},
    **NEVER,
}


def cases() -> list[Case]:
    """The saved pages with their own fields, or without ../shared the examples with FIVE_CSS."""
    examples = sorted(ROOT.glob("examples/**/*.html"))
    return saved_pages() or [Case(it.name, it.read_bytes(), FIVE_CSS) for it in examples]
