"""The rows under a table's heading. Unlike grid.py, this has no kernel, so it can be unloaded."""

from htmlparse_core._viper import const

from .capture import end_clip, start_clip
from .grid import free_column, reaches_down
from .tasks import run

if False:
    from collections.abc import Callable
    from typing import Any

    from .engine import Engine
    from .tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_HAS_DATA = const(0x80000)  # a row has more than headings; a table has such a row under its heading
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_LAST_COLUMN = const(1023)
_TOKEN_START = const(13)
_TOP = const(25)  # the current element's frame
_SPANNING = const(39)  # the words in use of the cells that reach into later rows
_NAME_KEY = const(1)
_CHILDREN = const(2)  # how many elements it holds so far
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_TABLE_PART = const(256)  # a browser moves misfits out of it
_CAPTION = const(2048)  # it can head a section
_TFOOT_TAG = const(3611)
_THEAD_TAG = const(4072)

# Signs and blanks, and the bytes of −, –, €, £ and a no-break space.
_BEFORE_DIGITS = b"+-.$<>~ \0\xe2\x88\x92\x80\x93\x82\xac\xc2\xa3\xa0"


def later_rows(engine: "Engine", row: int, floor: int, read: "Callable[[int], bool]") -> "Task":
    """Call `read` as each row after this one opens, for as long as it returns True."""
    w = engine.words
    frame = row - _FRAME_SIZE
    while frame >= floor:
        yield frame + _NEXT_CHILD
        if w[_TOP] == frame:
            frame -= _FRAME_SIZE
        elif w[w[_TOP]] & _TABLE_PART and w[_TOP] < row:
            frame = w[_TOP]
        elif w[w[_TOP]] & _TABLE_PART and not read(row):
            return


