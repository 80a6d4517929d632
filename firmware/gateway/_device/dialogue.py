"""A device with conditions on its requests, or with values in its replies' headers.

A request may have a third item, a dict:

    if        the variable that must have a value, or else the request is left out
    headers   the number of the Extractor for its header fields
    expect    which request of the login it is, if it has a field named EXPECT
"""

import io
import json

from .._system import const
from .poll import LOGIN_PAGE, Device, DeviceError, is_no

if False:
    from collections.abc import Sequence
    from typing import Any

    from .._values import Values
    from .poll import Errors, Request, Steps

EXPECT = const("expect")


class Dialogue(Device):
    def listen(
        self, headers: "Sequence[str]", variables: "Sequence[str]", tokens: "Sequence[str]"
    ) -> None:
        """Of these `headers`, some are `variables`. Later fields renew the login's `tokens`."""
        self._header_variables, self._tokens = variables, tokens
        self._heard: "dict[str, bytes]" = {}  # in the replies to the latest request
        if headers:
            self.session.reply_headers = tuple(headers)
            self._headers = headers
            self.session._on_head = self._hear

    def read(self, request: "Request", values: "Values", errors: "Errors") -> "Steps":
        more = request[2] if len(request) > 2 else {}
        self._renew_tokens(values, errors)
        if "if" in more:
            condition = values.get(more["if"], self.variables.get(more["if"]))
            if is_no(condition) or condition == "":
                return
        self._heard.clear()
        try:
            yield from Device.read(self, request, values, errors)
        except DeviceError as error:
            for name in self._header_fields(more):
                values[name], errors[name], self.error_kinds[name] = None, str(error), error.kind
            raise
        if "headers" in more:
            yield from Device.read(self, (self._headers_as_page, more["headers"]), values, errors)
            for name in self._header_fields(more):
                if name in errors and self.error_kinds[name] == "not_found":
                    errors[name] = name + ": the answer has no such header"
        self._renew_tokens(values, errors)
        if "expect" in more and is_no(values.pop(EXPECT)):
            # The field's own sentence is left out, since it may quote a token.
            if EXPECT in errors and self.error_kinds[EXPECT] in ("cut", "limit", "charset"):
                raise DeviceError("truncated", "%s: the answer could not be read" % more["expect"])
            message = '%s: the answer is not what "expect" asks for: check auth'
            raise DeviceError("auth", message % more["expect"])

    def _hear(self, head: "dict[bytes, list[bytes]]") -> None:
        for name in self._headers:
            if lines := head.get(name.encode()):
                value = self._heard[name] = b", ".join(lines)
                if name in self._header_variables:
                    is_ascii = max(value + b" ") < 128
                    self.variables["header." + name] = value.decode() if is_ascii else value

    def _header_fields(self, more: "dict[str, Any]") -> "list[str]":
        names = self.extractors.names(more["headers"]) if "headers" in more else []
        return [name for name in names if name != LOGIN_PAGE]

    def _headers_as_page(self) -> "_Page":
        members = [
            json.dumps(name).encode() + b':"' + _escaped(value) + b'"'
            for name, value in self._heard.items()
        ]
        return _Page(self.last_url, b"{" + b",".join(members) + b"}")

    def _renew_tokens(self, values: "Values", errors: "Errors") -> None:
        """An answer that lacks a token leaves the last one in force."""
        for name in self._tokens if values is not self.variables else ():
            errors.pop(name, None)
            if (token := values.pop(name, None)) is not None:
                self.variables[name] = token


def _escaped(value: bytes) -> bytes:
    return value.replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\t", b"\\t")


class _Page:
    def __init__(self, url: str, body: bytes) -> None:
        self.url = url
        self.readinto = io.BytesIO(body).readinto

    def __enter__(self) -> "_Page":
        return self

    def __exit__(self, *_: object) -> None:
        pass
