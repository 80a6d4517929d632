"""Read a body in the chunked transfer coding, allocating nothing."""

from ._base import const

if False:
    from ._connection import Connection

_MAX_SIZE_LINE = const(1024)
_MAX_SIZE_BEFORE_DIGIT = const(0x3FFFFFF)  # so that a size stays a small int on 32 bits
_LF = const(10)
_SPACE = const(32)
_SEMICOLON = const(59)


class Chunked:
    def __init__(self, connection: "Connection", codings: list[bytes]) -> None:
        if codings.count(b"chunked") != len(codings):
            raise connection.error("unsupported", "uses a Transfer-Encoding other than chunked")
        if connection.unread:
            raise connection.error("protocol", "sent a malformed chunk")
        connection.remaining = 0
        self._connection = connection
        self._size = -1  # of the current chunk; -1 before the first

    def readinto(self, buffer: bytearray | memoryview) -> int:
        connection = self._connection
        # The last chunk has size 0. Its trailers are of no use, and are not waited for.
        if self._size and not connection.remaining:
            after_data = self._size > 0
            if after_data and self._read_size() >= 0:
                raise connection.error("protocol", "sent a malformed chunk")
            self._size = connection.remaining = self._read_size()
            if self._size < 0:
                raise connection.error("protocol", "sent a malformed chunk")
        return connection.readinto(buffer)

    def _read_size(self) -> int:
        """Read a line, and give its hexadecimal number, or -1 if it is blank."""
        size = -1
        past_digits = in_extension = False
        for _ in range(_MAX_SIZE_LINE):
            byte = self._connection.read_byte()
            if byte < 0:
                raise self._connection.cut_short()
            if byte == _LF:
                return size
            if in_extension or byte == _SEMICOLON and size >= 0:
                in_extension = True
            elif byte in (9, 13, _SPACE):
                past_digits = size >= 0
            else:
                digit = _hex_digit(byte)
                if digit < 0 or past_digits or size > _MAX_SIZE_BEFORE_DIGIT:
                    break
                size = max(size, 0) * 16 + digit
        raise self._connection.error("protocol", "sent a malformed chunk")


def _hex_digit(byte: int) -> int:
    if 48 <= byte <= 57:  # 0 to 9
        return byte - 48
    letter = (byte | 32) - 97  # from a, in either case
    return letter + 10 if 0 <= letter < 6 else -1
