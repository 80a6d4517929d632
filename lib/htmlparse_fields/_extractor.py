"""Extractor: fields compiled once, for any number of pages."""

import sys

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_core._buffers import Buffers
    from htmlparse_core._limits import Limits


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
        try:
            from ._spec import compile_fields

            self._engine = engine = compile_fields(fields, limits, buffers, parse_float, passwords)
        finally:
            _drop_set_up_code()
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


def _drop_set_up_code() -> None:
    """The modules named *_spec only compile fields, and are a third of the library's size."""
    if sys.implementation.name == "micropython":
        package = sys.modules["htmlparse_fields"]
        for name in list(sys.modules):
            if name.startswith("htmlparse_fields.") and name.endswith("_spec"):
                del sys.modules[name]
                if hasattr(package, name[17:]):
                    delattr(package, name[17:])
