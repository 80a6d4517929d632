"""The named character references that are too rare to keep in RAM."""

from ._buffers import read_tables
from ._viper import const

# Shared constants, written by `make generate` from tools/tables/.
_BUCKETS_A_LETTER = const(4)  # of the rare references
_TABLES_SIZE = const(5964)

_FIRST_LETTER = const(65)


def code_points(name: bytes) -> "list[int]":
    """None at all if there is no such name. tools/tables/references.py packs the table."""
    rest = name[1:]
    if name[0] < _FIRST_LETTER or not rest:
        return []
    number = (name[0] - _FIRST_LETTER) * _BUCKETS_A_LETTER + sum(rest) % _BUCKETS_A_LETTER
    index = read_tables(_TABLES_SIZE + 2 * number, bytearray(4))
    start, end = index[0] | index[1] << 8, index[2] | index[3] << 8
    bucket = bytes(read_tables(start, bytearray(end - start)))
    codes: list[int] = []
    at = bucket.find(rest)
    while at >= 0 and not codes:
        if bucket[at - 1] > 0x7F:  # or else it is only the end of a name
            end = at + len(rest)
            while end < len(bucket) and bucket[end] > 0x7F:
                codes.append((bucket[end] << 14) + (bucket[end + 1] << 7) + bucket[end + 2])
                end += 3
        at = bucket.find(rest, at + 1)
    return [code - (0x80 << 14 | 0x80 << 7 | 0x80) for code in codes]
