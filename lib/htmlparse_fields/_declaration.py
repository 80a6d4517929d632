"""The charset that a page's headers or <meta> element name. Loaded for values that need it."""

from htmlparse_core._viper import const

from ._field import flush
from ._tasks import run

if False:
    from ._field import Field, Match
    from ._tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_STACK = const(5)  # the document's frame
_TOP = const(25)  # the current element's frame
_NAME_KEY = const(1)
_HEAD_TAG = const(2434)


def declared_label(declaration: bytearray) -> "str | None":
    """`declaration` is a label, or a content attribute that holds one."""
    text = "".join(chr(byte) for byte in declaration)
    if "charset" in text:
        text = text[text.find("charset") + 7 :].lstrip()
        if not text.startswith("="):
            return None
        text = text[1:]
    for separator in "\"';":
        text = text.replace(separator, " ")
    words = text.split()
    return words[0] if words else None


def await_charset(field: "Field", match: "Match") -> None:
    """Hold a value from the head, such as a title, for a <meta> that may follow it there."""
    w = field.engine.words
    html = w[_STACK] + _FRAME_SIZE

    def until_body() -> "Task":
        match.due += 1
        yield html + _NEXT_CHILD
        match.due -= 1
        flush(field)

    if w[_TOP] > html and w[html + _FRAME_SIZE + _NAME_KEY] == _HEAD_TAG:
        run(field.engine, until_body())
