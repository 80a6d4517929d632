"""Encode forms and queries, and decode percent escapes."""

from ._base import to_bytes
from ._url import quote

if False:
    from collections.abc import Iterable
    from typing import Any

    Form = dict[str, Any] | Iterable[tuple[str, Any]]


def encode_form(fields: "Form") -> str:
    """Encode a dict or pairs as a form or a query. A list repeats its name; None omits it."""
    encoded = []
    for name, values in fields.items() if isinstance(fields, dict) else fields:
        for value in values if isinstance(values, (list, tuple)) else (values,):
            if value is not None:
                encoded.append(quote(name, " ") + "=" + quote(value, " "))
    return "&".join(encoded).replace(" ", "+")


def unquote(text: str | bytes) -> bytes:
    """Decode `%XX` escapes. A `+`, and a `%` that starts no escape, stay as they are."""
    pieces = to_bytes(text).split(b"%")
    for index in range(1, len(pieces)):
        piece = pieces[index]
        if len(piece) < 2 or piece[:2].lower().strip(b"0123456789abcdef"):
            pieces[index] = b"%" + piece
        else:
            pieces[index] = bytes((int(piece[:2], 16),)) + piece[2:]
    return b"".join(pieces)
