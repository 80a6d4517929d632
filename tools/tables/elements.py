"""Which tag opens and closes what, as in section 13.2.6 of the WHATWG HTML standard.

The kernel in lib/htmlparse_core/_nesting.py runs these rules. A stream cannot move a node that
has gone by: docs/nesting.md lists what follows from that.
"""

from typing import NamedTuple


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What the stack can hold besides the named elements.
DOCUMENT, UNKNOWN, GHOST = "#document", "#unknown", "#ghost"
FOREIGN, INTEGRATION_POINT, FOREIGN_CODE = "#foreign", "#integration-point", "#foreign-code"

HEADINGS = names("h1 h2 h3 h4 h5 h6")
CELLS = names("td th")
SECTIONS = names("tbody thead tfoot")
TABLE_CONTENT = SECTIONS | CELLS | names("caption col colgroup tr")
CONTAINERS = names(
    """address article aside blockquote center details dialog dir div dl fieldset figcaption figure
    footer header hgroup main menu nav ol search section summary ul"""
)
FORMATTING = names("a b big code em font i nobr s small strike strong tt u")
OBJECTS = names("applet marquee object")
HEAD_VOIDS = names("base basefont bgsound link meta")
INLINE_VOIDS = names("area br embed image img input keygen wbr")
VOID = HEAD_VOIDS | INLINE_VOIDS | names("col frame hr param source track")
IMPLIED_END = names("dd dt li optgroup option p rb rp rt rtc")
SPECIAL = (CONTAINERS - {"dialog"}) | HEADINGS | TABLE_CONTENT | OBJECTS | {INTEGRATION_POINT}
SPECIAL |= names(
    """body button dd dt form frameset head html iframe li listing noembed noframes noscript p
    plaintext pre script select style table template textarea title xmp"""
)
LINGERING = names("html head body form")
MARKERS = OBJECTS | CELLS | names("caption template")
BLOCKS = CONTAINERS | HEADINGS | TABLE_CONTENT
BLOCKS |= names("body br dd dt form hr legend li listing optgroup option p plaintext pre table xmp")
# `span` is in no rule but this one.
LEAVES_FOREIGN = HEADINGS | (FORMATTING - {"a"})
LEAVES_FOREIGN |= names(
    """blockquote body br center dd div dl dt embed head hr img li listing menu meta ol p pre ruby
    span sub sup table ul var"""
)
FOREIGN_KINDS = {
    INTEGRATION_POINT: names("foreignobject desc title mi mo mn ms mtext"),
    FOREIGN_CODE: names("script style"),
}

NOT_HTML = frozenset({FOREIGN, INTEGRATION_POINT, FOREIGN_CODE})
NAMED = SPECIAL | VOID | BLOCKS | FORMATTING | IMPLIED_END | LEAVES_FOREIGN | {"svg", "math"}
NAMED = (NAMED | FOREIGN_KINDS[INTEGRATION_POINT]) - NOT_HTML
EVERYTHING = NAMED | NOT_HTML | {DOCUMENT, UNKNOWN, GHOST}

SCOPE = MARKERS | {"html", "table", INTEGRATION_POINT}
BUTTON_SCOPE = SCOPE | {"button"}
TABLE_SCOPE = names("html table template")
ITEM_SCOPE = SPECIAL - names("address div p")

# Bits of an open element's kind, and the elements that have them.
FLAGS = {
    "BLOCK": (BLOCKS, "its edges count as a space"),
    "VOID": (VOID, ""),
    "CODE": ({"script", "style", FOREIGN_CODE}, "its text is no part of other elements' text"),
    "VERBATIM": (names("pre textarea script style") | {FOREIGN_CODE}, "its text is not folded"),
    "FORMATTING": (FORMATTING, "reopened if anything but its end tag closes it"),
    "MARKER": (MARKERS, "formatting is not reopened across its edges"),
    "LINGERS": (LINGERING, "its end tag does more or less than close it"),
    "TABLE": ({"table"}, ""),
    "TABLE_PART": (SECTIONS | {"table", "tr"}, "a browser moves misfits out of it"),
    "FITS_TABLE": (TABLE_CONTENT | names("script style template form"), ""),
    "CELL": (CELLS, ""),
    "CAPTION": (HEADINGS | names("th caption legend"), "it can head a section"),
    "FOREIGN": (NOT_HTML, "in SVG or MathML"),
    "HOLDS_FOREIGN": ({FOREIGN, FOREIGN_CODE}, ""),
    "GHOST": ({GHOST}, "closed, but for descendants that are still open"),
    "WRITTEN": (set(), "its end tag was in the page"),
    "INERT": ({"template"}, "it is in a template; inherited"),
    "UNDER_P": ({"p"}, "it is in a paragraph; inherited"),
}

