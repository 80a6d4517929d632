"""`within`, `section` and `after`: each keeps a field shut until the page opens it."""

from htmlparse_core._viper import const

from .._engine.tasks import run

if False:
    from .._engine.field import Field
    from .._engine.finder import Needle
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame
_CAPTION = const(2048)  # it can head a section


class Gate:
    """A `section`. In a sub-field it shuts again with each record."""

    def __init__(self, field: "Field") -> None:
        self.field = field
        field.gates += 1
        field.resets += (self.reset,)
        field.marks += (self,)

    def reset(self) -> None:
        self.is_open = False

    def open(self, frame: int) -> None:
        if self.field.engine.words[frame] & _CAPTION and not self.is_open:
            self.is_open = True
            self.field.shut -= 1


class After(Gate):
    needle: "Needle"

    def reset(self) -> None:
        self.is_open = False
        self.needle.since = 0

    def open(self, at: int) -> None:
        self.is_open = True
        self.needle.since = -1
        self.field.shut -= 1
        if hasattr(self.field, "opener"):
            self.field.opener.since = at


class Within(Gate):
    """It stays open across records, since its element may be round them."""

    is_open = True  # as a mark: it says nothing of what is still to come
    page: object = None  # while it is open, the engine's tasks, which each page makes anew

    def reset(self) -> None:
        self.field.shut -= self.page is self.field.engine.waiting

    def open(self, _: int) -> None:
        if self.page is not self.field.engine.waiting:
            run(self.field.engine, self.read())

    def read(self) -> "Task":
        field = self.field
        self.page = field.engine.waiting
        field.shut -= 1
        field.floor = field.engine.words[_TOP]
        yield field.floor
        self.page = None
        field.shut += 1
        if hasattr(field, "element_ended"):
            field.element_ended()
