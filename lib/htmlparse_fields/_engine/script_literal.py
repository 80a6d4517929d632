"""Reads one JavaScript literal from the lexer's tokens.

The reader is a generator: it yields what it wants next and is sent that token or byte. After
yielding a verdict it is not resumed.
"""

from htmlparse_core._viper import const

from .. import _late as late

if False:
    from collections.abc import Generator
    from typing import Any

    from .script import Scanner

# Shared constants, written by `make generate` from tools/tables/.
_NO_LITERAL = const(0)
_WHOLE_LITERAL = const(1)
_BEGIN_TEXT = const(2)
_END_TEXT = const(3)
_BEGIN_ARRAY = const(4)
_END_ARRAY = const(5)
_OTHER_ITEM = const(6)
_NULL_ITEM = const(7)
_LEFT_OUT = const(8)
_NEXT_TOKEN = const(2)
_COPY_FROM_HERE = const(4)  # the sink gets the source from this byte up to the next token
_COPY_FROM_NEXT = const(5)

# A mark is its own token, and a string or number begins with its first byte. Longer tokens are
# w (a word), n (a number's end), t, f and A (true, false, Array), u (null and its like), v (var,
# let or const), ~ (an operator that can only begin an expression) and * (any other operator).
_NUMBER_END = const(110)  # n
_ARRAY = const(65)  # A
_TRUE = const(116)  # t
_NULL = const(117)  # u
_VAR = const(118)  # v

_OPEN_PAREN = const(40)
_CLOSE_PAREN = const(41)
_PLUS = const(43)
_COMMA = const(44)
_DOT = const(46)
_ZERO = const(48)
_NINE = const(57)
_SEMICOLON = const(59)
_CLOSE_BRACKET = const(93)

_MAX_DEPTH = const(16)


def tell(receivers: "list[Any]", event: int) -> None:
    for receiver in receivers:
        receiver(event)


def read_literal(
    scanner: "Scanner", receivers: "list[Any]", token: int, key: bool
) -> "Generator[int, int, None]":
    """Read the literal that starts with `token`, and the token after it that shows it is whole."""
    sink = scanner.sink
    closers: list[int] = []  # of the open arrays
    may_be_length = False  # this is the first argument of Array()
    while True:
        first = token
        ending = _OTHER_ITEM  # the event that will end this value; 0 once an array has ended
        if first in b"[A":
            if first == _ARRAY:
                token = yield _NEXT_TOKEN
            if first != _ARRAY or token == _OPEN_PAREN:
                if len(closers) == _MAX_DEPTH:
                    yield _NO_LITERAL
                may_be_length = first == _ARRAY
                closers.append(_CLOSE_PAREN if may_be_length else _CLOSE_BRACKET)
                tell(receivers, _BEGIN_ARRAY)
                token = yield _NEXT_TOKEN
                continue
        elif first in b"\"'tf+-.0123456789":
            tell(receivers, _BEGIN_TEXT)
            if first in b"\"'":
                may_be_length = False
                while token in b"\"'":
                    stop = yield _COPY_FROM_NEXT
                    if stop != token:
                        yield from late.script_escape.read_rest(sink, token, stop)
                    token = yield _NEXT_TOKEN
                    if token != _PLUS:
                        ending = _END_TEXT
                        break
                    token = yield _NEXT_TOKEN
            elif first in b"tf":
                may_be_length = False
                write(sink, b"true" if first == _TRUE else b"false")
                ending = _END_TEXT
                token = yield _NEXT_TOKEN
            else:
                for marks in b"+-", b".":
                    if token in marks:
                        write(sink, bytes((token,)))
                        token = yield _NEXT_TOKEN
                if token == _DOT:  # "...items" would move every later item
                    yield _NO_LITERAL
                if _ZERO <= token <= _NINE:
                    if (yield _COPY_FROM_HERE) == _NUMBER_END:
                        ending = _END_TEXT
                    token = yield _NEXT_TOKEN
                    if key and token == _SEMICOLON:  # the object was cut, perhaps in this number
                        yield _NO_LITERAL
                    # js_path.py goes on from the comma, so must not have it taken.
                    if token == _COMMA and not closers and scanner.read_literal is read_literal:
                        if _ZERO <= (yield _NEXT_TOKEN) <= _NINE:
                            ending = (yield from late.script_null.after_comma(scanner)) or ending
        elif first in b",;)]}v":
            ending = _LEFT_OUT
            if key and first in b";v":
                yield _NO_LITERAL
        if token == _NULL and first in b"u+-" and ending != _END_TEXT:
            may_be_length = False
            ending = _NULL_ITEM
            token = yield _NEXT_TOKEN

        while closers:
            if token not in b",;)]}":  # the item is an expression
                if not ending:  # an array has been reported, and cannot be taken back
                    yield _NO_LITERAL
                ending = _OTHER_ITEM
            # Told before the expression is passed over, as it may hold a wanted literal.
            if ending and first != closers[-1]:
                tell(receivers, ending)
            depth = 0
            while depth or token not in b",;)]}":
                if token in b"([{":
                    depth += 1
                elif token in b")]}":
                    depth -= 1
                token = yield _NEXT_TOKEN
            if may_be_length and token != _COMMA and first != _CLOSE_PAREN:
                yield _NO_LITERAL
            may_be_length = False
            if token == _COMMA:
                token = yield _NEXT_TOKEN
                break
            if token != closers.pop():
                yield _NO_LITERAL
            tell(receivers, _END_ARRAY)
            ending = 0
            token = yield _NEXT_TOKEN
        else:
            if ending == _OTHER_ITEM or not (scanner.ends_statement(token) or first == _VAR):
                yield _NO_LITERAL
            for receiver in receivers if ending else ():  # tell(), without its stack frame
                receiver(ending)
            yield _WHOLE_LITERAL


def write(sink: "Any", data: bytes) -> None:
    sink.write(data, 0, len(data))
