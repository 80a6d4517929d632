"""The Extractors of all requests. In a small heap, each exists only while its page is read.

So a gateway needs room for its most demanding page, and not for all of them together.
"""

from .. import _overlay
from .._values import Number

if False:
    from typing import Any

    from htmlparse_fields._engine.engine import Engine
    from htmlparse_mp import Buffers


class Extractors:
    # The code that only some values need. Loading it in the middle of a page takes much stack.
    loads_beforehand = False

    def __init__(self, buffers: "Buffers", readings: "Any") -> None:
        """`readings` gives, by a request's number, what _config/device.py made of its fields."""
        self._buffers = buffers
        self._readings = readings
        self._linked: "dict[int, Engine]" = {}

    def names(self, number: int) -> "list[str]":
        return [row["name"] for row in self._reading(number)["program"]["fields"]]

    def take(self, number: int) -> "Engine":
        """It reads as an Extractor does. Call `tidy` once the page has been read."""
        if number not in self._linked:
            reading = self._reading(number)
            program, options = reading["program"], reading["options"]
            for module in program["modules"]:
                _overlay.load(module)  # which feeds the watchdog
            engine = _overlay.load("htmlparse_fields._link").link(program, self._buffers, Number)
            del reading, program
            if "fields" in _overlay.swapped:
                _overlay.drop_linker()
            if self.loads_beforehand:
                _overlay.load("htmlparse_fields._late").load_all()
            self._linked[number] = engine.start(**options)
        return self._linked[number]

    def tidy(self) -> None:
        if "extractors" in _overlay.swapped:
            if self._buffers._user:
                self._buffers._user.let_go()
            while self._linked:
                _take_apart(self._linked.popitem()[1])
        if "fields" in _overlay.swapped:
            self._buffers._lanes.clear()
        _overlay.release()

    def _reading(self, number: int) -> "Any":
        """A plan holds the long members of a program in parts, which are read one at a time."""
        reading = self._readings[number]
        for key, (start, stop) in reading.get("stored", {}).items():
            numbers = range(start, stop)
            reading["program"][key] = (item for at in numbers for item in self._readings[at])
        return reading


def _take_apart(engine: "Engine") -> None:
    """The collector takes any word on the stack for a pointer, so a stale one could keep it all."""
    try:
        for name in engine.__dict__:
            setattr(engine, name, None)
    except MemoryError:
        pass
