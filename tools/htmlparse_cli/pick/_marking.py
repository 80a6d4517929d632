"""Change one character of a value in the page's source.

On a page full of zeros, a field that gives "0" may yet read the wrong one. Only a field that reads
the place which was clicked follows a change that is made there.
"""

import copy
import re
from dataclasses import replace
from typing import NamedTuple

from ..suggest._document import Document, Node
from ..suggest._scripts import Literal
from ._spots import Span

_REFERENCE = rb"&#?\w+;?"
_REFERENCES = re.compile(_REFERENCE)
_MARKUP = re.compile(
    rb"""<(script|style)\b.*?</\1 | <!--.*?--> | <!\[CDATA\[
    | </?[a-z](?:"[^"]*"|'[^']*'|[^>])*> | """
    + _REFERENCE.replace(b"#", rb"\#"),
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_ESCAPES = re.compile(rb"\\(?:x\w\w|u\w{4}|.)", re.DOTALL)
_ATTRIBUTE = re.compile(rb"""([^\s/>=]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]*)""")


class Mark(NamedTuple):
    at: int  # in Document.data
    character: str
    text: str  # the value, once it is changed

    def document(self, original: Document) -> Document:
        """For a Prover, which reads only its page."""
        data = original.data[: self.at] + self.character.encode() + original.data[self.at + 1 :]
        changed = copy.copy(original)
        changed.page = replace(original.page, data=data, charset="utf-8")
        return changed


def in_element(document: Document, node: Node, text: str, span: Span) -> Mark | None:
    """`text` is all of the element's, and `span` the value in it."""
    return _mark(document.data, (node.inner, node.end), _MARKUP, text, span)


def in_attribute(document: Document, node: Node, name: str, span: Span) -> Mark | None:
    for found in _ATTRIBUTE.finditer(document.data, node.start, node.inner):
        if found[1].lower() == name.encode():
            return _mark(document.data, found.span(2), _REFERENCES, node.attrs[name], span)
    return None


def in_literal(document: Document, literal: Literal, span: Span) -> Mark | None:
    if literal.text in ("true", "false"):  # which would be no literal with another letter
        return None
    return _mark(document.data, (literal.start, literal.end), _ESCAPES, literal.text, span)


def _mark(
    data: bytes, source: Span, not_text: re.Pattern[bytes], text: str, span: Span
) -> Mark | None:
    """The nth "7" of the text is the nth of its source, if both have as many."""
    value = text[slice(*span)]
    found = re.search("[0-9]", value) or re.search("[A-Za-z](?=[^A-Za-z]*$)", value)
    if not found:
        return None
    old, at = found[0], found.start()
    plain = not_text.sub(lambda it: b" " * len(it[0]), data[slice(*source)])
    places = [it.start() for it in re.finditer(old.encode(), plain)]
    if len(places) != text.count(old):
        return None
    new = chr(ord(old) + (-1 if old in "9Zz" else 1))
    place = source[0] + places[text.count(old, 0, span[0] + at)]
    return Mark(place, new, value[:at] + new + value[at + 1 :])
