"""Name a mistake in a config's login, once a poll has failed by it.

This looks at a login page by itself, roughly, since an Extractor for that would take heap from
every config that has no mistake. What it finds only ever chooses a message.
"""

from .._system import const
from .poll import DeviceError

if False:
    from collections.abc import Generator
    from typing import Any

    from .poll import Device, Request, Steps

    Inputs = list[tuple[str, str]]  # names and types

_MOST_INPUTS = const(16)
_LONGEST_TAG = const(512)
_LONGEST_NAME = const(60)


def check_for_login(device: "Device", request: "Request") -> "Steps":
    """Raises if the page, which some field was not found on, is a login page or has led to one."""
    names = [] if request[1] is None else device.extractors.names(request[1])
    names = [name for name in names if name not in device.optional]
    missing = sum(device.error_kinds.get(name) == "not_found" for name in names)
    if not device.redirected:
        url = request[0]
        if isinstance(url, str) and 0 < missing == len(names):
            if _asks_for_password((yield from _inputs(device, url))):
                raise DeviceError("login", 'the device asks for a password: give it a "login"')
        device.no_login_at = url if isinstance(url, str) else "/"
        return
    url = device.last_url
    if not missing or missing * 2 < len(names) or url == device.no_login_at:
        return
    place = url.partition("?")[0]  # a query may be secret
    file = place.rstrip("/").rpartition("/")[2].lower()
    if not any(word in file for word in ("login", "logon", "signin")):
        if missing < len(names):
            return
        if not (_is_own(device, url) and _asks_for_password((yield from _inputs(device, url)))):
            device.no_login_at = url
            return
    raise DeviceError(
        "login", 'the device redirects to a login page, %s: give it a "login"' % place[:200]
    )


def cause_of(
    device: "Device", error: DeviceError, shown_at: str
) -> "Generator[Any, Any, DeviceError]":
    """The error of a refused login, or a better one if its credentials went under wrong names.

    `shown_at` is where the device may have shown its login page in place of a page.
    """
    before: "Any" = None
    for request in () if error.kind == "redirect" else device.login:
        target = request[0]
        if not isinstance(target, str) and isinstance(target[2], dict):
            sent = [name for name, template in target[2]["pairs"] if _is_credential(template)]
            root = device.variables["origin"] + "/"
            for page in [before] if target[5] else [shown_at.partition("?")[0], root]:
                may_look = sent and page and _is_own(device, page)
                inputs = (yield from _inputs(device, page)) if may_look else []
                if _asks_for_password(inputs):
                    cause = _complaint(sent, inputs)
                    return DeviceError(error.kind, cause, error.status) if cause else error
        before = target
    return error


def _complaint(sent: "list[str]", inputs: "Inputs") -> "str | None":
    names = [name for name, _ in inputs]
    strangers = " or ".join('"%s"' % name for name in sent if name not in names)
    typed = [name for name, kind in inputs if name and kind not in ("hidden", "submit", "button")]
    if not (strangers and typed) or len(inputs) == _MOST_INPUTS:
        return None
    return (
        'the login page has no input %s, but has %s: correct the names in "data", unless'
        " the page's script renames them" % (strangers, ", ".join(typed))
    )


def _is_credential(template: "Any") -> bool:
    """As it was typed: what a script computes, it may send under any name."""
    if isinstance(template, str) or len(template) != 1:
        return False
    return not template[0][0] and template[0][1] in ("user", "password")


def _asks_for_password(inputs: "Inputs") -> bool:
    return any(kind == "password" for _, kind in inputs)


def _is_own(device: "Device", target: "Any") -> bool:
    return not isinstance(target, str) or target.startswith(device.session._home + "/")


def _inputs(device: "Device", target: "Any") -> "Generator[Any, Any, Inputs]":
    """Steps that give those of a page, or none if it cannot be read."""
    inputs: "Inputs" = []

    def look() -> "Any":
        with device._open(target, {}) as page:
            buffer, rest = bytearray(256), b""
            while len(inputs) < _MOST_INPUTS and (count := page.readinto(buffer)):
                *tags, rest = (rest[:_LONGEST_TAG] + buffer[:count]).split(b"<")
                inputs.extend(_input(tag) for tag in tags if tag[:5].lower() == b"input")
            if rest[:5].lower() == b"input":
                inputs.append(_input(rest))
            del inputs[_MOST_INPUTS:]
            return page

    outcome = yield (look, None), {}
    if isinstance(outcome, BaseException) and not isinstance(outcome, Exception):
        raise outcome  # such as Ctrl-C
    return inputs


def _input(tag: bytes) -> "tuple[str, str]":
    tag = b" ".join(tag.partition(b">")[0].split()).replace(b" =", b"=").replace(b"= ", b"=")
    return _attribute(tag, b" name="), _attribute(tag, b" type=").lower()


def _attribute(tag: bytes, start: bytes) -> str:
    at = tag.lower().find(start)
    value = tag[at + len(start) :] if at >= 0 else b""
    quote = value[:1] if value[:1] in (b'"', b"'") else b""
    value = value[len(quote) :].partition(quote or b" ")[0][:_LONGEST_NAME]
    return "".join(chr(byte) if 32 <= byte < 127 else "?" for byte in value)
