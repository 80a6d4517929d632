""":last-child and :last-of-type, which only the rest of the parent can decide."""

from htmlparse_core._viper import const

if False:
    from ._field import Field, Match

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame
_PARENT = const(30)  # its parent's frame, which is not the one below for a misfit in a table
_NAME_KEY = const(1)
_LAST_OF_TYPE = const(1)
_NOT_LAST = const(4)


def await_siblings(field: "Field", match: "Match", mode: int) -> None:
    engine = field.engine
    w = engine.words
    parent = w[_PARENT]
    key = w[w[_TOP] + _NAME_KEY]
    wants_last = not mode & _NOT_LAST

    def parent_closed() -> None:
        field.confirm(match, wants_last)

    def sibling_opened() -> bool:
        if mode & _LAST_OF_TYPE and w[w[_TOP] + _NAME_KEY] != key:
            return False
        engine.unwatch(parent, parent_closed)
        field.confirm(match, not wants_last)
        return True

    engine.watch(parent, parent_closed)
    engine.watch(parent, sibling_opened, True)
