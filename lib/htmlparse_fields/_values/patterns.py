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
    # A number's edge is open if nothing, or only a wildcard, stands on that side of its group.
    head, _, rest = spelling.partition("(")
    is_number = is_number and rest[:1] != "?"
    repeat = head.rstrip("?")[-2:]
    is_wild = repeat in (".*", ".+", "D*", "D+", "s*") or repeat in ("]*", "]+") and "[^" in head
    open_start = is_number and (not head or is_wild)
    open_end = is_number and rest[-2:] in ("+)", "*)") and rest.count(")") == 1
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
            at = 0
            if found and group and is_number:  # MicroPython cannot say where a group lies.
                whole = found.group(0)
                at = data.find(whole) + (whole.rfind(group) if head else 0)
        if group is None:
            refuse("match", text, source)
        if open_start and at and group[:1].isdigit():
            before = str(text)[:at]
            if _is_cut(before, head, ")\0" in rest) or _is_grouped(before, group):
                refuse("cut", text, source)
        if open_end and group.isdigit() and _goes_on(data[at + len(group) :], rest):
            refuse("cut", text, source)
        if data is text:
            return group
        if alphabet:
            return "".join(chr(byte) if byte < 0x80 else alphabet[byte - 0x80] for byte in group)
        return group.decode()

    return match


def _is_cut(before: str, wildcard: str, is_last: bool) -> bool:
    """Whether the digits that follow are only the end of a number: of -5 or 49.9, not of Ch-5."""
    if before[-1] in "-−–":
        return before[-2:-1] in " :=("
    if before[-1] in ".,'’\u2009\u202f":
        word = before.split(" ")[-1]
        is_list = is_last and word.count(".") != 1  # `$` takes the last item of 12,34 or 10.0.0.7
        return word == "." or before[-2:-1].isdigit() and not is_list
    return bool(wildcard) and before[-1].isdigit()


def _is_grouped(before: str, after: bytes) -> bool:
    """Whether a space parts thousands here: in 1 200 or P: 1 200, but not in Phase 1 230."""
    if not before[-2:-1].isdigit() or len(after) - len(after.lstrip(b"0123456789")) != 3:
        return False
    before = ("=" + before)[-24:].replace("\xa0", " ").replace("−", "-")
    return bool(re.search(r"(: |\D:|[=(]) ?[-+]?[1-9]\d?\d? (\d\d\d )*$", before))


def _goes_on(after: bytes, pattern: str) -> bool:
    """Whether the digits before only start a number: 21.5, but not 21.0 or 10.0.0.1."""
    rest = after[1:].lstrip(b"0123456789")
    digits = after[1 : len(after) - len(rest)]
    if after[:1] not in (b".", b",") or "^" in pattern:
        return False
    is_list = rest[:1] == after[:1] and rest[1:2].isdigit()
    return len(digits) == 3 or bool(digits.strip(b"0")) and not is_list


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
