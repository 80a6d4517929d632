"""Hold back the zero that a total shows while its device wakes.

Statistics take a fall to zero for a new meter, and then count the whole total a second time.
A true reset is only published late, which loses nothing.
"""

from .._system import const, now
from .._values import fingerprint, leaves

if False:
    from typing import Any

    from .._values import Path, Values

_MOST_TOTALS = const(256)  # records whose keys keep changing must not fill the heap


class Totals:
    def __init__(
        self, fields: "list[str]", meters: "list[str]", hold_ms: int, interval_ms: int
    ) -> None:
        """Watch `fields`, of which `meters` are taken to have been above zero before start-up."""
        self._fields = fields
        self._in_records = [
            (field[:at], field[at + 1 :])
            for field in fields
            for at in range(len(field))
            if field[at] == "."
        ]
        self._hold_ms = hold_ms
        self._interval_ms = interval_ms
        self._above_zero = {key_of((name,)) for name in meters}  # when each was last published
        self._zeros: "dict[int, int]" = {}  # for how long each has read zero, poll after poll
        self._read_at = 0

    def interrupt(self) -> None:
        """The device is away. Zeros from before it slept do not vouch for those as it wakes."""
        self._zeros.clear()

    def hold_back(self, values: "Values", errors: "dict[str, str]") -> None:
        # A pause in polling, as when the broker is away, is no time spent reading zero.
        passed = min(now() - self._read_at, self._interval_ms)
        self._read_at = now()
        lasted = {key: time + passed for key, time in self._zeros.items()}
        self._zeros.clear()
        self.look_through(values, errors, lasted)

    def look_through(
        self, values: "Values", errors: "dict[str, str]", lasted: "dict[int, int]"
    ) -> None:
        for holder, path in leaves(values):
            value = holder[path[-1]]
            if value is None or not self.watches(path):
                continue
            key = key_of(path)
            if not is_zero(value):
                if key not in self._above_zero and len(self._above_zero) == _MOST_TOTALS:
                    self._above_zero.pop()
                self._above_zero.add(key)
            elif not (key in self._above_zero and self.holds(holder, path, errors, lasted)):
                self._above_zero.discard(key)
                if key in lasted:
                    self._zeros[key] = self._hold_ms

    def holds(
        self, holder: "Any", path: "Path", errors: "dict[str, str]", lasted: "dict[int, int]"
    ) -> bool:
        """Take a value out, unless its zero has lasted."""
        key = key_of(path)
        time = self._zeros[key] = lasted.get(key, 0)
        if time < self._hold_ms:
            holder[path[-1]] = None
            errors[str(path[0])] = "%s: reads zero; held back until that has lasted" % path[0]
        return time < self._hold_ms

    def watches(self, path: "Path") -> bool:
        """As `discovery.field_of(path) in fields`, which would make a str for each value."""
        sub_field = path[2 if len(path) > 2 else -1]
        return path[0] in self._fields or (path[0], sub_field) in self._in_records


def is_zero(value: object) -> bool:
    return not (value if type(value) is int else str(value).strip("-0."))


def key_of(path: "Path") -> int:
    return int.from_bytes(fingerprint(path), "big") >> 2  # 30 bits need no heap
