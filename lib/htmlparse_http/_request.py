"""Turn a URL, headers and a body into the bytes of a request."""

from collections import OrderedDict

from ._base import UNRESERVED, HttpError, to_bytes

if False:
    from collections.abc import Iterable

    from ._base import Headers
    from ._url import Target

_TOKEN = UNRESERVED.encode()


def build_request(
    method: str, target: "Target", layers: "Iterable[Headers | None]", body: bytes | None
) -> bytes:
    """A header in a later layer replaces one of that name, in any case; None removes it."""
    if not method or to_bytes(method).lower().strip(_TOKEN):
        raise HttpError("protocol", "The method must be one word, such as PUT")
    defaults = (
        ("Host", target.authority),
        ("User-Agent", "htmlparse_mp"),
        ("Accept", "*/*"),
        ("Accept-Encoding", "identity"),
        ("Connection", "close"),
        ("Content-Type", "application/x-www-form-urlencoded"),
    )
    framing: dict[str, object] = {"Transfer-Encoding": None}
    if body is None:
        framing["Content-Length"] = framing["Content-Type"] = None
    else:
        framing["Content-Length"] = len(body)
    lines = OrderedDict()
    for layer in [OrderedDict(defaults)] + list(layers) + [framing]:
        for name, value in (layer or {}).items():
            key = to_bytes(name).lower()
            line = to_bytes(name) + b": " + to_bytes(value)
            if not key or key.strip(_TOKEN) or min(line) < 32:
                raise HttpError(
                    "protocol", "A header or cookie has a bad name, or a control character"
                )
            lines[key] = b"" if value is None else line + b"\r\n"
    start = "%s %s HTTP/1.1\r\n" % (method, target.resource)
    # One piece, because small servers often take their first read for the whole request.
    return start.encode() + b"".join(lines.values()) + b"\r\n" + (body or b"")
