"""Requests that are more than a GET of a fixed URL: variables, data, headers and cookies."""

import binascii
import hashlib
import json

import htmlparse_http as http  # a name imported from it would keep its module on the heap

from ._device import Device, DeviceError

if False:
    from typing import Any

    from ._values import Values


class ScriptedDevice(Device):
    url: str
    variables: "Values"  # the credentials, and the fields of the login
    _last_url = ""

    def open(self, target: "Any", values: "Values") -> "Any":
        page = self.session.get(target) if isinstance(target, str) else self._send(target, values)
        self._last_url = page.url  # what a form's action, or a link, is relative to
        return page

    def _send(self, target: "Any", values: "Values") -> "Any":
        path, post, data, headers, cookies, submits = target
        known = dict(self.variables)
        known.update(values)
        if submits:  # the form that the request before has read
            form = _lookup(known, "form")
            for name in form:
                known["form." + name] = form[name]
            path = known["form_action"] or ""
        url = http.join_url(self._last_url or self.url, self._expand(path, known, True))
        if _origin(url) != _origin(self.url):
            raise DeviceError("url", "the page leads to %s, not to the device's url" % _origin(url))
        for name, value in cookies:
            self.session.cookies[name] = self._expand(value, known)
        headers = {name: self._expand(value, known) for name, value in headers}
        if isinstance(data, list):
            data = [(name, self._expand(value, known)) for name, value in data]
            if submits:
                typed = dict(data)
                data = [pair for pair in form.items() if pair[0] not in typed] + data
        else:
            data = self._expand(data, known)
        if post:
            return self.session.post(url, data, headers)
        if data:
            url = url.partition("#")[0]
            if submits:
                url = url.partition("?")[0]  # as in a browser
            url += ("&" if "?" in url else "?") + http.encode_form(data)
        return self.session.get(url, headers)

    def _expand(self, template: "Any", known: "Values", in_url: bool = False) -> str:
        """Fill in what _templates compiled. In a URL, a value cannot change the structure."""
        if isinstance(template, str):
            return template
        text = ""
        for part in template:
            if not isinstance(part, str):
                function, argument = part
                if callable(function):
                    part = str(function(known))
                elif function:
                    part = _apply(function, self._expand(argument, known))
                elif argument.startswith("cookie."):
                    part = str(_lookup(self.session.cookies, argument[7:]))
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
