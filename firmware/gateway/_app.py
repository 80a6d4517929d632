"""Poll whichever device is due, and outlast whatever goes wrong."""

from . import _overlay
from ._device.poll import DeviceError
from ._system import const, log, now

if False:
    from typing import Any

    from ._board import Board
    from ._console import Console
    from ._device.job import Job
    from ._mqtt.publisher import Publisher

_NAP_MS = const(250)
_LONGEST_REST_MS = const(60_000)
_FAULTS_BEFORE_RESTART = const(12)
_ABSENT = ("not_found", "empty", "shape", "structure")


class Gateway:
    def __init__(self, board: "Board", output: "Console | Publisher", jobs: "list[Job]") -> None:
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
        """Make at most one poll, or carry out one command. Gives the milliseconds to sleep."""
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
                command = self.output.inbox and self.output.inbox.take(started >= job.due)
                if command:
                    job = command["job"]
                elif started < job.due:
                    return min(job.due - started, _NAP_MS)
                job.due = started + job.interval_ms
                self.polls += 1
                outcome: "Any" = {}, {}
                try:
                    # As Device.poll does, whose call the stack has no room for.
                    for task in job.device.tasks(outcome[0], outcome[1], command):
                        try:
                            task[0] = task[0](task[1])
                        except BaseException as error:
                            task[0] = error
                except Exception as error:
                    outcome = error
                try:
                    self._conclude(job, started, outcome)
                finally:
                    if command and self.output.inbox:
                        self.output.inbox.conclude(outcome)
                return 0
        except Exception as error:  # nothing here may allocate after a MemoryError
            self._rest_ms = self._count_fault(isinstance(error, MemoryError))
            log("gateway", _cause(error))
        return _NAP_MS

    def _conclude(self, job: "Job", started: int, outcome: "Any") -> None:
        """`outcome` is what the poll gave or raised."""
        values = problem = None
        errors: "dict[str, str]" = {}
        if isinstance(outcome, DeviceError):
            problem = str(outcome)
            # A device that hangs gets no more than half of the gateway's time.
            job.due = max(job.due, 2 * now() - started)
            if outcome.kind == "memory":
                job.due += self._count_fault(True)
        elif isinstance(outcome, Exception):
            job.due += self._count_fault(isinstance(outcome, MemoryError))
            problem = "the gateway failed with " + _cause(outcome)
        else:
            values, errors = outcome
            # A value that is absent at night is no problem. In a list, each item takes the default.
            for name, has_records in job.device.optional.items():
                kind = job.device.error_kinds.get(name)
                if kind in _ABSENT or kind == "partial" and not has_records:
                    errors.pop(name, None)
            self._faults = 0
            self._has_worked = True
        # A hook may fail on the None of a zero that is held back, and the hold must still end.
        if values is None and job.device.totals and getattr(outcome, "kind", "") != "hook":
            # Zeros from before a device slept do not vouch for those as it wakes.
            job.device.totals.zeros.clear()
        self.output.report(job, values, errors, problem)

    def _count_fault(self, lacks_memory: bool) -> int:
        """Gives the milliseconds by which to back off."""
        if lacks_memory:
            _overlay.swap_all()
            self.jobs[0].device.extractors.tidy()  # which all devices share
        self._faults = min(self._faults + 1, _FAULTS_BEFORE_RESTART)
        # A restart cures a fragmented heap, but not a config that never fitted.
        if self._faults == _FAULTS_BEFORE_RESTART and self._has_worked and self.board.restart:
            self.board.restart()
        return min(1000 << self._faults, _LONGEST_REST_MS)


def _cause(error: Exception) -> str:
    return "lack of memory" if isinstance(error, MemoryError) else repr(error)
