"""Matching text that is not ASCII, which depends on the page's charset. Loaded only for such text."""

import sys

from htmlparse_core._viper import const

from . import Unreadable
from ._charset import encode
from ._shape import decode

if False:
    from typing import Any

    from ._engine import Engine
    from ._finder import Needle

# Shared constants, written by `make generate` from tools/tables/.
_SINGLE_BYTE = const(35)  # the page is in windows-1252


def attribute_test(engine: "Engine", operator: str, text: str, any_case: bool) -> "Any":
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
        except Unreadable:
            return False
        return {
            "=": value == text,
            "~=": text in value.split(),
            "|=": (value + "-").startswith(text + "-"),
            "^=": value.startswith(text),
            "$=": value.endswith(text),
            "*=": text in value,
        }[operator]

    return test


class Respeller:
    """Keeps the needles of `after` and `between` in the page's charset."""

    def __init__(self, engine: "Engine", needles: "list[Needle]", tag_end: "Needle") -> None:
        self.engine = engine
        self.needles = needles
        self.tag_end = tag_end

    def begin(self) -> None:
        self.respell()
        # Stopping after each tag lets a <meta> take effect within its chunk.
        self.tag_end.since = 0

    def respell(self) -> None:
        for needle in self.needles:
            needle.bytes = encode(needle.text, self.engine.page_charset())


class LabelTranscoder:
    """The kernel knows UTF-8 and windows-1252. CPython turns other charsets into UTF-8 for it."""

    def __init__(self, engine: "Engine", kernel: "Any") -> None:
        self.engine = engine
        self.kernel = kernel

    def begin(self) -> None:
        engine = self.engine
        engine.match_labels = self.kernel
        if sys.implementation.name != "micropython":
            from ._cpython_labels import transcoding

            charset = engine.page_charset()
            if charset and charset not in ("utf-8", "windows-1252"):
                engine.words[_SINGLE_BYTE] = 0
                engine.match_labels = transcoding(self.kernel, charset)
