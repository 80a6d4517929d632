"""Reads one JavaScript literal from the lexer's tokens.

The readers are generators: each yields what it wants next and is sent that token or byte. After
yielding a verdict they are not resumed.
"""

from htmlparse_core._viper import const

if False:
    from collections.abc import Generator
    from typing import Any

    from ._script import Scanner

# What a reader yields; _script.py has the same list.
_FAILED = const(0)
_COMPLETE = const(1)
_NEXT_TOKEN = const(2)
_NEXT_BYTE = const(3)
_COPY_FROM_HERE = const(4)  # the sink gets the source from this byte up to the next token
_COPY_FROM_NEXT = const(5)

# A mark is its own token. These stand for longer ones.
_NUMBER_END = const(110)  # n
_ARRAY = const(65)  # A
_TRUE = const(116)  # t

_LF = const(10)
_CR = const(13)
_OPEN_PAREN = const(40)
_CLOSE_PAREN = const(41)
_PLUS = const(43)
_COMMA = const(44)
_DOT = const(46)
_ZERO = const(48)
_SEVEN = const(55)
_NINE = const(57)
_SEMICOLON = const(59)
_OPEN_BRACKET = const(91)
_BACKSLASH = const(92)
_CLOSE_BRACKET = const(93)
_LETTER_U = const(117)
_OPEN_BRACE = const(123)
_CLOSE_BRACE = const(125)

_MAX_DEPTH = const(16)
_REPLACEMENT = const(0xFFFD)
_HIGH_SURROGATES = const(0xD800 >> 10)
_LOW_SURROGATES = const(0xDC00 >> 10)


def tell(receivers: "list[Any]", event: str, *arguments: bool) -> None:
    for receiver in receivers:
        getattr(receiver, event)(*arguments)


def read_literal(
    scanner: "Scanner", receivers: "list[Any]", token: int, key: bool
) -> "Generator[int, int, None]":
    """Read the literal that starts with `token`, and the token after it that shows it is whole."""
    sink = scanner.sink
    closers: list[int] = []  # of the open arrays
    may_be_length = False  # this is the first argument of Array()
    while True:
        first = token
        ending = "other"
        if first in b"[A":
            if first == _ARRAY:
                token = yield _NEXT_TOKEN
            if first != _ARRAY or token == _OPEN_PAREN:
                if len(closers) == _MAX_DEPTH:
                    yield _FAILED
                may_be_length = first == _ARRAY
                closers.append(_CLOSE_PAREN if may_be_length else _CLOSE_BRACKET)
                tell(receivers, "begin_array")
                token = yield _NEXT_TOKEN
                continue
        elif first in b"\"'tf+-.0123456789":
            tell(receivers, "begin_text")
            if first in b"\"'":
                may_be_length = False
                while token in b"\"'":
                    yield from _read_string(sink, token)
                    token = yield _NEXT_TOKEN
                    if token != _PLUS:
                        ending = "end_text"
                        break
                    token = yield _NEXT_TOKEN
            elif first in b"tf":
                may_be_length = False
                _write(sink, b"true" if first == _TRUE else b"false")
                ending = "end_text"
                token = yield _NEXT_TOKEN
            else:
                for marks in b"+-", b".":
                    if token in marks:
                        _write(sink, bytes((token,)))
                        token = yield _NEXT_TOKEN
                if token == _DOT:  # "...items" would move every later item
                    yield _FAILED
                if _ZERO <= token <= _NINE:
                    if (yield _COPY_FROM_HERE) == _NUMBER_END:
                        ending = "end_text"
                    token = yield _NEXT_TOKEN
                    if key and token == _SEMICOLON:  # the object was cut, perhaps in this number
                        yield _FAILED

        while closers:
            # Pass over whatever makes this item an expression.
            depth = 0
            while depth or token not in b",;)]}":
                if not ending:  # an array has been reported, and cannot be taken back
                    yield _FAILED
                ending = "other"
                depth += (token in b"([{") - (token in b")]}")
                token = yield _NEXT_TOKEN
            if ending and first != closers[-1]:
                if may_be_length and token != _COMMA:
                    yield _FAILED
                tell(receivers, ending)
            may_be_length = False
            if token != _COMMA:
                if token != closers.pop():
                    yield _FAILED
                tell(receivers, "end_array")
                ending = ""
            if token == _COMMA:
                token = yield _NEXT_TOKEN
                break
            token = yield _NEXT_TOKEN
        else:
            # A line break ends the statement if what follows cannot go on with it.
            if ending == "other" or not (
                token in b",;)]}:" or (scanner.new_line and token in b"wtfA\"'{~0123456789")
            ):
                yield _FAILED
            if ending:
                tell(receivers, ending)
            yield _COMPLETE


def _read_string(sink: "Any", quote: int) -> "Generator[int, int, None]":
    high = 0  # a surrogate that waits for its other half
    byte = yield _COPY_FROM_NEXT
    while byte != quote:
        code = -1  # no character
        if byte == _BACKSLASH:
            letter = yield _NEXT_BYTE
            byte = yield _NEXT_BYTE
            if letter in b"xu":
                braced = letter == _LETTER_U and byte == _OPEN_BRACE
                if braced:
                    byte = yield _NEXT_BYTE
                code = 0
                left = 4 if letter == _LETTER_U else 2
                while (byte != _CLOSE_BRACE or left == 4) if braced else left:
                    if byte not in b"0123456789abcdefABCDEF" or code > 0x10FFF:
                        yield _FAILED
                    code = code * 16 + int(chr(byte), 16)
                    left -= 1
                    byte = yield _NEXT_BYTE
                if braced:
                    byte = yield _NEXT_BYTE
            elif _ZERO <= letter <= _SEVEN:
                code = letter - _ZERO
                for _ in "12":
                    if _ZERO <= byte <= _SEVEN and code < 32:
                        code = code * 8 + byte - _ZERO
                        byte = yield _NEXT_BYTE
            elif letter in b"btnvfr":
                code = 8 + b"btnvfr".find(bytes((letter,)))
            elif letter == _CR:
                if byte == _LF:
                    byte = yield _NEXT_BYTE
            elif letter != _LF:
                code = letter if letter < 128 else -letter
        elif byte:  # a line break
            yield _FAILED
        else:
            code = 0
            byte = yield _NEXT_BYTE

        if high and code != -1:
            if code >> 10 == _LOW_SURROGATES:
                code += 0x10000 + (high - 0xD800 << 10) - 0xDC00
            else:
                _write_code(sink, high)
            high = 0
        if code >> 10 == _HIGH_SURROGATES:
            high = code
        elif code != -1:
            _write_code(sink, code)
        if high and byte != _BACKSLASH:
            _write_code(sink, high)
            high = 0
        if byte != quote and byte not in b"\\\0\r\n":
            byte = yield _COPY_FROM_HERE


def _write_code(sink: "Any", code: int) -> None:
    """Write a character, or a byte of the page if `code` is negative."""
    if not code or 0xD800 <= code <= 0xDFFF:
        code = _REPLACEMENT
    _write(sink, bytes((abs(code),)) if code < 128 else b"\0" + chr(code).encode())


def _write(sink: "Any", data: bytes) -> None:
    sink.write(data, 0, len(data))
