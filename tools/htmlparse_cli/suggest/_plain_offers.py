"""What a reply with no markup offers: `temp=21.5,hum=45`, or a name and a value on each line."""

import re
from collections.abc import Iterator

from ._candidate import Field
from ._offer import LONGEST_VALUE, ROWS_SAMPLED, Offer, single
from ._shaping import decimal_mark
from ._survey import Survey

_PAIR = re.compile(r"(?P<lead>\s*(?P<name>[A-Za-z_][\w .\[\]-]*?)\s*[=:] *)(?P<text>.*?)\s*")
_SEPARATORS = "&;,"


def plain_offers(survey: Survey) -> list[Offer]:
    """Empty, unless nearly all of the reply is such pairs."""
    document = survey.document
    source = document.source.removeprefix("\ufeff")
    if document.json or document.page.script or "<" in source:
        return []
    separator = "\n" if "\n" in source.strip() else max(_SEPARATORS, key=source.count)
    pieces = source.split(separator)
    filled = [piece for piece in pieces if piece.strip()][:ROWS_SAMPLED]
    pairs = [
        it for piece in filled if len(piece) <= LONGEST_VALUE and (it := _PAIR.fullmatch(piece))
    ]
    if len(pairs) < 2 or 5 * len(pairs) < 4 * len(filled):
        return []
    offers = list(_offers(pairs, pieces, separator))
    is_a_translation = 4 * sum("type" in it.field for it in offers) < len(offers)
    return [] if is_a_translation else offers


def _offers(pairs: list[re.Match[str]], pieces: list[str], separator: str) -> Iterator[Offer]:
    mark = decimal_mark(pair["text"] for pair in pairs)
    leads = [pair["lead"] for pair in pairs]
    for pair in pairs:
        offer = single(pair["name"], _locator(pair, pieces, separator), pair["text"], "", mark)
        if leads.count(pair["lead"]) == 1 and (pair["text"] or "type" in offer.field):
            yield offer


def _locator(pair: re.Match[str], pieces: list[str], separator: str) -> Field:
    """With the mark before the name, so that `temp` is never the end of `outtemp`."""
    lead = pair["lead"]
    folded = re.sub(r"[][.]", r"\\\g<0>", " ".join(lead.split()))
    if separator != "\n":
        return {"css": "body", "match": f"(?:^|{separator}) ?{folded} ?([^{separator}]*)"}
    if pair.string == pieces[-1]:  # no line end follows it
        return {"css": "body", "match": f" {folded} ?(.*)$"}
    before = "" if pair.string == pieces[0] else "\n"
    return {"between": [before + lead, "\r" if pair.string.endswith("\r") else "\n"]}
