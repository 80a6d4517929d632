"""The tokenizer's states, as in section 13.2.5 of the WHATWG HTML standard.

The kernel in lib/htmlparse_core/_tokenizer.py walks this table. It differs from the standard in
form only. A state does not emit byte by byte: it belongs to a *span* of the source, and a step
that `cut`s hands over the whole span, less the last `held` bytes, which are markup. References, CR
and NUL are decoded when a span is handed over, and only if someone wants it. States that only
report parse errors or split a doctype into parts are left out.
"""

from dataclasses import dataclass, field

# The kernel relies on the order: the classes below LETTER end a tag name.
CLASSES = ["space", "cr", "/", ">", "letter", "nul", "other", "<", "=", '"', "'", "&", "!", "-"]
CLASSES += ["?", "]"]

# Text first, tags next, and last what still makes a token when the page ends inside it.
SPANS = {
    "NO_SPAN": "bytes that nobody needs",
    "SPACE": "text that is all white space",
    "PLAIN": "text with nothing to decode",
    "CODED": "text that may hold references, CR or NUL",
    "RCDATA": "",
    "RAWTEXT": "",
    "CDATA": "",
    "START_NAME": "",
    "END_NAME": "",
    "ATTRIBUTE_NAME": "",
    "VALUE": "",
    "COMMENT": "",
    "DOCTYPE": "",
    "XML_DECLARATION": "",
}

ACTIONS = {
    "CUT": "the span ends here, and the next one starts",
    "DELIMITER": "this byte is in neither span",
    "EMIT": "the token is complete",
    "SLASHED": "the tag ends in />",
    "NEW_ATTRIBUTE": "",
    "LOOK": "go one way if a keyword follows, else another",
    "PAUSE": "the bytes have run out",
}

# Lower-case letters match either case. OPEN_NAME stands for the name of the last start tag.
KEYWORDS = {
    "UTF_8_BOM": b"\xef\xbb\xbf",
    "UTF_16LE_BOM": b"\xff\xfe",
    "UTF_16BE_BOM": b"\xfe\xff",
    "TWO_HYPHENS": b"--",
    "DOCTYPE_KEYWORD": b"doctype",
    "CDATA_KEYWORD": b"[CDATA[",
    "XML_KEYWORD": b"xml",
}


@dataclass(frozen=True)
class Step:
    """Act on the byte, consume it, and go to `then`."""

    then: str
    actions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reconsume:
    state: str


@dataclass(frozen=True)
class Look:
    """A keyword that follows is consumed, but OPEN_NAME and XML_KEYWORD must end, and are not."""

    keyword: str
    found: str
    otherwise: str


Move = str | Step | Reconsume | Look


@dataclass
class State:
    span: str
    otherwise: Move
    on: dict[str, Move] = field(default_factory=dict)
    held: int = 0


def cut(then: str, *more: str) -> Step:
    return Step(then, ("CUT", *more))


def cut_around(then: str) -> Step:
    return cut(then, "DELIMITER")


def white(move: Move) -> dict[str, Move]:
    return {"space": move, "cr": move}


EMIT = cut("data", "DELIMITER", "EMIT")


def data_states(span: str, data: str, after_other: str, on: dict[str, Move]) -> dict[str, State]:
    """One copy for each thing that may be known of the text so far, to spare decoding it."""
    tag_open, end_tag_open = f"tag open after {span}", f"end tag open after {span}"
    coded: dict[str, Move] = {"&": "coded data", "nul": "coded data", "cr": "coded data"}
    return {
        data: State(span, after_other, {**coded, "<": tag_open, **on}),
        tag_open: State(
            span,
            Reconsume(after_other),
            {
                "!": cut_around("markup declaration open"),
                "/": end_tag_open,
                "letter": cut("start tag name"),
                "?": cut("instruction start"),
            },
            held=1,
        ),
        end_tag_open: State(
            span,
            cut("bogus comment"),
            {"letter": cut("end tag name"), ">": cut_around("data")},
            held=2,
        ),
    }


