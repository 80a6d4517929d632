"""`match`, by characters and alike on both interpreters.

MicroPython's `re` knows only bytes. So each character beyond ASCII is given a byte of its own, from
0x80 up: first those of the pattern, then those of the text.
"""

import re
import sys

from .text import UNUSUAL, past_ascii, refuse

if False:
    from collections.abc import Callable
    from typing import Any


def matcher(
    source: str, spelling: str, is_number: bool, too_long: int = 0, code: str = ""
) -> "Callable[[Any, Any], Any]":
    """`spelling` is the checked pattern, with NUL for each `$` that means the end.

    `re` cannot be interrupted. So where it could take too long, which is from `too_long` characters
    on, a pattern has `code` for backtracking.py. match() then asks for that module's search.
    """
    may_cut = is_number and source[0] == "(" and source[1] != "?" and ")\0" not in spelling
    if sys.implementation.name == "micropython":
        spelling = spelling.replace("\0", "$")
    else:
        spelling = "(?s)" + spelling.replace("\0", "\\Z")
    letters: "list[str]" = []
    regex = re.compile(narrow(spelling, letters))

    def match(text: "str | bytes", search: "Any") -> "Any":
        alphabet = letters[:]
        data = text if isinstance(text, bytes) else narrow(text, alphabet)
        if search:
            at, group = search(code, data) or refuse("steps", text, source)
        elif code and len(data) >= too_long:
            return UNUSUAL
        else:
            try:
                found = regex.search(data)
            except RuntimeError:
                return UNUSUAL if code else refuse("stack", text)
            group = found.group(1) if found else None
            at = data.find(found.group(0)) if found and may_cut else 0
        if group is None:
            refuse("match", text, source)
        if may_cut and at and group[:1].isdigit() and _is_cut(str(text)[:at]):
            refuse("cut", text, source)
        if data is text:
            return group
        if alphabet:
            return "".join(chr(byte) if byte < 0x80 else alphabet[byte - 0x80] for byte in group)
        return group.decode()

    return match


def _is_cut(before: str) -> bool:
    """Whether the digits that follow are only the end of a number: of -5 or 49.9, not of Ch-5."""
    if before[-1] in "-−–":
        return before[-2:-1] in " :=("
    return before[-1] in ".," and before[-2:-1].isdigit()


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
