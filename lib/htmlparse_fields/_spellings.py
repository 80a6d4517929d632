"""The ways in which a lane can hold a text that is not ASCII."""

from ._charset import encode


def spellings(text: str, charset: "str | None") -> "list[bytes]":
    """As character references, which is the longest, and in the page's own charset."""
    marked = "".join("\0" + char if ord(char) > 127 else char for char in text).encode()
    plain = encode(text, charset)
    return [marked, plain] if plain else [marked]
