"""Where else on a device a page leads. Its values are often in a frame, or another reply."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from ..har._changes import may_change
from ..har._exchange import Exchange, Headers
from ..suggest._absent import loaded
from ..suggest._survey import Survey

_NO_DEVICE = "http://saved-page.invalid/"
_LIBRARY = re.compile(r"jquery|bootstrap|angular|react|vue|prototype|md5|sha\d|lang|\.min\.", re.I)
_LONGEST_PATH = 200
_MOST_LOADED = 8
_MOST_LINKS = 100


def loaded_paths(survey: Survey, *kinds: str) -> list[str]:
    """What a browser would fetch for it. A kind is frame, redirect, request or script."""
    found = loaded(survey)
    urls = [url for kind in kinds for its, url in found if its == kind and not _LIBRARY.search(url)]
    return _harmless(survey, urls)[:_MOST_LOADED]


def linked_paths(survey: Survey) -> list[str]:
    links = survey.document.by_tag["a"][: 10 * _MOST_LINKS]
    return _harmless(survey, (link.attrs.get("href", "") for link in links))[:_MOST_LINKS]


def _harmless(survey: Survey, urls: Iterable[str]) -> list[str]:
    """The paths of those that are on the device, and do not look as if they change it."""
    own = _get(survey.document.page.url or _NO_DEVICE)
    paths: dict[str, None] = {}
    for url in urls:
        try:
            other = _get(urlsplit(urljoin(own.url, url.strip()))._replace(fragment="").geturl())
            is_own = other.origin == own.origin and len(other.target) <= _LONGEST_PATH
        except ValueError:
            continue
        if is_own and other.target != own.target and not may_change(other):
            paths[other.target] = None
    return list(paths)


def _get(url: str) -> Exchange:
    return Exchange(0, "GET", url, Headers(), "", 0, Headers(), "", None)
