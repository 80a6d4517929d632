"""Compile lib/ and firmware/ into build/BOARD/. With no BOARD, every board in boards/ is built."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from htmlparse_cli._boards import Board as Board
from htmlparse_cli._boards import load_board as load_board
from htmlparse_cli._build import Code
from htmlparse_cli._build.files import code_files, profile_file
from htmlparse_cli._errors import UserError
from htmlparse_cli._project import files_for_boards, names_in

ROOT = Path(__file__).resolve().parent.parent


def board_names(root: Path = ROOT) -> list[str]:
    return names_in(root / "boards")


def build(board: Board, root: Path = ROOT, url: str = "") -> Path:
    """Bring build/BOARD/ up to date, and return it. `url` is where that folder will be served.

    The source's content decides what is compiled again, so no timestamp can mislead it.
    """
    firmware = root / "firmware"
    on_board = code_files(Code(root / "lib", firmware, root / "build/cache"), board)
    on_board["/main.py"] = (firmware / "main.py").read_bytes()  # A board starts no main.mpy.
    for source in files_for_boards(firmware / "profiles"):
        on_board.update([profile_file(source, f"profiles/{source.name}", board)])
    files = {
        path[1:] if path.startswith("/lib/") else f"firmware{path}": content
        for path, content in on_board.items()
    }
    base = url and url.removesuffix("/") + "/"
    urls = [[name.removeprefix("lib/"), base + name] for name in files if name.startswith("lib/")]
    files["package.json"] = json.dumps({"urls": urls}, indent=2).encode() + b"\n"
    output = root / "build" / board.name
    mirror(files, output)
    return output


def mirror(files: dict[str, bytes], output: Path) -> None:
    """Make `output` hold just these files, while other processes may be building or reading it."""
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        for name, content in files.items():
            target = output / name
            if not (target.is_file() and target.read_bytes() == content):
                target.parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, "next").write_bytes(content)
                os.replace(Path(scratch, "next"), target)
    # Deepest first. An empty folder goes too, since MicroPython would import it as a package.
    for path in sorted(output.rglob("*"), reverse=True):
        try:
            if path.is_dir():
                if not any(path.iterdir()):
                    path.rmdir()
            elif path.relative_to(output).as_posix() not in files:
                path.unlink()
        except FileNotFoundError:
            pass  # Another build removed it first.


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", metavar="BOARD", nargs="*")
    parser.add_argument("--url", default="", help="where build/BOARD/ will be, for an old mip")
    options = parser.parse_args()
    if options.url and len(options.boards) != 1:
        raise UserError("URL is the address of one board's build, so name that BOARD too.")
    if options.url and not options.url.startswith(("http://", "https://")):
        raise UserError("URL must start with http:// or https://.")
    for board in map(load_board, options.boards or board_names()):
        output = build(board, url=options.url)
        print(
            f"build/{board.name}: {board.architecture}, library {size(output / 'lib'):,} bytes,"
            f" gateway and profiles {size(output / 'firmware'):,} bytes"
        )


if __name__ == "__main__":
    try:
        _main()
    except UserError as error:
        sys.exit(str(error))
