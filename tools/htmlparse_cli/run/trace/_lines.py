"""An exchange, for a reader."""

import re
from collections.abc import Iterator

from ..._hiding import HIDDEN
from ._page import body_text, outline_of
from ._recording import Exchange
from ._secrets import Secrets

_MOST_SHOWN = 1000  # characters of a body
_MOST_SEARCHED = 8000  # for secrets, of which one may run across the end of what is shown
_DULL = """
    host accept accept-encoding accept-ranges connection keep-alive content-length date server
    transfer-encoding cache-control pragma expires last-modified etag vary content-security-policy
    strict-transport-security x-content-type-options x-frame-options x-xss-protection
""".split()


def lines_of(exchange: Exchange, secrets: Secrets) -> Iterator[str]:
    head, _, body = exchange.request.decode(errors="replace").partition("\r\n\r\n")
    start, *headers = head.split("\r\n")
    method, place = start.split(" ")[:2]
    if exchange.scheme:
        hosts = (it[5:].strip() for it in headers if it.lower().startswith("host:"))
        place = f"{exchange.scheme}://{next(hosts, '')}{place}"
    yield f"> {method} {_url(place, secrets)}"
    headers = [it for it in headers if it != "User-Agent: htmlparse_mp"]
    for line in [*_headers(headers, secrets), *_text(body, secrets)]:
        yield f">   {line}"

    status, *headers = exchange.head.decode(errors="replace").splitlines() or [""]
    if status.upper().startswith("HTTP/"):
        yield f"< {secrets.hide(status.partition(' ')[2])}"
    elif status:
        yield "< (no status line)"
    for line in [*_headers(headers, secrets), *_body(exchange, secrets)]:
        yield f"<   {line}"
    if exchange.failure:
        yield f"! {exchange.failure}"


def _url(url: str, secrets: Secrets) -> str:
    """The origin is no secret, and hiding a short password in it would give that away."""
    url = re.sub(r"^(\w+://)[^/?#]*@", rf"\1{HIDDEN}@", url)
    origin = re.match(r"(?:\w+://[^/?#]*)?", url)
    assert origin
    return origin[0] + secrets.hide(url[origin.end() :])


def _headers(lines: list[str], secrets: Secrets) -> Iterator[str]:
    for line in lines:
        name, colon, value = line.partition(":")
        word, value = name.lower(), value.strip()
        if not colon or word in _DULL or line[0].isspace():
            continue
        if word == "cookie":
            value = "; ".join(map(_cookie, re.findall(r'(?:[^;"]|"[^"]*"|")+', value)))
        elif word == "set-cookie":
            value = _cookie(value)
        elif word.endswith("authorization"):
            value = "".join(re.findall(r"^(?:Basic|Digest|Bearer) ", value)) + HIDDEN
        elif word != "www-authenticate" and secrets.is_secret_name(word):
            value = HIDDEN
        yield f"{name}: {_url(value, secrets)}"


def _cookie(text: str) -> str:
    named = re.match(r"\s*([\w.-]+=)[^=]", text)
    return (named[1] if named else "") + HIDDEN


def _body(exchange: Exchange, secrets: Secrets) -> Iterator[str]:
    text = body_text(exchange)
    if not (outline := outline_of(text)):
        yield from _text(text, secrets)
        return
    if title := " ".join(outline.title.split()):
        yield f"title: {secrets.hide(title[:_MOST_SEARCHED])[:_MOST_SHOWN]}"
    for form in outline.forms:
        what = ", ".join(filter(None, (form.selector, secrets.hide(form.target))))
        yield f"{what}: {', '.join(form.controls)}"[:_MOST_SHOWN]


def _text(text: str, secrets: Secrets) -> Iterator[str]:
    shown = " ".join(secrets.hide(text[:_MOST_SEARCHED]).split())
    if shown:
        yield shown[:_MOST_SHOWN] + "..." * (len(shown) > _MOST_SHOWN)
