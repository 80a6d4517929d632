"""Choose the next command that may be carried out, and publish what became of each."""

import json

from .._device import commands
from .._system import const, log, now
from .client import publish
from .inbox import LONGEST_COMMAND, MOST_WAITING

if False:
    from typing import Any

    from .._device.commands import Command
    from .._device.job import Job
    from .inbox import Inbox

_LONGEST_WAIT_S = const(60)
_LOOK_AGAIN_MS = const(15_000)


def choose(inbox: "Inbox") -> None:
    """Set `inbox.command` to the first that passes, and refuse those before it.

    It has then left the queue, so whatever happens it gets no second turn.
    """
    if inbox.command:  # the broker was lost, or else memory ran out, before its result went
        conclude(inbox, MemoryError())
    while inbox.dropped:
        job, count = inbox.dropped.popitem()
        problem = "%d commands were refused, since %d were waiting" % (count, MOST_WAITING)
        _publish_result(inbox, job, commands.result_of(_refusal(None, problem), None))
    while inbox.waiting and inbox.publisher.connected:
        job = inbox.waiting[0][0]
        command = _checked(*inbox.waiting.pop(0))
        if not command["problem"]:
            command.update(job=job, result=None)
            inbox.command = command
            return
        _publish_result(inbox, job, commands.result_of(command, None))


def conclude(inbox: "Inbox", outcome: "Any") -> None:
    """`outcome` is what the poll that carried out `inbox.command` gave or raised."""
    command = inbox.command
    assert command
    job = command["job"]
    if not command["result"]:
        command["result"] = commands.result_of(command, outcome)
        command["requests"] = None  # the result may have to wait for the broker
        if isinstance(outcome, BaseException) or not command["result"]["ok"]:
            job.due = min(job.due, now() + _LOOK_AGAIN_MS)  # it may be restarting, or slow
    if _publish_result(inbox, job, command["result"]):
        inbox.command = None


def _checked(
    job: "Job", name: bytes, payload: "bytes | None", is_retained: bool, since: int
) -> "Command":
    action = None
    try:
        action = name.decode()
        if is_retained:
            return _refusal(action, "a retained command is never carried out; clear it")
        if payload is None:
            problem = "a command has at most %d bytes, with its action's name" % LONGEST_COMMAND
            return _refusal(action, problem)
        if now() - since > _LONGEST_WAIT_S * 1000:
            return _refusal(action, "the command may have waited over %d s" % _LONGEST_WAIT_S)
        return commands.check(job, action, payload.decode())
    except UnicodeError:
        return _refusal(action, "the command is not UTF-8")
    except MemoryError:
        return _refusal(action, "nothing was sent: lack of memory")


def _refusal(action: "str | None", problem: str) -> "Command":
    return {"name": action, "kind": "refused", "problem": problem}


def _publish_result(inbox: "Inbox", job: "Job", result: "dict[str, Any]") -> bool:
    """Whether it went."""
    publisher = inbox.publisher
    if publisher.connected:
        try:
            publish(publisher, publisher.root + job.name.encode() + b"/result", result, False)
            log(job.name, json.dumps(result))
        except Exception as error:
            publisher.close(error)  # a message may be half written
    return publisher.connected
