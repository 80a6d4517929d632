"""Hold back the zero that a total shows while its device wakes.

Statistics take a fall to zero for a new meter, and then count the whole total a second time.
A true reset is only published late, which loses nothing.

What lasts from poll to poll is in a `Totals`, which has no methods, so that this can be unloaded.
"""

from .._paths import fingerprint, leaves
from .._system import const, now
from .._values import Number
from .poll import Totals

if False:
    from collections.abc import Callable
    from typing import Any

    from .._paths import Path
    from .._values import Values
    from .poll import Errors

    Lasted = dict[int, int]  # by key, the milliseconds for which a total has read zero

_MOST_TOTALS = const(256)  # records whose keys keep changing must not fill the heap


def watch(fields: "list[str]", meters: "list[str]", hold_ms: int, interval_ms: int) -> Totals:
    """Of the `fields`, `meters` are taken to have been above zero before start-up."""
    totals = Totals()
    totals.fields = fields
    totals.in_records = [
        (field[:at], field[at + 1 :])
        for field in fields
        for at in range(len(field))
        if field[at] == "."
    ]
    totals.hold_ms = hold_ms
    totals.interval_ms = interval_ms
    totals.above_zero = {_key_of((name,)) for name in meters}
    totals.zeros = {}
    totals.published = {}
    totals.read_at = 0
    return totals


def hold_back(
    totals: Totals, values: "Values", errors: "Errors", adjust: "Callable[[Values], None] | None"
) -> None:
    """A hook's `adjust` is run here, so that it sees no zero that is held back."""
    # A pause in polling, as when the broker is away, is no time spent reading zero.
    passed = min(now() - totals.read_at, totals.interval_ms)
    totals.read_at = now()
    lasted = {key: time + passed for key, time in totals.zeros.items()}
    totals.zeros.clear()
    _look_through(totals, values, errors, lasted)
    if not adjust:
        return
    added = [name for name in totals.fields if name not in values]
    has_zero = any(
        _is_zero(holder[path[-1]]) and not _watches(totals, path) for holder, path in leaves(values)
    )
    adjust(values)
    for name in added:  # what the hook has made of any other zero
        if isinstance(values.get(name), (int, float, Number)) and not _is_zero(values[name]):
            number = float(values[name])
            has_fallen = has_zero and number < totals.published.get(name, number)
            if not (has_fallen and _holds(totals, values, (name,), errors, lasted)):
                totals.published[name] = number
                totals.zeros.pop(_key_of((name,)), None)
    _look_through(totals, values, errors, lasted)


def _look_through(totals: Totals, values: "Values", errors: "Errors", lasted: "Lasted") -> None:
    for holder, path in leaves(values):
        value = holder[path[-1]]
        if value is None or not _watches(totals, path):
            continue
        key = _key_of(path)
        if not _is_zero(value):
            if key not in totals.above_zero and len(totals.above_zero) == _MOST_TOTALS:
                totals.above_zero.pop()
            totals.above_zero.add(key)
        elif not (key in totals.above_zero and _holds(totals, holder, path, errors, lasted)):
            totals.above_zero.discard(key)
            if key in lasted:
                totals.zeros[key] = totals.hold_ms


def _holds(totals: Totals, holder: "Any", path: "Path", errors: "Errors", lasted: "Lasted") -> bool:
    """Take a value out, unless its zero has lasted."""
    key = _key_of(path)
    time = totals.zeros[key] = lasted.get(key, 0)
    if time < totals.hold_ms:
        holder[path[-1]] = None
        errors[str(path[0])] = "%s: reads zero; held back until that has lasted" % path[0]
    return time < totals.hold_ms


def _watches(totals: Totals, path: "Path") -> bool:
    """As `discovery.field_of(path) in fields`, which would make a str for each value."""
    sub_field = path[2 if len(path) > 2 else -1]
    return path[0] in totals.fields or (path[0], sub_field) in totals.in_records


def _is_zero(value: object) -> bool:
    return not (value if type(value) is int else str(value).strip("-0."))


def _key_of(path: "Path") -> int:
    return int.from_bytes(fingerprint(path), "big") >> 2  # 30 bits need no heap
