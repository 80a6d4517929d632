"""Put the gateway on a board or, without a config, only the library. See docs/flashing.md."""

import argparse
import json
import platform
import sys
from pathlib import Path

from board_files import BoardFiles
from board_link import Firmware, Link, LinkError, connect, digest
from gateway.config import ConfigError, load
from htmlparse_cli._build import Code
from htmlparse_cli._errors import UserError
from htmlparse_cli._mpy import compile_module

from build import ROOT, Board, board_names, code_files, load_board

_MPY_VERSION = (6, 3)
_UMQTT_SOURCE = ROOT / ".tools/mpy-lib/umqtt/simple.py"
_UMQTT = "/lib/umqtt/simple.mpy"
# The gateway leaves this empty file when it is interrupted, and then waits at its next start.
_INTERRUPTED = "/interrupted"
# The prefix of each package's paths on a board, and a module that shows it to be frozen.
_FREEZABLE = {
    "/lib/htmlparse_": "htmlparse_mp",
    "/gateway/": "gateway._system",
    "/lib/umqtt/": "umqtt.simple",
}


def _library(board: Board) -> dict[str, bytes]:
    return {path: it for path, it in code_files(Code(), board).items() if path.startswith("/lib/")}


def _gateway(board: Board, config_path: str) -> dict[str, bytes]:
    pinned = board.as_installed()
    config = load(config_path, json.loads(pinned), [str(ROOT / "firmware/profiles")])
    files = {}
    for name, source in config["files"].items():
        if name.startswith("profiles/") and name.endswith(".py"):
            compiled = compile_module(Path(source), name, board.architecture)
            files[f"/{name.removesuffix('.py')}.mpy"] = compiled
        else:
            files[f"/{name}"] = Path(source).read_bytes()
    files.update(code_files(Code(), board))
    files["/main.py"] = (ROOT / "firmware/main.py").read_bytes()
    if "mqtt" in config:
        files[_UMQTT] = compile_module(_UMQTT_SOURCE, "umqtt/simple.py", board.architecture)
    return {**files, "/board.json": pinned, "/config.json": Path(config_path).read_bytes()}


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


def _install(link: Link, wanted: dict[str, bytes], scope: str) -> None:
    on_board = BoardFiles(link)
    for prefix, module in _FREEZABLE.items():
        if any(path.startswith(prefix) for path in wanted) and link.is_frozen(module):
            print(f"The firmware has {module.partition('.')[0]} frozen in, so that copy is used.")
            wanted = _without(wanted, prefix)
    if _UMQTT in wanted and on_board.has_foreign(_UMQTT, "/lib/umqtt/simple.py", "/umqtt"):
        wanted = _without(wanted, _UMQTT)
    on_board.update(wanted, scope)


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--board", help="a name in boards/; the library alone needs none")
    parser.add_argument("--port", default="", help="as for `mpremote connect`")
    parser.add_argument("--config")
    options = parser.parse_args()
    if options.config and not options.board:
        parser.error("--config needs --board")

    # All is compiled beforehand: once connected, the watchdog allows no long pause.
    boards = [load_board(name) for name in ([options.board] if options.board else board_names())]
    builds = {board: _library(board) for board in boards}
    if options.config:
        builds[boards[0]].update(_gateway(boards[0], options.config))
    with connect(options.port) as link:
        if link.digests(_INTERRUPTED) == {_INTERRUPTED: digest(b"")}:
            link.remove(_INTERRUPTED)
        board = choose(boards, link.firmware())
        _install(link, builds[board], scope="/" if options.config else "/lib/htmlparse_")
    print("The board is restarting.")


if __name__ == "__main__":
    try:
        _main()
    except (UserError, ConfigError, LinkError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish.")
