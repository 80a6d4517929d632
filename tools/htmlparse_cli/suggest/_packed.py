"""Rows that a device packs into one text, as `1^Locked^45.1^|+|2^...` or `2|1|38.5|2|39.0`."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ._candidate import Field

# An element's text has spaces where its source had line ends.
_ROW_MARKS = ("|+|", "\n", ";", "|", "#", "@", "&", "$", " ")
_CELL_MARKS = "^|;,\t#?~"
_SURE_CELL_MARKS = "^|;\t"
_MOST_COLUMNS = 32
_FEWEST_CELLS = 6
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(?: ?[^\d\s]{1,10})?")
_NO_ROWS = re.compile(r"[<>{}]|://")  # markup, code or addresses


class Packed(NamedTuple):
    keys: Field  # `split`, `stride` and `skip`
    columns: list[Field]  # the sub-field of each
    rows: list[list[str]]


def unpack(text: str) -> Packed | None:
    if _NO_ROWS.search(text) or sum(map(text.count, _CELL_MARKS)) < _FEWEST_CELLS - 1:
        return None
    ways = (way for find in (_in_brackets, _with_row_marks, _with_one_mark) for way in find(text))
    return next((way for way in ways if _holds_readings(way.rows)), None)


def unpack_each(texts: list[str]) -> Packed | None:
    """Texts that are one row each, as a member of an array's items may be."""
    for mark in _SURE_CELL_MARKS if len(texts) > 1 and not _NO_ROWS.search("".join(texts)) else ():
        rows = [[cell.strip() for cell in text.split(mark)] for text in texts]
        width = len(rows[0])
        is_even = all(len(row) == width for row in rows) and _FEWEST_CELLS <= width <= _MOST_COLUMNS
        if is_even and _holds_readings(rows):
            return Packed({"split": mark}, [{"part": at} for at in range(width)], rows)
    return None


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _holds_readings(rows: list[list[str]]) -> bool:
    return any(is_number(cell) for row in rows for cell in row[1:])


def _in_brackets(text: str) -> Iterator[Packed]:
    """A JSON array of rows, which is itself in a string."""
    try:
        array = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return
    if not isinstance(array, list) or not all(isinstance(row, list) for row in array):
        return
    rows = [[cell.strip() for cell in row if isinstance(cell, str)] for row in array]
    width = len(rows[0]) if rows else 0
    is_even = all(len(row) == width for row in rows) and text.count(",") == width * len(rows) - 1
    if is_even and width <= _MOST_COLUMNS:
        columns = [{"part": at, "match": r'^[\s\["]*([^"\]]*)'} for at in range(width)]
        yield Packed({"split": ",", "stride": width}, columns, rows)


def _with_row_marks(text: str) -> Iterator[Packed]:
    for row_mark in _ROW_MARKS:
        lines = text.removesuffix(row_mark).split(row_mark)
        for mark in _CELL_MARKS if len(lines) > 1 else ():
            counts = {line.count(mark) for line in lines}
            if mark in row_mark or len(counts) > 1 or not 2 <= min(counts) <= _MOST_COLUMNS:
                continue
            is_closed = all(line.endswith(mark) for line in lines)
            rows = [[cell.strip() for cell in line.split(mark)] for line in lines]
            rows = [row[:-1] for row in rows] if is_closed else rows
            width = len(rows[0])
            if row_mark == " " and not (_is_numbered(rows) or _is_regular(rows)):
                continue
            if is_closed and not text.endswith(row_mark):
                # Cut at each cell, which needs a pattern only where a row's mark clings to one.
                first = {"part": 0, "match": f"^(?:{_escaped(row_mark)})?(.*)$"}
                others: list[Field] = [{"part": at} for at in range(1, width)]
                yield Packed({"split": mark, "stride": width}, [first, *others], rows)
            else:
                cell, then = f"[^{_escaped(mark)}]*", _escaped(mark)
                patterns = (f"^{(cell + then) * at}({cell})" for at in range(width))
                columns = [{"part": 0, "match": pattern} for pattern in patterns]
                if text.endswith(row_mark):
                    # The empty piece after the last mark then has no key, and is passed over.
                    columns[0]["match"] = f"^({cell}){then}"
                    columns = [column | {"default": None} for column in columns]
                yield Packed({"split": row_mark, "stride": 1}, columns, rows)


def _with_one_mark(text: str) -> Iterator[Packed]:
    mark = max(_CELL_MARKS, key=lambda mark: text.count(mark) / (3 if mark == "," else 1))
    pieces = [piece.strip() for piece in text.removesuffix(mark).split(mark)]
    for skip in 1, 0:
        cells = pieces[skip:]
        for width in range(3, _MOST_COLUMNS + 1):
            if len(cells) % width:
                continue
            rows = [cells[at : at + width] for at in range(0, len(cells), width)]
            is_counted = skip and pieces[0] == str(len(rows))
            if len(rows) == 1:
                # `^` parts nothing but rows' cells.
                fits = cells[0] == "1" and (is_counted or not skip and mark == "^")
            elif is_counted:
                fits = _is_numbered(rows) or _is_regular(rows)
            else:
                is_likely = len(rows) > 2 and (not skip or pieces[0].isdecimal())
                fits = is_likely and (_is_numbered(rows) or not skip and _is_regular(rows))
            if fits:
                keys = {"split": mark} | ({"skip": skip} if skip else {}) | {"stride": width}
                yield Packed(keys, [{"part": at} for at in range(width)], rows)


def _is_numbered(rows: list[list[str]]) -> bool:
    firsts = [row[0] for row in rows]
    return any(firsts == [str(start + at) for at in range(len(rows))] for start in (0, 1))


def _is_regular(rows: list[list[str]]) -> bool:
    """Whether numbers and words stand in the same places in each. Numbers alone would fit any."""
    shapes = {tuple(map(is_number, row)) for row in rows}
    return len(shapes) == 1 and len(set(shapes.pop())) == 2


def _escaped(mark: str) -> str:
    return re.sub(r"[|+^?$]", r"\\\g<0>", mark)
