"""Put the gateway on a board or, without a config, only the library. See docs/flashing.md."""

import argparse
import platform
import sys
from dataclasses import dataclass, field
from pathlib import Path

from flashing.board_files import BoardFiles
from flashing.contents import GATEWAY, LIBRARY, gateway_files, library_files
from flashing.link import Firmware, Link, LinkError, connect, digest
from flashing.packs import packed
from gateway.config import ConfigError
from htmlparse_cli._boards import Board, load_board
from htmlparse_cli._build import Code
from htmlparse_cli._errors import UserError
from htmlparse_cli._plan import Prepared, prepare
from htmlparse_cli._terminal import printable
from htmlparse_mp import HtmlParseError

from build import board_names

_MPY_VERSION = (6, 3)
# The gateway leaves this empty file when it is interrupted, and then waits at its next start.
_INTERRUPTED = "/interrupted"
_STAMPED = "/lib/htmlparse_core/__init__.mpy"  # differs between any two versions
_LITTLE_FLASH = 1024 * 1024  # Below this, modules are packed. A Pico W has 848 KB.


@dataclass(frozen=True)
class Delivery:
    """All that a board may turn out to need. Once connected, the watchdog allows no long pause."""

    stamp: str
    files: dict[str, bytes]
    packed_files: dict[str, bytes]
    plans: dict[bool, Prepared] = field(default_factory=dict)  # by whether the gateway is frozen


def prepare_delivery(code: Code, board: Board, config: Path | None) -> Delivery:
    """Without a config, of the library alone."""
    files = gateway_files(code, board, config) if config else library_files(code, board)
    plans = {it: prepare(config, board, files, it) for it in (False, True)} if config else {}
    if config and plans[False].refusal and plans[True].refusal:
        raise UserError(plans[False].refusal)
    return Delivery(code.stamp(), files, packed(files, code, board.architecture), plans)


def _architecture(board: Board) -> str:
    if board.architecture == "host":
        return platform.machine().replace("x86_64", "x64")
    return board.architecture


def choose(boards: list[Board], firmware: Firmware) -> Board:
    """One of `boards` whose build this firmware can run."""
    found = "{}.{}".format(*firmware.version)
    fitting = [board for board in boards if _architecture(board) == firmware.architecture]
    # Firmware that is too old may not know its architecture, so its age is judged first.
    oldest = min(board.oldest_firmware for board in fitting or boards)
    if firmware.version < oldest:
        raise UserError(
            f"The board has MicroPython {found}. Update it to {oldest[0]}.{oldest[1]} or later."
        )
    if not fitting:
        known = map(load_board, board_names())
        others = [board.name for board in known if _architecture(board) == firmware.architecture]
        cure = f"Use BOARD={' or '.join(others)}" if others else "See docs/boards.md to add a board"
        wanted = f", but {boards[0].name} is {boards[0].architecture}" if len(boards) == 1 else ""
        raise UserError(f"The board's architecture is {firmware.architecture}{wanted}. {cure}.")
    if firmware.mpy_version != _MPY_VERSION:
        raise UserError(
            f"MicroPython {found} on the board cannot load what mpy-cross 1.29 builds."
            " Install MicroPython 1.29."
        )
    return min(fitting, key=lambda board: board.oldest_firmware)


def _without(files: dict[str, bytes], prefix: str) -> dict[str, bytes]:
    return {path: content for path, content in files.items() if not path.startswith(prefix)}


def install(link: Link, delivery: Delivery) -> None:
    on_board = BoardFiles(link)
    flash = link.flash()
    wanted = delivery.packed_files if flash.blocks * flash.block < _LITTLE_FLASH else delivery.files
    frozen = _frozen_packages(link, delivery.stamp)
    for prefix, packages in frozen.items():
        print(f"The firmware has {packages[0]} frozen in, so that copy is used.")
        wanted = _without(wanted, prefix)
    if delivery.plans:
        wanted = {**wanted, **_plan(delivery, is_frozen=GATEWAY in frozen)}
    elif _STAMPED in wanted and on_board.has_unchanged("/main.py"):
        if link.digests(_STAMPED) != {_STAMPED: digest(wanted[_STAMPED])}:
            raise UserError(
                "The board runs a gateway of another version, which cannot use this library."
                " Run make flash, which updates both. Nothing was changed."
            )
    in_use = [*frozen.get(LIBRARY, ()), *(frozen.get(GATEWAY, ()) if delivery.plans else ())]
    on_board.update(wanted, "/" if delivery.plans else LIBRARY, in_use)


def _frozen_packages(link: Link, stamp: str) -> dict[str, tuple[str, ...]]:
    """Those of ours that the firmware has, by how their paths would start as files."""
    frozen_stamp = link.frozen_stamp()
    if frozen_stamp is None:
        return {}
    if frozen_stamp != stamp:
        raise UserError(
            "The board's firmware has another version of htmlparse frozen in. Install an image that"
            " make firmware builds from this version, or plain MicroPython, and run this again."
            " Nothing was changed."
        )
    library = ("htmlparse_mp", "htmlparse_core", "htmlparse_fields", "htmlparse_http")
    return {LIBRARY: library, **({GATEWAY: ("gateway",)} if link.is_frozen("gateway") else {})}


def _plan(delivery: Delivery, is_frozen: bool) -> dict[str, bytes]:
    plan = delivery.plans[is_frozen]
    if plan.refusal:
        cure = "" if is_frozen else "It fits with the code frozen in: see make firmware. "
        raise UserError(f"{plan.refusal}\n{cure}Nothing was changed.")
    if plan.warning:
        print(printable(plan.warning), file=sys.stderr)
    return plan.files


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--board", help="a name in boards/; the library alone needs none")
    parser.add_argument("--port", default="", help="as for `mpremote connect`")
    parser.add_argument("--config")
    options = parser.parse_args()
    if options.config and not options.board:
        parser.error("--config needs --board")

    code, config = Code(), Path(options.config) if options.config else None
    boards = [load_board(name) for name in ([options.board] if options.board else board_names())]
    deliveries = {board: prepare_delivery(code, board, config) for board in boards}
    with connect(options.port) as link:
        if link.digests(_INTERRUPTED) == {_INTERRUPTED: digest(b"")}:
            link.remove(_INTERRUPTED)
        install(link, deliveries[choose(boards, link.firmware())])
    print("The board is restarting.")


if __name__ == "__main__":
    try:
        _main()
    except (UserError, ConfigError, HtmlParseError, LinkError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish.")
