"""The Extractors of all requests. In a small heap, each exists only while its page is read.

So a gateway needs room for its most demanding page, and not for all of them together.
"""

import sys

from .. import _overlay
from .._values import Number

if False:
    from typing import Any

    from htmlparse_fields._engine.engine import Engine
    from htmlparse_mp import Buffers


class _CodeWanted(Exception):
    """With the module's name."""


class Extractors:
    """In the middle of a page, a Pico's stack has no room for an import. So a reading lists as
    "rare" all the code that its values may need, and that is loaded first. Where it does not fit,
    and the request may be repeated, the reading is `deferred`: a page that needs such code is
    given up, and asked for again once the code is there.
    """

    deferred: "dict[int, list[str]]" = {}  # for each such reading, the code that it has wanted
    _wanted: "Any" = None  # that of the page which is being read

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
            rare = self.deferred.get(number, reading.get("rare", ()))
            for module in program["modules"]:
                _overlay.load(module)  # which feeds the watchdog
            engine = _overlay.load("htmlparse_fields._link").link(program, self._buffers, Number)
            del reading, program
            if "fields" in _overlay.swapped:
                _overlay.drop_linker()
            for module in rare:
                _overlay.load(module)
            self._linked[number] = engine.start(**options)
        self._defer(self.deferred.get(number))
        return self._linked[number]

    def loaded_for(self, outcome: object) -> bool:
        """Tidy up. If the page was given up for lack of code, load that and give True."""
        is_wanted = isinstance(outcome, _CodeWanted)
        if isinstance(outcome, _CodeWanted):
            self._wanted.append(outcome.args[0])
            _overlay.load(outcome.args[0])
        self.tidy()
        if is_wanted and not _overlay.has_room():
            _overlay.swapped = _overlay.STAGES[: len(_overlay.swapped) + 1]
            self.tidy()
        return is_wanted

    def tidy(self) -> None:
        self._defer(None)
        if "extractors" in _overlay.swapped:
            if self._buffers._user:
                self._buffers._user.let_go()
            for number in self._linked:  # popitem() and values() would allocate
                _take_apart(self._linked[number])
            self._linked.clear()
        while "fields" in _overlay.swapped and self._buffers._lanes:
            self._buffers._lanes.pop()  # unlike clear(), it asks nothing of the heap
        # A hook that has imported the library may have an Extractor of its own.
        if "fields" in _overlay.swapped and "htmlparse_mp" not in sys.modules:
            _overlay.drop_engine()
        _overlay.release()

    def _defer(self, wanted: "list[str] | None") -> None:
        if wanted is not self._wanted:
            self._wanted = wanted
            if late := sys.modules.get("htmlparse_fields._late"):
                late.deferral = None if wanted is None else _CodeWanted  # type: ignore[attr-defined]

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
