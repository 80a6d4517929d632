"""`htmlparse install`: put only the library on a board, for a program of your own."""

import argparse

from .session import add_board_arguments, flash

add_arguments = add_board_arguments


def run(arguments: argparse.Namespace) -> int:
    flash(None, arguments.board, arguments.port)
    print("The board is restarting.")
    return 0
