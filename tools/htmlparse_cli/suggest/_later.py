"""How a text may read on a later copy of its page, to try a `split` or `match` against."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ._candidate import DOUBT
from ._wording import NUMBER, UNIT, is_unit

_OWN_NUMBER = re.compile(NUMBER)
_LEADING_NUMBER = re.compile(rf"({NUMBER})( ?)(.*)", re.DOTALL)
# One that stands alone: not the 1 of eth1, nor part of a time or an address.
_READING = re.compile(r"(?<![\w.])(?<!\d[:,-])-?\d+(?:\.\d+)?(?![\d.]*[.:]\d|\d|:)")
_PREFIXED_UNIT = re.compile(r"(?<=\d)( ?)[mkM]?(?=(?:Wh?|V|A|Hz|B|bps)\b)")
_UNIT_NEXT = re.compile(r"( ?)([mkM]?)(?=(?:Wh?|V|A|Hz|B|bps)\b)")
_STARTS_WITH_A_NAME = re.compile(r" *[^\W\d][\w ]*?(?:[:=]| [-+]?\d)")
_NAME_IN_LINES = re.compile(r"[^\W\d]\w*: ")
_END_OF_LINE = re.compile(rf"((?: ?{UNIT})?)(?:$|(?: [^\W\d]\w*){{1,3}}: )")
LIST_MARKS = ("\n", "; ", ";", "&", " | ", "|", ", ", ",")

_WRONG = 2 * DOUBT  # for giving what is not the value
_MISSING = 0.25  # for giving nothing, which is a clear error


class Copy(NamedTuple):
    text: str
    value: str | None  # None if it has another unit now, so that no number is right


class _Text(NamedTuple):
    before: str
    value: str
    after: str


def risk_of(read: Callable[[str], str | None], copies: list[Copy]) -> float:
    """What it adds to a cut's risk that it misreads these, or finds nothing in them."""
    results = [(read(copy.text), copy.value) for copy in copies]
    misses = [found for found, value in results if found != value]
    wrong = sum(found is not None for found in misses)
    return _WRONG * bool(wrong) + _MISSING * (len(misses) + wrong)


def later_copies(text: str, start: int, end: int, has_references: bool) -> list[Copy]:
    now = _Text(text[:start], text[start:end], text[end:])
    # What a program is to read, such as 12,0.5,345, gains no thousands and no typography.
    is_prose = " " in text
    texts = [now._replace(value=value) for value in _values(now, is_prose, has_references)]
    texts += [*_with_other_neighbours(now, is_prose), *_in_other_orders(now)]
    copies = [Copy("".join(later), later.value) for later in dict.fromkeys(texts) if later != now]
    if _OWN_NUMBER.fullmatch(now.value) and (unit := _UNIT_NEXT.match(now.after)):
        after = f"{unit[1]}{'' if unit[2] else 'k'}{now.after[unit.end() :]}"
        copies.append(Copy(now.before + now.value + after, None))
    return copies


def _values(now: _Text, is_prose: bool, has_references: bool) -> Iterator[str]:
    found = _LEADING_NUMBER.fullmatch(now.value)
    if not found or found[3] and not is_unit(found[3]):
        yield re.sub(r"\d+", r"1\g<0>", now.value)
        yield now.value + "x"
        yield now.value + " x" * (is_prose and now.value[-1].isalpha())
        return
    mark = "," if "," in found[1] else "."
    numbers = ["7", "12345", f"12{mark}75"]
    if not now.before.endswith("-") and not now.before[-1:].isalnum():
        numbers += ["-7", "−7"] if is_prose else ["-7"]
    if is_prose:
        numbers += ["1 200", "1\u202f200", "1.200" if mark == "," else "1,200"]
    if is_prose and has_references:
        numbers += ["&minus;7", "1&nbsp;200"]
    yield from (number + found[2] + found[3] for number in numbers)
    if unit := _UNIT_NEXT.match(found[3]):
        yield f"{found[1]}{found[2]}{'' if unit[2] else 'k'}{found[3][unit.end() :]}"


def _with_other_neighbours(now: _Text, is_prose: bool) -> Iterator[_Text]:
    def changed(pattern: re.Pattern[str], new: str) -> _Text:
        # The _ stands for the value, so that what is joined to it stays so.
        after = pattern.sub(new, "_" + now.after)[1:]
        return _Text(pattern.sub(new, now.before), now.value, after)

    for number in ("3", "-1234.5", "1 200", "1,200") if is_prose else ("3", "1234"):
        yield changed(_READING, number)
    yield changed(_PREFIXED_UNIT, r"\1")
    yield changed(_PREFIXED_UNIT, r"\1k")


def _in_other_orders(now: _Text) -> Iterator[_Text]:
    """Where the text is a list of named values."""
    for mark in (*LIST_MARKS, " "):
        *earlier, head = now.before.split(mark)
        tail, *later = now.after.split(mark)
        others = list(filter(str.strip, earlier + later))
        own = head + now.value + tail
        if others and mark not in now.value and all(map(_STARTS_WITH_A_NAME.match, [own, *others])):
            yield _Text(mark.join([*others, head]), now.value, tail)
            yield _Text(head, now.value, mark.join([tail, *others]))
            return
    # Folded lines have only a space between them.
    if len(_NAME_IN_LINES.findall(now.before + now.after)) > 1:
        if end_of_line := _END_OF_LINE.match(now.after):
            yield now._replace(after=end_of_line[1])
            yield now._replace(after=f"{end_of_line[1]} Other: 1{now.after[end_of_line.end(1) :]}")
