"""Check the code for boards: python -m old_firmware [EXAMPLE.py...]"""

import sys
from pathlib import Path

from htmlparse_cli._project import files_for_boards
from installing import ROOT

from .rules import complaints

_FOLDERS = (ROOT / "lib", ROOT / "firmware")
_ONLY_PRECOMPILED = {ROOT / "lib", ROOT / "firmware/gateway"}


def _is_supplied(complaint: str) -> bool:
    """The gateway gives a hook its own MD5 where the firmware has none."""
    return complaint.startswith(f"{ROOT}/firmware/profiles/") and complaint.endswith("hashlib.md5")


def _main() -> int:
    paths = [path for folder in _FOLDERS for path in files_for_boards(folder)]
    paths.remove(ROOT / "firmware/manifest.py")  # That runs on the computer that builds.
    paths += map(Path, sys.argv[1:])
    sources = {path: path.read_text(encoding="utf-8") for path in paths if path.suffix == ".py"}
    own_modules = [path.stem for folder in _FOLDERS for path in folder.iterdir()]
    precompiled = [path for path in paths if not _ONLY_PRECOMPILED.isdisjoint(path.parents)]
    found = [it for it in complaints(sources, own_modules, precompiled) if not _is_supplied(it)]
    for complaint in found:
        print(complaint.removeprefix(f"{ROOT}/"))
    return 1 if found else 0


sys.exit(_main())
