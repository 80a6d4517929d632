"""Poll whichever device is due, and outlast whatever goes wrong."""

from ._device import DeviceError
from ._system import call_and_unload, collect, const, log, now

if False:
    from typing import Any

    from ._console import Console
    from ._device import Device
    from ._mqtt import Publisher
    from ._totals import Totals

_NAP_MS = const(250)
_LONGEST_REST_MS = const(60_000)
_FAULTS_BEFORE_RESTART = const(12)


class Board:
    """The state of the hardware. _board does the work, and is loaded only when there is some."""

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
            call_and_unload("_board", "tend_network", self)
        return self.joined


class Job:
    """A device, when it is due, and what has been said about it."""

    def __init__(
        self, name: str, device: "Device", interval_ms: int, totals: "Totals | None", entities: str
    ) -> None:
        self.name = name
        self.device = device
        self.interval_ms = interval_ms
        self.totals = totals
        self.entities = entities  # as JSON, which takes a fraction of the heap that dicts do
        self.due = 0
        self.reported = self.announced = b""  # fingerprints of what the broker holds


class Gateway:
    def __init__(self, board: Board, output: "Console | Publisher", jobs: "list[Job]") -> None:
        self.board = board
        self.output = output
        self.jobs = jobs
        self.polls = 0
        self._faults = 0  # the gateway's own, such as MemoryError, since the last poll without one
        self._has_worked = False
        self._rest_ms = 0  # counted down in naps, since the watchdog allows no long sleep

    def on_wait(self) -> None:
        self.board.feed()
        self.output.keep_alive()

    def step(self) -> int:
        """Make at most one poll. Returns the milliseconds to sleep before the next step."""
        self.board.feed()
        if self._rest_ms > 0:
            self._rest_ms -= _NAP_MS
            return _NAP_MS
        try:
            if not self.board.online():
                self.output.close()
            elif self.output.ready():
                job = min(self.jobs, key=lambda job: job.due)
                started = now()
                if started < job.due:
                    return min(job.due - started, _NAP_MS)
                job.due = started + job.interval_ms
                self.polls += 1
                collect()
                try:
                    outcome: "Any" = job.device.poll()
                except Exception as error:
                    outcome = error
                self._conclude(job, started, outcome)
                return 0
        except Exception as error:  # nothing here may allocate after a MemoryError
            collect()
            log("gateway", _cause(error))
            self._rest_ms = self._count_fault()
        return _NAP_MS

    def _conclude(self, job: Job, started: int, outcome: "Any") -> None:
        """`outcome` is what the poll gave or raised."""
        values = problem = None
        errors: "dict[str, str]" = {}
        if isinstance(outcome, DeviceError):
            problem = str(outcome)
            # A device that hangs gets no more than half of the gateway's time.
            job.due = max(job.due, 2 * now() - started)
            if outcome.kind == "memory":
                job.due += self._count_fault()
        elif isinstance(outcome, Exception):
            problem = "the gateway failed with " + _cause(outcome)
            job.due += self._count_fault()
        else:
            values, errors = outcome
            self._faults = 0
            self._has_worked = True
        if job.totals:
            if values is None:
                job.totals.interrupt()
            else:
                job.totals.hold_back(values, errors)
        self.output.report(job, values, errors, problem)

    def _count_fault(self) -> int:
        """Gives the milliseconds by which to back off."""
        self._faults = min(self._faults + 1, _FAULTS_BEFORE_RESTART)
        # A restart cures a fragmented heap, but not a config that never fitted.
        if self._faults == _FAULTS_BEFORE_RESTART and self._has_worked and self.board.restart:
            self.board.restart()
        return min(1000 << self._faults, _LONGEST_REST_MS)


def _cause(error: Exception) -> str:
    return "lack of memory" if isinstance(error, MemoryError) else repr(error)
