"""`match`, by characters and alike on both interpreters.

MicroPython's `re` knows only bytes. So each character beyond ASCII is given a byte of its own, from
0x80 up: first those of the pattern, then those of the text.
"""

import re
import sys

from .text import past_ascii, refuse

if False:
    from collections.abc import Callable
    from typing import Any


def matcher(source: str, spelling: str) -> "Callable[[Any], Any]":
    """`spelling` is the checked pattern, with NUL for each `$` that means the end."""
    if sys.implementation.name == "micropython":
        spelling = spelling.replace("\0", "$")
    else:
        spelling = "(?s)" + spelling.replace("\0", "\\Z")
    letters: "list[str]" = []
    regex = re.compile(narrow(spelling, letters))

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
    narrowed = bytearray()
    start = 0
    while left := past_ascii(data, start, len(data)):
        lead = data[-left]
        narrowed += data[start:-left]
        start = len(data) - left + 1 + (lead > 0xBF) + (lead > 0xDF) + (lead > 0xEF)
        char = data[-left:start].decode()
        if lead and char not in alphabet:
            if len(alphabet) == 0x80:
                refuse("stack", text)
            alphabet.append(char)
        narrowed.append(lead and 0x80 + alphabet.index(char))
    return bytes(narrowed + data[start:])
