"""Where XML's rules differ from HTML's.

They make a second copy of the tables at the arena's start, which takes the place of the first for
as long as a page is XML. So XML needs no kernel and no heap of its own. It borrows the numbers of
the states and modes that only HTML uses.
"""

from tables import elements, tokens
from tables.elements import IGNORE, INSERT, NOTHING, REPROCESS, SAME_NAME, imply, recover
from tables.tokens import EMIT, Look, Reconsume, State, cut

# There is no room for another class, so "&" joins NUL, which text treats alike, and gives up its
# own to the bytes besides letters that can start a name.
NAME_START = "&"


def class_of(byte: int) -> str:
    if byte > 0x7F or chr(byte) in "_:":
        return NAME_START
    return "nul" if chr(byte) == "&" else tokens.class_of(byte)


def with_name_start(name: str, move: tokens.Move) -> dict[str, State]:
    state = tokens.STATES[name]
    return {name: State(state.span, state.otherwise, {**state.on, NAME_START: move}, state.held)}


def data_states(span: str, data: str, after_other: str) -> dict[str, State]:
    return {
        **with_name_start(data, after_other),
        **with_name_start(f"tag open after {span}", cut("start tag name")),
        **with_name_start(f"end tag open after {span}", cut("end tag name")),
    }


def subset_state(name: str, on: dict[str, tokens.Move]) -> dict[str, State]:
    return {name: State("DOCTYPE", name, on)}


# These replace HTML's states of the same names, or are new.
STATES: dict[str, State] = {
    **data_states("SPACE", "data", "plain data"),
    **data_states("PLAIN", "plain data", "plain data"),
    **data_states("CODED", "coded data", "coded data"),
    # The declaration ends at any ">", as devices leave out the "?".
    "instruction start": State("COMMENT", Look("XML_KEYWORD", "XML declaration", "instruction")),
    "instruction": State("COMMENT", "instruction", {"?": "instruction end"}),
    "instruction end": State("COMMENT", Reconsume("instruction"), {">": EMIT}),
    # The internal subset is passed over. Its first "<" shows that there is one.
    "DOCTYPE": State("DOCTYPE", "DOCTYPE", {">": EMIT, "<": "subset markup open"}),
    **subset_state("subset", {"<": "subset markup open", "]": "DOCTYPE"}),
    "subset markup open": State(
        "DOCTYPE", Reconsume("subset"), {"!": "subset bang", "?": "subset instruction"}
    ),
    "subset bang": State("DOCTYPE", Reconsume("subset declaration"), {"-": "subset comment open"}),
    **subset_state(
        "subset declaration",
        {'"': "subset (double-quoted)", "'": "subset (single-quoted)", ">": "subset"},
    ),
    **subset_state("subset (double-quoted)", {'"': "subset declaration"}),
    **subset_state("subset (single-quoted)", {"'": "subset declaration"}),
    "subset comment open": State("DOCTYPE", "subset comment"),
    **subset_state("subset comment", {"-": "subset comment dash"}),
    "subset comment dash": State("DOCTYPE", "subset comment", {"-": "subset"}),
    **subset_state("subset instruction", {"?": "subset instruction end"}),
    "subset instruction end": State("DOCTYPE", Reconsume("subset instruction"), {">": "subset"}),
}

# The states that lend their numbers.
UNUSED_STATES = [name for name in tokens.STATES if name.startswith(("script data", "RCDATA"))]

# Every element has this kind. As in SVG, <x/> is empty and CDATA is text. Any can head a section.
FLAGS = ["FOREIGN", "CAPTION"]
MODE_INSIDE = "in body"

# The functions of lib/htmlparse_core/_xml.py, in the order of its table.
RECOVERIES = ["meet_root", "close_unended", "resume"]

IN_PROLOG: elements.Mode = {
    **dict.fromkeys(["space", "</"], [IGNORE]),
    **dict.fromkeys(["<", "text"], [recover("meet_root"), REPROCESS]),
    "end of page": [NOTHING],
}

AT_ROOT = {**IN_PROLOG, **dict.fromkeys(["<", "text"], [imply("html"), imply("body"), REPROCESS])}

# An end tag comes here only if it is not the current element's.
IN_ELEMENT: elements.Mode = {
    **dict.fromkeys(["space", "text"], [NOTHING]),
    "<": [INSERT],
    "</": [
        *elements.require(SAME_NAME, set()),
        recover("close_unended"),
        recover("resume"),
        elements.end(set()),
    ],
    "end of page": elements.IN_BODY["end of page"],
}

# By the HTML modes whose numbers they borrow.
MODES = {
    "before html": IN_PROLOG,
    "before head": AT_ROOT,
    "in body": IN_ELEMENT,
    "in foreign content": IN_ELEMENT,
}
