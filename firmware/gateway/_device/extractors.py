"""The Extractors of all requests. In a small heap, each exists only while its page is read.

So a gateway needs room for its most demanding page, and not for all of them together.
"""

from .. import _overlay
from .._system import const
from .._values import Number

if False:
    from typing import Any

    from htmlparse_fields._engine.engine import Engine
    from htmlparse_mp import Buffers

# When the code that only some values need is loaded. In a page, a Pico's stack has no room for it.
IN_PAGE = const(0)
BEFORE_PAGE = const(1)  # all of it, which takes much heap
AFTER_PAGE = const(2)  # that needed it, which is then asked for again

_LATE = const("htmlparse_fields._late")


class _CodeWanted(Exception):
    """With its name."""


class Extractors:
    rare_code = IN_PAGE
    _late: "Any" = None  # that module, while it refuses to load anything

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
            # What is loaded after a page would be swapped out before the next try.
            if self.rare_code == BEFORE_PAGE or self.rare_code and "fields" in _overlay.swapped:
                _overlay.load(_LATE).load_all()
            self._linked[number] = engine.start(**options)
        if self.rare_code == AFTER_PAGE:
            self._late = _overlay.load(_LATE)
            self._late.deferral = _CodeWanted
        return self._linked[number]

    def loaded_for(self, outcome: object) -> bool:
        """Tidy up. If the page was given up for lack of code, load that and give True."""
        self.tidy()
        if not isinstance(outcome, _CodeWanted):
            return False
        getattr(_overlay.load(_LATE), outcome.args[0])
        if not _overlay.has_room():
            _overlay.swapped = _overlay.STAGES[: len(_overlay.swapped) + 1]
            self.tidy()
        return True

    def tidy(self) -> None:
        if self._late:
            self._late.deferral = None
            self._late = None
        if "extractors" in _overlay.swapped:
            if self._buffers._user:
                self._buffers._user.let_go()
            while self._linked:
                _take_apart(self._linked.popitem()[1])
        while "fields" in _overlay.swapped and self._buffers._lanes:
            self._buffers._lanes.pop()  # unlike clear(), it asks nothing of the heap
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
