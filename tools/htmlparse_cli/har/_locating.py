"""Find the field that reads a token from the reply that handed it out, and a login's form."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin, urlsplit

from htmlparse_mp import LimitError, SpecError

from .._json_tree import read_json_body, written
from .._page_stream import Page
from ._exchange import Exchange

Field = dict[str, Any]

_NAME = r"[A-Za-z_][\w.$-]*"
_LOOKED_BACK = 200
_PLACES_TRIED = 5
_FORM_KEYS = ("id", "name", "action")


def read(page: Page, field: Field) -> Any:
    with suppress(LimitError, SpecError):
        return page.extractor({"it": field}).read(page.data)["it"]
    return None


def field_for(exchange: Exchange, token: str) -> Field | None:
    if token.rpartition("/")[2].encode() not in (exchange.body or b""):  # JSON may write \/
        return None
    page = exchange.page()
    return next((field for field in _candidates(page, token) if read(page, field) == token), None)


def _candidates(page: Page, token: str) -> Iterator[Field]:
    if root := read_json_body(page.data, lambda data: data.decode(errors="replace")):
        yield from ({"json": written(path)} for path, item in root.leaves() if item.text == token)
    text = page.data.decode(errors="replace")
    if text.strip() == token:
        yield {"css": "body"}
    for found in list(re.finditer(re.escape(token), text))[:_PLACES_TRIED]:
        before = text[max(0, found.start() - _LOOKED_BACK) : found.start()]
        after = text[found.end() : found.end() + _LOOKED_BACK]
        tag = before.rpartition("<")[2] + after.partition(">")[0]
        for name in re.findall(rf"""\s(?:name|id)\s*=\s*["']?({_NAME})""", tag, re.IGNORECASE):
            yield {"input": name}
            yield {"css": f'meta[name="{name}"]', "attr": "content"}
        if variable := re.search(rf"""({_NAME})["']?\s*[=:]\s*["']?$""", before):
            yield {"js": variable[1]}
        if element := re.search(r"<([A-Za-z]\w*)>\s*$", before):
            yield {"css": element[1]}
        if (lead := re.search(r"[A-Za-z_]{2,30}[^\w<>]{1,6}$", before)) and after:
            yield {"between": [lead[0], after[0]]}


def form_of(shown: Exchange, posted: Exchange) -> tuple[str, dict[str, Any]] | None:
    """The selector and the values of the form on that page which a browser posted."""
    page = shown.page()
    attributes = {key: {"attr": key, "default": ""} for key in _FORM_KEYS}
    forms = read(page, {"each": "form", "fields": attributes}) or []
    names = {parameter.name for parameter in posted.parameters}
    for form in forms:
        with suppress(ValueError):
            if (urlsplit(urljoin(shown.url, form["action"])).path or "/") != posted.path:
                continue
            form["action"] = form["action"].partition("?")[0]
            selectors = [
                f'form[{key}{"^" * (key == "action")}="{form[key]}"]'
                for key in _FORM_KEYS
                if re.fullmatch(r"[\w./-]+", form[key])
            ]
            for selector in ["form"] if len(forms) == 1 else selectors:
                values = read(page, {"form": selector})
                if values and values.keys() <= names:
                    return selector, values
    return None
