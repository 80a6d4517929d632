"""The commands that wait their turn. Only a gateway that has actions loads this."""

from .. import _overlay
from .._system import const
from .publisher import LONGEST_PACKET

if False:
    from typing import Any

    from .._device.commands import Command
    from .._device.job import Job
    from .publisher import Publisher

MOST_WAITING = const(16)
LONGEST_COMMAND = const(200)  # bytes, of the action's name and the payload together
_PUBLISH = const(0x30)  # a packet's first byte, whose lowest bit says that it was retained
_PINGRESP = const(0xD0)
_DISPATCH = const("gateway._mqtt.dispatch")


class Inbox:
    command: "Command | None" = None  # from its turn until its result has been published
    # A message may have been held up on its way, but one that follows the answer to a ping
    # reached the broker after that ping was sent. So commands are dated by the last such ping.
    since = 0
    _had_turn = False

    def __init__(self, publisher: "Publisher") -> None:
        self.publisher = publisher
        self.waiting: "list[Any]" = []  # a job, action, payload, retain flag and date for each
        self.dropped: "dict[Job, int]" = {}  # how many found no room
        self.pings: "list[int]" = []  # when each was sent that has had no answer

    def receive(self, kind: int, body: bytes) -> None:
        """This may be in the middle of a page, so nothing is loaded."""
        if kind == _PINGRESP and self.pings:
            self.since = self.pings.pop(0)
        if kind & 0xFE != _PUBLISH:
            return
        end = 2 + (body[0] << 8 | body[1])
        if end == len(body):  # that is how a retained message is cleared
            return
        for job in self.publisher.gateway.jobs:
            prefix = self.publisher.root + job.name.encode() + b"/set/"
            if body.startswith(prefix, 2):
                start = 2 + len(prefix)
                if len(self.waiting) == MOST_WAITING:
                    self.dropped[job] = self.dropped.get(job, 0) + 1
                else:
                    fits = len(body) <= min(start + LONGEST_COMMAND, LONGEST_PACKET)
                    name = body[start : min(end, start + LONGEST_COMMAND)]
                    payload = body[end:] if fits else None
                    self.waiting.append((job, name, payload, kind & 1, self.since))

    def take(self, poll_is_due: bool) -> "Command | None":
        """The command to carry out now. Commands and polls take turns, so neither starves."""
        gives_way, self._had_turn = poll_is_due and self._had_turn, False
        if gives_way or not (self.waiting or self.dropped or self.command):
            return None
        _overlay.call(_DISPATCH, "choose", self)
        self._had_turn = True
        return self.command if self.publisher.connected else None

    def conclude(self, outcome: "Any") -> None:
        _overlay.call(_DISPATCH, "conclude", self, outcome)
