"""The attributes of the tag being read, as records in the area.

A record is a word that says where its value ends, the name's length, the name, and the value. The
next one starts at the next whole word.
"""

from builtins import len

from ._viper import const, micropython, ptr8, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_VALUE_LIMIT = const(2)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_AREA_END = const(4)
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_OUT = const(19)  # the end of what the area holds
_OUT_LIMIT = const(20)
_TRUNCATED = const(21)
_WANTS = const(23)  # what the listener asks for
_BYTES_AT = const(45)  # the word at which m[0] lies
_WANT_RAW_VALUES = const(0x8000)  # every attribute, undecoded
_LETTER = const(4)


@micropython.viper
def add_attribute(m: ptr8, w: ptr32, wanted: ptr8, mark: int, stop: int) -> int:
    """Start a record for the name in m[mark:stop], unless it is unwanted or a duplicate."""
    record = (w[_OUT] + 3) & ~3
    name = record + _RECORD_NAME
    length = stop - mark
    value = name + 1 + length
    if value > w[_AREA_END]:
        w[_TRUNCATED] = _VALUE_CUT
        return 0
    m[name] = length
    out = name
    while mark < stop:
        byte = m[mark]
        if m[byte] == _LETTER:
            byte |= 32
        out += 1
        m[out] = byte
        mark += 1

    other = 0
    left = 0 if w[_WANTS] & _WANT_RAW_VALUES else length
    while left:
        if not wanted[other]:
            return 0
        left = length
        if wanted[other] == length:
            while left and wanted[other + left] == m[name + left]:
                left -= 1
        other += wanted[other] + 1

    other = w[_AREA]
    while other < record:
        left = length
        while left >= 0 and m[other + _RECORD_NAME + left] == m[name + left]:
            left -= 1
        if left < 0:
            return 0
        other = w[_BYTES_AT + (other >> 2)]
        other = (other - (other & _VALUE_CUT) + 3) & ~3

    # A long value leaves a quarter of the room to the attributes after it.
    room = w[_AREA_END] - value
    room -= room >> 2
    w[_OUT_LIMIT] = value + (room if room < w[_VALUE_LIMIT] else w[_VALUE_LIMIT])
    w[_ATTRIBUTE] = _BYTES_AT + (record >> 2)
    w[w[_ATTRIBUTE]] = value
    w[_OUT] = value
    return 1


@micropython.viper
def attribute(reader: object, name: object) -> int:
    """Where the value of the tag's attribute starts, or 0. Sets ATTRIBUTE."""
    m = ptr8(reader.bytes)
    w = ptr32(reader.words)
    letters = ptr8(name)
    length = int(len(name))
    record = w[_AREA]
    while record < w[_OUT]:
        w[_ATTRIBUTE] = _BYTES_AT + (record >> 2)
        record += _RECORD_NAME
        if m[record] == length:
            left = length
            while left and m[record + left] == letters[left - 1]:
                left -= 1
            if not left:
                return record + 1 + length
        record = w[w[_ATTRIBUTE]]
        record = (record - (record & _VALUE_CUT) + 3) & ~3
    return 0
