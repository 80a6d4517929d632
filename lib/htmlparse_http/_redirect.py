"""Decide where a redirect leads, and what may be sent there."""

from ._base import HttpError, const, fault
from ._join import join_url
from ._url import Target, escape

if False:
    from ._base import ReplyHeaders

_MAX_REDIRECTS = const(10)
_MAX_LOCATION = const(2048)


def follow(
    source: Target,
    method: str,
    has_body: bool,
    status: int,
    headers: "ReplyHeaders",
    followed: int,
) -> "tuple[Target, str]":
    """Give the next request's target and method."""
    device = source.authority
    if followed >= _MAX_REDIRECTS:
        raise fault(
            device,
            "redirect",
            "redirected more than %d times. Does it need a login?",
            _MAX_REDIRECTS,
        )
    location = headers.get(b"location", [b""])[0]
    if not location:
        raise fault(device, "redirect", "answered %d with no Location", status)
    # Escaping triples a byte, so count before doing it.
    if len(location) + 2 * sum(not 32 < byte < 127 for byte in location) > _MAX_LOCATION:
        raise fault(device, "limit", "redirected to a URL of over %d bytes", _MAX_LOCATION)
    try:
        target = Target(join_url(source.origin + source.resource, escape(location)))
    except HttpError:
        raise fault(device, "redirect", "redirected to something that is no http(s) URL")
    if len(target.resource) > _MAX_LOCATION:
        raise fault(device, "limit", "redirected to a URL of over %d bytes", _MAX_LOCATION)
    if status < 307:
        return target, method if method == "HEAD" else "GET"
    if (has_body or method not in ("GET", "HEAD")) and target.origin != source.origin:
        raise fault(
            device,
            "redirect",
            "wants the form sent on to %s. If you trust that, post there",
            target.origin,
        )
    return target, method
