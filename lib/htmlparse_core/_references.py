"""The character references that the kernel leaves to bytecode: numeric and less common ones."""

from ._modules import load
from ._viper import const

if False:
    from array import array

    from ._recovery import Recovery

# Shared constants, written by `make generate` from tools/tables/.
_OVERRUN = const(16)  # what decoding may write past its limit
_OUT = const(19)  # the end of what the area holds
_MARKED = const(22)  # decoded text holds a marked character
_MORE_TO_COME = const(4)
_FAMILIAR_REFERENCES = const(5797)
_WINDOWS_1252 = const(2950)

_BEYOND_UNICODE = const(0x110000)


def uncommon_reference(reader: "Recovery", at: int, name_end: int, stop: int, rules: int) -> int:
    """Decode the reference whose & is at `at`, to OUT.

    Returns where it ends, 0 if it is none, or minus where to try again once there are more bytes.
    """
    m = reader.bytes
    if name_end > at + 1:
        if code := _familiar(m, at, name_end - at - 1):
            _write(m, reader.words, code)
            return name_end + 1
        codes = load("htmlparse_core._rare_references").code_points(bytes(m[at + 1 : name_end]))
        for code in codes:
            _write(m, reader.words, code)
        return name_end + 1 if codes else 0

    base = 16 if at + 2 < stop and m[at + 2] | 32 == 0x78 else 10  # x
    first = end = at + (3 if base == 16 else 2)
    code = zeros = 0
    while end < stop:
        digit = m[end] - 0x30 if m[end] <= 0x39 else (m[end] | 32) - 0x57
        if not 0 <= digit < base or (digit < 10 and m[end] > 0x39):
            break
        code = min(code * base + digit, _BEYOND_UNICODE)
        zeros += not code
        end += 1
    if end == stop and rules & _MORE_TO_COME:
        if zeros > _OVERRUN:
            # Only so many bytes can be carried, and leading zeros say nothing.
            start = at + zeros - 1
            m[start], m[start + 1], m[start + 2] = m[at], m[at + 1], m[at + 2]
            at = start
        return -at
    if end == first:
        return 0

    if not 0 < code < _BEYOND_UNICODE or 0xD800 <= code <= 0xDFFF:
        code = 0xFFFD
    elif 0x80 <= code < 0xA0:
        entry = 2 * (_WINDOWS_1252 + code - 0x80)
        code = m[entry] | m[entry + 1] << 8
    _write(m, reader.words, code)
    return end + 1 if end < stop and m[end] == 0x3B else end  # ;


def _familiar(m: memoryview, at: int, length: int) -> int:
    entry = _FAMILIAR_REFERENCES
    while m[entry]:
        left = length if m[entry] == length else -1
        while left > 0 and m[entry + 2 + left] == m[at + left]:
            left -= 1
        if not left:
            return m[entry + 1] << 8 | m[entry + 2]
        entry += 3 + m[entry]
    return 0


def _write(m: memoryview, w: "array[int]", code: int) -> None:
    out = w[_OUT]
    tail = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF)
    if tail:
        w[_MARKED] = 1
        m[out] = 0
        out += 1
        for index in range(tail, 0, -1):
            m[out + index] = 0x80 | code & 0x3F
            code >>= 6
        code |= 0xFF80 >> tail & 0xFF
    m[out] = code
    w[_OUT] = out + tail + 1
