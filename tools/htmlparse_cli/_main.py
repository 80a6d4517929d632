"""Choose the command, and turn whatever goes wrong into one line and an exit status."""

import argparse
import difflib
import functools
import io
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from htmlparse_http import HttpError
from htmlparse_mp import HtmlParseError

from . import __version__
from ._errors import UserError
from ._project import FIRMWARE
from ._source import add_source_arguments
from ._terminal import warn

# Each command's module has add_arguments(parser) and run(arguments), which gives the exit status.
_COMMANDS = {
    "pick": (".pick", "click values in a browser, and get a profile"),
    "suggest": (".suggest", "find the fields that read a value, or draft a profile"),
    "extract": ("._extract", "read the values of a fields file or a profile"),
    "profiles": ("._profiles", "list the ready profiles"),
    "outline": ("._outline", "show how a page nests"),
    "url": ("._url", "show the parts of a URL"),
    "fingerprint": ("._fingerprint", "show the ssl line that pins a device's certificate"),
    "check": ("._check", "check a gateway's config, and the heap that it needs"),
    "run": (".run", "run the gateway on this computer"),
    "flash": (".flash", "put the gateway on a board"),
    "install": (".flash.library", "put only the library on a board"),
    "logs": ("._logs", "show a board's console, without stopping the gateway"),
    "act": ("._act", "carry out one of a device's actions, or show what it would send"),
    "traceback": ("._traceback", "put the source's names back into a board's traceback"),
}
_TAG_MODE = ("._tags", "list the elements of one name, as the HtmlParse tool does")
_WITHOUT_SOURCE = (
    "profiles",
    "url",
    "fingerprint",
    "check",
    "run",
    "flash",
    "install",
    "logs",
    "act",
    "traceback",
)

_HELP = f"""\
usage: htmlparse pick SOURCE [--profile FILE]
       htmlparse suggest SOURCE [VALUE]
       htmlparse extract SOURCE FIELDS
       htmlparse profiles [WORD]
       htmlparse outline SOURCE
       htmlparse url URL
       htmlparse fingerprint URL
       htmlparse check CONFIG --board BOARD
       htmlparse run CONFIG [--trace]
       htmlparse flash CONFIG [--board BOARD] [--port PORT]
       htmlparse install [--board BOARD] [--port PORT]
       htmlparse logs [--port PORT]
       htmlparse act CONFIG DEVICE ACTION [VALUE] [--dry-run]
       htmlparse traceback [FILE]
       htmlparse SOURCE -tag NAME [-attr NAME] [-o FILE]

Read a device's web page with the code that runs on the board.

{{commands}}
  -tag         {_TAG_MODE[1]}
  --version    show the version

SOURCE is a file, - for standard input, a URL, or a HAR file. Each command has its own --help.
Exit status: 0 for success, 1 if a value is missing or a config does not fit, 2 for bad input."""

_CURE_FOR_A_LOGIN = ("password: set auth", "password: give --user and --password")
_BAD_INPUT = 2
_BY_SIGNAL = 128
_PIPE_CLOSED = 141


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        command = self.prog if self.prog != "htmlparse" else "htmlparse -tag"
        raise UserError(f"{message} (see {command} --help)")


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if isinstance(sys.stderr, io.TextIOWrapper):  # Windows would write a file in its code page.
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Unwind, so that a half-written output file is removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(_BY_SIGNAL + number))
    sys.path.insert(0, str(FIRMWARE))
    from gateway._config import json_file
    from gateway.config import ConfigError

    # A command may read a file several times, and should warn of a slip in it once.
    vars(json_file).update(log=functools.cache(vars(json_file)["log"]))

    try:
        try:
            if sys.stdout is None:
                raise UserError("standard output is closed")
            return _run(sys.argv[1:] if argv is None else argv)
        finally:
            _flush()
    except (UserError, ConfigError, HtmlParseError, HttpError) as error:
        warn(f"htmlparse: {error}".replace(*_CURE_FOR_A_LOGIN))
    except BrokenPipeError:
        warn("htmlparse: the output was closed before all of it was written")
        return _PIPE_CLOSED
    except OSError as error:
        warn(f"htmlparse: {error.filename or 'standard output'}: {error.strerror or error}")
    except MemoryError:
        warn("htmlparse: this computer has too little memory for that")
    except KeyboardInterrupt:
        return _BY_SIGNAL + signal.SIGINT
    return _BAD_INPUT


def _flush() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        # Or Python would try once more on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _run(argv: list[str]) -> int:
    name = argv[0] if argv else ""
    if name in _COMMANDS:
        return _run_command(f"htmlparse {name}", *_COMMANDS[name], argv[1:])
    if any(word.partition("=")[0] in ("-tag", "--tag") for word in argv):
        asks_for_help = {"-h", "--help"} & set(argv)
        return _run_command("htmlparse", *_TAG_MODE, ["--help"] if asks_for_help else argv)
    if name in ("--version", "-V"):
        print(f"htmlparse {__version__}")
    elif name == "help" or {"-h", "--help"} & set(argv):
        commands = (f"  {command:<11}  {summary}" for command, (_, summary) in _COMMANDS.items())
        print(_HELP.format(commands="\n".join(commands)))
    elif close := difflib.get_close_matches(name, _COMMANDS, 1):
        raise UserError(f"there is no such command; did you mean {close[0]}?")
    else:
        raise UserError(
            f"name a command ({', '.join(_COMMANDS)}), or give -tag NAME (see htmlparse --help)"
        )
    return 0


def _run_command(title: str, module: str, summary: str, words: list[str]) -> int:
    command = import_module(module, __package__)
    parser = _ArgumentParser(title, description=summary, allow_abbrev=False)
    if title.rpartition(" ")[2] not in _WITHOUT_SOURCE:
        add_source_arguments(parser)
    command.add_arguments(parser)
    arguments, unknown = parser.parse_known_intermixed_args(words)
    if unknown:
        # Only an option's name is repeated: its value may be a password.
        option = unknown[0].partition("=")[0]
        parser.error(
            f"unknown option {option}"
            if option.startswith("--") or option.startswith("-") and option[1:].islower()
            else "too many arguments; quote one that has spaces"
        )
    status: int = command.run(arguments)
    return status