OPERATIONS = {
    "INSERT": "open the tag's element",
    "CLOSE_P": "CLOSE, skipped at once outside a paragraph",
    "REOPEN": "reconstruct the active formatting elements",
    "NOTHING": "",
    "IMPLY": "open an element that the page left out",
    "INSERT_FOREIGN": "",
    "REPROCESS": "",
    "AS_HTML": "reprocess by the rules for HTML",
    "IGNORE": "",
    "SWITCH": "change the current element's insertion mode",
    "TOKENIZE_AS": "",
    "SKIP_NEWLINE": "",
    "RECOVER": "call a method of Recovery",
    # The rest first look for an open element: the nearest of a set, within a scope.
    "CLOSE": "close it, if found",
    "CLEAR_TO": "close what is inside it",
    "END": "close it by its end tag, or ignore the tag",
    "END_LATER": "note its end tag, and leave it open",
    "UNLESS_OPEN": "skip the next operation if it is found",
    "IF_ACTIVE": "skip the next operation, unless it is found or formatting is to be reopened",
}

# Recovery's methods, in the order of its table.
RECOVERIES = ["adopt", "adopt_for_start", "start_form", "end_form", "close_p_for_table"]

Elements = frozenset[str] | set[str]
SAME_NAME = None


class Op(NamedTuple):
    name: str
    arguments: tuple[str | frozenset[str] | None, ...] = ()


def find(name: str, target: Elements | None, scope: Elements = frozenset()) -> Op:
    return Op(name, (None if target is None else frozenset(target), frozenset(scope | {DOCUMENT})))


def close(target: Elements, scope: Elements) -> Op:
    return find("CLOSE", target, scope)


def close_current(target: Elements = EVERYTHING) -> Op:
    return close(target, EVERYTHING)


def clear_to(target: Elements) -> Op:
    return find("CLEAR_TO", target | {"html", "template"})


def end(scope: Elements, target: Elements | None = SAME_NAME) -> Op:
    return find("END", target, scope)


def require(target: Elements | None, scope: Elements) -> list[Op]:
    return [find("UNLESS_OPEN", target, scope), IGNORE]


def imply(name: str) -> Op:
    return Op("IMPLY", (name,))


def switch(mode: str) -> Op:
    return Op("SWITCH", (mode,))


def recover(method: str) -> Op:
    """The method is given the element that the rule last looked for."""
    return Op("RECOVER", (method,))


def look_for(target: Elements | None, scope: Elements) -> list[Op]:
    return [find("UNLESS_OPEN", target, scope), NOTHING]


def text_element(state: str) -> list[Op]:
    return [Op("TOKENIZE_AS", (state,)), INSERT, switch("text")]


INSERT, REOPEN, NOTHING, IGNORE = Op("INSERT"), Op("REOPEN"), Op("NOTHING"), Op("IGNORE")
REPROCESS, SKIP_NEWLINE = Op("REPROCESS"), Op("SKIP_NEWLINE")
INSERT_FOREIGN, AS_HTML = Op("INSERT_FOREIGN"), Op("AS_HTML")
CLOSE_P = find("CLOSE_P", {"p"}, BUTTON_SCOPE)

# A mode maps tokens to rules: "<name", "</name", "space", "text" and "end of page". "<" and "</"
# stand for any other tag.
Mode = dict[str, list[Op]]


def on_start(elements: Elements, *rule: Op) -> Mode:
    return {f"<{name}": list(rule) for name in elements}


def on_end(elements: Elements, *rule: Op) -> Mode:
    return {f"</{name}": list(rule) for name in elements}


def before_body(*anything_else: Op) -> Mode:
    rule = [*anything_else, REPROCESS]
    return {
        "space": [IGNORE],
        "<html": [IGNORE],
        "</": [IGNORE],
        **dict.fromkeys(["<", "text", "end of page", "</body", "</html", "</br"], rule),
    }


HEAD_CONTENT: Mode = {
    **on_start(HEAD_VOIDS | {"template"}, INSERT),
    "<title": text_element("RCDATA"),
    "<noframes": text_element("RAWTEXT"),
    "<style": text_element("RAWTEXT"),
    "<script": text_element("script data"),
    "</template": [end({"html"})],
}

BEFORE_HTML = {**before_body(imply("html")), "<html": [INSERT]}
BEFORE_HTML["</head"] = BEFORE_HTML["<"]

BEFORE_HEAD = {**before_body(imply("head")), "<head": [INSERT]}
BEFORE_HEAD["</head"] = BEFORE_HEAD["<"]

# The head stays open until the body starts, since a browser puts late head content into it.
AFTER_HEAD = {
    **before_body(close_current(), imply("body")),
    **HEAD_CONTENT,
    "space": [NOTHING],
    "<head": [IGNORE],
    "<body": [close_current(), INSERT],
    "<frameset": [close_current(), switch("after frameset"), INSERT],
}

