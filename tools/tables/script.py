"""The rules of the JavaScript lexer, and their packing into _engine/script_table.py.

The lexer knows only as much of the language as it takes to tell code from comments, strings,
templates and regular expressions, and to find the edges of tokens.
"""

import string
from enum import IntEnum
from pathlib import Path

TARGET = Path(__file__).resolve().parents[2] / "lib/htmlparse_fields/_engine/script_table.py"


class Action(IntEnum):
    """What a byte does besides changing the state. An odd action adds the byte to the trail."""

    SKIP = 0
    KEEP = 1
    NOTE = 2  # as SKIP, but the reader of a literal is told
    NOTE_KEEP = 3
    CLOSE = 4  # ends a string, template or regular expression
    MARK = 5  # is a token by itself
    END = 6  # the token ended before this byte, which is read again
    SPECIAL = 7  # a MARK that the kernel acts on: = : { }


SKIP, KEEP, NOTE, NOTE_KEEP, CLOSE, MARK, END, SPECIAL = Action

# A rule gives (bytes, action, next state). The first that lists a byte applies.
Rule = tuple[str, Action, str]

ANY = "".join(map(chr, range(256)))
BREAK = "\r\n"
SPACE = " \t\v\f\0"
DIGIT = string.digits
WORD = string.ascii_letters + DIGIT + "_$" + ANY[128:]

CODE: list[Rule] = [
    (SPACE, SKIP, "code"),
    (BREAK, NOTE, "line start"),
    (DIGIT, NOTE_KEEP, "integer"),
    (WORD, KEEP, "word"),
    ('"', NOTE, 'string "'),
    ("'", NOTE, "string '"),
    ("`", MARK, "template"),
    ("/", SKIP, "/"),
    ("<", SKIP, "<"),
    ("=:{}", SPECIAL, "code"),
    (ANY, MARK, "code"),
]
TOKEN_ENDS: Rule = (ANY, END, "code")
# A number that runs into other letters is just a word.
WORD_GOES_ON: list[Rule] = [(WORD, KEEP, "word"), TOKEN_ENDS]


def string_states(quote: str) -> dict[str, list[Rule]]:
    inside = f"string {quote}"
    rules: list[Rule] = [
        (quote, CLOSE, "code"),
        (BREAK, CLOSE, "line start"),
        ("\\", NOTE_KEEP, f"{inside} escape"),
        ("\0", NOTE_KEEP, inside),
        (ANY, KEEP, inside),
    ]
    return {
        inside: rules,
        f"{inside} escape": [
            ("\r", SKIP, f"{inside} escaped CR"),
            ("\n", SKIP, inside),
            (ANY, KEEP, inside),
        ],
        f"{inside} escaped CR": [("\n", SKIP, inside), *rules],
    }


TEMPLATE: list[Rule] = [
    ("`", CLOSE, "code"),
    ("\\", SKIP, "template escape"),
    ("$", SKIP, "template $"),
    (ANY, SKIP, "template"),
]

