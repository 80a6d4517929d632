"""A field that has yet to be proved, and how fields are ranked."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

Field = dict[str, Any]

# The risk that a field stops reading its value when the page changes. Only the order matters.
# A field's risk is that of its locator...
CONTROL = 0.0
SCRIPT = 1.0
COLUMN = 2.0
LABEL = 2.1
ID = 4.0
NAMED = 4.5
CLASS = 5.0
TAG = 6.5
SOURCE = 7.5
PATH = 9.2
# ...plus that of its narrowing...
SECTION = 0.3
WITHIN = 0.4
AFTER = 0.5
NEARBY_INDEX = 2.0  # counted from one of the three above
INDEX = 3.0
# ...plus this, if it leans on a text that may be a value itself.
DOUBT = 3.0


class Candidate(NamedTuple):
    field: Field
    risk: float

    def plus(self, keys: Field, risk: float = 0) -> "Candidate":
        return Candidate(self.field | keys, self.risk + risk)


class Anchor(NamedTuple):
    """A narrowing, and the offset in the source from which it lets matches count."""

    keys: Field
    risk: float
    opens: int
    closes: int = 0  # where what it names ends, if that is more than one value


def narrowed(
    locator: Candidate,
    matches: Sequence[int],
    at: int,
    anchors: Iterable[Anchor],
    by_name: bool = True,
) -> Iterator[Candidate]:
    """The ways to single out the match at offset `at`, given the offsets of all of them.

    The only match of a name needs nothing more. The first of many `td`s is a mere position.
    """
    index = bisect_left(matches, at)
    if by_name and not index:
        yield from _first_of_its_name(locator, matches, anchors)
        return
    if index:
        yield locator.plus({"index": index}, INDEX)
    else:
        yield locator.plus({}, INDEX if len(matches) > 1 else AFTER + 0.1)
    ways = []
    for anchor in anchors:
        skipped = index - bisect_left(matches, anchor.opens)
        is_first_of_several = index + 1 < len(matches) and matches[index + 1] < anchor.closes
        if not skipped and is_first_of_several and not by_name:
            ways.append(locator.plus(anchor.keys, anchor.risk + NEARBY_INDEX))
        elif not skipped:
            ways.append(locator.plus(anchor.keys, anchor.risk))
        elif 0 < skipped < index:
            risk = anchor.risk + NEARBY_INDEX + min(skipped, 20) / 50
            ways.append(locator.plus(anchor.keys | {"index": skipped}, risk))
    yield from sorted(ways, key=lambda way: way.risk)[:2]


def _first_of_its_name(
    locator: Candidate, matches: Sequence[int], anchors: Iterable[Anchor]
) -> Iterator[Candidate]:
    """Another may come first one day, so what holds this one alone is worth saying."""
    if len(matches) < 2:
        yield locator
        return
    own = (a for a in anchors if a.opens <= matches[0] < a.closes <= matches[1] and a.risk < DOUBT)
    if best := min(own, key=lambda anchor: anchor.risk, default=None):
        yield locator.plus(best.keys, best.risk / 10)
    yield locator.plus({}, 0.05 + (best.risk / 10 if best else 0))
