"""What a test needs from outside the working tree. In CI, a lack of it is a failure."""

import os
import subprocess

import pytest
from runtimes import MPY_LIB, ROOT, TOOLS

RELEASE = "6e31f21d1a2668d2aa9f442a9f789a44a8e63503"


def lacking(what):
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    give_up(f"needs {what}")


def unpack_release(folder):
    """The first release, with this checkout's tools."""
    if not (ROOT / ".git").exists() or _git("rev-parse", "--is-shallow-repository") == b"true\n":
        pytest.skip("needs the git history, which a source archive or a shallow clone lacks")
    archive = _git("archive", RELEASE)
    if not archive:
        lacking(f"commit {RELEASE}")
    if not (MPY_LIB / "umqtt").exists():
        lacking("umqtt, which the first release used: make runtimes")
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    (folder / ".tools").symlink_to(TOOLS)


def _git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True).stdout