# The kernel knows the first five states by number.
STATES: dict[str, list[Rule]] = {
    # At the start of a line, "-->" is a comment, and "++", "--" and "!" begin a new statement.
    "line start": [
        (SPACE, SKIP, "line start"),
        ("-", SKIP, "line -"),
        ("+", SKIP, "line +"),
        ("!", SKIP, "line !"),
        *CODE,
    ],
    # The kernel goes to "regex" in place of "code" where no operand came before.
    "/": [("/", SKIP, "line comment"), ("*", SKIP, "comment"), TOKEN_ENDS],
    "regex": [
        ("/", CLOSE, "code"),
        (BREAK, CLOSE, "line start"),
        ("\\", SKIP, "regex escape"),
        ("[", SKIP, "regex class"),
        (ANY, SKIP, "regex"),
    ],
    "template": TEMPLATE,
    # The kernel returns to "template" at the matching brace.
    "template $": [("{", SPECIAL, "code"), *TEMPLATE],
    "template escape": [(ANY, SKIP, "template")],
    "regex escape": [(ANY, SKIP, "regex")],
    "regex class": [
        ("]", SKIP, "regex"),
        (BREAK, CLOSE, "line start"),
        ("\\", SKIP, "regex class escape"),
        (ANY, SKIP, "regex class"),
    ],
    "regex class escape": [(ANY, SKIP, "regex class")],
    "code": CODE,
    "word": WORD_GOES_ON,
    "integer": [
        (DIGIT, KEEP, "integer"),
        (".", KEEP, "fraction"),
        ("eE", KEEP, "exponent"),
        ("xXoObB", KEEP, "radix"),
        *WORD_GOES_ON,
    ],
    "fraction": [(DIGIT, KEEP, "fraction"), ("eE", KEEP, "exponent"), *WORD_GOES_ON],
    "exponent": [(DIGIT + "+-", KEEP, "fraction"), *WORD_GOES_ON],
    "radix": [(WORD, KEEP, "radix"), TOKEN_ENDS],
    **string_states('"'),
    **string_states("'"),
    "line comment": [(BREAK, NOTE, "line start"), (ANY, SKIP, "line comment")],
    "comment": [("*", SKIP, "comment *"), (BREAK, NOTE, "comment"), (ANY, SKIP, "comment")],
    "comment *": [
        ("/", SKIP, "code"),
        ("*", SKIP, "comment *"),
        (BREAK, NOTE, "comment"),
        (ANY, SKIP, "comment"),
    ],
    "<": [("!", SKIP, "<!"), TOKEN_ENDS],
    "<!": [("-", SKIP, "<!-"), TOKEN_ENDS],
    "<!-": [("-", SKIP, "line comment"), TOKEN_ENDS],
    "line -": [("-", SKIP, "line --"), TOKEN_ENDS],
    "line --": [(">", SKIP, "line comment"), TOKEN_ENDS],
    "line +": [("+", SKIP, "line !"), TOKEN_ENDS],  # "++" does there what "!" does
    "line !": [("=", MARK, "code"), TOKEN_ENDS],
}

# The token that END reports in each state: "w" is a word, "n" a number, "~" an operator that can
# only begin an expression, and "*", the default, any other operator.
TOKENS = {
    "word": "w",
    "integer": "n",
    "fraction": "n",
    "radix": "n",
    "line -": "-",
    "line +": "+",
    "line --": "~",
    "line !": "~",
}

# The words that matter in and after a literal, and the token for each.
KEYWORDS = {
    **{"true": "t", "false": "f", "new": "N", "Array": "A", "in": "*", "instanceof": "*"},
    **dict.fromkeys(("null", "undefined", "NaN", "nan", "Infinity"), "u"),
    **dict.fromkeys(("var", "let", "const"), "v"),
}

# A slash divides after a word and opens a regular expression after anything else, except after
# these ends of the trail. Not "in": a router's `traffic.in / 8` is likelier than `a in /b/`.
SLASH_EXCEPTIONS = [
    *(f"\n{word}" for word in ("return", "typeof", "case", "else")),
    *(")", "]", ".", "\r", "+\n+", "-\n-"),
]

STATE_BITS = 5


def column(character: str) -> bytes:
    """The move that this byte makes in each state."""
    numbers = {name: number for number, name in enumerate(STATES)}
    rules = (next(rule for rule in rules if character in rule[0]) for rules in STATES.values())
    return bytes(action << STATE_BITS | numbers[state] for _, action, state in rules)


def columns() -> list[bytes]:
    """One for each class of bytes that behave alike, those of words first."""
    return list(dict.fromkeys(map(column, WORD + ANY)))


def moves() -> bytes:
    """The class of each byte, the token of each state, then a column of moves for each class."""
    classes = columns()
    tokens = "".join(TOKENS.get(state, "*") for state in STATES).encode()
    return bytes(classes.index(column(c)) for c in ANY) + tokens + b"".join(classes)


def endings(values: dict[str, str]) -> bytes:
    """A list for the kernel's `find`."""
    return "".join(chr(len(text)) + text + value for text, value in values.items()).encode() + b"\0"


def assignment(name: str, data: bytes) -> str:
    rows = (data[start : start + 16] for start in range(0, len(data), 16))
    lines = ('    b"' + "".join(f"\\x{byte:02x}" for byte in row) + '"\n' for row in rows)
    return f"{name} = (\n{''.join(lines)})\n"


def outputs() -> dict[Path, bytes]:
    if len(STATES) > 1 << STATE_BITS:
        raise ValueError("a move has no room for so many states")
    parts = [
        '"""Generated from the rules in tools/tables/script.py by `make generate`."""\n',
        assignment("MOVES", moves()),
        assignment("KEYWORDS", endings({f"\n{word}": token for word, token in KEYWORDS.items()})),
        assignment("SLASH_EXCEPTIONS", endings(dict.fromkeys(SLASH_EXCEPTIONS, "/"))),
    ]
    return {TARGET: "\n".join(parts).encode()}
