"""Matching text that is not ASCII, which depends on the page's charset."""

from htmlparse_core._viper import const

from .. import Failure
from .._values.charsets import encode
from .._values.shape import decode

if False:
    from collections.abc import Callable
    from typing import Any

    from .._engine.engine import Engine
    from .._engine.finder import Needle

# Shared constants, written by `make generate` from tools/tables/.
_EQUAL = const(6)
_PREFIX = const(7)
_DASH_PREFIX = const(8)
_SUFFIX = const(9)
_SUBSTRING = const(10)
_WORD = const(11)


def attribute_test(engine: "Engine", kind: int, text: str, any_case: bool) -> "Any":
    def lowered(text: str) -> str:
        return "".join(c.lower() if any_case and ord(c) < 128 else c for c in text)

    text = lowered(text)

    def test(start: int, end: int) -> bool:
        at = start
        while at < end and engine.bytes[at] < 128:
            at += 1
        if at == end:
            return False
        try:
            value = lowered(decode(bytes(engine.bytes[start:end]), engine.page_charset()))
        except Failure:
            return False
        return {
            _EQUAL: value == text,
            _WORD: text in value.split(),
            _DASH_PREFIX: (value + "-").startswith(text + "-"),
            _PREFIX: value.startswith(text),
            _SUFFIX: value.endswith(text),
            _SUBSTRING: text in value,
        }[kind]

    return test


def respeller(engine: "Engine", needles: "list[Needle]") -> "Callable[[], None]":
    """Keeps the needles of `after` and `between` in the page's charset."""

    def respell() -> None:
        for needle in needles:
            needle.bytes = encode(needle.text, engine.page_charset())

    return respell
