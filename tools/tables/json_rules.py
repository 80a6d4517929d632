"""The rules of the JSON scanner, and their packing into _engine/json_table.py.

They take JSON, and what devices write in its place: unquoted keys, single quotes, comments,
trailing commas and values that are left out. A bare word is judged only if a field wants it.
"""

from enum import IntEnum
from pathlib import Path

from .script import ANY, assignment

TARGET = Path(__file__).resolve().parents[2] / "lib/htmlparse_fields/_engine/json_table.py"


class Action(IntEnum):
    """What a byte does besides changing the state. The scanner has the same list."""

    SKIP = 0
    KEEP = 1  # adds the byte to the text
    QUOTE = 2  # starts a text
    WORD = 3  # starts a text with this byte
    COMMA = 4  # the container decides the next state
    CLOSE = 5  # the rule's state is the one that its OPEN went to
    ITEM = 6  # an item starts with this byte, which is read again
    COLON = 7
    OPEN = 8
    LEAVE = 9  # notes the state to come back to, from a comment or an escape
    RETURN = 10
    AGAIN = 11  # the byte is read again
    ESCAPE = 12  # the scanner decodes it, and returns
    FAIL = 13


SKIP, KEEP, QUOTE, WORD, COMMA, CLOSE, ITEM, COLON, OPEN, LEAVE, RETURN, AGAIN, ESCAPE, FAIL = (
    Action
)

# A rule gives (bytes, action, next state). The first that lists a byte applies.
Rule = tuple[str, Action, str]

SPACE = " \t\r\n\f\v"
BYTE_ORDER_MARK = "\xef\xbb\xbf"
IN_WORD = "".join(c for c in ANY if c not in SPACE + "\0\"'\\/{}[],:<")

BROKEN: Rule = (ANY, FAIL, "start")
COMMENT: Rule = ("/", LEAVE, "/")
VALUE_ENDS: list[Rule] = [(",", COMMA, "start"), ("}", CLOSE, "key"), ("]", CLOSE, "item")]


def gap(state: str) -> list[Rule]:
    return [(SPACE, SKIP, state), COMMENT]


def text_starts(kind: str) -> list[Rule]:
    return [('"', QUOTE, f'{kind} "'), ("'", QUOTE, f"{kind} '"), (IN_WORD, WORD, f"{kind} word")]


def strings(kind: str, then: str) -> dict[str, list[Rule]]:
    return {
        f"{kind} {quote}": [
            (quote, SKIP, then),
            ("\\", LEAVE, "escape"),
            ("\0", ESCAPE, f"{kind} {quote}"),
            (ANY, KEEP, f"{kind} {quote}"),
        ]
        for quote in "\"'"
    }


# The scanner knows the states up to "key" by number.
STATES: dict[str, list[Rule]] = {
    "start": [(BYTE_ORDER_MARK, SKIP, "start"), *gap("start"), (ANY, ITEM, "value")],
    "item": [*gap("item"), ("]", CLOSE, "item"), ("}", FAIL, "start"), (ANY, ITEM, "value")],
    "after value": [*gap("after value"), *VALUE_ENDS, BROKEN],
    "escape": [(ANY, ESCAPE, "escape")],
    "value word": [
        (IN_WORD, KEEP, "value word"),
        (SPACE, SKIP, "after value"),
        ("/", AGAIN, "after value"),
        *VALUE_ENDS,
        BROKEN,
    ],
    "value": [
        *gap("value"),
        ("{", OPEN, "key"),
        ("[", OPEN, "item"),
        *text_starts("value"),
        *VALUE_ENDS,
        BROKEN,
    ],
    **strings("value", "after value"),
    "key": [*gap("key"), ("}", CLOSE, "key"), *text_starts("key"), BROKEN],
    "key word": [
        (IN_WORD, KEEP, "key word"),
        (SPACE, SKIP, "after key"),
        ("/", AGAIN, "after key"),
        (":", COLON, "value"),
        BROKEN,
    ],
    **strings("key", "after key"),
    "after key": [*gap("after key"), (":", COLON, "value"), BROKEN],
    "/": [("/", SKIP, "line comment"), ("*", SKIP, "comment"), BROKEN],
    "line comment": [("\r\n", RETURN, "start"), (ANY, SKIP, "line comment")],
    "comment": [("*", SKIP, "comment *"), (ANY, SKIP, "comment")],
    "comment *": [("/", RETURN, "start"), ("*", SKIP, "comment *"), (ANY, SKIP, "comment")],
}


def column(character: str) -> bytes:
    """The action and the next state that this byte gives in each state."""
    numbers = {name: number for number, name in enumerate(STATES)}
    rules = (next(rule for rule in rules if character in rule[0]) for rules in STATES.values())
    return b"".join(bytes((action, numbers[state])) for _, action, state in rules)


def moves() -> bytes:
    """The class of each byte, then a column of moves for each class."""
    classes = list(dict.fromkeys(map(column, ANY)))
    return bytes(classes.index(column(c)) for c in ANY) + b"".join(classes)


def outputs() -> dict[Path, bytes]:
    parts = [
        '"""Generated from the rules in tools/tables/json_rules.py by `make generate`."""\n',
        f"COLUMN_SIZE = {2 * len(STATES)}\n",
        assignment("MOVES", moves()),
    ]
    return {TARGET: "\n".join(parts).encode()}
