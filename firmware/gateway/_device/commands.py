"""Check a command before anything is sent, and say afterwards what became of it.

A command is a dict. Device.tasks carries it out, and keeps its "kind" and "problem" true at every
moment, so that the result is right wherever that stops.
"""

from .._system import const
from .._values import decimal_text

if False:
    from typing import Any

    from .._values import Values
    from .job import Job

    Command = dict[str, Any]

_PLACES = const(9)
_LONGEST_NUMBER = const(32)


def check(job: "Job", name: str, text: str) -> "Command":
    """The command, which may be carried out unless it has a "problem"."""
    command: "Command" = {"name": name, "kind": "refused", "problem": None}
    for action in () if job.actions is None else job.parts[job.actions]:
        if action["name"] == name:
            command.update(action)
            command.update(job.parts[action["steps"]])
            command["problem"] = _take_value(command, text.strip())
            return command
    command["problem"] = "the device has no such action, or `allow` does not name it"
    return command


def result_of(command: "Command", outcome: "Any") -> "dict[str, Any]":
    """`outcome` is the values and errors of the poll that carried it out, or what that raised."""
    kind, problem = command["kind"], command["problem"]
    if isinstance(outcome, BaseException):
        cause = "lack of memory" if isinstance(outcome, MemoryError) else str(outcome)
        if kind == "refused":
            problem = "nothing was sent: " + cause
        elif kind == "done" and command["state"]:
            kind, problem = "unknown", "the device took it, and then could not be read: " + cause
    elif kind in ("done", "unknown") and command["state"]:
        state = _state(outcome[0], command["state"])
        if kind == "unknown" and state is not None:
            problem += "; the device now shows %s" % _shown(command, state)
        elif kind == "done" and state is None:
            kind, problem = "unknown", "the device took it, but its state field has no value"
        elif kind == "done" and _shown(command, state) != command["asked"]:
            kind = "differs"
            problem = "the device shows %s, not %s" % (_shown(command, state), command["asked"])
    if kind == "unknown":
        problem = "the outcome is unknown: " + problem
    return {"action": command["name"], "ok": kind == "done", "problem": problem, "kind": kind}


def scaled(text: str) -> "int | None":
    """A decimal number in billionths. None if it is no such number, or is finer than that."""
    mantissa, marker, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = _unsigned(whole) + fraction
    if len(text) > _LONGEST_NUMBER or not _is_digits(digits):
        return None
    if marker and not (_is_digits(_unsigned(exponent)) and len(exponent) <= 3):
        return None
    shift = _PLACES - len(fraction) + int(exponent or "0")
    number, rest = divmod(int(digits) * 10 ** max(shift, 0), 10 ** max(-shift, 0))
    return None if rest else int(-number if whole.startswith("-") else number)


def shortest(billionths: int) -> str:
    return decimal_text(billionths, _PLACES).rstrip("0").rstrip(".")


def _take_value(command: "Command", text: str) -> "str | None":
    """Gives the reason for refusing it. What is sent is never the command's own text."""
    if command["type"] != "number":
        for asked, sent in command["values"]:
            if asked == text:
                command.update(asked=asked, value=sent)
                return None
        return "the command must be " + " or ".join(pair[0] for pair in command["values"])
    number = scaled(text)
    least, most, step = (scaled(command[key]) or 0 for key in ("min", "max", "step"))
    if number is None or not least <= number <= most or (number - least) % step:
        limits = command["min"], command["max"], command["step"]
        return "the command must be a number from %s to %s, in steps of %s" % limits
    command["asked"] = command["value"] = shortest(number)
    return None


def _state(values: "Values", path: "list[Any]") -> "Any":
    state: "Any" = values
    for key in path:
        try:
            state = state[int(key) if isinstance(state, list) else key]
        except (LookupError, TypeError, ValueError):
            return None
    return state


def _shown(command: "Command", state: "Any") -> str:
    """The command that a state stands for, or else the state."""
    text = str(state)
    if command["type"] == "number":
        number = scaled(text)
        return text if number is None else shortest(number)
    if command["type"] == "switch" and isinstance(state, bool):
        return "ON" if state else "OFF"
    for fold in (str, str.lower):
        for side in (1, 0):
            for pair in command["values"]:
                if fold(pair[side] or "") == fold(text):
                    return str(pair[0])
    if command["type"] == "switch" and text.lower() in ("1", "true", "0", "false"):
        return "ON" if text.lower() in ("1", "true") else "OFF"
    return text


def _unsigned(text: str) -> str:
    return text[1:] if text[:1] in "+-" else text


def _is_digits(text: str) -> bool:
    return bool(text) and not text.strip("0123456789")
