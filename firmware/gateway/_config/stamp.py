"""A hash of all that a plan is made from, so that a change to any of it is noticed."""

import hashlib
from binascii import hexlify

import htmlparse_core

from .._system import const

if False:
    from collections.abc import Callable, Iterable, Iterator

_PLAN_VERSION = const(1)  # raise it when the form of a plan changes
_PIECE = const(512)


def pieces_of(path: str) -> "Iterator[bytes]":
    """A file's content. One that is absent has none."""
    try:
        with open(path, "rb") as file:
            while piece := file.read(_PIECE):
                yield piece
    except OSError:
        pass


def stamp(
    paths: "list[str]", read: "Callable[[str], Iterable[bytes]]" = pieces_of, build: str = ""
) -> str:
    """A build names itself by a hash of all its code and tables. The desktop passes that on."""
    build = build or getattr(htmlparse_core, "BUILD", "source")
    whole = hashlib.sha256(("%d %s" % (_PLAN_VERSION, build)).encode())
    for path in paths:
        digest = hashlib.sha256()
        for piece in read(path):
            digest.update(piece)
        whole.update(digest.digest())
    return hexlify(whole.digest()).decode()
