"""The few steps of reading XML that tables cannot say. The rest is in tools/tables/xml.py."""

from ._viper import const

if False:
    from collections.abc import Callable
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_MODE_SHIFT = const(24)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_STACK = const(5)  # the document's frame
_TOKEN = const(12)
_OUT = const(19)  # the end of what the area holds
_TOP = const(25)  # the current element's frame
_CHILDREN = const(2)  # how many elements it holds so far
_START_NAME = const(7)
_DOCTYPE = const(12)
_BEFORE_HEAD = const(1)
_NAME = const(5964)  # the tag's length, then its name

# Devices send pieces of HTML under XML's Content-Type, or after its declaration.
_HTML_ROOTS = (
    b" b body br center div dl font form frameset h1 h2 h3 h4 h5 h6 head html i img input li link"
    b" meta ol option p pre script select span strong style table tbody td th thead title tr ul "
)


def declared(reader: "Any", span: int) -> None:
    """An XML declaration or a doctype has come before the root."""
    w = reader.words
    text = bytes(reader.bytes[w[_AREA] : w[_OUT]]).lower()
    for separator in b"=", b'"', b"'", b"?", b"[":
        text = text.replace(separator, b" ")
    words = text.split()
    if span == _DOCTYPE:
        if reader.xml is None and words[:1] == [b"html"]:
            reader.read_as_xml(False)
    elif reader.is_xml or not reader.buffers._doctype[0]:
        reader.read_as_xml(True)
        if b"encoding" in words[:-1]:
            reader.xml_encoding = words[words.index(b"encoding") + 1]


# Like Recovery's methods, these return the frame above which everything is to be closed.


def _meet_root(reader: "Any", _: int) -> int:
    """Only now is it certain whether the page is XML."""
    m, w = reader.bytes, reader.words
    document: int = w[_STACK]
    name = b" " + bytes(m[_NAME + 1 : _NAME + 1 + m[_NAME]]) + b" "
    is_tag = w[_TOKEN] == _START_NAME
    if reader.xml is None and is_tag and name in _HTML_ROOTS:
        reader.read_as_xml(False)
    else:
        w[document] |= _BEFORE_HEAD << _MODE_SHIFT
        if reader.xml_encoding:
            reader.encoding_declared(reader.xml_encoding)
    return document


def _close_unended(reader: "Any", element: int) -> int:
    """One that holds other elements may have taken in its neighbours."""
    reader.doubt_closing(reader.words[element + _FRAME_SIZE + _CHILDREN] > 0)
    return element


def _resume(reader: "Any", _: int) -> int:
    reader.doubt_closing(False)
    top: int = reader.words[_TOP]
    return top


RECOVERIES: "tuple[Callable[[Any, int], int], ...]" = (_meet_root, _close_unended, _resume)
