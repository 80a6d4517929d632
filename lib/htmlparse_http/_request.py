"""Turn a URL, headers and a body into the bytes of a request."""

from collections import OrderedDict

from ._base import UNRESERVED, HttpError, to_bytes
from ._url import Url, quote

if False:
    from collections.abc import Iterable, Mapping

    Headers = Mapping[str, object]


class Target:
    """Where a request goes. Of its attributes, `login` and `resource` may be secret."""

    def __init__(self, text: str) -> None:
        url = Url(text)
        if url.scheme not in ("http", "https") or not url.host:
            raise HttpError("url", "The URL must start with http:// or https:// and a host")
        # In `me:P@ss#1@host`, part of the password passes for a host, which messages would name.
        after_host = url.path + (url.query or "") + (url.fragment or "")
        if url.password is not None and "." not in url.host and "@" in after_host:
            raise HttpError("url", "Percent-encode any / ? or # in a password, and any later @")
        self.secure = url.scheme == "https"
        usual_port = 443 if self.secure else 80
        self.host = url.host.replace("%25", "%")  # the zone of an IPv6 address
        self.port = usual_port if url.port is None else url.port
        self.authority = "[%s]" % url.host if ":" in url.host else url.host
        if self.port != usual_port:
            self.authority += ":%d" % self.port
        self.origin = "%s://%s" % (url.scheme, self.authority)
        query = "" if url.query is None else "?" + url.query
        self.resource = escape((url.path or "/") + query)
        self.login = (url.user or "", url.password or "") if url.user or url.password else None


def escape(url: str | bytes) -> str:
    """Percent-encode what cannot stand in a request line, and leave existing escapes alone."""
    return quote(url, "!#$%&'()*+,/:;=?@[]^{|}")


def build_request(target: Target, layers: "Iterable[Headers | None]", body: bytes | None) -> bytes:
    """A header in a later layer replaces one of that name, in any case; None removes it."""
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
            if not key or key.strip(UNRESERVED.encode()) or min(line) < 32:
                raise HttpError(
                    "protocol", "A header or cookie has a bad name, or a control character"
                )
            lines[key] = b"" if value is None else line + b"\r\n"
    start = "%s %s HTTP/1.1\r\n" % ("GET" if body is None else "POST", target.resource)
    # One piece, because small servers often take their first read for the whole request.
    return start.encode() + b"".join(lines.values()) + b"\r\n" + (body or b"")
