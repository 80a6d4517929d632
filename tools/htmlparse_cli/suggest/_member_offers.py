"""Lists of readings that JSON hides: in members that are numbered, or in JSON inside a string."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .._json_tree import Item, Kind, read_json_body, written
from ._candidate import Field
from ._offer import Offer, Secrets, typed
from ._scripts import Literal
from ._survey import Survey

_FEWEST_NUMBERED = 8
_OID = re.compile(r"(?:\d+\.){6,}")
# DOCS-IF-MIB (RFC 4546), which modems without an API of their own serve by OID.
_DOCSIS = "1.3.6.1.2.1.10.127.1.1."
_KNOWN_OIDS = {
    _DOCSIS + "1.1.2.": ("downstream frequency", "Hz", {}),
    _DOCSIS + "1.1.6.": ("downstream power", "dBmV", {"scale": "0.1"}),
    _DOCSIS + "4.1.3.": ("corrected", "", {}),
    _DOCSIS + "4.1.4.": ("uncorrectable", "", {}),
    _DOCSIS + "4.1.5.": ("snr", "dB", {"scale": "0.1"}),
}


class MemberOffers:
    def __init__(self, survey: Survey, secrets: Secrets) -> None:
        self._survey = survey
        self._secrets = secrets
        self._taken: set[tuple[str, str]] = set()  # the `json` and `js` that these stand in for

    def __iter__(self) -> Iterator[Offer]:
        if root := self._survey.document.json:
            yield from self._numbered(root)
        for literal in self._survey.scripts.literals:
            if inner := read_json_body(literal.text.encode(errors="replace"), bytes.decode):
                yield from self._in_a_string(literal, inner)

    def replaces(self, offer: Offer) -> bool:
        return any((key, offer.field.get(key)) in self._taken for key in ("json", "js"))

    def _numbered(self, root: Item) -> Iterator[Offer]:
        """As `snr_1` to `snr_32`, or the rows of an SNMP table."""
        groups: dict[str, dict[str, Item]] = defaultdict(dict)
        for name, item in root.children.items():
            if item.is_value and (found := re.fullmatch(r"([\w.:-]*?[^\d])\d+", str(name))):
                groups[found[1]][found[0]] = item
        for start, items in groups.items():
            is_oid = _OID.fullmatch(start)
            if len(items) < (2 if is_oid else _FEWEST_NUMBERED):
                continue
            if len(items) != sum(str(name).startswith(start) for name in root.children):
                continue
            nameless = "oid " + start[-24:] if is_oid else start
            name, unit, scale = _KNOWN_OIDS.get(start, (nameless, "", {}))
            if offer := self._list(name, {"json": f"[{start}*]"} | scale, [*items.values()], unit):
                self._taken.update(("json", written((member,))) for member in items)
                yield offer

    def _in_a_string(self, literal: Literal, inner: Item) -> Iterator[Offer]:
        """No path leads into a string, so each member is found by the source around it."""
        document = self._survey.document
        source = document.decode(document.data[literal.start : literal.end])
        members: dict[str, list[Item]] = defaultdict(list)
        for path, item in inner.leaves():
            if item.is_value and path and isinstance(path[-1], str):
                members[path[-1]].append(item)
        if members:
            self._taken.add(
                ("json", written(literal.path)) if document.json else ("js", literal.name)
            )
        for name, items in members.items():
            # A number that is its object's last member ends at a brace, and not at a comma.
            value = r"""(?:(\\?["'])|(?=[-\d.]+(,|\})))"""
            found = re.search(rf"""\\?["']{re.escape(name)}\\?["']\s*:\s*{value}""", source)
            if found and document.source.count(found[0]) == len(items):
                locator: Field = {"between": [found[0], found[1] or found[2]]}
                if offer := self._list(name, locator | {"all": True}, items):
                    yield offer

    def _list(self, name: str, locator: Field, items: list[Item], unit: str = "") -> Offer | None:
        texts = [item.text for item in items]
        is_number = items[0].kind == Kind.NUMBER
        shaping = typed(texts, unit, name, None if is_number else self._survey.script_decimal_mark)
        if "type" not in shaping or self._secrets.withholds(name, *texts):
            return None
        return Offer(name, locator | shaping, ", ".join(texts))
