"""The state of the hardware. _hardware does the work, and is loaded only when there is some."""

from . import _overlay
from ._system import now

if False:
    from typing import Any


class Board:
    watchdog: "Any" = None
    wlan: "Any" = None
    restart: "Any" = None
    joined = True
    due: "int | None" = None  # when to try again at joining, or at setting the clock
    patience = 0

    def __init__(self, settings: "dict[str, Any]") -> None:
        self.settings = settings

    def feed(self) -> None:
        if self.watchdog:
            self.watchdog.feed()

    def online(self) -> bool:
        changed = self.wlan and self.wlan.isconnected() != self.joined
        if changed or self.due is not None and now() >= self.due:
            _overlay.call("gateway._hardware", "tend_network", self)
        return self.joined
