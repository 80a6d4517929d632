"""Find the config, and read the plan that lies beside it."""

import os
import sys

from .._config.files import find, folder_of
from .._config.stamp import stamp
from .._plan import Parts, checked
from .._system import const

if False:
    from .._config.settings import Settings

PLAN = const("/htmlparse.plan")
RESTARTING = const("/htmlparse.restarting")  # from making a plan until the start that uses it


def find_files(
    path: str = "config.json", board_path: "str | None" = None
) -> "tuple[str, str, str]":
    """The config, the board file, and the folder of the ready profiles."""
    firmware = folder_of(folder_of(folder_of(__file__.replace("\\", "/"))))  # Windows has those
    board_path = (
        board_path
        or find("board.json", [folder_of(path)])
        or find("unix.json", [firmware + "/../boards"])
        or "board.json"
    )
    return path, board_path, firmware + "/profiles"


def read_plan(config_path: str, board_path: str) -> "tuple[Settings, Parts] | None":
    """Its header and its parts. None if it is absent, damaged, or made from other files."""
    path = folder_of(config_path) + PLAN
    offsets = [0]
    try:
        with open(path, "rb") as file:
            while line := file.readline():
                checked(line)
                offsets.append(offsets[-1] + len(line))
        parts = Parts(offsets, path)
        header = parts[-1]
        sources = header["sources"]
        if header["parts"] != len(parts) or sources[:2] != [board_path, config_path]:
            return None
        if header["stamp"] != stamp(sources):
            return None
    except (OSError, ValueError, LookupError, TypeError, MemoryError):
        return None
    remove(folder_of(config_path) + RESTARTING)
    return header, parts


def remove(path: str) -> bool:
    """Whether the file was there. Only a board, which has no arguments, changes its files."""
    try:
        if not sys.argv:
            os.remove(path)
            return True
    except OSError:
        pass
    return False
