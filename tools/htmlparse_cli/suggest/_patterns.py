"""Write a `match` pattern that leans on the steady words round a value, and on no number."""

import re
from collections.abc import Iterator
from itertools import product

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
_SPACED_SIGN = re.compile(r"(?:^|[\s:])- \d")
_TOKENS_BEFORE = 24
_LONGEST_PATTERN = 200

_Choice = tuple[str, float]  # a part of a pattern, and its risk


def best_pattern(text: str, start: int, end: int) -> _Choice | None:
    tails = list(_tails(text, start, end))
    choices = [
        (head + tail, head_risk + tail_risk)
        for (head, head_risk), (tail, tail_risk) in product(_heads(text[:start]), tails)
    ]
    if _NUMBER.fullmatch(text, start, end) and (unit := _NEXT_UNIT.match(text, end)):
        if text.count(unit[0]) == 1:
            choices.append((f"({_number(text, start, end)}){_literal(unit[0])}", 0.7))
    for pattern, risk in sorted(choices, key=lambda choice: choice[1]):
        found = len(pattern) <= _LONGEST_PATTERN and re.search(pattern, text, re.A | re.S)
        if found and found.span(1) == (start, end):
            return pattern, risk
    return None


def _literal(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def _number(text: str, start: int, end: int) -> str:
    sign = "[-+−–]?" if text[start] in "−–" else "[-+]?"
    if _SPACED_SIGN.search(text) or text[start + 1 : start + 2] == " ":
        sign = f"(?:{sign[:-1]} ?)?"
    beside = text[start - 1 : start] + text[end : end + 1]
    marks = "".join(m for m in ".,'" if m in text[start:end] or m not in beside + "'")
    return rf"{sign}[\d{marks}]+"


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
                yield as_written, risk + 0.2 + 0.3 * words_passed
                continue
            if kind == "space" and not number:
                piece = r"\s*"
            elif kind == "space" and (token != " " or is_padded):
                piece = r"\s+"
            elif kind == "colour":
                piece = r"#\w+"
            elif kind == "number" and not (keep_counts and len(token) < 3):
                piece = r"[-+\d.,:]+" if as_written[:1] not in (",", ":", "-") else r"[\d.]+"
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
                yield as_written, risk + 0.9
        if len(tokens) <= _TOKENS_BEFORE:
            yield "^" + as_written, risk + (1.0 if has_word else 0.5)
    yield "^" + "." * len(before), 5


def _tails(text: str, start: int, end: int) -> Iterator[_Choice]:
    """The group, and what shows where it ends."""
    value = text[start:end]
    if end == len(text):
        yield "(.+?)$", 0.03
    if _NUMBER.fullmatch(value):
        unit = _NEXT_UNIT.match(text, end)
        yield f"({_number(text, start, end)}){_literal(unit[0]) if unit else ''}", 0.02
    for ending in _NEXT_MARK, _NEXT_KEY:
        if found := ending.match(text, end):
            yield f"(.+?){_literal(found[0])}", 0.05
    if not text[end:].strip():
        yield r"(.+?)\s*$", 0.1
    if (number := _NUMBER.match(value)) and is_unit(value[number.end() :].strip()):
        unit_text = _literal(value[number.end() :])
        yield f"({_number(text, start, start + number.end())}{unit_text})", 0.1
    yield "(" + r"\s+".join([r"\S+"] * len(value.split())) + ")", 0.2
    for group in r"(\w+)", r"(\d+)", r"(\D+)", "([A-Za-z]+)":
        yield group, 0.3
    if end < len(text):
        yield f"(.+?){_literal(text[end])}", 0.6
    yield "(" + "." * len(value) + ")", 5
