"""Bytes to tokens to nesting. Programs import these names from htmlparse_mp."""

if False:
    from typing import Any


class HtmlParseError(Exception):
    """The base of this library's errors."""


class SpecError(HtmlParseError):
    """A field, selector or limit is wrongly written. Raised before any page is read."""


class LimitError(HtmlParseError):
    """The page needs more than `Limits` allows. `values` holds what was found before."""

    values: "dict[str, Any] | None" = None


class SourceError(HtmlParseError):
    """The page could not be read to its end."""


class FieldError(HtmlParseError):
    """A field without a default has no value. The attributes hold the whole outcome."""

    values: "dict[str, Any]"
    errors: "dict[str, str]"
    error_kinds: "dict[str, str]"
