"""What `js` makes of null, of items that are no literal, and of 21,5. Loaded at the first.

`a.v = null` keeps its place among the matches, until the same *owner*, b"a.", assigns a value.
A variable's owner is b"", and any later match takes its place.
"""

from htmlparse_core._viper import const

from .. import Failure
from .field import claim, drop, fill, spend

if False:
    from collections.abc import Generator
    from typing import Any

    from .field import Match
    from .script import Scanner

# Shared constants, written by `make generate` from tools/tables/.
_NULL_ITEM = const(7)
_LEFT_OUT = const(8)
_COMMA_NUMBER = const(9)
_NEXT_TOKEN = const(2)
_TRAIL_HEAD = const(1)  # where the trail's next byte goes


def no_value(event: int) -> Failure:
    if event == _NULL_ITEM:
        return Failure("empty", "it is null, undefined or NaN")
    if event == _LEFT_OUT:
        return Failure("empty", "its value is left out, which counts as null")
    if event == _COMMA_NUMBER:
        return Failure("shape", "a comma and digits follow it: use `between` with `decimal`")
    return Failure("structure", "an item of the array is no string, number, boolean or array")


def after_comma(scanner: "Scanner") -> "Generator[int, int, int]":
    """COMMA_NUMBER if the number that has begun does nothing, unlike in `a=1,0<b&&f()`. Else 0."""
    yield _NEXT_TOKEN  # its end
    for word in reversed(tokens_before(scanner, scanner.registers[_TRAIL_HEAD] - 1)):
        if word == b"return":
            return 0
        if word in (b";", b"{", b"}"):
            break
    token = yield _NEXT_TOKEN
    return _COMMA_NUMBER if token not in b")]:" and scanner.ends_statement(token) else 0


def tokens_before(scanner: "Scanner", end: int) -> "list[bytes]":
    """What the lexer's trail holds up to that place."""
    head, trail = scanner.registers[_TRAIL_HEAD], scanner.trail
    return bytes(trail[head:] + trail[:head])[: (end - head - 1) % len(trail) + 1].split(b"\n")


def owner_of(scanner: "Scanner", name_start: int) -> "bytes | None":
    """None for a key."""
    if name_start < 0:
        return None
    tokens = tokens_before(scanner, name_start)
    owner = b""
    while len(tokens) > 1 and (tokens[-1] == b"." or owner[:1] in (b".", b"[")):
        owner = tokens.pop() + owner
        while tokens and owner.count(b"]") > owner.count(b"["):
            owner = tokens.pop() + owner
    return b"" if owner in (b"this.", b"window.", b"self.") else owner


def keep_place(field: "Any", match: "Match", scanner: "Scanner", name_start: int) -> None:
    field.unset = field.unset or {}
    field.unset[owner_of(scanner, name_start) or b""] = match
    if not match.size:
        spend(field.engine, match, None)


def take_place(field: "Any", scanner: "Scanner") -> "Match | None":
    """The place that is kept for the name just found, if any."""
    unset = field.unset
    match: Match | None = unset.pop(owner_of(scanner, scanner.name_start), 0) or unset.pop(
        b"", None
    )
    if match and (field.index or 0) < 0:  # counted from the end, the later place matters
        drop(field, match)
        return claim(field, False)
    return match


def fill_places(field: "Any") -> None:
    """No value has come for them."""
    while field.unset and not field.outcome:
        owner, match = field.unset.popitem()
        # A variable that has had a value keeps that.
        is_match = owner or not (field.count or len(field.queue) > 1)
        fill(field, match, no_value(_NULL_ITEM) if is_match else None)
