"""Check `match`: refuse what MicroPython's `re` would misread, on either interpreter."""

import re

from htmlparse_core import SpecError

from .pattern_code import bounds

if False:
    from typing import Any, NoReturn


def compile_pattern(source: str, is_number: bool) -> "list[Any]":
    """The arguments of `matcher` in _values/patterns.py."""
    if len(source.encode()) > 255 or "\0" in source:
        _refuse("is over 255 bytes, or holds a NUL")
    tokens = _checked(list(source))
    choices = sum(token[0] in "*+?|" for token in tokens)
    return [source, "".join(tokens), is_number] + (bounds(tokens) if choices > 1 else [])


def _refuse(hint: str) -> "NoReturn":
    raise SpecError("match " + hint)


def _checked(rest: "list[str]") -> "list[str]":
    """The pattern's tokens, spelt so that both interpreters read them alike."""
    tokens = []
    captures = 0
    outer = []
    # For the open group: its bytes of re1.5 code, whether it has a |, whether an earlier
    # alternative can be empty, and how many items of this one cannot.
    size, branched, hollow, solid = 0, False, False, 0
    # For the last item: its bytes of code, or 0 if it cannot be repeated; whether it takes a byte.
    item, takes = 0, False
    while rest:
        token = rest.pop(0)
        if token in "*+?":
            if not item or token != "?" and not takes:
                _refuse(
                    "repeats nothing, or what may be empty: write \\%s for the character" % token
                )
            _check_jump(item)
            solid -= takes and token != "+"
            size += 4 if token == "*" else 2
            item = 0
            if rest[:1] == ["?"]:
                token += rest.pop(0)
        elif token == "(":
            outer.append((size, branched, hollow, solid, rest[:1] != ["?"]))
            if rest[:2] == ["?", ":"]:
                token += rest.pop(0) + rest.pop(0)
            elif rest[:1] == ["?"]:
                _refuse("has (?, but MicroPython knows no look-around, flags or named groups")
            else:
                captures += 1
            size, branched, hollow, solid, item = 0, False, False, 0, 0
        elif token == "|":
            size, branched, hollow, solid, item = size + 4, True, hollow or not solid, 0, 0
        elif token in "^$":
            size, item = size + 1, 0
            if token == "$":
                token = "\0"
        else:
            item, takes = 2, True
            if token == ")":
                if not outer:
                    _refuse("has a ) too many: write \\) for the character")
                _check_jump(size * branched)
                item, takes = size, bool(solid) and not hollow
                size, branched, hollow, solid, captured = outer.pop()
                item += 4 * captured
            elif token == "[":
                token, item = _class(rest)
            elif token == "\\":
                token = _escape(rest)
            elif token == "{" and re.match("(?:[0-9]+,?|,)[0-9]*}", "".join(rest[:12])):
                _refuse("has a count in {}, which MicroPython lacks: write \\d\\d for \\d{2}")
            size += item
            solid += takes
        tokens.append(token)
    if outer or not 0 < captures < 64:
        _refuse("needs one pair of ( ) around the part to keep, and every ( closed")
    _check_jump(size * branched)
    return tokens


def _check_jump(size: int) -> None:
    # A jump in re1.5 is one signed byte.
    if size > 124:
        _refuse("has a choice or repeat too long for MicroPython: keep it under 50 characters")


def _escape(rest: "list[str]") -> str:
    char = rest.pop(0) if rest else ""
    if not char or char < "\x80" and (char.isalpha() or char.isdigit()) and char not in "dDsSwW":
        _refuse("has \\%s, but MicroPython knows only \\d \\s \\w and their capitals" % char)
    return "\\" + char if char < "\x80" else char


def _class(rest: "list[str]") -> "tuple[str, int]":
    """A [class] whose [ has been taken, and its bytes of code."""
    token = "[" + (rest.pop(0) if rest[:1] == ["^"] else "")
    size = 2
    while rest and rest[0] != "]" and rest[:2] != ["[", ":"]:
        first = rest.pop(0)
        if first == "\\":
            first = _escape(rest)
        elif first in "[&~|-":  # CPython warns of these when doubled.
            first = "\\" + first
        token += first
        size += 2
        if rest[:1] == ["-"] and rest[1:2] not in ([], ["]"]):
            last = rest[1]
            if first[1:].isalpha() or last in "\\-" or not first[-1] <= last < "\x80":
                _refuse("has a range that is not plain ASCII, low to high: put a lone - last")
            token += rest.pop(0) + rest.pop(0)
    if rest[:1] != ["]"] or not 2 < size < 256:
        _refuse("has an empty, unclosed or [:named:] class: write \\[ and \\] for the characters")
    return token + rest.pop(0), size
