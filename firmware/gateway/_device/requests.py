"""Requests that are more than a GET of a fixed URL: variables, data, headers and cookies."""

import binascii
import hashlib
import json

import htmlparse_http as http  # a name imported from it would keep its module on the heap

from .. import _overlay
from .._system import const
from .poll import DeviceError

if False:
    from typing import Any

    from .._values import Values
    from .poll import Device

_FORMS = const("gateway._device.forms")
_FUNCTIONS = const("gateway._device.functions")
_IN_URL = const("!#$%&'()*+,/:;=?@[]^{|}")


def fill_in(
    device: "Device", target: "Any", values: "Values", acts: bool = False
) -> "tuple[str, str, Any, dict[str, Any]]":
    """The arguments of the session's `request`, to be called once this module is unloaded."""
    path, method, data, headers, cookies, submits = target[:6]
    known = dict(device.variables)
    known.update(values)
    if submits:  # the form that the request before has read
        form = known["form"]
        known["form"] = _overlay.call(_FORMS, "texts_of", form)
        for name, value in known["form"].items():
            known["form." + name] = value

    def expand(template: "Any", in_url: bool = False) -> "Any":
        return _expand(template, known, device, in_url)

    for name, template, stays in target[6:]:  # the named values
        known[name] = _as_text(expand(template) or b"")
        if stays:
            values[name] = known[name]
    url = device.last_url or device.url
    headers = {name: expand(value) for name, value in headers}
    if isinstance(data, dict):
        data = [(name, expand(value)) for name, value in data["pairs"]]
    else:
        data = expand(data) or b""
    if submits:
        given = [name.lower() for name in headers]
        if "referer" not in given:
            headers["Referer"] = url
        url, own_method, enctype, data = _overlay.call(_FORMS, "submit", form, data, url, acts)
        method = method or ("POST" if own_method == b"post" else "GET")
        data, kind = _overlay.call(_FORMS, "body_of", data, enctype * (method == "POST"))
        if kind and "content-type" not in given:
            headers["Content-Type"] = kind
    else:
        url = http.join_url(url, http.quote(expand(path, True).strip(), _IN_URL))
    if origin_of(url) != origin_of(device.url):
        raise DeviceError("url", "the page leads to %s, not to the device's url" % origin_of(url))
    for name, value in cookies:
        if (value := expand(value)) is not None:
            device.session.cookies[name] = value if max(value + b" ") > 127 else value.decode()
    if method != "GET":
        return method, url, data, headers
    url = url.partition("#")[0]
    if submits:
        url = url.partition("?")[0] + "?" + data.decode()  # as in a browser
    elif data:
        url += ("&" if "?" in url else "?") + http.encode_form(data)
    return method, url, None, headers


def _expand(template: "Any", known: "Values", device: "Device", in_url: bool) -> "Any":
    """Fill in what _config/templates.py compiled. In a URL, a value cannot change the structure.

    It gives bytes, since a cookie need not be text; or None for what is not to be sent.
    """
    if template is True or template is None:  # True: a form's control that stays as it is
        return template
    if isinstance(template, str):
        return template.encode()
    text = b""
    for part in template:
        if not isinstance(part, str):
            function, argument = part
            if function in ("hook", "call"):
                given = []
                for it in argument[1:]:
                    given.append(_expand(it, known, device, False) or b"")
                if function == "hook":
                    part = device.hook[argument[0]](known, *map(_as_text, given))
                else:
                    part = _overlay.load(_FUNCTIONS).call(device, argument[0], given)
            elif function == "or":
                if (part := _first(argument, known, device)) is None:
                    return None
            elif function:
                part = _apply(function, _expand(argument, known, device, False) or b"")
            elif argument.startswith("cookie."):
                part = _lookup(device.session.cookies, argument[7:])
            elif (part := _lookup(known, argument)) == () and argument == "value":
                if len(template) == 1:
                    return None
                part = ""
            if device.on_computed and function:
                device.on_computed(argument[0] if function == "call" else function, part)
            if in_url and function not in ("raw", "url"):
                part = http.quote(part)
        text += part if isinstance(part, bytes) else str(part).encode()
    return text


def _first(choices: "list[Any]", known: "Values", device: "Device") -> "Any":
    for choice in choices[:-1]:
        try:
            return _expand(choice, known, device, False)
        except DeviceError as error:
            if error.kind != "missing":
                raise
    return _expand(choices[-1], known, device, False)


def _as_text(value: bytes) -> "str | bytes":
    try:
        return value.decode()
    except UnicodeError:
        return value


def _lookup(known: "Values", name: str) -> "Any":
    if known.get(name) is None:
        raise DeviceError("missing", 'a request needs "%s", which the device did not send' % name)
    return known[name]


def _apply(function: str, data: bytes) -> "str | bytes":
    if function == "raw":
        return data
    if function == "url":
        return http.quote(data)
    if function == "base64":
        return binascii.b2a_base64(data).strip()
    if function in ("upper", "lower"):
        return data.upper() if function == "upper" else data.lower()
    if function.endswith("xml"):
        for mark in "&<>\"'":
            data = data.replace(mark.encode(), b"&#%d;" % ord(mark))
        return data
    if function.endswith("json"):
        try:
            quoted = json.dumps(data.decode())
            return quoted if function == "json" else quoted[1:-1]
        except UnicodeError:
            raise DeviceError("protocol", "${json:...} was given a cookie that is not UTF-8")
    return binascii.hexlify(hash_named(function)(data).digest())


def hash_named(name: str) -> "Any":
    if hasattr(hashlib, name):
        return getattr(hashlib, name)
    if name == "md5":
        http._md5.on_block = _overlay.feed
        return http._md5.Md5
    raise DeviceError("unsupported", "this firmware has no %s: install a standard build" % name)


def origin_of(url: str) -> str:
    parts = http.split_url(url)
    if not parts.host:
        return "a %s: link" % parts.scheme
    usual_port = 443 if parts.scheme == "https" else 80
    return "%s://%s:%d" % (parts.scheme, parts.host, parts.port or usual_port)
