"""The capture area: where values gather while they are being read.

Values that are read from one source at the same time, such as the texts of nested elements, all
end at the same byte. So each source needs just one Lane, and a value is only a start in it.
"""

from builtins import bytes, len, type

from htmlparse_core._attributes import attribute
from htmlparse_core._buffers import copy
from htmlparse_core._viper import const, micropython, ptr8, ptr32

if False:
    from typing import Any
    from typing import Any as object  # viper accepts no other name for a Python object

    from .engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_MODE_SHIFT = const(24)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_LANE_GAP = const(1)
_EDGE_GAP = const(4)  # set only by a block
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_TRUNCATED = const(21)
_WANTS = const(23)  # what the listener asks for
_GAP = const(24)  # white space or a block's edge has gone by; a bit for each reader of text
_TOP = const(25)  # the current element's frame
_IMPLIED = const(29)  # the element just opened was not in the page
_CELL_TEXT_END = const(36)  # where the folded lane ended after the latest text in a cell
_LARGEST = const(44)  # holds SMALL, which is too wide to write in a kernel; never zeroed
_FOLDED_TEXT = const(0)
_PRE_TEXT = const(1)
_CODE_TEXT = const(2)
_WANT_FOLDED = const(1)
_WANT_CONTENTS = const(32)  # the elements inside a value, with their attributes
_WANT_HEADINGS = const(128)  # the text of every row, in case it is the heading row
_CODE = const(4)  # its text is no part of other elements' text
_VERBATIM = const(8)  # its text is not folded
_INERT = const(0x10000)  # it is in a template; inherited
_CR_CLASS = const(1)  # this class and the one below it are white space
_IN_CELL = const(12)

_BLANK = const(32)
_NBSP_LEAD = const(0xC2)
_NBSP = const(0xA0)


class Lane:
    """A ring that holds the latest bytes of a source: the longest value, and a blank before it."""

    def __init__(self, limit: int) -> None:
        self.size = limit + 1
        self.data = memoryview(bytearray(self.size))
        self.used = 0
        self.dropped = 0  # how many bytes came before data[0]
        self.taps: list[Any] = []  # for each reader, None or what to call before the ring wraps

    def write(self, source: "Any", start: int, stop: int) -> None:
        while start < stop:
            end = min(stop, start + self.size - self.used)
            self.used = copy(self.data, self.used, source, start, end)
            start = end
            if self.used == self.size:
                self.wrap()

    def wrap(self) -> None:
        at = len(self.taps)
        while at:  # from the last, since a tap may remove itself
            at -= 1
            if self.taps[at]:
                self.taps[at]()
        self.dropped += self.size
        self.used = 0

    def cut(self, start: int, stop: int) -> "bytes | None":
        """data[start:stop], where negative places lie before the wrap. None if overwritten."""
        if start >= 0:
            return bytes(self.data[start:stop])
        if start < self.used - self.size:
            return None
        if stop < 0:
            return bytes(self.data[start:stop])
        return bytes(self.data[start:]) + bytes(self.data[:stop])


def open_lane(engine: "Engine", source: int, tap: "Any" = None) -> "Any":
    """The source's lane, or None if all are taken."""
    lane = engine.lanes[source]
    if not lane:
        for lane in engine.all_lanes:
            if not lane.taps:
                break
        else:
            # A textarea's text is too rare a need to keep a lane ready for.
            if not (lane := engine.add_lane()):
                return None
        lane.used = lane.dropped = 0
        engine.lanes[source] = lane
        engine.words[_WANTS] |= 1 << source
    lane.taps.append(tap)
    return lane


def close_lane(engine: "Engine", source: int, tap: "Any" = None) -> None:
    taps = engine.lanes[source].taps
    taps.remove(tap)
    if not taps:
        engine.lanes[source] = None
        engine.words[_WANTS] &= ~(1 << source if source else _WANT_FOLDED | _WANT_CONTENTS)
    elif engine.words[_WANTS] & _WANT_HEADINGS and len(taps) == 1 and not source:
        engine.words[_WANTS] &= ~_WANT_CONTENTS  # that last reader is headings.py, and no value


def start_clip(engine: "Engine", source: int) -> int:
    """Start a value. A clip is its place in the source, and the source; or -1 with no lane."""
    lane = open_lane(engine, source)
    return (lane.dropped + lane.used) << 2 | source if lane else -1


def end_clip(engine: "Engine", clip: "Any") -> "Any":
    """The value's bytes, or a Failure. A clip that is being split is a function."""
    if type(clip) is not int:
        return clip()
    if clip < 0:
        return engine.too_much("capture")
    source = clip & 3
    lane = engine.lanes[source]
    close_lane(engine, source)
    raw = lane.cut((clip >> 2) - lane.dropped, lane.used)
    if raw and raw[0] == _BLANK and source == _FOLDED_TEXT:
        raw = raw[1:]
    return engine.too_much("value") if raw is None or len(raw) == lane.size else raw


def text_source(engine: "Engine") -> int:
    """The source of the text of the element that has just opened."""
    w = engine.words
    kind = w[w[_TOP]]
    if not kind & _VERBATIM:
        return _FOLDED_TEXT
    if not engine.lanes[_PRE_TEXT]:
        w[_GAP] &= ~_EDGE_GAP
    return _CODE_TEXT if kind & _CODE else _PRE_TEXT


def verbatim(engine: "Engine", start: int, stop: int) -> None:
    """Append text that is kept as it is."""
    w = engine.words
    kind = w[w[_TOP]]
    lane = engine.lanes[_CODE_TEXT if kind & _CODE else _PRE_TEXT]
    if lane and not kind & _INERT:
        if w[_GAP] & _EDGE_GAP and not kind & _CODE:
            w[_GAP] -= _EDGE_GAP
            lane.write(b"\n", 0, 1)
        lane.write(engine.bytes, start, stop)


def value_of(engine: "Engine", name: bytes) -> "Any":
    """The raw value of an attribute of the element that has just opened, or None."""
    w = engine.words
    if w[_IMPLIED]:
        return None
    start = attribute(engine, name)
    end = w[w[_ATTRIBUTE]] if start else w[_TRUNCATED]
    if end & _VALUE_CUT:
        return engine.too_much("attribute")
    return bytes(engine.bytes[start:end]) if start else None


@micropython.viper
def fold(m: ptr8, w: ptr32, lanes: object, at: int, stop: int) -> int:
    """Append an element's text to its lane, with each run of white space as one space."""
    if w[w[_TOP]] & _INERT:
        return 0
    lane = lanes[_FOLDED_TEXT]
    data = ptr8(lane.data)
    used = int(lane.used)
    size = int(lane.size)
    while at < stop:
        byte = m[at]
        if byte == 0 and m[at + 1] == _NBSP_LEAD and m[at + 2] == _NBSP:
            at += 2
            byte = _BLANK
        if m[byte] <= _CR_CLASS:
            w[_GAP] = w[_GAP] | _LANE_GAP
        else:
            if w[_GAP] & _LANE_GAP:
                w[_GAP] = w[_GAP] - _LANE_GAP
                byte = _BLANK
                at -= 1
            data[used] = byte
            used += 1
            if used == size:
                lane.used = used
                lane.wrap()
                used = 0
        at += 1
    lane.used = used
    if w[_WANTS] & _WANT_HEADINGS and w[w[_TOP]] >> _MODE_SHIFT == _IN_CELL:
        w[_CELL_TEXT_END] = (int(lane.dropped) + used) & w[_LARGEST] >> 1
    return 0
