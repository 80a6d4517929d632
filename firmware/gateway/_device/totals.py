"""Hold back the zero that a total shows while its device wakes.

Statistics take a fall to zero for a new meter, and then count the whole total a second time.
A true reset is only published late, which loses nothing.
"""

from .._system import const
from .._values import fingerprint, leaves

if False:
    from .._values import Path, Values

_MOST_TOTALS = const(256)


class Totals:
    def __init__(self, fields: "list[str]", meters: "list[str]", polls: int) -> None:
        """Watch `fields`, of which `meters` are taken to have been above zero before start-up."""
        self._fields = fields
        self._in_records = [
            (field[:at], field[at + 1 :])
            for field in fields
            for at in range(len(field))
            if field[at] == "."
        ]
        self._polls = polls
        # How many zeros in a row each total has shown. One that is truly zero has no entry.
        self._zeros = {_key((name,)): 0 for name in meters}

    def interrupt(self) -> None:
        """The device is away. Zeros from before it slept do not vouch for those as it wakes."""
        for key in self._zeros:
            self._zeros[key] = 0

    def hold_back(self, values: "Values", errors: "dict[str, str]") -> None:
        zeros = self._zeros
        for holder, path in leaves(values):
            value = holder[path[-1]]
            if value is None or not self._watches(path):
                continue
            key = _key(path)
            if value if type(value) is int else str(value).strip("-0."):
                if key not in zeros and len(zeros) == _MOST_TOTALS:
                    zeros.popitem()  # records whose keys keep changing must not fill the heap
                zeros[key] = 0
            elif zeros.get(key, self._polls) < self._polls:
                zeros[key] += 1
                holder[path[-1]] = None
                errors[str(path[0])] = "%s: reads zero; held back until that has lasted" % path[0]
            else:
                zeros.pop(key, None)

    def _watches(self, path: "Path") -> bool:
        """As `field_of(path) in fields`, which would make a str for each value."""
        return path[0] in self._fields or len(path) > 2 and (path[0], path[2]) in self._in_records


def _key(path: "Path") -> int:
    return int.from_bytes(fingerprint(path), "big") >> 2  # 30 bits need no heap
