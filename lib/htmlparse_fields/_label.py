"""The `label` locator: what follows the element whose whole text is the label."""

from htmlparse_core._viper import const

from ._capture import Clip
from ._field import Field

if False:
    from typing import Any

    from ._field import Match

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere
_TOP = const(25)  # the current element's frame
_NOTES = const(3)  # the listener's, zero at first
_FOLDED_TEXT = const(0)
_BLOCK = const(1)  # its edges count as a space
_TABLE = const(128)
_TABLE_PART = const(256)  # a browser moves misfits out of it
_CELL = const(1024)

_NO_TEXT = b": \xc2\xa0"  # a colon after the label, and no-break spaces in either charset


class Label(Field):
    offset: "int | None" = 1  # None for all

    def labelled(self, frame: int) -> None:
        kind = self.engine.words[frame]
        # The text of a row is that of its cells, which have had their turn.
        if frame > self.floor and not kind & _TABLE_PART:
            match = self.match(1)
            if match:
                (_Cells if kind & _CELL else _Siblings)(self, match, frame - _FRAME_SIZE)


class _Cells:
    """Reads the cells after a label's own."""

    def __init__(self, field: Label, match: "Match", parent: int) -> None:
        self.field = field
        self.match = match
        self.parent = parent
        self.passed = 0
        self.items: list[Any] = []
        self.active = True
        field.engine.watch(parent, self.child, True)
        self.on_end = self.end  # kept, since each look-up makes a new bound method
        field.engine.watch(parent, self.on_end)

    def child(self) -> bool:
        field = self.field
        w = field.engine.words
        if self.active and w[w[_TOP]] & _CELL:
            self.passed += 1
            if field.offset in (None, self.passed):
                field.read_text(self.match, self.got)
        return not self.active

    def got(self, match: "Match", raw: "Any") -> None:
        if self.field.offset:
            self.close(raw)
        else:
            self.items.append(raw)
            self.field.engine.spend(match, raw)

    def end(self) -> None:
        if self.active:
            self.active = False
            self.close(self.items or None)

    def close(self, raw: "Any") -> None:
        field, match = self.field, self.match
        if self.active:
            self.active = False
            field.engine.unwatch(self.parent, self.on_end)
        if raw is not None:
            field.fill(match, raw)
        field.confirm(match, raw is not None)


class _Siblings(_Cells):
    """Reads the elements with text after a label, or the bare text up to a <br> or block."""

    def __init__(self, field: Label, match: "Match", parent: int) -> None:
        super().__init__(field, match, parent)
        self.state = field.engine.words[parent + _FRAME_SIZE + _NOTES] & _LABEL_STATE
        self.bare = False
        self.start()

    def start(self) -> None:
        self.probe = Clip(self.field.engine, _FOLDED_TEXT)
        self.clip = self.field.clip(self.match, _FOLDED_TEXT)

    def has_text(self) -> bool:
        lane = self.probe.lane
        raw = lane and self.probe.cut(lane.used)
        return type(raw) is not bytes or bool(raw.strip(_NO_TEXT))

    def child(self) -> bool:
        if self.active:
            engine = self.field.engine
            w = engine.words
            top = w[_TOP]
            self.bare = self.bare or self.has_text()
            if self.bare and w[top] & _BLOCK:
                self.piece()
            elif self.bare:
                engine.watch(top, self.child, True)
            elif w[top] & _TABLE and self.fills_cell():
                self.stop()
                self.close(None)
            else:
                self.stop()
                self.start()
                engine.watch(top, self.piece)
        return not self.active

    def fills_cell(self) -> bool:
        w = self.field.engine.words
        frame = self.parent
        while w[frame + _NOTES] & _LABEL_STATE == self.state and not w[frame] & _CELL:
            frame -= _FRAME_SIZE
        return w[frame + _NOTES] & _LABEL_STATE == self.state

    def stop(self) -> "Any":
        """The text since start(), or None if there is none."""
        has_text = self.has_text()
        self.probe.finish()
        raw = self.clip.finish()
        if type(raw) is bytes and self.bare:
            raw = raw[1:].lstrip() if raw.startswith(b":") else raw
        self.bare = False
        return raw if has_text else None

    def piece(self, last: bool = False) -> None:
        if self.active:
            self.bare = self.bare or last
            raw = self.stop()
            if raw is not None:
                self.passed += 1
                if self.field.offset in (None, self.passed):
                    self.got(self.match, raw)
            if self.active and not last:
                self.start()

    def end(self) -> None:
        self.piece(True)
        super().end()
