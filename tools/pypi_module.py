"""Fetch a MicroPython module from PyPI, whose packages pip can download but not install."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def install_module(folder: Path, name: str, release: str, sha256: str) -> None:
    """Write the release's file `name` to the same path in `folder`, or exit with the reason."""
    # The archive has no setup.py, so pip unpacks it and then fails. --no-clean keeps the files.
    with tempfile.TemporaryDirectory() as scratch:
        pip = subprocess.run(
            [sys.executable, "-m", "pip", "download", "--no-deps", "--no-clean", release],
            cwd=scratch,
            env={**os.environ, "TMPDIR": scratch},
            capture_output=True,
            text=True,
        )
        path = next(Path(scratch).rglob(name), None)
        if path is None:
            sys.exit(f"Could not download {release}:\n{pip.stderr}")
        source = path.read_bytes()
    if hashlib.sha256(source).hexdigest() != sha256:
        sys.exit(f"The download of {release} does not have the expected SHA-256.")
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(source)
