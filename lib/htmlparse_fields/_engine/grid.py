"""Which column each cell of a table is in, following colspan and rowspan.

Nesting sees to it that the frames of a table, its section, its row and its cell lie in a row.
"""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const, micropython, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

    from .engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_FIRST_CELL = const(0x80000)
_HAS_DATA = const(0x80000)  # a row has more than headings; a table has such a row under its heading
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_LAST_COLUMN = const(1023)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_OUT = const(19)  # the end of what the area holds
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_SPANNING = const(39)  # the words in use of the cells that reach into later rows
_NOTES = const(3)  # the listener's, zero at first
_WANT_HEADINGS = const(128)  # the text of every row, in case it is the heading row
_CELL = const(1024)
_CAPTION = const(2048)  # it can head a section
_TR_TAG = const(3741)

# A cell that reaches into later rows takes two words of `spans`: its row's frame and how many rows
# it still covers; then its first column and the one after its last.
_HALF = const(12)
_LOW = const((1 << _HALF) - 1)
_TO_THE_END = const(_LOW)


@micropython.viper
def place(w: ptr32, engine: object) -> int:
    """Follow the table, section, row or cell that has just opened."""
    top = w[_TOP]
    if w[top] & _CELL:
        row = top - _FRAME_SIZE + _NOTES
        column = w[row] >> _COLUMN_SHIFT
        w[top + _NOTES] = column << _COLUMN_SHIFT if column else _FIRST_CELL
        if not w[top] & _CAPTION:
            w[row] = w[row] | _HAS_DATA
            table = row - 2 * _FRAME_SIZE
            w[table] = w[table] | _HAS_DATA
        elif column and not w[row] & _HAS_DATA:
            _heading_cell(engine, top - _FRAME_SIZE)
        if w[_SPANNING] or w[_OUT] != w[_AREA]:
            _place_spanning(engine, engine.words, top)
        elif column < _LAST_COLUMN:
            w[row] = w[row] + (1 << _COLUMN_SHIFT)
    elif w[_SPANNING]:
        _shorten_spans(engine.spans, engine.words)
    if w[_WANTS] & _WANT_HEADINGS:
        engine.headings.note(engine.words, engine.headings)
    return 0


def _heading_cell(engine: "Engine", row: int) -> None:
    for field in engine.columns:
        if row in field.headings:
            field.headings[row].suspect(row)


def _place_spanning(engine: "Engine", w: "object", cell: int) -> None:
    row = cell - _FRAME_SIZE
    first = free_column(engine.spans, w[_SPANNING], row, w[row + _NOTES] >> _COLUMN_SHIFT)
    end = min(first + (_span(engine, b"colspan") or 1), _LAST_COLUMN)
    w[cell + _NOTES] = w[cell + _NOTES] & (1 << _COLUMN_SHIFT) - 1 | first << _COLUMN_SHIFT
    w[row + _NOTES] = w[row + _NOTES] & (1 << _COLUMN_SHIFT) - 1 | end << _COLUMN_SHIFT
    if not first and end > 1:
        for field in engine.columns:
            if row in field.headings:
                field.headings[row].first_end = end
    if 2 * first < len(engine.spans):
        _add_span(engine, row, _span(engine, b"rowspan"), first << _HALF | end)


def free_column(spans: "object", used: int, row: int, column: int) -> int:
    at = used
    while at:
        at -= 2
        if spans[at] >> _HALF == row and spans[at + 1] >> _HALF <= column < spans[at + 1] & _LOW:
            column = spans[at + 1] & _LOW
            at = used
    return column


def reaches_down(spans: "object", used: int, row: int) -> bool:
    """Whether a cell of this row covers a later one too."""
    while used:
        used -= 2
        if spans[used] >> _HALF == row and spans[used] & _LOW:
            return True
    return False


def _span(engine: "Engine", name: bytes) -> int:
    """The number that the attribute starts with, or else 1."""
    at = attribute(engine, name)
    m = engine.bytes
    end = at and engine.words[engine.words[_ATTRIBUTE]] & ~_VALUE_CUT
    while at < end and m[at] in b" \t\n\f+":
        at += 1
    number = 0 if at < end and 48 <= m[at] <= 57 else 1
    while at < end and 48 <= m[at] <= 57 and number < _TO_THE_END:
        number = number * 10 + m[at] - 48
        at += 1
    return number


def _add_span(engine: "Engine", row: int, height: int, columns: int) -> None:
    used = engine.words[_SPANNING]
    if height == 1:
        return
    if used == len(engine.spans):
        return engine.past_limit("columns", "the cells that span rows at once go")
    engine.spans[used] = row << _HALF | (height - 1 if 0 < height < _TO_THE_END else _TO_THE_END)
    engine.spans[used + 1] = columns
    engine.words[_SPANNING] = used + 2
    for field in engine.columns:
        if row in field.headings:
            field.cell_spans(field.headings[row], columns >> _HALF, columns & _LOW)


def _shorten_spans(spans: "object", w: "object") -> None:
    """A new row shortens its table's spans. A new table or section ends all that were in it."""
    row = w[_TOP] if w[_OPENED] == _TR_TAG else w[_TOP] - 1
    at = w[_SPANNING]
    while at:
        at -= 2
        if spans[at] >> _HALF == row and spans[at] & _LOW:
            spans[at] -= spans[at] & _LOW != _TO_THE_END
        elif spans[at] >> _HALF >= row:
            w[_SPANNING] -= 2
            spans[at] = spans[w[_SPANNING]]
            spans[at + 1] = spans[w[_SPANNING] + 1]