class Heading:
    """A heading cell, and which of the rows under it are headings again, and so hold no values."""

    has_rows = False  # its own row has ended
    is_early = False  # it is a title, or came before the `section` or `after`: a later one wins
    is_stacked = False  # its row has spans, so sub-headings may follow
    next_row = 0  # the _place() of a row in the `thead` that is sure to hold them; -1 if one may
    is_watching = False  # the row that is open may be a heading row
    has_name = False  # after its first cell, that row has more than blanks and placeholders
    first_end = 0  # the column after that row's first cell, if it spans columns from the first on
    again = -1  # the column in which that row repeats it
    skipped = -1  # the page offset at which the latest heading row ended
    has_key = False  # a row has had the field's `row` in its first column
    above: "Any" = None  # what the latest cell that spans rows holds

    def __init__(self, engine: "Engine", cell: int, offset: int) -> None:
        w = engine.words
        self.engine, self.offset = engine, offset
        self.first = w[cell + _NOTES] >> _COLUMN_SHIFT
        self.end = w[cell - _FRAME_SIZE + _NOTES] >> _COLUMN_SHIFT
        self.column = self.first + offset  # past any row's end while another heading has it
        self.style = _style(w, cell)
        section = cell - 2 * _FRAME_SIZE
        self.position = 0 if w[section + _NAME_KEY] == _THEAD_TAG else w[section + _CHILDREN]

    def row_ended(self, row: int) -> None:
        self.has_rows = True
        self.await_sub_headings(row)
        self.engine.words[row - 2 * _FRAME_SIZE + _NOTES] &= ~_HAS_DATA

    def await_sub_headings(self, row: int) -> None:
        w = self.engine.words
        if w[row + _NOTES] >> _COLUMN_SHIFT > w[row + _CHILDREN]:
            self.is_stacked = True
            # In a `thead`, even `td` cells are such if a heading reaches down beside them.
            is_beside = reaches_down(self.engine.spans, w[_SPANNING], row)
            if is_beside and w[row - _FRAME_SIZE + _NAME_KEY] == _THEAD_TAG:
                self.next_row = _place(w, row - _FRAME_SIZE) + 1
            else:
                run(self.engine, self.judge_next(row, is_beside and self.end > self.first + 1))

    def judge_next(self, row: int, is_beside: bool) -> "Task":
        """The next row holds sub-headings if each of its texts shows two signs of that: it is a
        word, it is in a `th`, or a cell reaches down to just this row beside the wide heading."""
        engine, w = self.engine, self.engine.words
        yield row - _FRAME_SIZE + _NEXT_CHILD
        if w[_TOP] != row or not w[row] & _TABLE_PART:
            return
        self.next_row, names, has_values = -1, 0, False
        yield row + _NEXT_CHILD
        while w[_TOP] != row:
            clip = start_clip(engine, _FOLDED_TEXT)
            yield row + _FRAME_SIZE
            text = end_clip(engine, clip)
            if text not in (b"", b"\xc2\xa0"):
                is_word = type(text) is bytes and text[:1].isalpha()
                signs = is_word + is_beside + bool(w[row + _FRAME_SIZE] & _CAPTION)
                names, has_values = names + 1, has_values or signs < 2
            yield row + _NEXT_CHILD
        self.next_row = 0
        if names > 1 and not (has_values or reaches_down(engine.spans, w[_SPANNING], row)):
            self.skipped = w[_TOKEN_START]
            w[row - 2 * _FRAME_SIZE + _NOTES] &= ~_HAS_DATA

    def repeated(self, cell: int) -> None:
        """A later cell has its text. So may a value, as "Locked" under "Locked"."""
        w, row = self.engine.words, cell - _FRAME_SIZE
        column = w[cell + _NOTES] >> _COLUMN_SHIFT
        if not self.has_rows or _style(w, cell) != self.style:
            return
        if not w[cell] & _CAPTION and w[row - _FRAME_SIZE + _CHILDREN] == self.position + 1:
            self.style = -1
        elif w[cell] & _CAPTION or column == self.first:
            self.again = column if self.again < 0 else self.again
            self.watch(row)

    def suspect(self, row: int) -> None:
        """A `th` has opened after nothing but others. If it holds a number, the row is a total."""
        if self.has_rows:
            self.watch(row)
            if self.engine.words[row - _FRAME_SIZE + _NAME_KEY] != _THEAD_TAG:
                run(self.engine, self.read_cell(row))
            else:
                self.has_name = True

    def read_cell(self, row: int) -> "Task":
        clip = start_clip(self.engine, _FOLDED_TEXT)
        yield row + _FRAME_SIZE
        text = end_clip(self.engine, clip)
        rest = text.lstrip(_BEFORE_DIGITS) if type(text) is bytes else b"?"
        if rest[:1].isdigit():
            self.engine.words[row + _NOTES] |= _HAS_DATA
        elif rest.lower() not in (b"", b"n/a"):
            self.has_name = True
            self.is_stacked = self.is_stacked or rest[:1] == b"["  # a row of units

    def watch(self, row: int) -> None:
        if not self.is_watching:
            self.is_watching = True
            run(self.engine, self.judge(row))

    def judge(self, row: int) -> "Task":
        """It waits on the row's children, and so ends before the tasks that wait on the row."""
        w, section = self.engine.words, row - _FRAME_SIZE
        yield row + _NEXT_CHILD
        while w[_TOP] != row:
            yield row + _NEXT_CHILD
        again, self.again, self.is_watching = self.again, -1, False
        has_name, self.has_name = self.has_name, False
        all_th = not w[row + _NOTES] & _HAS_DATA
        if again >= 0 and (all_th or self.style != _CAPTION):
            self.end += again - self.first
            self.first, self.column, self.above = again, again + self.offset, None
            self.await_sub_headings(row)
        elif not all_th:
            return
        elif w[section - _FRAME_SIZE + _NOTES] & _HAS_DATA and w[section + _NAME_KEY] != _TFOOT_TAG:
            if not has_name:
                return
            self.column = _LAST_COLUMN + 1
        elif not (self.is_stacked or w[section + _NAME_KEY] in (_THEAD_TAG, _TFOOT_TAG)):
            return
        self.skipped = w[_TOKEN_START]

    def is_spanned(self, row: int) -> bool:
        """Whether a cell that spans rows covers the column in this row."""
        used = self.engine.words[_SPANNING]
        return bool(used) and free_column(self.engine.spans, used, row, self.column) != self.column

    def has_values(self, row: int, first_end: int) -> bool:
        """For the row that is closing, whose first cell ends before the column `first_end`."""
        w = self.engine.words
        if self.next_row and self.next_row == _place(w, row - _FRAME_SIZE):
            return False
        is_banner = first_end == w[row + _NOTES] >> _COLUMN_SHIFT and first_end > 1
        return self.skipped != w[_TOKEN_START] and not (
            is_banner and (self.first or first_end > self.end)
        )


def _place(w: "Any", section: int) -> int:
    """Of the section's latest row: the section's place in its table, above the row's in that."""
    return int(w[section - _FRAME_SIZE + _CHILDREN] << 16 | w[section + _CHILDREN])


def _style(w: "Any", cell: int) -> int:
    return int(w[cell] & _CAPTION or w[cell + _CHILDREN] > 0)
