"""Two numbers under one name, as in "SNR margin (up/down): 6.1 / 9.5 dB"."""

import re
from collections.abc import Iterator

from ._offer import Offer, single
from ._wording import MEASURE, NUMBER, UNIT, is_unit

_TWO_NUMBERS = re.compile(rf"({NUMBER} ?{UNIT}?) ?/ ?({NUMBER} ?{UNIT}?)")
_TWO_NAMES = re.compile(r"\(?([^\W\d]{2,}) ?/ ?([^\W\d]{2,})\)?")
_TWO_UNITS = re.compile(r"([(\[])([^()\[\]/]+)/\2(?=[)\]])")  # [dB/dB]
_SHAPING = ("type", "decimal", "si_unit", "scale", "publish")


def halved(offer: Offer, mark: str | None) -> Iterator[Offer]:
    """An offer for each of its numbers, or else itself."""
    name = _TWO_UNITS.sub(r"\1\2", offer.name)
    numbers, names = _TWO_NUMBERS.fullmatch(offer.shown), _TWO_NAMES.search(name)
    is_cut = "match" in offer.field or offer.field.get("split", " / ") != " / "
    if not (offer.is_single and numbers and names) or is_cut or is_unit(names[0].strip("()")):
        yield offer
        return
    locator = {k: v for k, v in offer.field.items() if k not in (*_SHAPING, "split", "part")}
    texts = numbers[1].strip(), numbers[2]
    own, last = (found["unit"] or "" if (found := MEASURE.fullmatch(it)) else "" for it in texts)
    shared = "" if own else last
    # The first number goes by the second's unit, so it must fail if that changes.
    ending = re.sub(r"[.^]", r"\\\g<0>", shared)
    first = f"^([^/]*)/[^A-Za-z]*{ending}$" if shared else "^([^/]*)/"
    patterns = first, r"^[^/]*/(.*)$"
    if "/" in texts[0]:  # as in 5 MB/s
        patterns = "^(.*) / ", " / (.*)$"
    for half, pattern, text, unit in zip(
        names.groups(), patterns, texts, (shared, ""), strict=True
    ):
        whole_name = name[: names.start()] + half + name[names.end() :]
        yield single(whole_name, locator | {"match": pattern}, text, unit, mark)
