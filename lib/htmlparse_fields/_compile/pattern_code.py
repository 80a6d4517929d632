"""Bound the time of a `match` that has several repeats or choices.

`re` backtracks. That costs little at a choice which the next byte decides. Any other choice doubles
the ways to fail; a repeat of that kind multiplies them by the text's length; and such a choice
inside a repeat doubles them at each turn.
"""

import re
from binascii import b2a_base64

from htmlparse_core._viper import const

from .._values.patterns import narrow

if False:
    from typing import TypeAlias

    # An operation and two operands. Those of CHOOSE and JUMP are distances, and that of TAKE_SET
    # has a bit for each byte.
    Code: TypeAlias = list[tuple[int, int, int]]

# Shared constants, written by `make generate` from tools/tables/.
_TAKE_BYTE = const(0)  # the operations of a pattern's code
_TAKE_SET = const(1)
_CHOOSE = const(2)  # go one way, and the other if that fails
_JUMP = const(3)
_MARK_GROUP = const(4)  # the start of group 1, or its end
_AT_EDGE = const(5)  # the start of the text, or its end
_MATCHED = const(6)

_ANY_BYTE = (1 << 256) - 1
_USUAL_LIMIT = const(1024)  # of a value
_MOST_STEPS = const(530_000)  # what `(.*)x` may take on a text of that size


def bounds(tokens: "list[str]") -> "list[int | str]":
    """Nothing if `re` is quick enough. Or the length from which it is not, and code for then."""
    code = _code(tokens)
    too_long = _least_slow_length(code)
    return [] if too_long > _USUAL_LIMIT else [too_long, _packed(code)]


def _code(tokens: "list[str]") -> "Code":
    letters: list[str] = []
    code: Code = []  # of the open alternative
    earlier: list[Code] = []  # the open group's other alternatives
    outer = []
    item = 0  # where the last thing that may be repeated starts
    is_first = True
    for token in ["(?:"] + tokens + [")"]:
        if token[0] == "(":
            outer.append((code, earlier, is_first and token == "("))
            is_first = is_first and token != "("
            code, earlier = [], []
        elif token == "|":
            earlier.append(code)
            code = []
        elif token == ")":
            for other in reversed(earlier):
                code = [(_CHOOSE, 1, len(other) + 2)] + other + [(_JUMP, len(code) + 1, 0)] + code
            before, earlier, is_kept = outer.pop()
            if is_kept:
                code = [(_MARK_GROUP, 0, 0)] + code + [(_MARK_GROUP, 1, 0)]
            item, code = len(before), before + code
        elif token[0] in "*+?":
            code = code[:item] + _repeated(code[item:], token)
        elif token in "^\0":
            code.append((_AT_EDGE, int(token != "^"), 0))
        else:
            item = len(code)
            code.append(_taker(narrow(token, letters)))
    return code + [(_MATCHED, 0, 0)]


def _repeated(body: "Code", token: str) -> "Code":
    if token[0] == "*":
        body = body + [(_JUMP, -len(body) - 1, 0)]
    more, enough = (-len(body), 1) if token[0] == "+" else (1, len(body) + 1)
    choice = [(_CHOOSE, enough, more) if token[1:] else (_CHOOSE, more, enough)]
    return body + choice if token[0] == "+" else choice + body


def _taker(token: bytes) -> "tuple[int, int, int]":
    if token == b".":
        return _TAKE_SET, _ANY_BYTE, 0
    if token[:1] != b"[" and not token[1:].isalpha():
        return _TAKE_BYTE, token[-1], 0
    regex = re.compile(token)
    return _TAKE_SET, sum(1 << byte for byte in range(256) if regex.match(bytes((byte,)))), 0


def _next_bytes(code: "Code", start: int) -> int:
    """A bit for each byte that may come first from there, and one for the end.

    0 if the match is then certain, so that no other way is tried afterwards.
    """
    found = 0
    steps = [start]
    for step in steps:
        operation, first, second = code[step]
        if operation == _MATCHED:
            return 0
        if operation == _TAKE_BYTE:
            found |= 1 << first
        elif operation == _TAKE_SET:
            found |= first
        elif operation == _AT_EDGE:
            found |= 1 << 256 | (0 if first else _ANY_BYTE)
        else:
            for distance in (1,) if operation == _MARK_GROUP else (first, second):
                if step + distance not in steps:
                    steps.append(step + distance)
    return found


def _least_slow_length(code: "Code") -> int:
    repeats = {}  # the first and last step of each, by its own choice
    for step, (operation, first, second) in enumerate(code):
        if operation in (_CHOOSE, _JUMP) and min(first, second) < 0:
            start = step + min(first, second)
            repeats[step if operation == _CHOOSE else start] = start, step
    ways = 1 + len(code) // 32
    power = int(code[code[0][0] == _MARK_GROUP] != (_AT_EDGE, 0, 0))  # `re` tries each start
    scans = 0  # a repeat runs anew for each way to reach it
    for step, (operation, first, second) in enumerate(code):
        if operation != _CHOOSE:
            continue
        one, other = _next_bytes(code, step + first), _next_bytes(code, step + second)
        if not one & other:
            scans |= bool(step in repeats and one and other)
        elif any(own != step and a <= step <= b for own, (a, b) in repeats.items()):
            return 0
        elif step in repeats:
            power, scans = power + 1, 0
        else:
            ways *= 2
    length = 0
    while ways <= _MOST_STEPS and length <= _USUAL_LIMIT:
        length += 1
        ways = ways * (length + power + scans) // length
    return length


def _packed(code: "Code") -> str:
    packed = bytearray()
    sets: list[int] = []
    for operation, first, second in code:
        if operation == _TAKE_SET:
            if first not in sets:
                sets.append(first)
            first = 1 + sets.index(first)  # counted from the end
        elif operation in (_CHOOSE, _JUMP):
            first, second = first + 128, second + 128
        packed += bytes((operation, first, second))
    for members in reversed(sets):
        packed += members.to_bytes(32, "little")
    return b2a_base64(bytes(packed)).decode().strip()
