"""Note where the text of each cell of the open rows starts and ends, for headings.py."""

from htmlparse_core._viper import const, micropython, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_COLUMN_SHIFT = const(20)  # a cell's first column, or the next free one of a row
_COLUMN_BITS = const(10)
_WIDTH_SHIFT = const(20)  # a cell's width lies above where its text starts
_TEXT_MASK = const(0xFFFFF)  # a place in the folded lane is counted modulo this
_TOP = const(25)  # the current element's frame
_CELL_TEXT_END = const(36)  # where the folded lane ended after the latest text in a cell
_CELLS = const(37)  # the words in use of the remembered cells
_LARGEST = const(44)  # holds SMALL, which is too wide to write in a kernel; never zeroed
_NOTES = const(3)  # the listener's, zero at first
_CELL_PLACE = const(0)  # its frame, above its first column
_TEXT_START = const(1)
_TEXT_END = const(2)
_CELL_SIZE = const(3)
_CELL = const(1024)


@micropython.viper
def remember(w: ptr32, headings: object) -> int:
    cells = ptr32(headings.cells)
    lane = headings.lane
    position = int(lane.dropped) + int(lane.used)
    position -= position & ~_TEXT_MASK
    still_open = w[_LARGEST]  # STILL_OPEN, which is too wide to write here
    top = w[_TOP]
    used = w[_CELLS]
    if used and cells[used - _CELL_SIZE + _TEXT_END] == still_open:
        cells[used - _CELL_SIZE + _TEXT_END] = w[_CELL_TEXT_END]
    while used and cells[used - _CELL_SIZE + _CELL_PLACE] >> _COLUMN_BITS > top:
        used -= _CELL_SIZE
    if w[top] & _CELL and used < int(headings.size):
        first = w[top + _NOTES] >> _COLUMN_SHIFT
        width = (w[top - _FRAME_SIZE + _NOTES] >> _COLUMN_SHIFT) - first
        cells[used + _CELL_PLACE] = top << _COLUMN_BITS | first
        cells[used + _TEXT_START] = width << _WIDTH_SHIFT | position
        cells[used + _TEXT_END] = still_open
        w[_CELL_TEXT_END] = position
        used += _CELL_SIZE
    w[_CELLS] = used
    return 0
