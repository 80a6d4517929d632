"""Steps that install into .tools/: each is done once, even if several processes ask at once."""

import contextlib
import fcntl
import hashlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TOOLS = (ROOT / ".tools").resolve()


class InstallError(Exception):
    """Says what is missing, or what failed."""


def run(*command: str | Path, **options: Any) -> str:
    """Run a command and give its output, which is shown only if it fails."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, **options)
    except FileNotFoundError:
        raise InstallError(f"This needs {command[0]}, which is not installed.") from None
    if done.returncode:
        words = " ".join(map(str, command))
        raise InstallError(f"{done.stdout[-3000:]}{done.stderr[-3000:]}This failed: {words}")
    return str(done.stdout)


def fingerprint(*sources: Path) -> str:
    """A short name for the contents of these files and folders, wherever they lie."""
    digest = hashlib.sha256()
    for source in sources:
        for path in [source, *sorted(source.rglob("*"))]:
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(repr((str(path.relative_to(source)), path.read_bytes())).encode())
    return digest.hexdigest()[:12]


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes from whatever is at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def once(path: Path, install: Callable[[Path], object]) -> Path:
    """Call `install(path)`, unless such a call has ever finished."""
    mark = Path(f"{path}.installed")
    with locked(path):
        if not mark.exists():
            print(f"Installing .tools/{path.relative_to(TOOLS)}", file=sys.stderr, flush=True)
            install(path)
            mark.touch()
    return path
