"""Safari saves a POST and the GET that it led to as one entry: the GET, with the POST's body."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urljoin

from ._exchange import Exchange, Headers

LOST_PATH = "/..."  # of a POST whose form is not in the recording

_FORM = re.compile(r"<form\b([^<>]*)>((?:(?!<form\b).)*)", re.IGNORECASE | re.DOTALL)
_ACTION = re.compile(r"""\saction\s*=\s*["']?([^\s"']*)""", re.IGNORECASE)
_PASSWORD_TYPE = re.compile(r"""\stype\s*=\s*["']?password""", re.IGNORECASE)


def with_posts_apart(exchanges: list[Exchange]) -> Iterator[Exchange]:
    asking = None  # the last page that had a password input
    for each in exchanges:
        if each.method == "GET" and each.request_body:
            yield replace(
                each,
                method="POST",
                url=_posted_to(each, asking) or each.origin + LOST_PATH,
                status=302,
                headers=Headers([("Location", each.url)]),
                body=b"",
            )
            each = replace(each, request_body="")
        if "html" in each.content_type and each.password_inputs:
            asking = each
        yield each


def _posted_to(posted: Exchange, page: Exchange | None) -> str | None:
    if not page or not any(it.name in page.password_inputs for it in posted.in_body):
        return None
    forms = _FORM.findall(page.page().data.decode(errors="replace"))
    tags = [tag for tag, content in forms if _PASSWORD_TYPE.search(content)]
    with suppress(ValueError):
        if len(tags) == 1:
            action = _ACTION.search(tags[0])
            return urljoin(page.url, html.unescape(action[1]) if action else "")
    return None
