"""`match`, by characters and alike on both interpreters.

MicroPython's `re` knows only bytes. So each character beyond ASCII is given a byte of its own, from
0x80 up: first those of the pattern, then those of the text.
"""

from ._shape import last_unusual, refuse

if False:
    from collections.abc import Callable
    from re import Pattern
    from typing import Any


def matcher(source: str, regex: "Pattern[bytes]", letters: "list[str]") -> "Callable[[Any], Any]":
    def match(text: "str | bytes") -> "str | bytes":
        alphabet = letters[:]
        data = text if isinstance(text, bytes) else narrow(text, alphabet)
        try:
            found = regex.search(data)
        except RuntimeError:
            refuse("stack", text)
        group = found.group(1) if found else None
        if group is None:
            refuse("match", text, source)
        if data is text:
            return group
        if alphabet:
            return "".join(chr(byte) if byte < 0x80 else alphabet[byte - 0x80] for byte in group)
        return group.decode()

    return match


def narrow(text: str, alphabet: "list[str]") -> bytes:
    """One byte for each character. `alphabet` gains those that it lacked."""
    data = text.encode()
    if len(data) == len(text):
        return data
    narrowed, end = b"", len(data)
    while stop := last_unusual(data, end):
        start = stop - 1
        while 0x80 <= data[start] < 0xC0:
            start -= 1
        char = data[start:stop].decode()
        if char != "\0" and char not in alphabet:
            if len(alphabet) == 0x80:
                refuse("stack", text)
            alphabet.append(char)
        code = 0x80 + alphabet.index(char) if char != "\0" else 0
        narrowed, end = bytes((code,)) + data[stop:end] + narrowed, start
    return data[:end] + narrowed
