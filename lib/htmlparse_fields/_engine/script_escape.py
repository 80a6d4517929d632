"""The part of a string literal from its first escape on. Loaded when a wanted string has one."""

from htmlparse_core._viper import const

if False:
    from collections.abc import Generator
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_NO_LITERAL = const(0)
_NEXT_BYTE = const(3)
_COPY_FROM_HERE = const(4)  # the sink gets the source from this byte up to the next token

_LF = const(10)
_CR = const(13)
_ZERO = const(48)
_SEVEN = const(55)
_BACKSLASH = const(92)
_LETTER_U = const(117)
_OPEN_BRACE = const(123)
_CLOSE_BRACE = const(125)

_NO_CHARACTER = const(-1)  # what an escaped line break stands for
_REPLACEMENT = const(0xFFFD)
_HIGH_SURROGATES = const(0xD800 >> 10)
_LOW_SURROGATES = const(0xDC00 >> 10)


def read_rest(sink: "Any", quote: int, byte: int) -> "Generator[int, int, None]":
    """Read on to `quote` from `byte`, which is a backslash, a NUL or a line break."""
    high = 0  # a surrogate that waits for its other half
    while byte != quote:
        code = _NO_CHARACTER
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
                        yield _NO_LITERAL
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
            yield _NO_LITERAL
        else:
            code = 0
            byte = yield _NEXT_BYTE

        if high and code != _NO_CHARACTER:
            if code >> 10 == _LOW_SURROGATES:
                code += 0x10000 + (high - 0xD800 << 10) - 0xDC00
            else:
                _write_code(sink, high)
            high = 0
        if code >> 10 == _HIGH_SURROGATES:
            high = code
        elif code != _NO_CHARACTER:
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
    data = bytes((abs(code),)) if code < 128 else b"\0" + chr(code).encode()
    sink.write(data, 0, len(data))
