"""`split`, `part` and `stride`: only a wanted piece is held, so the whole may be of any length."""

from htmlparse_core._viper import const

from . import Unreadable
from ._capture import Clip

if False:
    from typing import Any

    from ._field import Field, Match

# Shared constants, written by `make generate` from tools/tables/.
_LANE_SLACK = const(64)  # the room in a lane beyond the longest value
_FOLDED_TEXT = const(0)
_ATTRIBUTE_TEXT = const(3)


class Pieces:
    """How a field cuts its text. `stride` is a function that makes a Collector, or None."""

    def __init__(self, separator: "str | None", part: "int | None", stride: "Any") -> None:
        self.separator = separator
        self.part = part
        self.stride = stride

    def collector(self, field: "Field", match: "Match") -> "Any":
        return self.stride(field, match) if self.stride else Collector(self.part)

    def clip(self, field: "Field", match: "Match", source: int) -> Clip:
        if not self.separator:
            return Clip(field.engine, source)
        return _SplitClip(field, match, source, self.separator)

    def split(self, field: "Field", match: "Match", raw: "Any") -> "Any":
        """Cut a value that has been read whole."""
        if type(raw) is list:
            return [self.split(field, match, item) for item in raw]
        if type(raw) is not bytes:
            return raw
        clip = self.clip(field, match, _ATTRIBUTE_TEXT)
        if clip.lane:
            clip.lane.write(raw, 0, len(raw))
        return clip.finish()


class Collector:
    """Takes the pieces of one text, or the items of one array, in order."""

    def __init__(self, part: "int | None") -> None:
        self.part = part
        self.count = 0
        self.kept: list[Any] = []

    def wanted(self) -> bool:
        """Whether the next piece is to be added; if not, it is only counted."""
        return self.part is None or self.part < 0 or self.part == self.count

    def add(self, raw: "Any") -> None:
        self.kept.append(raw)
        if self.part is not None and len(self.kept) > abs(self.part) > 0:
            self.kept.pop(0)

    def result(self) -> "Any":
        part = self.part
        if part is None:
            return self.kept
        if -self.count <= part < self.count:
            return self.kept[0]
        return Unreadable(f"it has {self.count} piece(s), too few for part {part}; count from 0")


class _SplitClip(Clip):
    def __init__(self, field: "Field", match: "Match", source: int, separator: str) -> None:
        super().__init__(field.engine, source)
        self.match = match
        self.collector = field.pieces.collector(field, match)
        self.is_list = field.pieces.part is None and not field.pieces.stride
        self.separators = [separator.encode()]
        if len(self.separators[0]) > len(separator):
            from ._spellings import spellings

            self.separators = spellings(separator, field.engine.page_charset())
        self.searched = self.start
        self.first = source == _FOLDED_TEXT

    def drain(self) -> int:
        lane = self.lane
        self.consume(lane.used)
        if self.collector.wanted() and self.start - lane.dropped >= _LANE_SLACK >> 1:
            return self.start - lane.dropped  # type: ignore[no-any-return]
        return min(self.searched - lane.dropped, lane.used)  # type: ignore[no-any-return]

    def consume(self, end: int) -> None:
        """Hand over the pieces that end before data[end]."""
        data, dropped, collector = self.lane.data, self.lane.dropped, self.collector
        at = self.searched - dropped
        if self.first and at < end:
            # The space before an element's text is no part of it.
            self.first = False
            at += data[at] == 32
        while True:
            found, length = end, 0
            for separator in self.separators:
                place = data.find(separator, at, end)
                if 0 <= place < found:
                    found, length = place, len(separator)
            if not length:
                break
            self.piece(collector, found)
            at = found + length
            self.start = dropped + at
        self.searched = dropped + max(at, end - len(self.separators[0]) + 1)

    def piece(self, collector: "Any", end: int) -> None:
        if collector.wanted():
            raw = self.cut(end)
            if self.is_list:
                self.engine.spend(self.match, raw)
            collector.add(raw)
        collector.count += 1

    def value(self, end: int) -> "Any":
        self.consume(end)
        self.piece(self.collector, end)
        return self.collector.result()
