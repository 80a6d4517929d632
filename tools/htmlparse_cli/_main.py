"""Choose the command, and turn whatever goes wrong into one line and an exit status."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from htmlparse_http import HttpError
from htmlparse_mp import HtmlParseError

from ._errors import UserError
from ._source import add_source_arguments
from ._terminal import warn

# Each command's module has add_arguments(parser) and run(arguments), which gives the exit status.
_COMMANDS = {
    "suggest": (".suggest", "find the fields that read a value, or draft a profile"),
    "extract": ("._extract", "read the values of a fields file or a profile"),
    "outline": ("._outline", "show how a page nests"),
    "url": ("._url", "show the parts of a URL"),
    "check": ("._check", "check a gateway's config, and the heap that it needs"),
}
_WITHOUT_SOURCE = ("url", "check")

_BAD_INPUT = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see {self.prog} --help)")


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return status
    except (UserError, HtmlParseError, HttpError) as error:
        warn(f"htmlparse: {error}")
        return _BAD_INPUT
    except BrokenPipeError:
        # Or Python would try once more to flush, on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        warn("htmlparse: the output was closed before all of it was written")
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(argv: list[str]) -> int:
    name, *rest = argv
    module, summary = _COMMANDS[name]
    command = import_module(module, __package__)
    parser = _ArgumentParser(f"htmlparse {name}", description=summary, allow_abbrev=False)
    if name not in _WITHOUT_SOURCE:
        add_source_arguments(parser)
    command.add_arguments(parser)
    status: int = command.run(parser.parse_intermixed_args(rest))
    return status
