"""Extractor: fields compiled once, for any number of pages."""

import gc
import sys

from htmlparse_core import SpecError
from htmlparse_core._buffers import Buffers

from . import _unload
from ._capture import add_lanes

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_core._limits import Limits

    from ._engine import Engine


class Extractor:
    """docs/fields.md describes the fields, and docs/library.md the options."""

    def __init__(
        self,
        fields: "dict[str, Any]",
        limits: "Limits | None" = None,
        charset: "str | None" = None,
        script: bool = False,
        on_field: "Callable[[str, Any], object] | None" = None,
        on_row: "Callable[[str, Any], object] | None" = None,
        *,
        buffers: "Buffers | None" = None,
        parse_float: "Callable[[str], Any]" = float,
        passwords: bool = True,
    ) -> None:
        if buffers and limits and limits is not buffers.limits:
            raise SpecError("give `limits` or `buffers`, whose limits then apply, but not both")
        if charset is not None and not isinstance(charset, str):
            raise SpecError('charset must be a name, such as "windows-1252"')
        buffers = buffers or Buffers(limits)  # the largest block, so it goes first
        specs = _set_up("_check_spec", "check_fields", fields, parse_float)
        engine, lanes = _set_up("_spec", "compile_fields", specs, buffers, passwords)
        add_lanes(engine, lanes)  # large blocks, for which there is room only now
        self._engine: Engine = engine
        engine.given_charset = charset
        engine.always_script = script
        engine.on_field = on_field
        engine.on_row = on_row
        engine.reset()

    def read(self, source: "Any") -> "dict[str, Any]":
        """The values on a whole page. Reading stops as soon as every field is settled."""
        self._engine.read(source)
        return self._engine.values

    def feed(self, chunk: "bytes | bytearray | memoryview") -> None:
        self._engine.feed(chunk)

    def close(self) -> "dict[str, Any]":
        """End the page, and return its values."""
        self._engine.finish()
        return self._engine.values

    def reset(self) -> None:
        """Get ready to be fed a new page, whatever became of the last."""
        self._engine.reset()

    @property
    def done(self) -> bool:
        """Whether every field is settled, so that the rest of the page need not be fed."""
        return not self._engine.unsettled

    @property
    def errors(self) -> "dict[str, str]":
        return self._engine.errors


def _set_up(module: str, function: str, *arguments: "Any") -> "Any":
    """Run one stage of set-up. MicroPython then drops its code: the modules named *_spec."""
    if sys.implementation.name != "micropython":
        return _call(module, function, arguments)
    # Collect garbage often, or what lasts is strewn all over a small heap.
    threshold = gc.threshold()
    gc.threshold(max(gc.mem_free() // 32, 4096))
    try:
        return _call(module, function, arguments)
    finally:
        gc.threshold(threshold)
        _unload("_spec")
        gc.collect()  # here, since deeper in the stack stale pointers would keep that code alive


def _call(module: str, function: str, arguments: "tuple[Any, ...]") -> "Any":
    stage = __import__("htmlparse_fields." + module, None, None, (function,))
    return getattr(stage, function)(*arguments)
