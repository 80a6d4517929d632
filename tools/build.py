"""Compile lib/ and firmware/ into build/BOARD/: build.py [BOARD...]

With no BOARD, every board in boards/ is built.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from htmlparse_cli._boards import Board as Board
from htmlparse_cli._boards import load_board as load_board
from htmlparse_cli._errors import UserError
from htmlparse_cli._mpy import compile_module, numbered
from htmlparse_cli._own_names import own_names
from htmlparse_cli._project import dotted_name, files_for_boards, names_in

ROOT = Path(__file__).resolve().parent.parent

_KEPT_AS_SOURCE = "firmware/main.py"  # A board starts main.py, but not main.mpy.


def board_names(root: Path = ROOT) -> list[str]:
    return names_in(root / "boards")


def compile_folder(folder: str, board: Board, root: Path = ROOT) -> dict[str, bytes]:
    """What `board` needs of "lib" or "firmware", by path within that folder."""
    files = {}
    for source in files_for_boards(root / folder):
        name = source.relative_to(root / folder).as_posix()
        if source.suffix != ".py" or f"{folder}/{name}" == _KEPT_AS_SOURCE:
            files[name] = source.read_bytes()
        else:
            # A board interns this name for good, and has the dotted one already.
            dotted = dotted_name(Path(name))
            compiled = compile_module(source, dotted, board.architecture)
            files[name.removesuffix(".py") + ".mpy"] = compiled
    sources = (*files_for_boards(root / "lib"), *files_for_boards(root / "firmware"))
    own = own_names(source for source in sources if source.suffix == ".py")
    return {name: numbered(it, own) if name.endswith(".mpy") else it for name, it in files.items()}


def build(board: Board, root: Path = ROOT) -> Path:
    """Bring build/BOARD/ up to date, and return it.

    Everything is compiled each time: that takes a moment, and no timestamp can mislead it.
    """
    library = compile_folder("lib", board, root)
    firmware = compile_folder("firmware", board, root)
    package = {"urls": [[name, f"lib/{name}"] for name in library]}
    files = {
        **{f"lib/{name}": content for name, content in library.items()},
        **{f"firmware/{name}": content for name, content in firmware.items()},
        "package.json": json.dumps(package, indent=2).encode() + b"\n",
    }
    output = root / "build" / board.name
    _mirror(files, output)
    return output


def _mirror(files: dict[str, bytes], output: Path) -> None:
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


def _main(names: list[str]) -> None:
    for name in names or board_names():
        board = load_board(name)
        output = build(board)
        print(
            f"build/{name}: {board.architecture}, library {size(output / 'lib'):,} bytes,"
            f" gateway and profiles {size(output / 'firmware'):,} bytes"
        )


if __name__ == "__main__":
    try:
        _main(sys.argv[1:])
    except UserError as error:
        sys.exit(str(error))
