"""One visit to a board: connect, find out which it is, install, and restart it."""

import argparse
import re
from pathlib import Path

from gateway._config.plan import compile_plan
from gateway.config import load
from htmlparse_mp import Limits

from .._boards import load_board
from .._build import Code
from .._errors import UserError
from .._gateway_name import point_out_missing_name
from .._ports import add_port_argument
from .._project import BOARDS, PROFILES, names_in
from .._settings import check_config_file
from .._terminal import printable, warn
from .choosing import choose, recognise
from .delivery import install, prepare_delivery
from .link import connect, digest
from .progress import working

# The gateway leaves this empty file when it is interrupted, and then waits at its next start.
_INTERRUPTED = "/interrupted"
# The gateway brings its own MD5, and no firmware that it runs on lacks SHA-256.
_NO_SHA1 = "The config uses SHA-1, which this firmware lacks. Install MicroPython's standard build."


def add_board_arguments(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(names_in(BOARDS))
    parser.add_argument("--board", help=f"if it is not recognised: {names}, or a board file's path")
    add_port_argument(parser)


def flash(config: Path | None, board_name: str | None, port: str) -> None:
    """Without a config, the library alone. What can be refused beforehand spares the board."""
    code = Code()
    board = load_board(board_name) if board_name else None
    delivery = None
    limits = board.limits if board else Limits()
    needs_wifi, needs_sha1 = _check(config, limits) if config else (False, False)
    if board:
        with working(f"Compiling for {board.name}"):
            delivery = prepare_delivery(code, board, config)
    try:
        with connect(port) as link:
            if link.digests(_INTERRUPTED) == {_INTERRUPTED: digest(b"")}:
                link.remove(_INTERRUPTED)
            firmware = link.firmware()
            if board:
                candidates = [board]
            elif config:
                candidates = [recognise(firmware, needs_wifi)]
            else:  # The library needs only the right architecture.
                candidates = [load_board(name) for name in names_in(BOARDS)]
            board = choose(candidates, firmware)
            if needs_sha1 and not firmware.has_sha1:
                raise UserError(_NO_SHA1)
            print(printable(f"On {link.port}: {firmware}, taken as {board.name}."), flush=True)
            if not delivery:
                with link.kept_awake(), working(f"Compiling for {board.name}"):
                    delivery = prepare_delivery(code, board, config)
            install(link, delivery)
    except KeyboardInterrupt:
        warn("Interrupted. Run this again to finish.")
        raise


def _check(path: Path, limits: Limits) -> tuple[bool, bool]:
    """Raises for a mistake that is one on any board. Gives whether it needs Wi-Fi, and SHA-1."""
    check_config_file(path)
    keys = load_board("unix").keys
    config = load(path.as_posix(), keys, [PROFILES.as_posix()])
    joins_wifi = bool(config.get("wifi"))
    uses_sha1 = bool(re.search(r"\$\{\w*sha1:", repr(config["devices"])))
    compile_plan(config, keys, limits)
    point_out_missing_name(path, config)
    return joins_wifi, uses_sha1
