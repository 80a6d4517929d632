"""`htmlparse logs`: a board's console. Nothing is ever sent to the board."""

import argparse
import codecs
import time
from collections.abc import Iterator
from contextlib import suppress

from ._build import Code
from ._build.tracebacks import Restorer
from ._ports import Port, PortError, add_port_argument, open_port
from ._terminal import printable_code, warn

_RESTART_SECONDS = 5  # A board that was just flashed has no port for a moment.
_RETRY_SECONDS = 0.1  # The gateway's first words come as soon as its port is back.
_SILENCE_SECONDS = 0.5
_LONGEST_LINE = 4096  # characters that are held back for the line's end
_FRAME = '  File "'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_port_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    restorer = Restorer(Code())
    port = _first_port(arguments.port)
    warn(f"Listening to {port.name}. Ctrl-C ends this, and leaves the board running.")
    warn("A gateway that publishes to a broker is silent until something changes.")
    while True:
        with port:
            for text in _lines(port):
                print(printable_code(restorer.restore(text)), end="", flush=True)
        warn(f"{port.name} is gone. Waiting for the board to come back.")
        port = _when_back(port)
        warn(f"Listening to {port.name} again.")


def _first_port(name: str) -> Port:
    give_up = time.monotonic() + _RESTART_SECONDS
    while name != "list" and time.monotonic() < give_up:
        with suppress(PortError):
            return open_port(name)
        time.sleep(_RETRY_SECONDS)
    return open_port(name)


def _when_back(lost: Port) -> Port:
    while True:
        time.sleep(_RETRY_SECONDS)
        with suppress(PortError):
            return lost.reopened()


def _lines(port: Port) -> Iterator[str]:
    """Until the port is gone. A line with no end, such as a prompt, comes after a silence."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    line, is_open = "", False
    with suppress(OSError):
        while True:
            received = port.read(_SILENCE_SECONDS)
            *whole, line = (line + decoder.decode(received.replace(b"\r", b""))).split("\n")
            for text in whole:
                yield text + "\n"
                is_open = False
            is_prompt = not received and not line.startswith(_FRAME)
            if line and (is_prompt or len(line) > _LONGEST_LINE):
                yield line
                line, is_open = "", True
    if line or is_open:
        yield line + "\n"