IN_HEAD = {
    **AFTER_HEAD,
    "<noscript": [INSERT, switch("in head noscript")],
    "</head": [find("END_LATER", SAME_NAME), switch("after head")],
}

IN_HEAD_NOSCRIPT = {
    **before_body(close_current()),
    **on_start(HEAD_VOIDS, INSERT),
    **on_start({"noframes", "style"}, *text_element("RAWTEXT")),
    **on_start({"head", "noscript"}, IGNORE),
    **on_end({"body", "html"}, IGNORE),
    "space": [NOTHING],
}

IN_BODY: Mode = {
    "space": [REOPEN],
    "text": [REOPEN],
    "end of page": [find("CLEAR_TO", {DOCUMENT})],
    "<": [REOPEN, INSERT],
    **HEAD_CONTENT,
    **on_start(TABLE_CONTENT | names("html head body frame frameset"), IGNORE),
    **on_start(CONTAINERS | {"p", "hr"}, CLOSE_P, INSERT),
    **on_start(HEADINGS, CLOSE_P, close_current(HEADINGS), INSERT),
    **on_start({"pre", "listing"}, CLOSE_P, SKIP_NEWLINE, INSERT),
    "<form": [*look_for({"p"}, BUTTON_SCOPE), recover("start_form"), INSERT],
    "<li": [close({"li"}, ITEM_SCOPE), CLOSE_P, INSERT],
    **on_start({"dd", "dt"}, close({"dd", "dt"}, ITEM_SCOPE), CLOSE_P, INSERT),
    "<plaintext": [CLOSE_P, Op("TOKENIZE_AS", ("PLAINTEXT",)), INSERT],
    "<button": [close({"button"}, SCOPE), REOPEN, INSERT],
    **on_start(
        {"a", "nobr"},
        find("IF_ACTIVE", SAME_NAME, SCOPE),
        recover("adopt_for_start"),
        REOPEN,
        INSERT,
    ),
    "<table": [find("IF_ACTIVE", {"p"}, BUTTON_SCOPE), recover("close_p_for_table"), INSERT],
    **on_start(names("param source track"), INSERT),
    "<textarea": [SKIP_NEWLINE, *text_element("RCDATA")],
    "<xmp": [CLOSE_P, REOPEN, *text_element("RAWTEXT")],
    **on_start({"iframe", "noembed"}, *text_element("RAWTEXT")),
    **on_start({"option", "optgroup"}, close_current({"option"}), REOPEN, INSERT),
    **on_start(names("rb rp rt rtc"), close_current(names("rb rp rt rtc")), INSERT),
    **on_start({"svg", "math"}, REOPEN, INSERT_FOREIGN),
    "</": [end(SPECIAL)],
    **on_end({"body", "html"}, find("END_LATER", SAME_NAME, SCOPE)),
    **on_end(CONTAINERS | OBJECTS | names("button listing pre dd dt"), end(SCOPE)),
    "</form": [*look_for(SAME_NAME, SCOPE), recover("end_form")],
    "</p": [find("UNLESS_OPEN", {"p"}, BUTTON_SCOPE), imply("p"), end(BUTTON_SCOPE)],
    "</li": [end(SCOPE | {"ol", "ul"})],
    **on_end(HEADINGS, end(SCOPE, HEADINGS)),
    **on_end(FORMATTING, *look_for(SAME_NAME, SCOPE), recover("adopt")),
    "</br": [REOPEN, imply("br")],
}

IN_TABLE = {
    **IN_BODY,
    "space": [NOTHING],
    # A browser moves stray text out of the table. The formatting round it matters to no selector.
    "text": [NOTHING],
    **on_start(SECTIONS | {"caption", "colgroup"}, clear_to({"table"}), INSERT),
    "<col": [clear_to({"table"}), imply("colgroup"), REPROCESS],
    **on_start(CELLS | {"tr"}, clear_to({"table"}), imply("tbody"), REPROCESS),
    "<table": [*require({"table"}, TABLE_SCOPE), close({"table"}, TABLE_SCOPE), REPROCESS],
    "<form": [recover("start_form"), INSERT, close_current()],
    "<input": [INSERT],
    **on_end(TABLE_CONTENT | {"body", "html"}, IGNORE),
    "</table": [end(TABLE_SCOPE)],
}


def leave(part: Elements) -> list[Op]:
    return [*require(part, TABLE_SCOPE), close(part, TABLE_SCOPE), REPROCESS]


IN_TABLE_BODY = {
    **IN_TABLE,
    **on_start(TABLE_CONTENT, *leave(SECTIONS)),
    "<tr": [clear_to(SECTIONS), INSERT],
    **on_start(CELLS, clear_to(SECTIONS), imply("tr"), REPROCESS),
    **on_end(SECTIONS, end(TABLE_SCOPE)),
}

