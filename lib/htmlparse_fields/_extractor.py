"""Extractor: fields compiled and linked once, for any number of pages."""

import gc
import sys

from htmlparse_core import FieldError, SpecError
from htmlparse_core._buffers import Buffers
from htmlparse_core._modules import drop_modules, load
from htmlparse_core._viper import const

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_core._limits import Limits

    from ._engine.engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_FAILED = const(2)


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
        xml: "bool | None" = None,
    ) -> None:
        if not (xml is None or xml is False or (xml is True and not script)):
            raise SpecError("xml must be True, False or None, and cannot be True with `script`")
        if buffers and limits and limits is not buffers.limits:
            raise SpecError("give `limits` or `buffers`, whose limits then apply, but not both")
        if charset is not None and not isinstance(charset, str):
            raise SpecError('charset must be a name, such as "windows-1252"')
        buffers = buffers or Buffers(limits)  # the largest block, so it goes first
        program = _run_and_drop(_compile, fields, buffers.limits, passwords)
        engine = _run_and_drop(_link, program, buffers, parse_float)
        engine.on_field = on_field
        engine.on_row = on_row
        self._engine: Engine = engine.start(charset, script, xml)

    def read(self, source: "Any") -> "dict[str, Any]":
        """The values on a whole page. Reading stops as soon as every field is settled."""
        self._engine.read(source)
        return self._engine.values

    async def aread(self, source: "Any") -> "dict[str, Any]":
        """As read(), for a page of the asyncio Session or an asyncio stream."""
        await load("htmlparse_core._async_read").read(self._engine, source)
        return self._engine.values

    def feed(self, chunk: "bytes | bytearray | memoryview") -> None:
        """Take the next bytes. After close() or read(), they start a new page."""
        engine = self._engine
        if engine.closed:
            engine.reset()
        engine.feed(chunk)

    def close(self, sized: bool = True) -> "dict[str, Any]":
        """End the page, and return its values. Not `sized`: only a hang-up has marked the end."""
        self._engine.finish(sized)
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

    @property
    def error_kinds(self) -> "dict[str, str]":
        """For each name in `errors`, a word that code can test."""
        return self._engine.error_kinds


def extract(source: "Any", fields: "dict[str, Any]", options: "dict[str, Any]") -> "dict[str, Any]":
    """One page, and an error unless every field has a value."""
    try:
        extractor = Extractor(fields, **options)
    except Exception:
        # A response or page is closed whatever happens.
        if hasattr(source, "headers") or hasattr(source, "content_type"):
            source.close()
        raise
    values = extractor.read(source)
    compiled = extractor._engine.fields
    failed = [field.name for field in compiled if field.outcome == _FAILED and not field.optional]
    if failed:
        error = FieldError("\n".join(extractor.errors[name] for name in failed))
        error.values, error.errors = values, extractor.errors
        error.error_kinds = extractor.error_kinds
        raise error
    return values


def _compile(*arguments: "Any") -> "Any":
    return load("htmlparse_fields._compile.program").compile_fields(*arguments)


def _link(*arguments: "Any") -> "Any":
    return load("htmlparse_fields._link").link(*arguments)


def _run_and_drop(step: "Callable[..., Any]", *arguments: "Any") -> "Any":
    """Compile or link. MicroPython then drops the code that did it, to make room for a page."""
    if sys.implementation.name != "micropython":
        return step(*arguments)
    # Collect garbage often, or what lasts is strewn all over a small heap.
    threshold = gc.threshold()
    gc.threshold(max(gc.mem_free() // 32, 4096))
    try:
        return step(*arguments)
    finally:
        gc.threshold(threshold)
        for part in "_compile", "_link", "_values.shape_builder":
            drop_modules("htmlparse_fields." + part, empty=True)
        gc.collect()  # here, since deeper in the stack stale pointers would keep that code alive
