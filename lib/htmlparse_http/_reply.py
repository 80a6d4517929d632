"""Read a reply's status and headers, as leniently as devices require."""

from ._base import const

if False:
    from ._connection import Connection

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
