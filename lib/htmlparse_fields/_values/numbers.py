"""The types int, float and exact. Most numbers are plain, and never load digits.py."""

import re

from .shape import as_text
from .text import UNUSUAL

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from .shape import Raw

    # 0: makes the value from decimal text.
    # 1: the mark that a plain number may have: " " for an int, and "" if none is, as it is scaled.
    # 2, 3: `decimal` if given, and the marks that group thousands.
    # 4, 5: `scale`, as digits and power.
    # 6: what `si_unit`, `base` or `clock` gave, for the module that reads it.
    Options: TypeAlias = tuple[Callable[[str], Any], str, bytes, bytes, int, int, Any]

# `re` recurses for each repeat, so this sees only short texts.
_USUAL = re.compile(r"(-?(?:[1-9][0-9]*|0)(?:([.,])[0-9]+)?)(?: [%/A-Za-z°]+)?$")


def as_digits(raw: "Raw", charset: "str | None", folded: bool) -> str:
    return "1" if raw is True else "0" if raw is False else as_text(raw, charset, folded)


def read_number(text: str, options: "Options") -> "Any":
    if len(text) < 24 and (usual := _USUAL.match(text)):
        number, mark = usual.group(1), usual.group(2)
        # digits.py takes the sign off a zero.
        if (not mark or mark == options[1]) and (number[0] != "-" or number.strip("-0.,")):
            return options[0](number.replace(",", ".") if mark == "," else number)
    return UNUSUAL
