"""`within`, `section` and `after`: each keeps a field shut until the page opens it."""

from htmlparse_core._viper import const

if False:
    from ._field import Field
    from ._finder import Needle

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame
_CAPTION = const(2048)  # it can head a section


class Gate:
    def __init__(self, field: "Field") -> None:
        self.field = field
        field.gates += 1
        field.resets += (self.reset,)

    def reset(self) -> None:
        self.is_open = False

    def open(self) -> None:
        if not self.is_open:
            self.is_open = True
            self.field.shut -= 1

    def heading(self, frame: int) -> None:
        if self.field.engine.words[frame] & _CAPTION:
            self.open()

    def inside(self, _: int) -> None:
        if not self.is_open:
            self.open()
            field = self.field
            self.frame = field.engine.words[_TOP]
            field.floor = self.frame
            field.engine.watch(self.frame, self.leave)

    def leave(self) -> None:
        if self.is_open:
            self.is_open = False
            self.field.shut += 1


class After(Gate):
    needle: "Needle"

    def reset(self) -> None:
        super().reset()
        self.needle.since = 0

    def open(self) -> None:
        super().open()
        self.needle.since = -1
        field = self.field
        if hasattr(field, "opener"):
            field.opener.since = field.engine.finder.at
