"""Requests that are more than a GET of a fixed URL: variables, data, headers and cookies."""

import binascii
import hashlib
import json

import htmlparse_http as http  # a name imported from it would keep its module on the heap

from .poll import DeviceError

if False:
    from collections.abc import Callable
    from typing import Any

    from .._values import Values
    from .poll import Device


def fill_in(
    device: "Device", target: "Any", values: "Values"
) -> "tuple[Callable[..., Any], tuple[Any, ...]]":
    """The session's method and its arguments, to be called once this module is unloaded."""
    path, post, data, headers, cookies, submits = target
    session = device.session
    known = dict(device.variables)
    known.update(values)
    if submits:  # the form that the request before has read
        form = _lookup(known, "form")
        for name in form:
            known["form." + name] = form[name]
        path = known["form_action"] or ""

    def expand(template: "Any", in_url: bool = False) -> str:
        return _expand(template, known, device, in_url)

    url = http.join_url(device.last_url or device.url, expand(path, True))
    if _origin(url) != _origin(device.url):
        raise DeviceError("url", "the page leads to %s, not to the device's url" % _origin(url))
    for name, value in cookies:
        session.cookies[name] = expand(value)
    headers = {name: expand(value) for name, value in headers}
    if isinstance(data, dict):
        data = [(name, expand(value)) for name, value in data["pairs"]]
        if submits:
            typed = dict(data)
            data = [pair for pair in form.items() if pair[0] not in typed] + data
    else:
        data = expand(data)
    if post:
        return session.post, (url, data, headers)
    if data:
        url = url.partition("#")[0]
        if submits:
            url = url.partition("?")[0]  # as in a browser
        url += ("&" if "?" in url else "?") + http.encode_form(data)
    return session.get, (url, headers)


def _expand(template: "Any", known: "Values", device: "Device", in_url: bool) -> str:
    """Fill in what _config/templates.py compiled. In a URL, a value cannot change the structure."""
    if isinstance(template, str):
        return template
    text = ""
    for part in template:
        if not isinstance(part, str):
            function, argument = part
            if function == "hook":
                part = str(device.hook[argument](known))
            elif function:
                part = _apply(function, _expand(argument, known, device, False))
            elif argument.startswith("cookie."):
                part = str(_lookup(device.session.cookies, argument[7:]))
            else:
                part = str(_lookup(known, argument))
            if in_url and function not in ("raw", "url"):
                part = http.quote(part)
        text += part
    return text


def _lookup(known: "Values", name: str) -> "Any":
    if known.get(name) is None:
        raise DeviceError("missing", 'a request needs "%s", which the device did not send' % name)
    return known[name]


def _apply(function: str, text: str) -> str:
    if function == "raw":
        return text
    if function == "upper":
        return text.upper()
    if function == "url":
        return http.quote(text)
    if function == "json":
        return json.dumps(text)
    if function == "base64":
        return binascii.b2a_base64(text.encode()).decode().strip()
    if not hasattr(hashlib, function):
        raise DeviceError(
            "unsupported", "this firmware has no %s: install 1.27 or later" % function
        )
    return binascii.hexlify(getattr(hashlib, function)(text.encode()).digest()).decode()


def _origin(url: str) -> str:
    parts = http.split_url(url)
    if not parts.host:
        return "a %s: link" % parts.scheme
    usual_port = 443 if parts.scheme == "https" else 80
    return "%s://%s:%d" % (parts.scheme, parts.host, parts.port or usual_port)
