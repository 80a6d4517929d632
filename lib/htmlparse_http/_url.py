"""Take a URL apart (RFC 3986). No message quotes the URL, which may hold a password."""

from ._base import DIGITS, UNRESERVED, HttpError, to_bytes

_PLAIN = (UNRESERVED + UNRESERVED.upper()).encode()


class Url:
    """The parts of a URL as written, escapes included. A part that is absent is None."""

    def __init__(self, url: str) -> None:
        self.scheme: str | None = None
        self.user: str | None = None
        self.password: str | None = None
        self.host: str | None = None
        self.port: int | None = None
        self.scheme, authority, self.path, self.query, self.fragment = components(url)
        if authority is None:
            return
        login, at, host = authority.rpartition("@")
        if at:
            self.user, self.password = _cut(login, ":")
        if host.startswith("["):
            host, rest = _cut(host[1:], "]")
            before_port, port = _cut(rest or "", ":")
            malformed = rest is None or before_port or ":" not in host
        else:
            host, port = _cut(host, ":")
            malformed = False
        if port:
            if len(port) > 5 or port.strip(DIGITS) or int(port) > 65535:
                malformed = True
            else:
                self.port = int(port)
        if malformed or to_bytes(host).strip(_PLAIN + b":%"):
            raise HttpError(
                "url", "The URL has a bad host or port. Percent-encode any / ? or # in a password"
            )
        self.host = host.lower()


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


def split_url(url: str) -> Url:
    """Give the `scheme`, `user`, `password`, `host`, `port`, `path`, `query` and `fragment`."""
    return Url(url)


def components(url: str) -> "tuple[str | None, str | None, str, str | None, str | None]":
    """Give the scheme, authority, path, query and fragment."""
    url = url.strip(" \t\r\n")
    if url and min(url) < " ":
        raise HttpError("url", "The URL has a line break or other control character")
    url, fragment = _cut(url, "#")
    url, query = _cut(url, "?")
    scheme = authority = None
    name, rest = _cut(url, ":")
    if rest is not None and name[:1].isalpha() and not to_bytes(name).strip(_PLAIN + b"+"):
        scheme, url = name.lower(), rest
    if url.startswith("//"):
        authority, slash, url = url[2:].partition("/")
        url = slash + url
    return scheme, authority, url, query, fragment


def quote(text: str | bytes, safe: str = "") -> str:
    """Percent-encode all but letters, digits, `-._~` and the ASCII characters in `safe`.

    A str is taken as UTF-8. Bytes are taken as they are, so they can be in a page's own charset.
    """
    plain = _PLAIN + safe.encode()
    data = to_bytes(text)
    if not data.strip(plain) and max(data + b" ") < 128:
        return data.decode()  # the usual case, and far quicker
    quoted = bytearray()
    for byte in data:
        character = bytes((byte,))
        quoted.extend(character if byte < 128 and character in plain else b"%%%02X" % byte)
    return quoted.decode()


def _cut(text: str, mark: str) -> "tuple[str, str | None]":
    before, found, after = text.partition(mark)
    return before, after if found else None
