"""Write a `match` pattern that leans on the steady words round a value, and on no number."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice, product

from htmlparse_fields._compile.patterns import compile_pattern
from htmlparse_fields._compile.shapes import warnings_for
from htmlparse_mp import SpecError

from ._later import LIST_MARKS, Copy, risk_of
from ._wording import NUMBER, UNIT, is_state, is_unit

_TOKEN = re.compile(
    r"""(?P<colour>\#[0-9a-fA-F]{3,8}\b) | (?P<space>\s+)
    | (?P<key>(?:["']?[^\W\d]\w*(?:[-./]\w+)*\)?|(?<![\w.:])\d\d?(?=:\s|:$))["']?\ ?[:=：])
    | (?P<number>(?:(?<!\w)[-+])?\d+(?:[.,:]\d+)*)
    | (?P<word>[^\W\d]+(?:[.-][^\W\d]+)*(?:\d\d?(?=\s))?) | .""",
    re.VERBOSE,
)
_NEXT_KEY = re.compile(r" (?:[^\W\d]\w* ){0,2}(?:[^\W\d]\w*|\d\d?) ?[:=]")
_NEXT_MARK = re.compile(r""" ?[,;|()\[\]"'<>/&\r\n]| - """)
_NEXT_UNIT = re.compile(rf" ?{UNIT}(?!\w)")
_NUMBER = re.compile(NUMBER)
_NO_LETTER = "[^A-Za-z]"  # a number's digits, and any sign or separator of thousands
_FLAGS = re.ASCII | re.DOTALL
_TOKENS_BEFORE = 24
_TOKENS_AFTER = 10
_LONGEST_PATTERN = 200
_MOST_OPEN_WORDS = 8
_PATTERNS_TRIED = 60

_Choice = tuple[str, float]  # a part of a pattern, and its risk


def best_pattern(text: str, start: int, end: int, copies: list[Copy]) -> _Choice | None:
    """The one with the least risk, which includes how it fares on those later copies."""
    tails = dict(reversed(list(_tails(text, start, end))))
    heads = dict(reversed(list(_heads(text[:start]))))
    choices = [(head + tail, heads[head] + tails[tail]) for head, tail in product(heads, tails)]
    if _NUMBER.fullmatch(text, start, end) and (unit := _NEXT_UNIT.match(text, end)):
        choices.append((f"((?:[-+−–] ?)?[.\\d]{_NO_LETTER}*){_literal(unit[0])}", 0.7))
    best, tried = None, 0
    for pattern, risk in sorted(choices, key=lambda choice: choice[1]):
        if best and (risk >= best[1] or tried > _PATTERNS_TRIED):
            break
        if len(pattern) > _LONGEST_PATTERN or pattern.count(r"\S+") > _MOST_OPEN_WORDS:
            continue
        found = re.search(pattern, text, _FLAGS)
        if found and found.span(1) == (start, end) and _is_quick(pattern):
            tried += 1
            risk += risk_of(partial(group_of, pattern), copies)
            if not best or risk < best[1]:
                best = pattern, risk
    return best


def by_position(text: str, start: int, end: int) -> str:
    """For a part of a run of digits, as in 0110 for four relays. Another length is no match."""
    return f"^{'.' * start}({'.' * (end - start)}){'.' * (len(text) - end)}$"


def group_of(pattern: str, text: str) -> str | None:
    found = re.search(pattern, text, _FLAGS)
    return found[1] if found else None


@lru_cache(maxsize=4096)
def _is_quick(pattern: str) -> bool:
    """Whether a board takes it, and `check` has nothing to say of it."""
    try:
        return not warnings_for([{"match": compile_pattern(pattern, False)}])
    except SpecError:
        return False


def _literal(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def _all_but(marks: str) -> str:
    return "[^" + re.sub(r"[\\\[\]^-]", r"\\\g<0>", marks) + "]+"


def _any_number(following: str) -> str:
    """A neighbour, before this part of a pattern, which it replaces."""
    if re.match(" ?[A-Za-z°%]", following):
        return f"{_NO_LETTER}+{following.removeprefix(' ')}"
    return (r"[\d.]+" if following[:1] in (",", ":", "-") else r"[-+\d.,:]+") + following


def _heads(before: str) -> Iterator[_Choice]:
    """What may come before the group: ever more of the text, with its readings left open."""
    if not before:
        yield "^", 0.2
        return
    tokens = list(_TOKEN.finditer(before))
    is_padded = "  " in before or "\n" in before
    # A small number after a word is taken for a reading before it is taken for "Port 2".
    for keep_counts in False, True:
        risk = 1.0 * keep_counts
        as_written = opened = ""  # the second is for after a key, whose value the words are
        has_word, words_passed = False, 0
        for number in reversed(range(max(0, len(tokens) - _TOKENS_BEFORE), len(tokens))):
            token, kind = tokens[number][0], tokens[number].lastgroup
            risk += 0.02
            piece = _literal(token)
            if kind == "key":
                as_written = opened = piece + opened
                has_word = True
                yield from _as_name(
                    as_written, before[: tokens[number].start()], risk + 0.2 + 0.3 * words_passed
                )
                continue
            if kind == "space" and not number:
                piece = r"\s*"
            elif kind == "space" and (token != " " or is_padded):
                piece = r"\s+"
            elif kind == "colour":
                piece = r"#\w+"
            elif kind == "number" and not (keep_counts and len(token) < 3):
                as_written, opened, piece = _any_number(as_written), _any_number(opened), ""
            elif kind == "word" and is_state(token):
                piece, risk = r"\w+", risk + 0.3  # another state may have more words
            as_written = piece + as_written
            if kind == "word" and not is_unit(token):
                opened = (r"\S+" if opened[:1] == " " else "[^ ]+?") + opened
                has_word = has_word or not is_state(token)
                words_passed += 1
            else:
                opened = piece + opened
            if has_word:
                yield from _as_name(as_written, before[: tokens[number].start()], risk + 0.9)
        if len(tokens) <= _TOKENS_BEFORE:
            yield "^" + as_written, risk + (1.0 if has_word else 0.5)


def _as_name(head: str, before: str, risk: float) -> Iterator[_Choice]:
    """Also such that `tx=` is not the end of `maxtx=`, wherever in a list it stands."""
    yield head, risk
    for mark in (*LIST_MARKS, " "):
        if not before or before.endswith(mark):
            yield f"(?:^|{_literal(mark)}){head}", risk + 0.1


def _tails(text: str, start: int, end: int) -> Iterator[_Choice]:
    """The group, and what shows where it ends. It takes all that a number may come to have."""
    value, after = text[start:end], text[end:]
    if not after:
        yield "(.+?)$", 0.03
    if _NUMBER.fullmatch(value) and (unit := _NEXT_UNIT.match(after)):
        yield f"({_NO_LETTER}+?){_literal(unit[0])}", 0.02
        yield f"({_all_but(unit[0].strip()[0])}?){_literal(unit[0])}", 0.08
    if mark := _NEXT_MARK.match(after):
        yield f"({_all_but(mark[0][-1])})", 0.04
        yield f"(.+?){_literal(mark[0])}", 0.05
    if not after.strip():
        yield r"(.+?)\s*$", 0.1
    # The value may come last one day, or first.
    for ending in dict.fromkeys([after[:1], after[:2], *LIST_MARKS] if after else LIST_MARKS):
        if ending in text and (not after or after.startswith(ending)):
            yield f"({_all_but(ending[0])})", 0.11
            yield f"(.+?)(?:{_literal(ending)}|$)", 0.12
    if key := _NEXT_KEY.match(after):
        yield f"(.+?){_literal(key[0])}", 0.05
    if (number := _NUMBER.match(value)) and is_unit(value[number.end() :].strip()):
        yield f"({_NO_LETTER}+?{_literal(value[number.end() :].strip())})", 0.1
        yield f"({_NO_LETTER}+[A-Za-z]+)", 0.1
    if _NUMBER.fullmatch(value):
        yield f"({_NO_LETTER}+)(?: |$)", 0.13
    yield r"(.+?)(?: \w+:|$)", 0.14
    for ending, risk in _endings(after):
        yield f"(.+?){ending}", 0.15 + risk
    for group in r"(\S+)", r"(\w+)", r"([-+]?[\d.]+)", r"(\D+)", "([A-Za-z]+)":
        yield group, 0.3
    if after:
        yield f"(.+?){_literal(after[0])}", 0.6


def _endings(after: str) -> Iterator[_Choice]:
    """What may come after the group: ever more of the text, with its readings left open."""
    tokens = list(islice(_TOKEN.finditer(after), _TOKENS_AFTER))
    ending, risk = "", 0.0
    for token in tokens:
        kind = token.lastgroup
        risk += 0.02
        if kind == "number":
            ending += r"[-+\d.,:]+"
        elif kind == "space":
            ending += " " if token[0] == " " else r"\s+"
        elif kind == "word" and is_state(token[0]):
            ending, risk = ending + r"\w+", risk + 0.3
        else:
            ending += _literal(token[0])
            # A plain word may be a value itself.
            risk += 0.3 * (kind == "word" and not is_unit(token[0]))
            yield ending, risk
        if token.end() == len(after):
            yield ending + "$", risk
        if kind == "key":
            return
