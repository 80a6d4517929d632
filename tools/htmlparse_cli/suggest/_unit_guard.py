"""A field that fails if a unit changes which the page writes apart from its number.

A `label` reads only the 900 of `<td>900<td>MB`, and would go on to read `<td>1.2<td>GB` as 1.2 MB.
"""

import re

from ._candidate import Field
from ._document import Document, Node
from ._offer import Offer

_RESCALED = re.compile(r"[mkKMGT]?(?:Wh?|VA|i?B|B/s|bps|b/s|[Bb]it/s|[Bb]ytes?)")
_GAP = re.compile(rb"(?:<[^<>]*>|[\s:(\[]|&nbsp;?)*")
_TAG = re.compile(r"<(/?\w+)([^<>]*)>")
_SHAPING = ("type", "decimal", "default", "publish")


def guarded(document: Document, offer: Offer, name: Node, value: Node, unit: str) -> Offer:
    """`name` is the element that labels the value, or the value's own if that has an id."""
    if "type" not in offer.field or "si_unit" in offer.field or not _RESCALED.fullmatch(unit):
        return offer
    locator = _between(document, _innermost(name), _innermost(value), unit.encode())
    shaping = {key: offer.field[key] for key in _SHAPING if key in offer.field}
    return offer._replace(stricter=locator and locator | shaping)


def _between(document: Document, name: Node, value: Node, unit: bytes) -> Field | None:
    data = document.data
    if name is value:
        start, end = name.start, name.inner
    else:
        written = data[name.inner : name.end]
        start, end = name.end - len(written.lstrip()), name.inner + len(written.rstrip())
        start -= start == name.inner  # with its ">", as another label may end in the same word
    opener, gap = data[start:end], _GAP.match(data, value.end)
    if data.count(opener) != 1 or b"\n" in opener or not _GAP.fullmatch(data, end, value.inner):
        return None
    if not gap or not data.startswith(unit, gap.end()):
        return None
    closer = unit + b"<" * data.startswith(b"<", gap.end() + len(unit))
    before, after = (document.decode(it) for it in (data[end : value.inner], gap[0]))
    return {
        "between": [document.decode(opener), closer.decode()],
        "match": f"^{_pattern(before)}([^<]*){_pattern(after)}$",
    }


def _innermost(node: Node) -> Node:
    while len(node.children) == 1:
        node = node.children[0]
    return node


def _pattern(gap: str) -> str:
    """These tags, with any attributes, and with no word between them."""
    pieces = re.split(r"(<[^<>]*>)", gap)
    return "".join(_tag(it) if it.startswith("<") else r"[^<\w]*" for it in pieces if it)


def _tag(source: str) -> str:
    found = _TAG.fullmatch(source)
    return "<[^>]*>" if not found else f"<{found[1]}[^>]*>" if found[2] else source
