"""Read the values on a device's web page as it streams by, with no tree and in fixed memory.

`extract` and `Extractor` find fields (docs/fields.md); `Parser` makes callbacks (docs/parser.md).
Each loads its code on first use, so a program pays only for the one that it needs.
"""

from htmlparse_core import FieldError, HtmlParseError, LimitError, SourceError, SpecError
from htmlparse_core._buffers import Buffers
from htmlparse_core._limits import Limits
from htmlparse_core._modules import drop_modules as _drop_modules

if False:
    from typing import Any

    from htmlparse_core._parser import Parser
    from htmlparse_fields._extractor import Extractor

__all__ = (
    "Buffers",
    "Extractor",
    "FieldError",
    "HtmlParseError",
    "LimitError",
    "Limits",
    "Parser",
    "SourceError",
    "SpecError",
    "extract",
    "unload",
)


def __getattr__(name: str) -> "Any":
    if name == "Parser":
        from htmlparse_core._parser import Parser

        return Parser
    if name == "Extractor":
        from htmlparse_fields._extractor import Extractor

        return Extractor
    raise AttributeError(name)


def extract(source: "Any", fields: "dict[str, Any]", **options: "Any") -> "dict[str, Any]":
    """The values of `fields` on one page. The options are those of Extractor."""
    from htmlparse_fields._extractor import extract

    return extract(source, fields, options)


def unload(buffers: "Buffers | None" = None) -> None:
    """Give back the heap of Extractors that are gone: their code, and their part of `buffers`."""
    _drop_modules("htmlparse_fields.")
    if buffers:
        buffers._lanes = []
        if buffers._user:
            buffers._user.let_go()
