"""What is to go on a board, by its path there."""

from pathlib import Path

from gateway.config import load

from .._boards import Board
from .._build import Code
from .._build.files import code_files, profile_file
from .._project import FIRMWARE, PROFILES

LIBRARY = "/lib/htmlparse_"  # how the paths of each start
GATEWAY = "/gateway/"


def library_files(code: Code, board: Board) -> dict[str, bytes]:
    return {path: it for path, it in code_files(code, board).items() if path.startswith(LIBRARY)}


def gateway_files(code: Code, board: Board, config_path: Path) -> dict[str, bytes]:
    """With the library, and without the plan."""
    config = load(config_path.as_posix(), board.keys, [PROFILES.as_posix()])
    files = code_files(code, board)
    for name, source in config["files"].items():
        if name.startswith("profiles/"):
            files.update([profile_file(Path(source), name, board)])
        else:
            files[f"/{name}"] = Path(source).read_bytes()
    return {
        **files,
        "/main.py": (FIRMWARE / "main.py").read_bytes(),
        "/board.json": board.as_installed(),
        "/config.json": config_path.read_bytes(),
    }
