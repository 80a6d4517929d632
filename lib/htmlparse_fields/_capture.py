"""The capture area: where values gather while they are being read.

Values that are read from one source at the same time, such as the texts of nested elements, all
end at the same byte. So each source needs just one Lane, and a value is a Clip: a start in it.
"""

from htmlparse_core._buffers import copy
from htmlparse_core._viper import const, micropython, ptr8, ptr32

from . import Unreadable

if False:
    from typing import Any
    from typing import Any as object  # viper accepts no other name for a Python object

    from ._engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_MODE_SHIFT = const(24)
_SMALL = const(0x3FFFFFFF)  # the largest word
_LANE_SLACK = const(64)  # the room in a lane beyond the longest value
_LANE_GAP = const(1)
_GAP = const(24)  # white space or a block's edge has gone by; a bit for each reader of text
_TOP = const(25)  # the current element's frame
_CELL_TEXT_END = const(36)  # where the folded lane ended after the latest text in a cell
_FOLDED_TEXT = const(0)
_CODE = const(4)  # its text is no part of other elements' text
_INERT = const(0x10000)  # it is in a template; inherited
_CR_CLASS = const(1)  # this class and the one below it are white space
_IN_CELL = const(12)

_BLANK = const(32)
_NBSP_LEAD = const(0xC2)
_NBSP = const(0xA0)


class Lane:
    def __init__(self, limit: int) -> None:
        self.data = bytearray(limit + _LANE_SLACK)
        self.limit = limit
        self.used = 0
        self.dropped = 0  # how many bytes came before data[0]
        self.clips: list[Any] = []

    def write(self, source: "Any", start: int, stop: int) -> None:
        while start < stop:
            end = min(stop, start + len(self.data) - self.used)
            self.used = copy(self.data, self.used, source, start, end)
            start = end
            if self.used == len(self.data):
                self.make_room()

    def make_room(self) -> int:
        """Drop what no clip needs any more. Returns how much is left."""
        keep = self.used
        at = len(self.clips)
        while at:  # from the last, since a clip may remove itself
            at -= 1
            keep = min(keep, self.clips[at].drain())
        self.used = copy(self.data, 0, self.data, keep, self.used)
        self.dropped += keep
        return self.used


class Clip:
    """A value that starts at the lane's present end."""

    def __init__(self, engine: "Engine", source: int) -> None:
        self.engine = engine
        self.source = source
        self.lane = lane = engine.open_lane(source, self)
        self.start = lane.dropped + lane.used if lane else 0

    def drain(self) -> int:
        """The lane is full. Returns the index of the first byte that this clip still needs."""
        lane = self.lane
        start = self.start - lane.dropped
        return start if start >= _LANE_SLACK >> 1 else lane.used

    def cut(self, end: int) -> "bytes | Unreadable":
        """The bytes from the clip's start to data[end]."""
        lane = self.lane
        start = self.start - lane.dropped
        if start >= 0:
            raw = bytes(memoryview(lane.data)[start:end])
            if self.source == _FOLDED_TEXT:
                raw = raw.strip(b" ")
            if len(raw) <= lane.limit:
                return raw
        return self.engine.too_long(lane.limit)

    def finish(self, trim: int = 0) -> "Any":
        """The value, less its last `trim` bytes."""
        if not self.lane:
            return Unreadable(
                "too many values are being read at once: pass a greater Limits(capture=...)"
            )
        self.engine.close_lane(self.source, self)
        return self.value(self.lane.used - trim)

    value = cut


@micropython.viper
def fold(m: ptr8, w: ptr32, lane: object, at: int, stop: int) -> int:
    """Append an element's text to the lane, with each run of white space as one space."""
    if w[w[_TOP]] & (_CODE | _INERT):
        return 0
    data = ptr8(lane.data)
    used = int(lane.used)
    full = int(lane.limit) + _LANE_SLACK - 1
    gap = w[_GAP]
    while at < stop:
        byte = m[at]
        at += 1
        if byte == 0 and m[at] == _NBSP_LEAD and m[at + 1] == _NBSP:
            at += 2
            byte = _BLANK
        if m[byte] <= _CR_CLASS:
            gap |= _LANE_GAP
            continue
        if gap & _LANE_GAP:
            gap -= _LANE_GAP
            data[used] = _BLANK
            used += 1
        data[used] = byte
        used += 1
        if used >= full:
            lane.used = used
            used = int(lane.make_room())
    lane.used = used
    w[_GAP] = gap
    if w[w[_TOP]] >> _MODE_SHIFT == _IN_CELL:
        w[_CELL_TEXT_END] = (int(lane.dropped) + used) & _SMALL >> 1
    return 0
