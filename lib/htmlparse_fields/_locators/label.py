"""The `label` locator: what follows the element whose whole text is the label."""

from htmlparse_core._viper import const

from .. import _late as late
from .._engine.capture import end_clip
from .._engine.field import Field, claim, fill, spend, start_value
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.field import Match
    from .._engine.tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_MODE_SHIFT = const(24)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_CONTROLS = const(1)  # in `watches`: a form control may be the value
_TOP = const(25)  # the current element's frame
_FOLDED_TEXT = const(0)
_TABLE_PART = const(256)  # a browser moves misfits out of it
_CELL = const(1024)
_CAPTION = const(2048)  # it can head a section
_IN_BODY = const(8)
_IN_CELL = const(12)


class Label(Field):
    offset: "int | None" = 1  # None for all
    watches = _CONTROLS
    # For label_siblings.py:
    doubted: "Any" = ()  # a chain of the matches that stand only if no clearer label comes
    layout = 0  # that of the latest clear label
    covered = 0  # the frame of an element round the label, whose value has been found inside it

    def reset(self) -> None:
        super().reset()
        if self.layout or self.doubted or self.covered:
            self.doubted, self.layout, self.covered = (), 0, 0

    def labelled(self, frame: int) -> None:
        w = self.engine.words
        # A title or option is no label. A row's text is that of its cells, which had their turn.
        if frame > self.floor and _IN_BODY <= w[frame - _FRAME_SIZE] >> _MODE_SHIFT <= _IN_CELL:
            match = not w[frame] & _TABLE_PART and frame != self.covered and claim(self, False)
            if match and w[frame] & _CELL:
                run(self.engine, _read_cells(self, match, frame))
            elif match:
                run(self.engine, late.label_siblings.read_siblings(self, match, frame))


def _read_cells(field: Label, match: "Match", label: int) -> "Task":
    w, offset = field.engine.words, field.offset
    row = label - _FRAME_SIZE
    # A `th`, or an element round the label's text, may be a heading or a menu's link.
    is_th = w[label] & _CAPTION
    inner = len(field.queue) > 1 and late.label_siblings.inner_label(field, label)
    items = []
    passed = 0
    while passed != offset:
        yield row + _NEXT_CHILD
        if w[_TOP] == row:
            break
        if w[w[_TOP]] & _CELL:
            passed += 1
            if passed == offset or not offset:
                start_value(field, match, _FOLDED_TEXT)
                yield w[_TOP]
                items.append(end_clip(field.engine, match.clip))
                spend(field.engine, match, items[-1])
    if not items:
        fill(field, match, None)
    elif offset and (inner or field.doubted or is_th & w[w[_TOP]]):
        late.label_siblings.fill_cell(field, match, items[0], inner, is_th)
    else:
        if field.index != 0 or field.queue and field.queue[0] is not match:
            field.layout = -1
        fill(field, match, items[0] if offset else items)
