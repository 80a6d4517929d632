"""Unpack umqtt.simple into a folder for MICROPYPATH: umqtt_install.py FOLDER"""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_RELEASE = "micropython-umqtt.simple==1.3.4"
_SHA256 = "8555d2f654deb8eb0d724f79b0811a78cc94029d070f3d96bbd74288653d63a5"


def _download() -> bytes:
    # The archive has no setup.py, so pip unpacks it and then fails. --no-clean keeps the files.
    with tempfile.TemporaryDirectory() as scratch:
        pip = subprocess.run(
            [sys.executable, "-m", "pip", "download", "--no-deps", "--no-clean", _RELEASE],
            cwd=scratch,
            env={**os.environ, "TMPDIR": scratch},
            capture_output=True,
            text=True,
        )
        for path in Path(scratch).rglob("umqtt/simple.py"):
            return path.read_bytes()
    sys.exit(f"Could not download {_RELEASE}:\n{pip.stderr}")


if __name__ == "__main__":
    source = _download()
    if hashlib.sha256(source).hexdigest() != _SHA256:
        sys.exit(f"The download of {_RELEASE} does not have the expected SHA-256.")
    package = Path(sys.argv[1], "umqtt")
    package.mkdir(parents=True, exist_ok=True)
    (package / "simple.py").write_bytes(source)
