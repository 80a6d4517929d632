"""Character references in numbers that are read from the source, as in "&minus;5 &deg;C"."""

from htmlparse_core._text import decoded
from htmlparse_core._viper import const

if False:
    from typing import Any

    from .._engine.engine import Engine
    from .._values.shape import Shape

# Shared constants, written by `make generate` from tools/tables/.
_REFERENCES = const(1)


def decoding(engine: "Engine", shape: "Shape") -> "Shape":
    """The shape of a number, with references decoded first."""

    def prepare(raw: bytes, charset: "str | None", folded: bool) -> "Any":
        return shape[0](decoded(engine, raw, _REFERENCES) if b"&" in raw else raw, charset, folded)

    return (prepare,) + shape[1:]
