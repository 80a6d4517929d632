"""Read the limits out of a board file."""

import json

from . import SpecError

_KEYS = ("chunk", "name", "value", "capture", "depth", "columns", "results")


def read_limits(path: str) -> "dict[str, int]":
    with open(path, "rb") as file:
        # Windows editors put a byte order mark first.
        text = file.read().lstrip(b"\xef\xbb\xbf")
    try:
        board = json.loads(text.decode())
    except ValueError as error:
        raise SpecError(f"{path} is not JSON in UTF-8: {error}")
    return limits_in(board, path)


def limits_in(board: object, path: str) -> "dict[str, int]":
    """`board` is the file's content."""
    limits = board.get("limits") if isinstance(board, dict) else None
    if not isinstance(limits, dict):
        raise SpecError(f'{path} has no "limits" object')
    for key in limits:
        if key not in _KEYS:
            raise SpecError(f"{path}: {key!r} is no limit; the limits are {', '.join(_KEYS)}")
    return limits