IN_ROW = {
    **IN_TABLE_BODY,
    **on_start(TABLE_CONTENT, *leave({"tr"})),
    **on_start(CELLS, clear_to({"tr"}), INSERT),
    "</tr": [end(TABLE_SCOPE)],
}

IN_CELL = {
    **IN_BODY,
    **on_start(TABLE_CONTENT, close(CELLS | {"caption"}, TABLE_SCOPE), REPROCESS),
    **on_end(TABLE_CONTENT | {"table"}, end(TABLE_SCOPE)),
}

IN_COLUMN_GROUP: Mode = {
    **dict.fromkeys(["<", "</", "text", "end of page"], [close_current(), REPROCESS]),
    **on_start({"col", "template"}, INSERT),
    "space": [NOTHING],
    "<html": [IGNORE],
    "</col": [IGNORE],
}

LEAVE_SELECT = [close({"select"}, TABLE_SCOPE), REPROCESS]
ENDS_SELECT = (TABLE_CONTENT | {"table"}) - {"col", "colgroup"}

IN_SELECT: Mode = {
    **dict.fromkeys(["space", "text"], [NOTHING]),
    **dict.fromkeys(["<", "</"], [IGNORE]),
    **{token: IN_BODY[token] for token in ("<script", "<template", "</template", "end of page")},
    "<option": [close_current({"option"}), INSERT],
    "<optgroup": [close_current({"option"}), close_current({"optgroup"}), INSERT],
    "<select": [close({"select"}, TABLE_SCOPE)],
    **on_start(names("input textarea"), *LEAVE_SELECT),
    **on_start(ENDS_SELECT, *require({"table"}, TABLE_SCOPE), *LEAVE_SELECT),
    **on_end({"optgroup", "select"}, end(SPECIAL)),
    **on_end(ENDS_SELECT, *require(SAME_NAME, TABLE_SCOPE), *LEAVE_SELECT),
}

IN_TEMPLATE = {**IN_BODY, **on_start(TABLE_CONTENT, clear_to(set()), INSERT)}

AFTER_FRAMESET: Mode = {
    **dict.fromkeys(["<", "</", "space", "text"], [IGNORE]),
    **{token: IN_BODY[token] for token in ("<noframes", "</html", "end of page")},
}

IN_FRAMESET = {**AFTER_FRAMESET, **on_start({"frame", "frameset"}, INSERT)}

# The only tag that the tokenizer finds here is the current element's end tag.
TEXT: Mode = {
    **dict.fromkeys(["<", "</", "space", "text"], [NOTHING]),
    "end of page": [close_current(), REPROCESS],
}

LEAVE_FOREIGN = [find("CLEAR_TO", EVERYTHING - {FOREIGN, FOREIGN_CODE}), AS_HTML]

IN_FOREIGN_CONTENT: Mode = {
    **TEXT,
    "<": [INSERT_FOREIGN],
    **on_start(LEAVES_FOREIGN, *LEAVE_FOREIGN),
    "</": [
        find("UNLESS_OPEN", SAME_NAME, EVERYTHING - NOT_HTML),
        AS_HTML,
        end(EVERYTHING - NOT_HTML),
    ],
    **on_end({"br", "p"}, *LEAVE_FOREIGN),
    **on_end(LINGERING, AS_HTML),
}

# In the modes before "in body", text can open or close an element, or be dropped.
MODES = {
    "before html": BEFORE_HTML,
    "before head": BEFORE_HEAD,
    "in head": IN_HEAD,
    "in head noscript": IN_HEAD_NOSCRIPT,
    "after head": AFTER_HEAD,
    "in column group": IN_COLUMN_GROUP,
    "in frameset": IN_FRAMESET,
    "after frameset": AFTER_FRAMESET,
    "in body": IN_BODY,
    "in table": IN_TABLE,
    "in table body": IN_TABLE_BODY,
    "in row": IN_ROW,
    "in cell": IN_CELL,
    "in select": IN_SELECT,
    "in template": IN_TEMPLATE,
    "text": TEXT,
    "in foreign content": IN_FOREIGN_CONTENT,
}

# The insertion mode inside an element. Any other element keeps its parent's.
MODE_INSIDE = {
    "html": "before head",
    "head": "in head",
    "body": "in body",
    "frameset": "in frameset",
    "table": "in table",
    "colgroup": "in column group",
    **dict.fromkeys(SECTIONS, "in table body"),
    "tr": "in row",
    **dict.fromkeys(CELLS | {"caption"}, "in cell"),
    "select": "in select",
    "template": "in template",
}

# The sets that Recovery searches with.
NAMED_SETS = {
    "SPECIAL_SET": SPECIAL | {DOCUMENT},
    "IMPLIED_END_SET": IMPLIED_END,
    "TABLE_SET": frozenset({"table", DOCUMENT}),
}
