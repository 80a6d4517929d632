"""Compile lib/ and firmware/ into build/BOARD/: build.py [BOARD...]

With no BOARD, every board in boards/ is built.
"""

import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from htmlparse_cli._errors import UserError
from htmlparse_cli._mpy import compile_module, numbered
from htmlparse_cli._own_names import own_names

ROOT = Path(__file__).resolve().parent.parent

_DESKTOP_ONLY = ("_standin.py", "_cpython.py", "manifest.py")
_KEPT_AS_SOURCE = "firmware/main.py"  # A board starts main.py, but not main.mpy.
_DATA_SUFFIXES = (".bin", ".json")


@dataclass(frozen=True)
class Board:
    name: str
    path: Path
    architecture: str
    oldest_firmware: tuple[int, int]


def board_names(root: Path = ROOT) -> list[str]:
    return sorted(path.stem for path in (root / "boards").glob("*.json"))


def load_board(name: str, root: Path = ROOT) -> Board:
    if name not in board_names(root):
        raise UserError(f"BOARD must be one of {', '.join(board_names(root))}, not {name!r}.")
    path = root / "boards" / f"{name}.json"
    try:
        keys = json.loads(path.read_bytes())
        major, minor = map(int, str(keys["oldest_firmware"]).split(".")[:2])
        return Board(name, path, keys["architecture"], (major, minor))
    except KeyError as error:
        raise UserError(f"boards/{path.name} lacks the key {error}; see docs/boards.md.") from None
    except (TypeError, ValueError) as error:
        raise UserError(f"boards/{path.name} is no board file: {error}") from None


def compile_folder(folder: str, board: Board, root: Path = ROOT) -> dict[str, bytes]:
    """What `board` needs of "lib" or "firmware", by path within that folder."""
    files = {}
    for source in _for_boards(root / folder):
        name = source.relative_to(root / folder).as_posix()
        if source.suffix in _DATA_SUFFIXES or f"{folder}/{name}" == _KEPT_AS_SOURCE:
            files[name] = source.read_bytes()
        elif source.suffix == ".py":
            # A board interns this name for good, and has the dotted one already.
            dotted = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            compiled = compile_module(source, dotted, board.architecture)
            files[name.removesuffix(".py") + ".mpy"] = compiled
    sources = (*_for_boards(root / "lib"), *_for_boards(root / "firmware"))
    own = own_names(source for source in sources if source.suffix == ".py")
    return {name: numbered(it, own) if name.endswith(".mpy") else it for name, it in files.items()}


def _for_boards(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*"))
    return [it for it in paths if it.name not in _DESKTOP_ONLY and not it.name.startswith(".")]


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
