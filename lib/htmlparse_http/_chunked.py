"""A body in the chunked transfer coding. No I/O, and no allocation."""

from ._base import const, cut_short, fault

if False:
    from ._base import Buffer

_MAX_SIZE_LINE = const(1024)
_MAX_SIZE_BEFORE_DIGIT = const(0x3FFFFFF)  # so that a size stays a small int on 32 bits
_LF = const(10)
_SPACE = const(32)
_SEMICOLON = const(59)

_IN_SIZE = const(0)
_AFTER_SIZE = const(1)
_IN_EXTENSION = const(2)
_IN_DATA = const(3)
_AFTER_DATA = const(4)


class Chunked:
    """A Body that wants the lines between chunks a byte at a time, and no data with them."""

    def __init__(self, device: str, codings: list[bytes]) -> None:
        if codings.count(b"chunked") != len(codings):
            raise fault(device, "unsupported", "uses a Transfer-Encoding other than chunked")
        self.device = device
        self.wanted = 1
        self._state = _IN_SIZE
        self._size = -1  # until its first digit
        self._line_length = 0

    def accept(self, buffer: "Buffer", count: int) -> int:
        if not count:
            raise cut_short(self.device)
        if self._state == _IN_DATA:
            self.wanted -= count
            if not self.wanted:
                self._state, self.wanted = _AFTER_DATA, 1
            return count
        self._line_length += 1
        if self._line_length > _MAX_SIZE_LINE or not self._accept_in_line(buffer[0]):
            raise fault(self.device, "protocol", "sent a malformed chunk")
        return 0

    def _accept_in_line(self, byte: int) -> bool:
        state, size = self._state, self._size
        if byte == _LF:
            self._size, self._line_length = -1, 0
            if state == _AFTER_DATA:
                self._state = _IN_SIZE
                return True
            # The last chunk has size 0. Its trailers are of no use, and are not waited for.
            self._state, self.wanted = _IN_DATA, size
            return size >= 0
        if state == _IN_EXTENSION or byte == _SEMICOLON and size >= 0:
            self._state = _IN_EXTENSION
        elif byte in (9, 13, _SPACE):
            if size >= 0:
                self._state = _AFTER_SIZE
        else:
            digit = _hex_digit(byte)
            if digit < 0 or state != _IN_SIZE or size > _MAX_SIZE_BEFORE_DIGIT:
                return False
            self._size = max(size, 0) * 16 + digit
        return True


def _hex_digit(byte: int) -> int:
    if 48 <= byte <= 57:  # 0 to 9
        return byte - 48
    letter = (byte | 32) - 97  # from a, in either case
    return letter + 10 if 0 <= letter < 6 else -1
