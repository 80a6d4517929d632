"""Take a value out of a longer text, with `split` or `match`, so that it may change."""

import re
from collections.abc import Iterator
from enum import IntEnum

from htmlparse_mp import Limits

from ._candidate import Candidate
from ._later import Copy, later_copies, risk_of
from ._patterns import best_pattern, by_position
from ._wording import UNIT, is_state

_LONGEST = Limits().value
_SEPARATORS = (*"\n|;?\t&@~^*\"'", ", ", ",", " / ", " - ", "/")
_WEAK_SEPARATORS = tuple(" :#-_=.")

_KEY_BEFORE = re.compile(r"(?:^|[^\W\d][\w ]{0,3}[:=] *)$")
_UNIT_AFTER = re.compile(rf" ?(?:{UNIT})?$")
_MARK_BEFORE = re.compile(r"""(?:^|[\n|;?\t&#@~^*"',/>=(\[]) *$""")
_MARK_AFTER = re.compile(rf""" ?(?:{UNIT})? *(?:$|[\r\n|;?\t&#@~^*"',/<)\]\\])""")
_NUMBER_GOES_BACK = re.compile(r"(?:\d\.|(?<![\d,])\d+,|(?<!\w)[-−.])$")
_NUMBER_GOES_ON = re.compile(r"\.\d|,\d+(?![\d,])")


class Fit(IntEnum):
    """How surely an occurrence is the value that the user means. It adds to a field's risk."""

    WHOLE = 0
    READING = 1  # all but a unit, or a "Name:" before it
    PIECE = 3  # between separators
    WORD = 10
    FRAGMENT = 25  # of a word or a number


def fit(text: str, start: int, end: int, first: int = 0, last: int | None = None) -> Fit:
    """Of text[start:end] in text[first:last]."""
    last = len(text) if last is None else last
    before, after = text[max(first, start - 24) : start], text[end : min(last, end + 24)]
    if not before.strip() and not after.strip():
        return Fit.WHOLE
    head, tail = text[start], text[end - 1]
    if _joined(before[-1:], head) or _joined(tail, after[:1]):
        return Fit.FRAGMENT
    in_list = (before + after).count(",") > 1 and " " not in before + after
    if head.isdigit() and _NUMBER_GOES_BACK.search(before) and not (in_list and before[-1] == ","):
        return Fit.FRAGMENT
    if tail.isdigit() and _NUMBER_GOES_ON.match(after) and not (in_list and after[0] == ","):
        return Fit.FRAGMENT
    if _KEY_BEFORE.search(before) and _UNIT_AFTER.match(after):
        return Fit.READING
    if (_MARK_BEFORE.search(before) or _KEY_BEFORE.search(before)) and _MARK_AFTER.match(after):
        return Fit.PIECE
    return Fit.WORD


def _joined(left: str, right: str) -> bool:
    # Chinese and Japanese put no spaces between words.
    letters = left.isalpha() and right.isalpha() and left < "\u2e80"
    return letters or left.isdigit() and right.isdigit()


def cuts(
    text: str,
    start: int,
    end: int,
    folded: bool = False,
    may_split: bool = True,
    has_references: bool = False,
) -> list[Candidate]:
    """The keys that leave text[start:end], best first. The library trims `folded` pieces."""
    if end - start == len(text):
        return [Candidate({}, 0)]
    if re.search(r"\d\d", f"{text[start - 1 : start + 1]} {text[end - 1 : end + 1]}"):
        return [Candidate({"match": by_position(text, start, end)}, 5)]
    is_fragment = fit(text, start, end) == Fit.FRAGMENT
    copies = [] if is_fragment else later_copies(text, start, end, has_references)
    ways = list(_matched(text, start, end, copies))
    if may_split:
        ways += _split(text, start, end, folded, copies)
    return sorted(ways, key=lambda way: way.risk)[:2]


def _matched(text: str, start: int, end: int, copies: list[Copy]) -> Iterator[Candidate]:
    if end - start == len(text):
        yield Candidate({}, 0)
    elif len(text) <= _LONGEST and (found := best_pattern(text, start, end, copies)):
        # A text that is near the limit may pass it when its values grow.
        yield Candidate({"match": found[0]}, found[1] + (len(text) > 0.8 * _LONGEST))


def _pieces_of(copies: list[Copy], separator: str, part: int, folded: bool) -> list[Copy]:
    """The same piece of each. It need no longer hold the value."""
    pieces = []
    for copy in copies:
        piece = "".join(copy.text.split(separator)[part : part + 1])
        pieces.append(copy._replace(text=piece.strip(" ") if folded else piece))
    return pieces


def _split(
    text: str, start: int, end: int, folded: bool, copies: list[Copy]
) -> Iterator[Candidate]:
    is_long = len(text) > 0.8 * _LONGEST
    separators = dict.fromkeys(_SEPARATORS, 0.4) | dict.fromkeys(_WEAK_SEPARATORS, 1.5)
    if is_long:
        near = text[max(0, start - 40) : start].split()[1:] + text[end : end + 40].split()[:-1]
        words = [w for w in near if re.fullmatch(r"[^\W\d]{3,12}[:?=]?", w) and not is_state(w)]
        separators |= dict.fromkeys(words, 1.0)
    for separator, risk in separators.items():
        if separator in text[start:end]:
            continue
        left, right = text.rfind(separator, 0, start), text.find(separator, end)
        if left == right == -1:
            continue
        first = left + len(separator) if left >= 0 else 0
        last = right if right >= 0 else len(text)
        if last - first > _LONGEST:
            continue
        if folded:
            first += text[first] == " "
            last -= text[last - 1] == " "
        part = text.count(separator, 0, start)
        is_list = is_long or separator in _SEPARATORS and (part > 1 or separator == "|")
        if (first, last) == (start, end) or is_list:
            pieces = _pieces_of(copies, separator, part, folded)
            if (first, last) == (start, end):
                risk += risk_of(lambda piece: piece or None, pieces)
            for way in _matched(text[first:last], start - first, end - first, pieces):
                keys = {"split": separator, "part": part} | way.field
                yield Candidate(
                    keys, risk + way.risk + min(part, 50) / (25 if separator == "\n" else 500)
                )
