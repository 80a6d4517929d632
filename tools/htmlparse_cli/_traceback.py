"""`htmlparse traceback`: a board's traceback, with the source's files, lines and names."""

import argparse
import sys
from pathlib import Path

from ._build import Code
from ._build.tracebacks import Restorer
from ._terminal import printable

_END = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help=f"without it, paste and press {_END}"
    )


def run(arguments: argparse.Namespace) -> int:
    pasted = sys.stdin.buffer.read() if arguments.file == "-" else Path(arguments.file).read_bytes()
    encoding = "utf-16" if pasted.startswith(b"\xff\xfe") else "utf-8-sig"  # PowerShell's `>`
    for line in Restorer(Code()).restore(pasted.decode(encoding, "replace")).splitlines():
        print(printable(line))
    return 0
