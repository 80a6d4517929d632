"""Tokens to nesting, on a fixed stack of frames. The rules are in tools/tables/elements.py."""

from ._viper import const, micropython, ptr8, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_MODE_SHIFT = const(24)
_GROUP_SHIFT = const(18)
_GROUP_MASK = const(63)
_FOREIGN_KEY = const(0x20000000)
_LAST_OPERATION = const(128)
_UNFINISHED = const(2)  # from nest(): call it again
_ALWAYS = const(1)  # the bit of interest in a tag itself; the others are for its attributes
_ALL_GAPS = const(7)
_WATCH_CLOSE = const(0x10000)
_WATCH_CHILDREN = const(0x20000)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_STACK_END = const(6)  # the deepest frame
_STATE = const(7)
_TOKEN = const(12)
_TOKEN_END = const(14)
_TAG = const(15)  # the tag's entry in the table of names
_KEY = const(16)  # the entry, or a hash of a name that has none
_OUT = const(19)  # the end of what the area holds
_WANTS = const(23)  # what the listener asks for
_GAP = const(24)  # white space or a block's edge has gone by; a bit for each reader of text
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_OWED = const(27)  # the last of the formatting elements to reopen, which lie above a zero byte
_SELF_CLOSING = const(28)
_IMPLIED = const(29)  # the element just opened was not in the page
_PARENT = const(30)  # its parent's frame, which is not the one below for a misfit in a table
_NEWLINE_AT = const(32)  # the page offset at which a newline is dropped
_RULE = const(43)  # where nesting goes on with a token that it has not finished
_NAME_KEY = const(1)
_CHILDREN = const(2)  # how many elements it holds so far
_NOTES = const(3)  # the listener's, zero at first
_INTEREST = const(1)
_START_NAME = const(7)
_END_NAME = const(8)
_WANT_CONTENTS = const(32)  # the elements inside a value, with their attributes
_WANT_TOKENS = const(0x10000)  # tags and text as written
_WANT_STRAYS = const(0x20000)  # tags that nesting ignores
_INSERT = const(0)  # open the tag's element
_CLOSE_P = const(1)  # CLOSE, skipped at once outside a paragraph
_REOPEN = const(2)  # reconstruct the active formatting elements
_NOTHING = const(3)
_IMPLY = const(4)  # open an element that the page left out
_INSERT_FOREIGN = const(5)
_REPROCESS = const(6)
_AS_HTML = const(7)  # reprocess by the rules for HTML
_IGNORE = const(8)
_SWITCH = const(9)  # change the current element's insertion mode
_TOKENIZE_AS = const(10)
_SKIP_NEWLINE = const(11)
_RECOVER = const(12)  # call a method of Recovery
_CLOSE = const(13)  # close it, if found
_CLEAR_TO = const(14)  # close what is inside it
_END = const(15)  # close it by its end tag, or ignore the tag
_END_LATER = const(16)  # note its end tag, and leave it open
_UNLESS_OPEN = const(17)  # skip the next operation if it is found
_IF_ACTIVE = const(18)
_BLOCK = const(1)  # its edges count as a space
_VOID = const(2)
_FORMATTING = const(16)  # reopened if anything but its end tag closes it
_MARKER = const(32)  # formatting is not reopened across its edges
_LINGERS = const(64)  # its end tag does more or less than close it
_TABLE_PART = const(256)  # a browser moves misfits out of it
_FITS_TABLE = const(512)
_FOREIGN = const(4096)  # in SVG or MathML
_HOLDS_FOREIGN = const(0x2000)
_GHOST = const(0x4000)  # closed, but for descendants that are still open
_WRITTEN = const(0x8000)  # its end tag was in the page
_INERT = const(0x10000)  # it is in a template; inherited
_UNDER_P = const(0x20000)  # it is in a paragraph; inherited
_IN_FOREIGN_CONTENT = const(16)
_KINDS = const(481)
_FOREIGN_GROUPS = const(1996)
_RULES = const(2059)
_FORMATTING_TAGS = const(1101)
_SETS = const(4284)
_START_COLUMNS = const(4493)
_END_COLUMNS = const(4556)
_COLUMN_COUNT = const(64)
_PROGRAM = const(4619)


