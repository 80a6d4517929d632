"""Where compiled code and profiles lie on a board."""

import json
from pathlib import Path

from .._boards import Board
from .._mpy import compile_module
from .._project import PROFILES
from .code import Code


def code_files(code: Code, board: Board) -> dict[str, bytes]:
    """The library and the gateway, by their paths on a board."""
    files = {it.file: it.mpy for it in code.built(board.architecture).values()} | code.data
    return {
        f"/lib/{name}" if name.startswith("htmlparse_") else f"/{name}": content
        for name, content in files.items()
    }


def profile_file(source: Path, name: str, board: Board) -> tuple[str, bytes]:
    """The path on a board and the content of a profile, or of a hook, which is compiled."""
    if name.endswith(".py"):
        return f"/{name[:-3]}.mpy", compile_module(source, name, board.architecture)
    if source.parent == PROFILES:  # without its layout, a ready one mostly fits one block of flash
        keys = json.loads(source.read_bytes())
        keys.pop("description", None)
        return f"/{name}", json.dumps(keys, ensure_ascii=False, separators=(",", ":")).encode()
    return f"/{name}", source.read_bytes()
