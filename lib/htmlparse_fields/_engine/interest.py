"""Which elements the unsettled fields want to hear of, and who is told when one opens."""

from htmlparse_core._viper import const, micropython, ptr8, ptr16, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_ANY_TAG = const(0)
_NO_TAG = const(1)  # stands for WANTS among the selectors' interests
_WATCH_CHILDREN = const(0x20000)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_OUT = const(19)  # the end of what the area holds
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_PARENT = const(30)  # its parent's frame, which is not the one below for a misfit in a table
_NOTES = const(3)  # the listener's, zero at first
_INTEREST = const(1)
_LENGTH = const(2)
_LETTERS = const(3)
_WANT_CONTENTS = const(32)  # the elements inside a value, with their attributes
_WANT_LABELS = const(64)
_WANT_GRID = const(256)  # the columns of cells
_WANT_SELECTORS = const(1024)  # they run on the elements that have a wanted attribute
_WANT_BARE = const(2048)  # the selectors also run on elements with no wanted attribute
_WANT_SCRIPTS = const(4096)  # each script element
_WANT_CONTROLS = const(0x2000)  # each form control
_TABLE_PART = const(256)  # a browser moves misfits out of it
_CELL = const(1024)
_INERT = const(0x10000)  # it is in a template; inherited
_UNKNOWN_TAG = const(3147)
_LABEL_ENTRY = const(3150)  # which some other unknown names share
_SCRIPT_TAG = const(3232)
_META_TAG = const(3266)
_INPUT_TAG = const(3659)
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)
_BUTTON_TAG = const(3905)
_ENTRIES_END = const(4096)


@micropython.viper
def announce(w: ptr32, reader: object) -> int:
    """An element of interest has opened."""
    top = w[_TOP]
    parent = w[_PARENT]
    if w[parent] & _INERT:
        return 0
    if w[_WANTS] & _WANT_GRID and w[top] & (_CELL | _TABLE_PART):
        reader.place(reader.words, reader)
    if w[parent + _NOTES] & _WATCH_CHILDREN:
        reader.child_opened(parent)
    if w[_WANTS] & _WANT_CONTENTS and not w[top] & _CELL:
        reader.in_value(reader)
    tag = w[_OPENED]
    if tag == _META_TAG:
        reader.meta()
    if tag == _LABEL_ENTRY:
        reader.label()
    if w[_WANTS] & _WANT_CONTROLS:
        if tag == _INPUT_TAG or tag == _SELECT_TAG or tag == _TEXTAREA_TAG or tag == _BUTTON_TAG:
            reader.control_opened(tag)
    if w[_WANTS] & (_WANT_BARE if w[_OUT] == w[_AREA] else _WANT_SELECTORS):
        reader.select(reader.selectors, reader.words, reader)
    if tag == _SCRIPT_TAG and w[_WANTS] & _WANT_SCRIPTS:
        reader.scripts.opened()
    return 0


@micropython.viper
def show_interest(m: ptr8, p: ptr16, w: ptr32, at: int) -> int:
    """Tell the tokenizer and nesting which tags, attributes and text the unsettled fields need."""
    first = at
    in_all = 0
    while p[at]:
        if p[p[at]] and p[at + 1] == _ANY_TAG:
            in_all |= p[at + 2]
        at += 3
    tag = _UNKNOWN_TAG
    while tag < _ENTRIES_END:
        m[tag + _INTEREST] = in_all
        tag += _LETTERS + m[tag + _LENGTH]
    wants = w[_WANTS] & _WANT_LABELS - 1
    while first < at:
        tag = p[first + 1] if p[p[first]] else _ANY_TAG
        if tag == _NO_TAG:
            wants |= p[first + 2]
        elif tag:
            m[tag + _INTEREST] = m[tag + _INTEREST] | p[first + 2]
        first += 3
    w[_WANTS] = wants
    return 0
