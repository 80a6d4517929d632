"""Read a reply's status and headers, as leniently as devices require, and say how its body ends."""

import htmlparse_http

from ._base import UNRESERVED, const, cut_short, fault, text_if_ascii, to_bytes

if False:
    from collections.abc import Generator, Sequence
    from typing import Any

    from ._base import ReplyHeaders

_MAX_HEAD = const(16384)  # all that comes before the body
_MAX_KEPT = const(4096)  # the headers that are kept, together
_MAX_HEADER = const(2048)  # any one of them
_PIECE = const(128)  # of a line, asked for at a time
_LF = const(10)

# Sets of names, as words between spaces: one object each rather than one a name.
_KEPT = (
    b" content-type content-length content-encoding transfer-encoding"
    b" location set-cookie www-authenticate date "
)
# With no status line, these start headers too. Any other `Power: 5 W` starts the body.
_ALSO_FIRST = b" server connection cache-control pragma expires last-modified "


def read_head(
    device: str, asked: "Sequence[str]"
) -> "Generator[int, bytes, tuple[int, ReplyHeaders, bytes]]":
    """Give the final status, the headers in _KEPT or `asked`, and any of the body that was read.

    It yields how many bytes it can take, and is sent at most that many, never past a line's end.
    Empty bytes mean that the device has closed the connection.
    """
    wanted = _KEPT + to_bytes(" ".join(asked)).lower() + b" "
    status = total = kept = 0
    headers: ReplyHeaders = {}
    values = None  # of the header that a folded line would continue
    continued = False  # whether the last piece stopped short of its line's end
    while True:
        line = yield from _read_line(continued)
        total += len(line)
        text = line.strip()
        name, colon, value = text.partition(b":")
        word = b" " + name.rstrip().lower() + b" "
        if not status and text:
            status = _status(device, line)
            if not status:
                status = 200
                if not (colon and word in _KEPT + _ALSO_FIRST):
                    return status, headers, line
            line = line.lstrip()
            continued = False
        if not line:
            raise cut_short(device)
        if line == b"<" or not (text or continued) and line[-1] == _LF:
            if status >= 200:
                return status, headers, text  # any text is markup with no blank line before it
            status, headers, values = 0, {}, None  # "100 Continue" and its like
        elif continued or line[0] in (9, 32):
            if values:
                values[-1] += b" " + text
        elif colon and word in wanted:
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
            raise fault(
                device,
                "limit",
                "sent headers past a limit (%d bytes in all; of those needed, %d, and %d each)",
                _MAX_HEAD,
                _MAX_KEPT,
                _MAX_HEADER,
            )


def _status(device: str, line: bytes) -> int:
    """Give the status on a reply's first line, or 0 if that is no status line."""
    words = line.upper().split(None, 2)
    if words[0][0] < 32:  # such as a TLS alert
        raise fault(device, "protocol", "did not answer in HTTP. Does it need https://?")
    if not b"HTTP/".startswith(words[0][:5]) or len(words[0]) < 4 and line[-1] == _LF:
        return 0
    if line[-1] != _LF and len(line) < _MAX_HEADER:
        raise cut_short(device)
    code = words[1] if len(words) > 1 else b""
    if len(code) != 3 or not code.isdigit() or code < b"100":
        raise fault(device, "protocol", "sent a bad status line")
    return int(code)


def _read_line(continued: bool) -> "Generator[int, bytes, bytes]":
    """Give a line with its end, the next _MAX_HEADER bytes of one, or the `<` that starts one."""
    line = piece = yield 1
    if line != b"<" or continued:
        while piece and piece[-1] != _LF and len(line) < _MAX_HEADER:
            piece = yield min(_PIECE, _MAX_HEADER - len(line))
            line += piece
    return line


def describe(
    page: "Any",
    device: str,
    method: str,
    status: int,
    headers: "ReplyHeaders",
    asked: "Sequence[str]",
) -> None:
    """Give the page what the final reply's headers say of its body."""
    page.status, page.headers, page.charset = status, {}, None
    for spelling in asked:
        values = headers.get(to_bytes(spelling).lower())
        page.headers[spelling] = values and text_if_ascii(b", ".join(values))
    parameters = headers.get(b"content-type", [b""])[-1].lower().split(b";")
    page.content_type = _name(parameters[0])
    for parameter in parameters[1:]:
        name, _, value = parameter.partition(b"=")
        if name.strip() == b"charset":
            page.charset = page.charset or _name(value)
    if method != "HEAD" and status not in (204, 205, 304):
        if transfer := _items(headers, b"transfer-encoding"):
            page._body = htmlparse_http._chunked.Chunked(device, transfer)
        else:
            page._body.wanted = _length(device, _items(headers, b"content-length"))
    page._body.device = device
    codings = page._body.wanted and _items(headers, b"content-encoding")
    page._is_gzip = bool(codings) and htmlparse_http._gzip.is_gzip(device, codings)
    page.sized = page._body.wanted >= 0 or page._is_gzip


def _length(device: str, lengths: list[bytes]) -> int:
    if not lengths:
        return -1
    length = lengths[0]
    if not length.isdigit() or len(length) > 18 or lengths.count(length) != len(lengths):
        raise fault(device, "protocol", "sent a bad Content-Length")
    return int(length)


def _name(value: bytes) -> str | None:
    """A media type or charset, if it is one: callers may put it in a message."""
    value = value.strip(b" \t\"'")
    return value.decode() if value and not value.strip((UNRESERVED + "/+:").encode()) else None


def _items(headers: "ReplyHeaders", name: bytes) -> list[bytes]:
    """The first few items of a comma-separated header, less the `identity` that means none."""
    items = b",".join(headers.get(name, ())).lower().split(b",", 8)
    return [item.strip() for item in items if item.strip() not in (b"", b"identity")]
