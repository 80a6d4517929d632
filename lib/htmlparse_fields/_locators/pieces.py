"""`split`, `part` and `stride`: only a wanted piece is held, so the whole may be of any length.

Two kinds of generator do the work. A *splitter* is sent the text bit by bit. It sends each piece to
a *gatherer*, or False for one that is not wanted. The gatherer answers whether it wants the next,
or None if it needs no more. Sent None, either gives the raw value.
"""

from htmlparse_core._viper import const

from .. import Failure
from .. import _late as late
from .._engine.capture import close_lane, open_lane, start_clip
from .._engine.field import spend
from .._values.text import past_ascii

if False:
    from collections.abc import Callable, Generator
    from typing import Any, TypeAlias

    from .._engine.field import Field, Match

    Receiver: TypeAlias = Generator[Any, Any, None]

# Shared constants, written by `make generate` from tools/tables/.
_TOKEN_START = const(13)


class Pieces:
    """How a field cuts its text."""

    def __init__(self, separator: "str | None", part: "int | None") -> None:
        self.separator = separator
        self.part = part
        self.gather: Callable[[Field, Match], Receiver] = _gather
        self.spilled: tuple[int, Any] = -1, None  # a tag's offset, and the splitter of its value

    def splitter(
        self, field: "Field", match: "Match", trim: "Any" = None
    ) -> "Callable[[Any], Any]":
        send = _split(field, match, trim).send
        send(None)
        return send

    def clip(self, field: "Field", match: "Match", source: int, trim: "Any") -> "Any":
        """As start_clip() in _engine/capture.py. `trim` is for the start of the text."""
        engine = field.engine
        if not self.separator:
            return start_clip(engine, source)
        start = 0

        def tap() -> None:
            nonlocal start
            send(lane.cut(start, lane.used))
            start = 0

        def end_value() -> "Any":
            send(lane.cut(start, lane.used))  # not by tap(): this is the deepest of all call chains
            close_lane(engine, source, tap)
            return send(None)

        lane = open_lane(engine, source, tap)
        if not lane:
            return start_clip(engine, source)  # which says why it fails
        start, match.start = lane.used, lane.dropped + lane.used
        send = self.splitter(field, match, trim)
        return end_value

    def split(self, field: "Field", match: "Match", raw: "Any") -> "Any":
        """Cut a value that has been read whole, or that has spilled."""
        if type(raw) is list:
            return [self.split(field, match, item) for item in raw]
        offset, send = self.spilled
        self.spilled = -1, None
        if type(raw) is bytes:
            send = self.splitter(field, match)
            send(raw)
        elif offset != field.engine.words[_TOKEN_START]:
            return raw
        return send(None)


def _split(field: "Field", match: "Match", trim: "Any") -> "Receiver":
    engine, folded = field.engine, match.folded
    limit = engine.buffers.limits.value
    separator = "".join(c if c < "\x80" else "\0" + c for c in field.pieces.separator).encode()
    give = field.pieces.gather(field, match).send
    wanted = give(None)
    tidier = None
    held: Any = b""
    too_long, at_start = False, True
    while wanted is not None:
        data = yield
        last = data is None
        if not (last or tidier) and past_ascii(data, 0, len(data)):
            tidier = late.characters.Tidier(engine, field.pieces.separator, folded)
        held += tidier.tidy(data) if tidier else data or b""
        if held and at_start:
            at_start = False
            held = held.lstrip() if folded else held
            held = trim(held) if trim else held
        at = 0
        while wanted is not None:
            end = held.find(separator, at)
            if end < 0 and not last:
                break
            if wanted:
                raw = held[at:] if end < 0 else held[at:end]
                raw = raw.strip(b" ") if folded else raw
                raw = tidier.restore(raw) if tidier else raw
                wanted = give(engine.too_much("piece") if too_long or len(raw) > limit else raw)
                too_long = False
            else:
                wanted = give(False)
            if end < 0:
                yield give(None)
            at = end + len(separator)
        if not wanted or len(held) - at > limit + len(separator) + 1:
            too_long = bool(wanted)
            at = max(at, len(held) - len(separator) + 1)
        held = held[at:]
    while (yield) is not None:
        pass
    yield give(None)


def _gather(field: "Field", match: "Match") -> "Receiver":
    part = field.pieces.part
    kept = []
    count = 0
    while True:
        raw = yield True if part is None or part < 0 else part == count if count <= part else None
        if raw is None:
            break
        count += 1
        if raw is not False:
            kept.append(raw)
        if part is None or len(kept) <= -part > 0:
            spend(field.engine, match, raw)
        elif part < 0:
            kept.pop(0)
    if part is None:
        yield kept
    elif -count <= part < count:
        yield kept[0]
    else:
        cure = "check `charset`" if max(field.pieces.separator or " ") > "~" else "count from 0"
        yield Failure("structure", f"it has {count} piece(s), too few for part {part}; {cure}")
