"""Read a reply's status and headers, as leniently as devices require, and open its body."""

from ._base import UNRESERVED, const
from ._page import Page

if False:
    from ._connection import Connection
    from ._page import Body

    ReplyHeaders = dict[bytes, list[bytes]]

_MAX_HEAD = const(16384)  # all that comes before the body
_MAX_KEPT = const(4096)  # the headers in _KEPT, together
_MAX_HEADER = const(2048)  # any one of them
_LF = const(10)
_LESS_THAN = const(60)

# Sets of names, as words between spaces: one object each rather than one a name.
_KEPT = (
    b" content-type content-length content-encoding transfer-encoding"
    b" location set-cookie www-authenticate date "
)
# With no status line, these start headers too. Any other `Power: 5 W` starts the body.
_ALSO_FIRST = b" server connection cache-control pragma expires last-modified "


def read_head(connection: "Connection") -> "tuple[int, ReplyHeaders]":
    """Give the final status, and the values of the headers in _KEPT by lower-case name."""
    status = total = kept = 0
    headers: ReplyHeaders = {}
    values = None  # of the header that a folded line would continue
    continued = False  # whether the last piece stopped short of its line's end
    while True:
        line = _read_line(connection, continued)
        total += len(line)
        text = line.strip()
        name, colon, value = text.partition(b":")
        word = b" " + name.rstrip().lower() + b" "
        if not status and text:
            status = _status(connection, line)
            if not status:
                status = 200
                if not (colon and word in _KEPT + _ALSO_FIRST):
                    connection.unread = line
                    return status, headers
            line = line.lstrip()
            continued = False
        if not line:
            raise connection.cut_short()
        if line == b"<" or not (text or continued) and line[-1] == _LF:
            if status >= 200:
                connection.unread = text  # markup with no blank line before it
                return status, headers
            status, headers, values = 0, {}, None  # "100 Continue" and its like
        elif continued or line[0] in (9, 32):
            if values:
                values[-1] += b" " + text
        elif colon and word in _KEPT:
            values = headers.setdefault(word.strip(), [])
            values.append(value.strip())
        else:
            values = None
        continued = line[-1] != _LF
        if values:
            kept += len(line)
        too_long = values and (
            continued and len(line) == _MAX_HEADER or len(values[-1]) > _MAX_HEADER
        )
        if too_long or kept > _MAX_KEPT or total > _MAX_HEAD:
            raise connection.error(
                "limit",
                "sent headers past a limit (%d bytes in all; of those needed, %d, and %d each)",
                _MAX_HEAD,
                _MAX_KEPT,
                _MAX_HEADER,
            )


def _status(connection: "Connection", line: bytes) -> int:
    """Give the status on a reply's first line, or 0 if that is no status line."""
    words = line.upper().split(None, 2)
    if words[0][0] < 32:  # such as a TLS alert
        raise connection.error("protocol", "did not answer in HTTP. Does it need https://?")
    if not b"HTTP/".startswith(words[0][:5]) or len(words[0]) < 4 and line[-1] == _LF:
        return 0
    if line[-1] != _LF and len(line) < _MAX_HEADER:
        raise connection.cut_short()
    code = words[1] if len(words) > 1 else b""
    if len(code) != 3 or not code.isdigit() or code < b"100":
        raise connection.error("protocol", "sent a bad status line")
    return int(code)


def _read_line(connection: "Connection", continued: bool) -> bytes:
    """Give a line with its end, the next _MAX_HEADER bytes of one, or the `<` that starts one."""
    line = bytearray()
    while len(line) < _MAX_HEADER:
        byte = connection.read_byte()
        if byte < 0:
            break
        line.append(byte)
        if byte == _LF or byte == _LESS_THAN and len(line) == 1 and not continued:
            break
    return bytes(line)


def open_page(
    connection: "Connection", url: str, status: int, headers: "ReplyHeaders", max_body: int
) -> Page:
    page = Page(connection, _open_body(connection, status, headers), max_body)
    page.sized = connection.remaining >= 0 or page._body is not connection
    page.url = url
    page.status = status
    parameters = headers.get(b"content-type", [b""])[-1].lower().split(b";")
    page.content_type = _name(parameters[0])
    for parameter in parameters[1:]:
        name, _, value = parameter.partition(b"=")
        if name.strip() == b"charset":
            page.charset = page.charset or _name(value)
    return page


def _name(value: bytes) -> str | None:
    """A media type or charset, if it is one: callers may put it in a message."""
    value = value.strip(b" \t\"'")
    return value.decode() if value and not value.strip((UNRESERVED + "/+:").encode()) else None


def _open_body(connection: "Connection", status: int, headers: "ReplyHeaders") -> "Body":
    body: Body = connection
    transfer = _items(headers, b"transfer-encoding")
    lengths = _items(headers, b"content-length")
    if status in (204, 205, 304):
        connection.remaining = 0
    elif transfer:
        from ._chunked import Chunked

        body = Chunked(connection, transfer)
    elif lengths:
        length = lengths[0]
        if not length.isdigit() or len(length) > 18 or lengths.count(length) != len(lengths):
            raise connection.error("protocol", "sent a bad Content-Length")
        connection.remaining = int(length)
    codings = _items(headers, b"content-encoding")
    if codings and (connection.remaining or body is not connection):
        from ._gzip import decoded

        body = decoded(connection, body, codings)
    return body


def _items(headers: "ReplyHeaders", name: bytes) -> list[bytes]:
    """The first few items of a comma-separated header, less the `identity` that means none."""
    items = b",".join(headers.get(name, ())).lower().split(b",", 8)
    return [item.strip() for item in items if item.strip() not in (b"", b"identity")]
