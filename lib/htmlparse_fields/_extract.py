"""extract(): one page, and an error unless every field has a value."""

from htmlparse_core import FieldError
from htmlparse_core._viper import const

from ._extractor import Extractor

if False:
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_FAILED = const(2)


def extract(source: "Any", fields: "dict[str, Any]", options: "dict[str, Any]") -> "dict[str, Any]":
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
        raise error
    return values
