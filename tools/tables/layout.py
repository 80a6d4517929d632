"""The names of the arena's registers, slots and bits, which several kernels share.

MicroPython inlines a const() only in its own file, so tools/generate.py writes into each file the
ones that it uses. Every word stays below 2**30: it is then the same on 32 and 64 bits, and Python
can read it without allocating.
"""

# The arena's first words. ARM reaches the first 32 in one instruction, so the busy ones lead.
# These are fixed by Limits:
FIXED_REGISTERS = {
    "CHUNK": "where new bytes go; bytes carried over from the last chunk lie just below",
    "NAME_LIMIT": "",
    "VALUE_LIMIT": "",
    "AREA": "where the tag's attributes, a comment or decoded text go",
    "AREA_END": "",
    "STACK": "the document's frame",
    "STACK_END": "the deepest frame",
}
# These start each page at zero:
REGISTERS = {
    "STATE": "",
    "MARK": "where the open span starts",
    "RESUME": "where scanning goes on",
    "ORIGIN": "the page offset of the chunk's first byte",
    "LAST_CHUNK": "",
    "TOKEN": "",
    "TOKEN_START": "",
    "TOKEN_END": "",
    "TAG": "the tag's entry in the table of names",
    "KEY": "the entry, or a hash of a name that has none",
    "TAG_INTEREST": "",
    "ATTRIBUTE": "the word that says where the latest attribute ends",
    "OUT": "the end of what the area holds",
    "OUT_LIMIT": "",
    "TRUNCATED": "",
    "MARKED": "decoded text holds a marked character",
    "WANTS": "what the listener asks for",
    "GAP": "white space or a block's edge has gone by; a bit for each reader of text",
    "TOP": "the current element's frame",
    "OPENED": "the entry of the element just opened",
    "OWED": "the last of the formatting elements to reopen, which lie above a zero byte",
    "SELF_CLOSING": "",
    "IMPLIED": "the element just opened was not in the page",
    "PARENT": "its parent's frame, which is not the one below for a misfit in a table",
    "CODE_POINT": "a UTF-8 sequence in progress, for labels",
    "NEWLINE_AT": "the page offset at which a newline is dropped",
    "BOM": "the keyword that matched at the page's start",
    "RUNNING": "a kernel is in the middle of its work",
    "NOT_UTF_8": "how firmly another charset was declared; it counts if greater than BOM",
    "CELL_TEXT_END": "where the folded lane ended after the latest text in a cell",
    "CELLS": "the words in use of the remembered cells",
    "TYPE_COUNTS": "the words in use of the counts by type",
    "SPANNING": "the words in use of the cells that reach into later rows",
    "END_TAGS": "the page has had one",
    "OUTER_TAG": "whether the latest html or body tag was a START_NAME or an END_NAME",
    "UPPER_HALF": "where the page's charset lies in the trie; 0 for windows-1252",
    "RULE": "where nesting goes on with a token that it has not finished",
    "LARGEST": "holds SMALL, which is too wide to write in a kernel; never zeroed",
}

# Words of an open element's frame.
FRAME = {
    "KIND": "flags, group and insertion mode",
    "NAME_KEY": "",
    "CHILDREN": "how many elements it holds so far",
    "NOTES": "the listener's, zero at first",
}

# Bytes of an entry in the table of tag names.
ENTRY = {"GROUP": "", "INTEREST": "", "LENGTH": "", "LETTERS": ""}

PHASES = {
    "IDLE": "no page has begun",
    "BUSY": "inside a kernel; still so afterwards if a callback raised",
    "READY": "for more of the page",
    "ENDED": "the page has ended, or no more of it is needed",
}

# What a Parser's current callback is about.
PLACES = dict.fromkeys(["ELSEWHERE", "START_TAG", "IMPLIED_TAG", "END_TAG", "IN_REFERENCE"], "")

# How a field has ended.
OUTCOMES = dict.fromkeys(["UNSETTLED", "FOUND", "FAILED"], "")

# Tags are the spans START_NAME and END_NAME.
TOKENS = {"SPACE_TOKEN": "", "TEXT_TOKEN": "", "END_OF_PAGE": ""}

# What a lane of the capture area may hold. While one does, that bit of WANTS is set.
SOURCES = {"FOLDED_TEXT": "", "PRE_TEXT": "", "CODE_TEXT": "", "LITERAL": ""}

WANTS = {
    "WANT_FOLDED": "",
    "WANT_PRE": "",
    "WANT_CODE": "",
    "WANT_LITERAL": "",
    "WANT_SCRIPT": "the source of the script that is open",
    "WANT_CONTENTS": "the elements inside a value, with their attributes",
    # These last as long as some unsettled field needs them.
    "WANT_LABELS": "",
    "WANT_HEADINGS": "the text of every row, in case it is the heading row",
    "WANT_GRID": "the columns of cells",
    "WANT_SPILL": "what does not fit of an attribute's value",
    "WANT_SELECTORS": "they run on the elements that have a wanted attribute",
    "WANT_BARE": "the selectors also run on elements with no wanted attribute",
    "WANT_SCRIPTS": "each script element",
    "WANT_CONTROLS": "each form control",
    # These are for Parser.
    "WANT_COMMENTS": "",
    "WANT_RAW_VALUES": "every attribute, undecoded",
    "WANT_TOKENS": "tags and text as written",
    "WANT_STRAYS": "tags that nesting ignores",
}

