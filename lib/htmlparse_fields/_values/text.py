"""What the readers of values share. It has a kernel, so it is never unloaded.

Captured bytes are in the page's charset, but for characters that came from a reference or a script
escape: each of those is a NUL and then the character in UTF-8. In decoded text a NUL stands for a
byte that could not be decoded, and fails the value only if it matters to the result.
"""

from htmlparse_core._viper import const, micropython, ptr8

if False:
    from typing import NoReturn

UNUSUAL = object()  # what a quick reader gives for a text that it leaves to a thorough one

_LONGEST_PLAIN = const(24)
_SPACE = const(0x20)
_PERCENT = const(0x25)
_MINUS = const(0x2D)
_SLASH = const(0x2F)
_ZERO = const(0x30)
_NINE = const(0x39)
_A = const(0x61)
_X = const(0x78)
_Z = const(0x7A)
_DEGREE = const(0xB0)
_DEGREE_LEAD = const(0xC2)


@micropython.viper
def past_ascii(raw: ptr8, at: int, end: int) -> int:
    """How many bytes of raw[at:end] are left from the first that is NUL or not ASCII."""
    while at < end and not (raw[at] - 1 | raw[at]) & 128:
        at += 1
    return end - at


@micropython.viper
def plain_size(raw: ptr8, end: int, mark: int) -> int:
    """The length of the number, as JSON writes it, in a text such as `-12.5 dBmV`; or else 0."""
    if end > _LONGEST_PLAIN or end == 0:
        return 0
    at = first = 1 if raw[0] == _MINUS else 0
    nonzero = 0
    while at < end:
        byte = raw[at]
        if byte >= _ZERO and byte <= _NINE:
            if at == first + 1 and not nonzero:
                return 0
            nonzero |= byte - _ZERO
        elif byte == mark and at > first:
            mark = -1
        else:
            break
        at += 1
    size = at
    if at == first or raw[at - 1] < _ZERO or (first and not nonzero):
        return 0
    while at < end:
        byte = raw[at]
        if byte | 32 == _X or byte == _SLASH:
            if at <= size + 1:  # 0xFF, 1/min
                return 0
        elif byte | 32 < _A or byte | 32 > _Z:
            if byte and byte != _SPACE and byte != _PERCENT:
                if byte != _DEGREE and byte != _DEGREE_LEAD:
                    return 0
        at += 1
    return size


class Refusal(Exception):
    """It is put into words by `convert`, where the stack has room for the import."""


def refuse(reason: str, text: "str | bytes", detail: object = None) -> "NoReturn":
    raise Refusal(reason, text, detail)
