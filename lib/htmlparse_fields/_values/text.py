"""What the readers of values share. It has a kernel, so it is never unloaded.

Captured bytes are in the page's charset, but for characters that came from a reference or a script
escape: each of those is a NUL and then the character in UTF-8. In decoded text a NUL stands for a
byte that could not be decoded, and fails the value only if it matters to the result.
"""

from htmlparse_core._viper import micropython, ptr8

if False:
    from typing import NoReturn

UNUSUAL = object()  # what numbers.py gives for a text that it leaves to digits.py


@micropython.viper
def past_ascii(raw: ptr8, at: int, end: int) -> int:
    """How many bytes of raw[at:end] are left from the first that is NUL or not ASCII."""
    while at < end and not (raw[at] - 1 | raw[at]) & 128:
        at += 1
    return end - at


class Refusal(Exception):
    """It is put into words by `convert`, where the stack has room for the import."""


def refuse(reason: str, text: "str | bytes", detail: object = None) -> "NoReturn":
    raise Refusal(reason, text, detail)
