"""`htmlparse flash`: put the gateway on a board. See docs/flashing.md.

library        `htmlparse install`, for the library alone
session        connect, find out which board it is, and install
choosing       which board file suits a firmware
delivery       prepare all that a board may need, and give it what it does
contents       what is to go on a board
packs          a package's modules as one file, for a board with little flash
board_files    bring a board's files up to date
progress       show how far that has got
link           talk to a board
"""

import argparse
from pathlib import Path

from .._terminal import printable
from .session import add_board_arguments, flash


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", type=Path, help="the gateway's config.json")
    add_board_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    flash(arguments.config, arguments.board, arguments.port)
    port = f" --port {arguments.port}" if arguments.port else ""
    print(printable(f"The board is restarting. To see what it does, run: htmlparse logs{port}"))
    return 0
