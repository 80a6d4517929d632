"""`htmlparse run`: the gateway's own code, on this computer.

_firmware   what that code expects of MicroPython, made from CPython's library
_tls        its module `tls`
_log        standard output and error, fit for a service's journal
trace       each request and reply, for --trace
"""

import argparse
import os
import signal
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

import gateway
from gateway.config import load

from .._gateway_name import point_out_missing_name
from .._project import PROFILES
from .._settings import check_config_file
from ._firmware import provide_firmware
from ._log import as_log
from .trace import tracing

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGBREAK")  # The last is Windows' Ctrl-Break.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="the gateway's config.json")
    parser.add_argument(
        "--trace", action="store_true", help="show each request and reply, with secrets hidden"
    )


def run(arguments: argparse.Namespace) -> int:
    # The gateway stops in good order at a KeyboardInterrupt. One that comes while it is starting or
    # stopping is no failure either.
    with suppress(KeyboardInterrupt):
        for name in _STOP_SIGNALS:
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        _serve(arguments)
    return 0


def _serve(arguments: argparse.Namespace) -> None:
    # Otherwise as it was typed, since a gateway without a name takes its id from that.
    path = arguments.config.replace(os.sep, "/")
    check_config_file(Path(path))
    point_out_missing_name(path, load(path, {}, [PROFILES.as_posix()]))

    provide_firmware(Path(path))
    sys.dont_write_bytecode = True  # or a hook would get a __pycache__ beside it
    sys.argv[1:] = [path]
    with as_log(is_timed=not arguments.trace), tracing() if arguments.trace else nullcontext():
        gateway.run()