# The wants that each span of text matters to. White space otherwise only sets GAP.
_VERBATIM = ["WANT_PRE", "WANT_CODE", "WANT_SCRIPT"]
LISTENERS = {
    "SPACE": _VERBATIM,
    "RAWTEXT": [*_VERBATIM, "WANT_FOLDED"],
    **dict.fromkeys(
        ["PLAIN", "CODED", "RCDATA", "CDATA"], [*_VERBATIM, "WANT_FOLDED", "WANT_LABELS"]
    ),
}

DECODING = {
    "REFERENCES": "",
    "IN_ATTRIBUTE": "",
    "MORE_TO_COME": "",
    "DROP_NUL": "",
    "KEEP_NUL": "",
    "UNCHANGED": "",
}

OTHER = {
    "FRAME_SIZE": (len(FRAME), ""),
    "MODE_SHIFT": (24, ""),
    "GROUP_SHIFT": (18, ""),
    "GROUP_MASK": (63, ""),
    "SMALL": ((1 << 30) - 1, "the largest word"),
    "HASHED_KEY": (1 << 27, ""),
    "FOREIGN_KEY": (1 << 29, ""),
    "GHOST_KEY": (1 << 28, "so that no end tag matches it"),
    "BUCKET_MASK": (63, ""),
    "UNKNOWN_MASK": (15, "an unknown name's entry goes by its length plus its last byte"),
    "TAKE_BYTE": (0, "the operations of a pattern's code"),
    "TAKE_SET": (1, ""),
    "CHOOSE": (2, "go one way, and the other if that fails"),
    "JUMP": (3, ""),
    "MARK_GROUP": (4, "the start of group 1, or its end"),
    "AT_EDGE": (5, "the start of the text, or its end"),
    "MATCHED": (6, ""),
    "OWN_CODES": (0x28, "a charset's step: plus a count of bytes that are their own code points"),
    "NEXT_CODES": (0x50, "plus a count of code points that follow the last one"),
    "NEAR_CODE": (0xB8, "plus or minus the distance from the last code point"),
    "FAR_CODE": (0xF8, "from here up, and below OWN_CODES: a code point's high byte"),
    "BUCKETS_A_LETTER": (4, "of the rare references"),
    "LONGEST_REFERENCE": (32, ""),
    "LAST_OPERATION": (128, ""),
    "OVERRUN": (16, "what decoding may write past its limit"),
    "MOST_OWED": (32, ""),
    "UNFINISHED": (2, "from nest(): call it again"),
    "ALWAYS": (1, "the bit of interest in a tag itself; the others are for its attributes"),
    "RECORD_NAME": (4, ""),
    "VALUE_CUT": (1 << 29, "in the word that says where a value ends"),
    "WHOLE_WORD": ((1 << 29) - 4, "drops that flag, and rounds down"),
    "TEST_KIND_MASK": (15, ""),
    "NTH_BIAS": (0x8000, "added to a and b of an+b"),
    "BRANCH": (0xFFFF, "in the trie: another way goes on from the offset that follows"),
    "LABEL_END": (0xFFFE, "in the trie: the label's number follows"),
    "NEXT_CHILD": (1, "added to a frame that a task waits on"),
    "ANY_TAG": (0, ""),
    "NO_TAG": (1, "stands for WANTS among the selectors' interests"),
    "PROGRAM_VERSION": (2, "of compiled fields; raise it when their form changes"),
    "LONGEST_KNOWN_NAME": (16, "a name of this length is kept whatever limits.name is"),
    "META_OWNER": (3, "the selectors' flag for <meta>; the one before it is always set"),
    "VALUE_OVERHEAD": (8, "what a value counts against limits.results besides its bytes"),
    "CONTROLS": (1, "in `watches`: a form control may be the value"),
    "ASIDES": (2, "in `watches`: hidden and raised text are no part of a number"),
    "LANE_GAP": (1, ""),
    "LABEL_GAP": (2, ""),
    "SPACE_GAPS": (3, ""),
    "EDGE_GAP": (4, "set only by a block"),
    "ALL_GAPS": (7, ""),
    # NOTES
    "LABEL_STATE": (0x7FFF, "where its text has led in the trie; all ones for nowhere"),
    "COUNTED": (1 << 15, "its children are being counted by type"),
    "WATCH_CLOSE": (1 << 16, ""),
    "WATCH_CHILDREN": (1 << 17, ""),
    "SELECTED": (1 << 18, "the selectors have looked at it"),
    "FIRST_CELL": (1 << 19, ""),
    "HAS_DATA": (1 << 19, "a row has more than headings; a table has such a row under its heading"),
    "COLUMN_SHIFT": (20, "a cell's first column, or the next free one of a row"),
    "COLUMN_BITS": (10, ""),
    "WIDTH_SHIFT": (20, "a cell's width lies above where its text starts"),
    "TEXT_MASK": ((1 << 20) - 1, "a place in the folded lane is counted modulo this"),
    "STILL_OPEN": ((1 << 30) - 1, "in place of where a cell's text ends"),
    "LAST_COLUMN": (1023, ""),
}

