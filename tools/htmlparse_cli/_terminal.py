"""Output in which a page's text stays text: no terminal escapes, and no rich markup."""

import functools
import json
import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Controls, line separators, the marks that reorder a line, and halves of surrogate pairs.
_BEYOND_ASCII = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE = re.compile(f"[\x00-\x1f{_BEYOND_ASCII}]")
_UNSAFE_IN_JSON = re.compile(f"[{_BEYOND_ASCII}]")
_UNSAFE_IN_CODE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONE_RETURN = re.compile("\r(?!\n)")


def printable(text: str) -> str:
    """One line, with whatever a terminal would act on written as an escape."""
    return _UNSAFE.sub(lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), text)


def printable_code(text: str) -> str:
    """The same for a script or a style sheet, which keeps its lines and tabs."""
    return _UNSAFE_IN_CODE.sub(lambda found: printable(found[0]), _LONE_RETURN.sub("\n", text))


def to_json(value: object, indent: int | None = None) -> str:
    """JSON that is safe to show, with other non-ASCII text left readable."""
    text = _encoder(indent).encode(value)
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


@functools.cache
def _encoder(indent: int | None) -> json.JSONEncoder:
    # Windows PowerShell reads what goes through `>` or `|` in a code page, which garbles UTF-8.
    may_be_garbled = sys.platform == "win32" and not sys.stdout.isatty()
    return json.JSONEncoder(ensure_ascii=may_be_garbled, indent=indent)


def console(stderr: bool = False) -> "Console":
    """Reads no markup in strings: style with rich.text.Text, and pass page text by printable()."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def warn(message: str) -> None:
    if sys.stderr:  # or print would fall back on standard output
        with suppress(OSError):
            print(printable(message), file=sys.stderr)