def text_states(span: str, text: str, after_lt: dict[str, Move]) -> dict[str, State]:
    """Text that only the element's own end tag ends."""
    less_than, end_tag_open = f"{text} less-than sign", f"{text} end tag open"
    end_tag = Look("OPEN_NAME", f"{span} end tag", text)
    return {
        text: State(span, text, {"<": less_than}),
        less_than: State(span, Reconsume(text), {"/": end_tag_open, **after_lt}, held=1),
        end_tag_open: State(span, Reconsume(text), {"letter": end_tag}, held=2),
        f"{span} end tag": State(span, cut("end tag name"), held=2),
    }


def tag_name_state(span: str, name: str) -> dict[str, State]:
    on = {**white(cut("before attribute name")), "/": cut("self-closing start tag"), ">": EMIT}
    return {name: State(span, name, on)}


def attribute_states(kept: bool) -> dict[str, State]:
    """The kernel moves to the second copy, which cuts nothing, when an attribute is unwanted."""
    prefix = "" if kept else "skipped "
    name, after_name = prefix + "attribute name", prefix + "after attribute name"
    before_value = prefix + "before attribute value"
    double, single, unquoted = (
        f"{prefix}attribute value ({kind})"
        for kind in ("double-quoted", "single-quoted", "unquoted")
    )
    name_span, value_span = ("ATTRIBUTE_NAME", "VALUE") if kept else ("NO_SPAN", "NO_SPAN")
    at = cut if kept else Step
    around = cut_around if kept else Step
    return {
        name: State(
            name_span,
            name,
            {
                **white(at(after_name)),
                "/": at("self-closing start tag"),
                "=": at(before_value),
                ">": EMIT,
            },
        ),
        after_name: State(
            "NO_SPAN", Reconsume("before attribute name"), {**white(after_name), "=": before_value}
        ),
        before_value: State(
            "NO_SPAN",
            at(unquoted),
            {**white(before_value), '"': around(double), "'": around(single), ">": EMIT},
        ),
        double: State(value_span, double, {'"': at("before attribute name")}),
        single: State(value_span, single, {"'": at("before attribute name")}),
        unquoted: State(value_span, unquoted, {**white(at("before attribute name")), ">": EMIT}),
    }


def dash_states(text: str) -> dict[str, State]:
    """In an escaped script, --> goes back to plain script data."""
    dash, dash_dash = f"{text} dash", f"{text} dash dash"
    return {
        text: State("RAWTEXT", text, {"-": dash, "<": f"{text} less-than sign"}),
        dash: State("RAWTEXT", Reconsume(text), {"-": dash_dash}),
        dash_dash: State("RAWTEXT", Reconsume(text), {"-": dash_dash, ">": "script data"}),
    }


ESCAPED, DOUBLE_ESCAPED = "script data escaped", "script data double escaped"

