"""The last step of a field: from captured bytes to the value.

Captured bytes are in the page's charset, but for characters that came from a reference or a script
escape: each of those is a NUL and then the character in UTF-8. In decoded text a NUL stands for a
byte that could not be decoded, and fails the value only if it matters to the result.
"""

from builtins import bytes, len, type

from htmlparse_core._viper import micropython, ptr8

from . import Unreadable

if False:
    from collections.abc import Callable
    from typing import Any, NoReturn, TypeAlias

    Raw: TypeAlias = "bytes | str | bool"
    # How the capture becomes text, `match` if any, how that becomes the value, and its options.
    Shape: TypeAlias = tuple[
        Callable[..., Any], "Callable[[Any], Any] | None", Callable[[Any, Any], Any], Any
    ]

UNUSUAL = object()  # what _number.py gives for a text that it leaves to _digits.py


@micropython.viper
def past_ascii(raw: ptr8, at: int, end: int) -> int:
    """How many bytes of raw[at:end] are left from the first that is NUL or not ASCII."""
    while at < end and not (raw[at] - 1 | raw[at]) & 128:
        at += 1
    return end - at


class _Refusal(Exception):
    """It is put into words by `convert`, where the stack has room for the import."""


def convert(shape: "Shape | None", raw: "Raw", charset: "str | None", folded: bool) -> "Any":
    """The value, or an Unreadable. `folded` marks element text, whose no-break spaces must fold."""
    try:
        if shape:
            prepare, match, read, options = shape
            text = prepare(raw, charset, folded)
            if match:
                text = match(text)
            value = read(text, options)
            if value is UNUSUAL:
                from ._digits import read_any

                return read_any(text, options)
            return value
        if raw is True or raw is False:
            return raw
        text = as_text(raw, charset, folded)
        return refuse("charset", text) if "\0" in text else text
    except _Refusal as refusal:
        from ._refusals import explain

        return explain(*refusal.args)


def decode(raw: "bytes | str", charset: "str | None", folded: bool = False) -> str:
    text: "str | Unreadable" = convert(None, raw, charset, folded)
    if isinstance(text, Unreadable):
        raise text
    return text


def load_decoders(shape: "Shape | None") -> None:
    """Before `convert` meets more than ASCII: inside it, the stack has no room for an import."""
    __import__("htmlparse_fields._decode")
    if shape:
        __import__("htmlparse_fields._typography")


def as_text(raw: "Any", charset: "str | None", folded: bool) -> str:
    """Never fails: what cannot be decoded becomes NUL, and a checkbox "true" or "false"."""
    if type(raw) is not bytes:
        return raw if isinstance(raw, str) else str(raw).lower()
    if not past_ascii(raw, 0, len(raw)):
        return raw.decode()
    from ._decode import as_text

    return as_text(raw, charset, folded)


def refuse(reason: str, text: "str | bytes", detail: object = None) -> "NoReturn":
    raise _Refusal(reason, text, detail)
