""":last-child and :last-of-type, which only the rest of the parent can decide."""

from htmlparse_core._viper import const

from .._engine.field import drop, flush

if False:
    from .._engine.field import Field, Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_TOP = const(25)  # the current element's frame
_PARENT = const(30)  # its parent's frame, which is not the one below for a misfit in a table
_NAME_KEY = const(1)
_LAST_OF_TYPE = const(1)
_NOT_LAST = const(4)


def await_siblings(field: "Field", match: "Match", mode: int) -> "Task":
    w = field.engine.words
    parent = w[_PARENT]
    key = w[w[_TOP] + _NAME_KEY]
    match.due += 1
    yield w[_TOP]
    yield parent + _NEXT_CHILD
    while w[_TOP] != parent and mode & _LAST_OF_TYPE and w[w[_TOP] + _NAME_KEY] != key:
        yield parent + _NEXT_CHILD
    match.due -= 1
    if (w[_TOP] == parent) == bool(mode & _NOT_LAST):
        drop(field, match)
    flush(field)
