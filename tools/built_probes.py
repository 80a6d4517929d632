"""A build joins private modules, so a probe that names one needs the name of the joined module."""

import functools
import re
from pathlib import Path

from htmlparse_cli._build import board_modules

from build import ROOT, load_board, mirror


@functools.cache
def for_build(probes: Path, board: str) -> Path:
    """A copy of this folder of probes, with the stand-ins beside it, that works on build/BOARD/."""
    modules = board_modules(load_board(board).architecture)
    holders = {source: name for name, module in modules.items() for source in module.sources}
    files = {}
    for path in (*probes.glob("*.py"), *probes.parent.glob("standins/*.py")):
        text = path.read_text(encoding="utf-8")
        text = re.sub(r"[\w.]+", lambda word: holders.get(word[0], word[0]), text)
        files[path.relative_to(probes.parent).as_posix()] = text.encode()
    mirror(files, ROOT / "build/tests")
    return ROOT / "build/tests" / probes.name
