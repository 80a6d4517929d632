"""A recorded request as a profile writes it, with variables in place of all that is secret."""

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote

from ._exchange import Exchange
from ._parameters import Parameter, as_json, is_multipart, one_in_query

Request = dict[str, Any]
# What to write for a value: itself, with any ${ escaped, or variables. None leaves it out.
Fill = Callable[[Parameter], str | None]

# A browser sends these by itself, and a device needs none, or gets the gateway's own.
_UNNEEDED = re.compile(
    r":.*|sec-.*|if-.*|accept.*|content-length|cookie2?|host|connection|keep-alive|user-agent|dnt"
    r"|cache-control|pragma|priority|purpose|te|upgrade.*|range|expires|proxy-.*|x-client-data"
    r"|transfer-encoding|x-devtools.*|origin|referer|content-type"
)
_FORM_TYPE = "application/x-www-form-urlencoded"
_JSON_TYPE = "application/json"
_LEFT_OUT = object()


def literal(text: str) -> str:
    return text.replace("${", "$${")


def written(exchange: Exchange, fill: Fill) -> Request:
    request: Request = {"path": path_of(exchange, fill)}
    body, kind = exchange.request_body, exchange.request_headers.get("content-type")
    if (document := as_json(body)) is not None:
        request["json"] = _in_json(document, (), fill)
    elif exchange.sends_a_form:
        request["data"] = form_data(exchange.in_body, fill)
        kind = _FORM_TYPE if is_multipart(body) else kind
    elif body:
        request["data"] = _in_text(body, fill)
    if exchange.method != ("POST" if body else "GET"):
        request["method"] = exchange.method
    headers = _headers(exchange, fill)
    if (
        body
        and kind
        and kind.partition(";")[0] != (_JSON_TYPE if "json" in request else _FORM_TYPE)
    ):
        headers = {"Content-Type": literal(kind)} | headers
    return request | ({"headers": headers} if headers else {})


def path_of(exchange: Exchange, fill: Fill) -> str:
    path = re.sub(r"[^/;]+", lambda step: _in_url(step[0], fill, False) or "", exchange.path)
    pieces = (
        piece for piece in exchange.query.split("&") if not one_in_query(piece).defeats_caches
    )
    query = "&".join(filter(None, (_in_url(piece, fill, True) for piece in pieces)))
    return "/" + path.lstrip("/") + ("?" + query if query else "")


def form_data(parameters: list[Parameter], fill: Fill) -> dict[str, str] | list[list[str]]:
    filled = ((it.name, _filled(it, fill)) for it in parameters if not it.defeats_caches)
    pairs = [[name, text] if name else [text, ""] for name, text in filled if text is not None]
    named = {name: text for name, text in pairs}
    return named if len(named) == len(pairs) else pairs


def _in_url(piece: str, fill: Fill, is_query: bool) -> str | None:
    parameter = one_in_query(piece) if is_query or "=" in piece else Parameter("", unquote(piece))
    text = _filled(parameter, fill)
    if text is None:
        return None
    if text == literal(parameter.value):
        return literal(piece)
    if not parameter.name and is_query:  # it is not decoded as a form's value would be
        text = re.sub(r"\$\{.*\}", r"${raw:\g<0>}", text)
    return f"{quote(parameter.name, '[]')}={text}" if parameter.name else text


def _filled(parameter: Parameter, fill: Fill) -> str | None:
    """A value that is itself JSON keeps all of it that is no secret."""
    if not (document := as_json(parameter.value)):
        return fill(parameter)
    filled = _in_json(document, (*parameter.within, parameter.name), fill)
    if filled == document:
        return parameter.value
    text = json.dumps(filled, ensure_ascii=False, separators=(",", ":"))
    return re.sub(r'"((?:[^"\\]|\\.)*)"', _as_json_template, text)


def _as_json_template(string: re.Match[str]) -> str:
    if number := re.fullmatch(r"\$\{literal:(.*)\}", string[1]):
        return number[1]
    return f"${{json:{string[1]}}}" if re.search(r"(?<!\$)\$\{", string[1]) else string[0]


def _in_json(value: Any, path: tuple[str, ...], fill: Fill) -> Any:
    if isinstance(value, dict):
        members = ((key, _in_json(member, (*path, key), fill)) for key, member in value.items())
        return {key: member for key, member in members if member is not _LEFT_OUT}
    if isinstance(value, list):
        items = (_in_json(item, path, fill) for item in value)
        return ["" if item is _LEFT_OUT else item for item in items]
    if value is None or isinstance(value, bool):
        return value
    given = value if isinstance(value, str) else json.dumps(value)
    text = fill(Parameter(path[-1] if path else "", given, path[:-1]))
    if text is None or isinstance(value, str):
        return _LEFT_OUT if text is None else text
    return value if text == given else f"${{literal:{text}}}"


def _in_text(body: str, fill: Fill) -> str:
    if not body.lstrip().startswith("<"):
        return fill(Parameter("", body)) or ""

    def replaced(found: re.Match[str]) -> str:
        text = fill(Parameter(found["name"], found["value"].strip()))
        if text == literal(found["value"].strip()):
            return found[0]
        return found[0].removesuffix(found["value"]) + (f"${{xml:{text}}}" if text else "")

    in_attribute = r"""\s(?!xmlns|\w+:)(?P<name>[\w.-]+)\s*=\s*["'](?P<value>[^"']+)"""
    in_element = r"<(?:[\w.-]+:)?(?P<name>[\w.-]+)[^<>]*>(?P<value>[^<]+)"
    return re.sub(in_element, replaced, re.sub(in_attribute, replaced, literal(body)))


def _headers(exchange: Exchange, fill: Fill) -> dict[str, str]:
    headers = {}
    for name, value in exchange.request_headers:
        scheme = value.partition(" ")[0].lower() if name.lower() == "authorization" else ""
        if not _UNNEEDED.fullmatch(name.lower()) and scheme not in ("basic", "digest"):
            if text := fill(Parameter(name, value)):
                headers[name] = text
    # Devices that guard against forged requests ask where a request came from.
    referer = exchange.request_headers.get("referer")
    if referer.startswith(exchange.origin + "/"):
        path = re.split("[?#;]", referer.removeprefix(exchange.origin))[0]
        headers["Referer"] = "${origin}" + (path if fill(Parameter("", path)) == path else "/")
    if exchange.request_headers.get("origin") == exchange.origin:
        headers["Origin"] = "${origin}"
    accept = exchange.request_headers.get("accept")
    if accept.startswith(_JSON_TYPE) and "*/*" not in accept:
        headers["Accept"] = _JSON_TYPE
    return headers
