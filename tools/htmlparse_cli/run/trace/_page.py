"""What a trace shows of an HTML page: its title and its forms."""

import codecs
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from ._recording import Exchange

_HTML = re.compile(r"<(?:!doctype html|html|head|body|title|form|table|div|script|input)\b", re.I)


@dataclass
class Form:
    selector: str
    target: str = ""
    controls: list[str] = field(default_factory=list)


class Outline(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.title = ""
        self.forms: list[Form] = []
        self.passwords: list[str] = []  # that the page has filled in
        self._in_title = False
        self._form: Form | None = None
        self.feed(text.replace("<![", "<!"))  # which HTMLParser can take for a fatal error

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in reversed(attrs)}
        self._in_title = tag == "title"
        if tag == "form":
            method = given.get("method", "GET").upper()
            self._start(Form(_selector(given), f"{method} {given.get('action') or '(this page)'}"))
        elif tag in ("input", "select", "textarea", "button"):
            kind = given.get("type", "text").lower() if tag == "input" else tag
            name = given.get("name") or given.get("id") and f"#{given['id']}"
            if kind == "password":
                self.passwords.append(given.get("value", ""))
            if name:
                form = self._form or self._start(Form("outside a form"))
                form.controls.append(name if kind == "text" else f"{name} ({kind})")

    def handle_endtag(self, tag: str) -> None:
        self._in_title = False
        if tag == "form":
            self._form = None

    def handle_data(self, data: str) -> None:
        self.title += data * self._in_title

    def _start(self, form: Form) -> Form:
        self.forms.append(form)
        self._form = form
        return form


def body_text(exchange: Exchange) -> str:
    try:
        return codecs.decode(bytes(exchange.body), exchange.charset or "utf-8", "replace")
    except (LookupError, TypeError, ValueError):  # the device has named no charset that exists
        return exchange.body.decode(errors="replace")


def outline_of(text: str) -> Outline | None:
    """None unless it is HTML."""
    return Outline(text) if text.lstrip("\ufeff \t\r\n")[:1] == "<" and _HTML.search(text) else None


def _selector(attributes: dict[str, str]) -> str:
    if re.fullmatch(r"[A-Za-z_][\w-]*", attributes.get("id", "")):
        return f"form#{attributes['id']}"
    for key in ("name", "id"):
        if attributes.get(key):
            return f"form[{key}='{attributes[key]}']"
    return "form"
