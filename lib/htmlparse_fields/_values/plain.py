"""The values that most pages hold: plainly written numbers, text, bool and `map`."""

from builtins import int, len

from .shape import as_text
from .text import UNUSUAL, plain_size, refuse

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from .shape import Raw

    # 0: makes the value from decimal text.
    # 1: the byte of the decimal mark in a plain number; -1 for an int that is not scaled.
    # 2, 3: `decimal` if given, and the marks that group thousands.
    # 4, 5: `scale`, as digits and power.
    # 6: what `si_unit`, `base` or `clock` gave, for the module that reads it.
    Options: TypeAlias = tuple[Callable[[str], Any], int, bytes, bytes, int, int, Any]


def read_plain(raw: bytes, options: "Options") -> "Any":
    """A number straight from the page's bytes, whatever their charset; or None if not plain."""
    size = plain_size(raw, len(raw), options[1])
    if not size:
        return None
    if size < len(raw):
        raw = raw[:size]
    if options[1] < 0:
        return int(raw)
    return options[0]((raw.replace(b",", b".") if options[2] else raw).decode())


def as_digits(raw: "Raw", charset: "str | None", folded: bool) -> str:
    return "1" if raw is True else "0" if raw is False else as_text(raw, charset, folded)


def read_number(text: str, options: "Options") -> "Any":
    value = read_plain(text.encode(), options)
    return UNUSUAL if value is None else value


def read_text(text: "str | bytes", _: None) -> "str | bytes":
    return refuse("charset", text) if isinstance(text, str) and "\0" in text else text


def read_mapped(text: str, entries: "dict[str, object]") -> object:
    if text not in entries:  # A script's string may be padded for a display.
        text = b" ".join(text.replace("\xa0", " ").encode().split()).decode()
    return entries[text] if text in entries else refuse("map", text)


def read_bool(text: str, _: None) -> bool:
    word = text.replace("\xa0", " ").encode().strip().lower()
    if word in b"true on yes 1 enabled enable up checked".split():
        return True
    if word in b"false off no 0 disabled disable down unchecked".split():
        return False
    refuse("bool", text)