@micropython.viper
def nest(w: ptr32, m: ptr8, reader: object) -> int:
    """Open and close elements for the TOKEN. Returns 0 if it is to be ignored.

    A call opens at most one element, and returns _UNFINISHED if the token's rule goes on.
    A loop round all of this would be too long for frozen code on an RP2040.

    It names no global, since viper would then have to swap the globals at every call.
    """
    token = w[_TOKEN]
    top = w[_TOP]
    floor = top  # whatever is above this frame gets closed
    as_html = False
    accepted = 1
    rule = w[_RULE]
    found = 0
    operation = _REPROCESS
    if rule:
        operation = _NOTHING
    elif (
        token == _END_NAME
        and w[top + _NAME_KEY] == w[_KEY]
        and not w[top] & _LINGERS
        and not (w[top] & _FORMATTING and m[w[_OWED]])
    ):
        # Most end tags close the current element, in any mode.
        w[top] = w[top] | _WRITTEN
        floor -= _FRAME_SIZE
        operation = _NOTHING

    while True:
        if operation == _REPROCESS:
            found = 0
            mode = w[top] >> _MODE_SHIFT
            if not as_html and w[top] & (_FOREIGN if token == _END_NAME else _HOLDS_FOREIGN):
                mode = _IN_FOREIGN_CONTENT
            column = token
            if token >= _START_NAME:
                columns = _START_COLUMNS if token == _START_NAME else _END_COLUMNS
                column = m[columns + m[w[_TAG]]]
            rule = _PROGRAM + 3 * m[_RULES + mode * _COLUMN_COUNT + column]
        last = _LAST_OPERATION
        if rule:
            last &= m[rule]
            operation = m[rule] - last
            rule += 3

        tag = 0  # the element to open
        if operation == _INSERT or operation == _INSERT_FOREIGN:
            tag = w[_TAG]
        elif operation == _NOTHING or (operation == _CLOSE_P and not w[top] & _UNDER_P):
            pass
        elif operation == _REOPEN:
            if m[w[_OWED]]:
                tag = w[_FORMATTING_TAGS + m[w[_OWED]]]
                w[_OWED] = w[_OWED] - 1
                rule -= 3
                last = 0
        elif operation >= _CLOSE or operation == _CLOSE_P:
            # The nearest open element in the rule's first set, unless one in its second is nearer.
            found = top
            while True:
                group = w[found] >> _GROUP_SHIFT & _GROUP_MASK
                bitmap = _SETS + (group >> 3)
                if m[rule - 2]:
                    if m[bitmap + m[rule - 2]] >> (group & 7) & 1:
                        break
                elif w[found + _NAME_KEY] | _FOREIGN_KEY == w[_KEY] | _FOREIGN_KEY:
                    break
                if m[bitmap + m[rule - 1]] >> (group & 7) & 1:
                    found = 0
                    break
                found -= _FRAME_SIZE
            if operation == _CLEAR_TO:
                floor = found
            elif operation == _UNLESS_OPEN:
                rule += 3 if found else 0
            elif operation == _IF_ACTIVE:
                rule += 0 if found or m[w[_OWED]] else 3
            elif found:
                if operation >= _END:
                    w[found] = w[found] | _WRITTEN
                if operation != _END_LATER:
                    floor = found - _FRAME_SIZE
            elif operation >= _END:
                accepted = 0
                break
        elif operation == _IMPLY:
            tag = m[rule - 2] << 8 | m[rule - 1]
        elif operation == _SWITCH:
            w[top] += m[rule - 2] - (w[top] >> _MODE_SHIFT) << _MODE_SHIFT
        elif operation == _TOKENIZE_AS:
            w[_STATE] = m[rule - 2]
        elif operation == _SKIP_NEWLINE:
            w[_NEWLINE_AT] = w[_TOKEN_END]
        elif operation == _RECOVER:
            floor = int(reader.recover(m[rule - 2], found))
            if not floor:
                floor = top
                accepted = 0
            break
        elif operation == _IGNORE:
            accepted = 0
            break
        else:
            as_html = operation == _AS_HTML
            operation = _REPROCESS
            continue

        if tag | last | top - floor:  # something to open or to close, or the rule has ended
            break

    if tag:
        if top == w[_STACK_END]:
            w[_RULE] = 0
            reader.too_deep()
            return 0
        group = m[tag]
        key = tag
        implied = 1
        if operation != _IMPLY and operation != _REOPEN:
            implied = 0
            key = w[_KEY]
            if operation == _INSERT_FOREIGN:
                group = m[_FOREIGN_GROUPS + group]
                key |= _FOREIGN_KEY
        kind = w[_KINDS + group] | w[top] & (_INERT | _UNDER_P)
        if kind < 1 << _MODE_SHIFT:
            kind |= w[top] >> _MODE_SHIFT << _MODE_SHIFT
        parent = top
        if w[top] & _TABLE_PART and not kind & _FITS_TABLE:
            parent = int(reader.foster_parent(tag))
        w[parent + _CHILDREN] += 1
        top += _FRAME_SIZE
        w[_TOP] = top
        w[top] = kind
        w[top + _NAME_KEY] = key
        w[top + _CHILDREN] = 0
        w[top + _NOTES] = 0
        if not (kind & _VOID or (kind & _FOREIGN and w[_SELF_CLOSING] and not implied)):
            floor = top
        if kind & _BLOCK:
            w[_GAP] = _ALL_GAPS
        if kind & _MARKER:
            w[_OWED] = w[_OWED] + 1
            m[w[_OWED]] = 0
        if (
            m[tag + _INTEREST] & _ALWAYS
            or w[_OUT] != w[_AREA]
            or w[parent + _NOTES] & _WATCH_CHILDREN
            or (kind & _FOREIGN and w[_WANTS] & _WANT_CONTENTS)
        ):
            w[_OPENED] = tag
            w[_IMPLIED] = implied
            w[_PARENT] = parent
            reader.opened(reader.words, reader)

    while top > floor or w[top] & _GHOST:
        kind = w[top]
        if w[top + _NOTES] & _WATCH_CLOSE:
            reader.closing(top)
        if kind & _BLOCK:
            w[_GAP] = _ALL_GAPS
        if kind & _MARKER:
            while m[w[_OWED]]:
                w[_OWED] = w[_OWED] - 1
            w[_OWED] = w[_OWED] - 1
        elif kind & (_FORMATTING | _WRITTEN) == _FORMATTING:
            reader.owe(w[top + _NAME_KEY])
        top -= _FRAME_SIZE
        w[_TOP] = top

    if accepted and not last:
        w[_RULE] = rule
        return _UNFINISHED
    w[_RULE] = 0
    if token >= _START_NAME and w[_WANTS] & (_WANT_TOKENS | _WANT_STRAYS):
        reader.tag_read(accepted)
    return accepted
