"""A field that fails if a unit changes which the page writes apart from its number.

A `label` reads only the 900 of `<td>900<td>MB`, and would go on to read `<td>1.2<td>GB` as 1.2 MB.
So would a `json` path to the number in {"Value": 900, "Unit": "MB"}.
"""

import re

from .._json_tree import Item, Kind
from ._candidate import Field
from ._document import Document, Node
from ._offer import Offer

_RESCALED = re.compile(r"[mkKMGT]?(?:Wh?|VA|i?B|B/s|bps|b/s|[Bb]it/s|[Bb]ytes?)")
_GAP = re.compile(rb"(?:<[^<>]*>|[\s:(\[]|&nbsp;?)*")
_TAG = re.compile(r"<(/?\w+)([^<>]*)>")
_SHAPING = ("type", "decimal", "default", "publish")
_MEMBER_NAME = re.compile(rb'("[\w .:-]+")\s*:\s*$')
_LONGEST_NAME = 130
_LONGEST_OBJECT = 200
_LONGEST_PATTERN = 255  # that the library takes


def guarded(document: Document, offer: Offer, name: Node, value: Node, unit: str) -> Offer:
    """`name` labels the value, or holds it, or is the value's own element if that has an id."""
    if not may_be_rescaled(offer, unit):
        return offer
    after = offer.field.get("after") or offer.field.get("section")
    return with_stricter(
        offer, _between(document, _innermost(name), _innermost(value), unit.encode(), after)
    )


def checks_its_unit(field: Field) -> bool:
    return field.keys() >= {"between", "match", "type"}


def may_be_rescaled(offer: Offer, unit: str) -> bool:
    return (
        "type" in offer.field and "si_unit" not in offer.field and bool(_RESCALED.fullmatch(unit))
    )


def in_object(
    data: bytes, outer: Item, value: Item, unit: str, name: Item | None = None
) -> Field | None:
    """For {"Value": 5, "Unit": "W"}: from the member that names it, or else from its own name."""
    if name:
        opener, start, lead = data[name.start : name.end], name.end, r"^\s*,"
    elif found := _name_of(data, outer):
        opener, start, lead = found[1], outer.start, r"^\s*:\s*\{"
    else:
        return None
    members = [it for it in outer.children.values() if it.start > start]
    units = [it for it in members if it.kind == Kind.STRING and it.text == unit]
    if len(units) != 1 or value not in members or b"}" in data[start : outer.end - 1]:
        return None
    pieces = []
    for item in members[: 1 + max(map(members.index, (value, units[0])))]:
        own, written = _name_of(data, item), data[item.start : item.end]
        is_needed = item in (value, units[0])
        if not own or not (opener + written).isascii() or not is_needed and b"," in written:
            return None
        number = '"([^"]*)"' if item.kind == Kind.STRING else r"([^,\s]+)"
        text = rf"\s*:\s*{number if item is value else _escaped(written)}\s*"
        pieces.append(rf"\s*{_escaped(own[1])}{text if is_needed else '[^,]*'}")
    pattern = lead + ",".join(pieces).removesuffix(r"\s*")
    is_short = len(pattern) <= _LONGEST_PATTERN and outer.end - start <= _LONGEST_OBJECT
    if not is_short or data.count(opener) != 1:
        return None
    return {"between": [opener.decode(), "}"], "match": pattern}


def _name_of(data: bytes, member: Item) -> re.Match[bytes] | None:
    return _MEMBER_NAME.search(data, max(0, member.start - _LONGEST_NAME), member.start)


def _escaped(source: bytes) -> str:
    return re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", source.decode())


def with_stricter(offer: Offer, locator: Field | None) -> Offer:
    shaping = {key: offer.field[key] for key in _SHAPING if key in offer.field}
    return offer._replace(stricter=locator and locator | shaping)


def _between(
    document: Document, name: Node, value: Node, unit: bytes, after: str | None
) -> Field | None:
    data = document.data
    if name in value.lineage():
        start, end = name.start, name.inner
    else:
        written = data[name.inner : name.end]
        start, end = name.end - len(written.lstrip()), name.inner + len(written.rstrip())
        start -= start == name.inner  # with its ">", as another label may end in the same word
    opener, gap = data[start:end], _GAP.match(data, value.end)
    anchor = {} if data.count(opener) == 1 else _anchor(data, opener, start, after)
    if anchor is None and data[start - 1 : start] == b" ":  # as "Power" is the end of "AC-Power"
        opener = b" " + opener
        anchor = _anchor(data, opener, start - 1, after)
    if anchor is None or b"\n" in opener or not _GAP.fullmatch(data, end, value.inner):
        return None
    if not gap or not data.startswith(unit, gap.end()):
        return None
    closer = unit + b"<" * data.startswith(b"<", gap.end() + len(unit))
    lead, trail = (document.decode(it) for it in (data[end : value.inner], gap[0]))
    return {
        "between": [document.decode(opener), closer.decode()],
        "match": f"^{_pattern(lead)}([^<]*){_pattern(trail)}$",
    } | anchor


def _anchor(data: bytes, opener: bytes, start: int, after: str | None) -> Field | None:
    """For a label that the page repeats. It must be the first, or the first after that text."""
    at = data.find(after.encode()) if after else 0
    if at < 0 or data.find(opener, at + len((after or "").encode())) != start:
        return None
    return {"after": after} if after else {}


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
