"""What every module of the package needs."""

try:
    from micropython import const as const
except ImportError:
    from ._cpython import const as const  # type: ignore[no-redef]

# `text.strip(ALPHABET)` is empty only if all of the text is in that alphabet. The package checks
# text this way because it runs in C and needs no `re`.
DIGITS = "0123456789"
UNRESERVED = DIGITS + "abcdefghijklmnopqrstuvwxyz-._~"


class HttpError(Exception):
    """Any failure. `kind` is for programs to test; `status` is set if the status was the cause."""

    def __init__(self, kind: str, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status


def to_bytes(value: object) -> bytes:
    if isinstance(value, (bytes, bytearray)):
        return bytes(value)
    try:
        return str(value).encode()
    except UnicodeError:  # a lone surrogate on CPython, whose message would quote it
        raise HttpError("url", "The request has text that is not valid Unicode")
