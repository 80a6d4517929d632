"""Decide where a redirect leads, and what may be sent there."""

from ._base import HttpError, const
from ._join import join_url
from ._request import Target, escape

if False:
    from ._connection import Connection
    from ._reply import ReplyHeaders

_MAX_REDIRECTS = const(10)
_MAX_LOCATION = const(2048)


def follow(
    connection: "Connection",
    source: Target,
    body: bytes | None,
    status: int,
    headers: "ReplyHeaders",
    followed: int,
) -> "tuple[Target, bytes | None]":
    """Give the next request's target and body. With no body it is a GET."""
    if followed >= _MAX_REDIRECTS:
        raise connection.error(
            "redirect", "redirected more than %d times. Does it need a login?", _MAX_REDIRECTS
        )
    location = headers.get(b"location", [b""])[0]
    if not location:
        raise connection.error("redirect", "answered %d with no Location", status)
    # Escaping triples a byte, so count before doing it.
    if len(location) + 2 * sum(not 32 < byte < 127 for byte in location) > _MAX_LOCATION:
        raise connection.error("limit", "redirected to a URL of over %d bytes", _MAX_LOCATION)
    try:
        target = Target(join_url(source.origin + source.resource, escape(location)))
    except HttpError:
        raise connection.error("redirect", "redirected to something that is no http(s) URL")
    if len(target.resource) > _MAX_LOCATION:
        raise connection.error("limit", "redirected to a URL of over %d bytes", _MAX_LOCATION)
    if status < 307:
        return target, None
    if body is not None and target.origin != source.origin:
        raise connection.error(
            "redirect", "wants the form sent on to %s. If you trust that, post there", target.origin
        )
    return target, body
