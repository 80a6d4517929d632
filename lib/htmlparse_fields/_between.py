"""The `between` locator: the source from one text to another."""

from htmlparse_core._text import decoded
from htmlparse_core._viper import const

from . import Unreadable
from ._field import Field

if False:
    from typing import Any

    from ._field import Match
    from ._finder import Needle

# Shared constants, written by `make generate` from tools/tables/.
_SOURCE = const(5)
_REFERENCES = const(1)


class Between(Field):
    opener: "Needle"
    closer: "Needle"
    waits = False  # for an `after` text
    numeric = False
    open_match: "Match | None" = None

    def reset(self) -> None:
        super().reset()
        self.open_match = None
        self.closer.since = -1
        # Looking for the opener costs a stop at each, so that waits for the `after` text.
        self.opener.since = -1 if self.waits else 0

    def opened(self) -> None:
        finder = self.engine.finder
        self.open_match = match = self.match(1)
        if match:
            finder.write(finder.at)
            self.reading = self.clip(match, _SOURCE)
            self.opener.since, self.closer.since = -1, finder.at

    def closed(self) -> None:
        finder = self.engine.finder
        end = finder.at - len(self.closer.bytes or b"")
        finder.write(end)
        self.opener.since = finder.at
        self.stop(finder.written - end, True)

    def stop(self, trim: int, is_match: bool) -> None:
        match, self.open_match = self.open_match, None
        self.closer.since = -1
        if match:
            raw = self.reading.finish(trim)
            if is_match:
                self.fill(match, raw if match.shaped else self.prepared(raw))
            self.confirm(match, is_match)

    def prepared(self, raw: "Any") -> "Any":
        if type(raw) is list:
            return [self.prepared(piece) for piece in raw]
        if isinstance(raw, Unreadable):
            return raw
        if self.numeric and b"&" in raw:
            return decoded(self.engine, raw, _REFERENCES)
        return raw.replace(b"\0", b"\0\xef\xbf\xbd")

    def finish(self) -> None:
        self.stop(0, False)
        super().finish()
