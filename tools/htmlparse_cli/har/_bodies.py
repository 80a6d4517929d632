"""A reply's bytes, from what a browser saved: Base64, or text that it had already decoded."""

import base64
import re
from contextlib import suppress
from typing import Any, NamedTuple

from .._transcode import codec_for

_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([^\s"';>/]+)""", re.IGNORECASE)
_DECLARATION = re.compile(
    r"""<(?:meta\b[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([^\s"';>/?]+)""", re.I
)
_DECLARED_WITHIN = 4096
_BROWSERS_DEFAULT = "windows-1252"
_GAPS = "\x81\x8d\x8f\x90\x9d"  # which browsers' windows-1252 has, and Python's lacks
_AS_LATIN_1 = {
    ord(bytes([byte]).decode("cp1252")): byte
    for byte in range(0x80, 0xA0)
    if chr(byte) not in _GAPS
}


class Body(NamedTuple):
    data: bytes | None
    charset: str | None = None
    needs_charset: bool = False


def saved_body(content: dict[str, Any], content_type: str, size_is_in_bytes: bool) -> Body:
    text, size = content.get("text"), content.get("size")
    announced = found[1].lower() if (found := _CHARSET.search(content_type)) else None
    if not isinstance(text, str) or not text:
        return Body(b"" if size == 0 else None, announced)
    if content.get("encoding") == "base64":
        try:
            return Body(base64.b64decode(text + "=="), announced)
        except ValueError:
            return Body(None)
    if text.isascii() and not (announced or "").startswith("utf-16"):
        return Body(text.encode(), announced)
    return _encoded_again(text.removeprefix("\ufeff"), announced, size if size_is_in_bytes else 0)


def _encoded_again(text: str, announced: str | None, size: object) -> Body:
    declared = announced
    if not declared and (found := _DECLARATION.search(text, 0, _DECLARED_WITHIN)):
        declared = found[1]
    with suppress(UnicodeError):
        if declared:
            codec = codec_for(declared)
            if codec and not codec.name.startswith("utf"):
                return Body(codec.encode(text)[0], announced)
        elif len(text) == size:  # one byte a character: the browser fell back on its default
            data = text.translate(_AS_LATIN_1).encode("latin-1")
            if data.decode(errors="replace").encode() == data:
                return Body(data)
            return Body(data, _BROWSERS_DEFAULT, needs_charset=True)
    return Body(text.encode(errors="replace"), "utf-8")
