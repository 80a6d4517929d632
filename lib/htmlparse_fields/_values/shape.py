"""The last step of a field: from captured bytes to the value."""

from builtins import bytes, len, type

from .. import Failure
from .. import _late as late
from .text import UNUSUAL, Refusal, past_ascii, refuse

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    Raw: TypeAlias = "bytes | str | bool"
    # How the capture becomes text, `match` if any, how that becomes the value, and its options.
    # Last, for a number, a shortcut from bytes and options to the value, which a field tries
    # before convert(). It may give None.
    Shape: TypeAlias = tuple[Callable[..., Any], Any, Callable[[Any, Any], Any], Any, Any]


def convert(shape: "Shape | None", raw: "Raw", charset: "str | None", folded: bool) -> "Any":
    """The value, or a Failure. `folded` marks element text, whose no-break spaces must fold."""
    try:
        if shape:
            text = shape[0](raw, charset, folded)
            if match := shape[1]:
                value = match(text, None)
                text = match(text, late.backtracking.search) if value is UNUSUAL else value
            value = shape[2](text, shape[3])
            return late.digits.read_any(text, shape[3]) if value is UNUSUAL else value
        if raw is True or raw is False:
            return raw
        text = as_text(raw, charset, folded)
        return refuse("charset", text) if "\0" in text else text
    except Refusal as refusal:
        return late.refusals.explain(*refusal.args)


def decode(raw: "bytes | str", charset: "str | None", folded: bool = False) -> str:
    text: "str | Failure" = convert(None, raw, charset, folded)
    if isinstance(text, Failure):
        raise text
    return text


def as_text(raw: "Any", charset: "str | None", folded: bool) -> str:
    """Never fails: what cannot be decoded becomes NUL, and a checkbox "true" or "false"."""
    if type(raw) is not bytes:
        return raw if isinstance(raw, str) else str(raw).lower()
    if not past_ascii(raw, 0, len(raw)):
        return raw.decode()
    return late.charsets.as_text(raw, charset, folded)