# The cells of the open rows are a stack of these records.
CELL_RECORD = {
    "CELL_PLACE": "its frame, above its first column",
    "TEXT_START": "",
    "TEXT_END": "",
    "CELL_SIZE": "",
}

# Halfwords of the compiled selectors: see lib/htmlparse_fields/_engine/selectors.py.
SELECTOR = {
    "SELECTOR_SIZE": "",
    "OWNER": "the flag that says whether its field is still unsettled",
    "TARGET": "",
    "LAST_MODE": "what it asks of later siblings",
    "STEPS": "",
}
STEP = {"STEP_SIZE": "", "LINK": "to the step on its right", "TESTS": "their offset", "MEMORY": ""}
LINKS = {"SUBJECT": "", "DESCENDANT": "", "CHILD": "", "ADJACENT": "", "SIBLING": ""}
TEST = {"TEST_SIZE": "", "TEST_KIND": "", "OPERAND": ""}
TEST_KINDS = {
    "IS_TAG": "",
    "IS_NAMED": "",
    "NTH_CHILD": "",
    "NTH_OF_TYPE": "",
    "ASK": "a comparison that needs the page's charset",
    "PRESENT": "",
    "EQUAL": "",
    "PREFIX": "",
    "DASH_PREFIX": "",
    "SUFFIX": "",
    "SUBSTRING": "",
    "WORD": "",
}
TEST_FLAGS = {"NEGATED": "", "OR_NEXT": "", "ANY_CASE": ""}
LAST_MODES = {"LAST_OF_TYPE": "", "LAST_CHILD": "", "NOT_LAST": ""}

# What the script reader tells a receiver: see lib/htmlparse_fields/_engine/script.py.
LITERAL_EVENTS = dict.fromkeys(
    [
        "NO_LITERAL",
        "WHOLE_LITERAL",
        "BEGIN_TEXT",
        "END_TEXT",
        "BEGIN_ARRAY",
        "END_ARRAY",
        "OTHER_ITEM",
        "NULL_ITEM",
        "LEFT_OUT",
        "COMMA_NUMBER",
    ],
    "",
)

# What a literal's reader yields, besides NO_LITERAL and WHOLE_LITERAL.
READER_REQUESTS = {
    "NEXT_TOKEN": "",
    "NEXT_BYTE": "",
    "COPY_FROM_HERE": "the sink gets the source from this byte up to the next token",
    "COPY_FROM_NEXT": "",
}
# The script lexer's registers: see lib/htmlparse_fields/_engine/script_lexer.py.
LEXER_REGISTERS = {
    "LEXER_STATE": "",
    "TRAIL_HEAD": "where the trail's next byte goes",
    "OPEN_BRACES": 'a bit for each brace open within templates: 1 for "${"',
    "STOP_FROM": "the lowest move to stop at",
    "LEXER_TOKEN": "what the kernel stopped at: the byte, or a token from the table",
    "TRAIL_NAME_END": "with NAME_HIT, where in the trail the name's last byte is",
}
LEXER_NUMBERS = {
    "TRAIL_MASK": (127, ""),
    "SCRIPT_BUCKET_MASK": (7, ""),
    "NO_TOKEN": (256, ""),
    "NAME_HIT": (512, 'added to the "=" or ":" after a wanted name'),
}

# The bit of interest for an attribute, by its first letter. The common ones have their own.
ATTRIBUTE_LETTERS = ["c", "i", "n", "v", "t", "sw", "abdefghjklmopqruxyz"]

# The JSON scanner's registers: see lib/htmlparse_fields/_engine/json_scanner.py.
JSON_REGISTERS = {
    "JSON_STATE": "",
    "JSON_EVENT": "why the scanner has stopped, or 0",
    "JSON_USED": "how long its text is; past JSON_TEXT, the text may be incomplete",
    "JSON_OPENER": "the text's quote or first byte; a backslash after a wrong escape",
    "JSON_READING": "the next value is wanted",
    "JSON_DEPTH": "",
    "JSON_WATCHED": "the depth of the watched container",
    "JSON_ITEMS": "how many it has had",
    "JSON_UNWANTED": "how many of its first items to pass over",
    "JSON_LEFT": "the state to come back to",
    "JSON_DIGITS": "those still due of an escape",
    "JSON_CODE": "what that escape's digits have given",
    "JSON_SURROGATE": "the latest escape, if it was the first half of a pair",
    "JSON_DEEPEST": "limits.depth",
}
JSON_EVENTS = {
    "JSON_MEMBER": "its name is the text, and its value comes next",
    "JSON_ITEM": "",
    "JSON_OPENED": "a container that is wanted, or too deep",
    "JSON_CLOSED": "the watched container",
    "JSON_FULL": "the text must be taken",
    "JSON_VALUE": "a wanted value that is no container has ended",
    "JSON_BROKEN": "",
}
JSON_TEXT = 200