STATES: dict[str, State] = {
    "page start": State("NO_SPAN", Look("UTF_8_BOM", "data", "no UTF-8 mark")),
    "no UTF-8 mark": State("NO_SPAN", Look("UTF_16LE_BOM", "UTF-16", "no UTF-16LE mark")),
    "no UTF-16LE mark": State("NO_SPAN", Look("UTF_16BE_BOM", "UTF-16", "data")),
    "UTF-16": State("NO_SPAN", "UTF-16"),  # nothing in it can be read as ASCII
    "script start": State("NO_SPAN", Look("UTF_8_BOM", "PLAINTEXT", "PLAINTEXT")),
    **data_states("SPACE", "data", "plain data", white("data")),
    **data_states("PLAIN", "plain data", "plain data", {}),
    **data_states("CODED", "coded data", "coded data", {}),
    **text_states("RCDATA", "RCDATA", {}),
    **text_states("RAWTEXT", "RAWTEXT", {}),
    "PLAINTEXT": State("RAWTEXT", "PLAINTEXT"),
    **text_states("RAWTEXT", "script data", {"!": "script data escape start"}),
    "script data escape start": State(
        "RAWTEXT", Reconsume("script data"), {"-": "script data escape start dash"}
    ),
    "script data escape start dash": State(
        "RAWTEXT", Reconsume("script data"), {"-": f"{ESCAPED} dash dash"}
    ),
    **text_states("RAWTEXT", ESCAPED, {"letter": Look("OPEN_NAME", DOUBLE_ESCAPED, ESCAPED)}),
    **dash_states(ESCAPED),
    **dash_states(DOUBLE_ESCAPED),
    f"{DOUBLE_ESCAPED} less-than sign": State(
        "RAWTEXT", Reconsume(DOUBLE_ESCAPED), {"/": "script data double escape end"}
    ),
    "script data double escape end": State("RAWTEXT", Look("OPEN_NAME", ESCAPED, DOUBLE_ESCAPED)),
    **tag_name_state("START_NAME", "start tag name"),
    **tag_name_state("END_NAME", "end tag name"),
    # Also serves as "after attribute value (quoted)", which differs only by a parse error.
    "before attribute name": State(
        "NO_SPAN",
        Step("attribute name", ("NEW_ATTRIBUTE",)),
        {**white("before attribute name"), "/": "self-closing start tag", ">": EMIT},
    ),
    "self-closing start tag": State(
        "NO_SPAN",
        Reconsume("before attribute name"),
        {">": cut("data", "DELIMITER", "EMIT", "SLASHED")},
    ),
    # To HTML these are bogus comments, but the reader hears of every XML declaration.
    "instruction start": State("COMMENT", Look("XML_KEYWORD", "XML declaration", "bogus comment")),
    "XML declaration": State("XML_DECLARATION", "XML declaration", {">": EMIT}),
    "bogus comment": State("COMMENT", "bogus comment", {">": EMIT}),
    "markup declaration open": State("COMMENT", Look("TWO_HYPHENS", "comment start", "no comment")),
    "no comment": State("COMMENT", Look("DOCTYPE_KEYWORD", "DOCTYPE", "no DOCTYPE")),
    "no DOCTYPE": State("COMMENT", Look("CDATA_KEYWORD", "CDATA section", "bogus comment")),
    "comment start": State("COMMENT", "comment", {"-": "comment start dash", ">": EMIT}),
    "comment start dash": State("COMMENT", "comment", {"-": "comment end", ">": EMIT}, held=1),
    "comment": State("COMMENT", "comment", {"-": "comment end dash"}),
    "comment end dash": State("COMMENT", "comment", {"-": "comment end"}, held=1),
    "comment end": State(
        "COMMENT", "comment", {">": EMIT, "!": "comment end bang", "-": "comment end"}, held=2
    ),
    "comment end bang": State("COMMENT", "comment", {"-": "comment end dash", ">": EMIT}, held=3),
    "DOCTYPE": State("DOCTYPE", "DOCTYPE", {">": EMIT}),
    "CDATA section": State("CDATA", "CDATA section", {"]": "CDATA section bracket"}),
    "CDATA section bracket": State("CDATA", "CDATA section", {"]": "CDATA section end"}, held=1),
    "CDATA section end": State(
        "CDATA", "CDATA section", {"]": "CDATA section end", ">": cut_around("data")}, held=2
    ),
    # These two come last, so that the kernel can tell them from the rest by number.
    **attribute_states(kept=True),
    **attribute_states(kept=False),
}


def class_of(byte: int) -> str:
    char = chr(byte)
    if char in "\t\n\f ":
        return "space"
    if char.isascii() and char.isalpha():
        return "letter"
    return {"\0": "nul", "\r": "cr"}.get(char, char if char in CLASSES else "other")
