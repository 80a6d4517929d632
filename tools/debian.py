"""Unpack Debian's packages into a folder.

apt runs on state of its own and only downloads, so this needs no root and leaves the system as it
was. It asks the Debian mirror that the machine already uses, or the one in DEBIAN_MIRROR.
"""

import os
import shutil
import subprocess
from pathlib import Path

from installing import InstallError, run

STABLE = "trixie"
OLDER = "bookworm"  # For programs that link to the machine's own libc, which may be that old.
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


class Debian:
    """Keeps apt's state in `state`. A package is named as for apt: NAME[:ARCHITECTURE]/SUITE."""

    def __init__(self, state: Path) -> None:
        self._state = state

    def update(self) -> None:
        if not (shutil.which("apt-get") and os.path.exists(_KEYRING)):
            raise InstallError("This comes from Debian: it needs apt and debian-archive-keyring.")
        (self._state / "lists/partial").mkdir(parents=True, exist_ok=True)
        (self._state / "status").touch()
        host = run("dpkg", "--print-architecture").strip()
        origin = f"signed-by={_KEYRING}] {_mirror()}"
        (self._state / "sources.list").write_text(
            f"deb [arch={host} {origin} {OLDER} main\n"
            f"deb [arch={host},armhf {origin} {STABLE} main\n"
            f"deb-src [{origin} {STABLE} main\n"
        )
        self._apt("update", "--error-on=any")

    def unpack(self, package: str, folder: Path, *patterns: str) -> None:
        """Unpack the files that match one of `patterns`, or all if none is given."""
        self._apt("download", package)
        (deb,) = self._state.glob(package.partition("/")[0].partition(":")[0] + "_*.deb")
        _extract(deb, folder, *patterns)

    def unpack_with_needs(self, suite: str, names: list[str], folder: Path) -> None:
        """Unpack these packages, and those they depend on that this machine lacks."""
        (self._state / "archives/partial").mkdir(parents=True, exist_ok=True)
        shutil.copy("/var/lib/dpkg/status", self._state / "status")
        only_fetch = ("--download-only", "--reinstall", "--no-install-recommends")
        self._apt("install", *only_fetch, f"--target-release={suite}", *names)
        for deb in sorted(self._state.glob("archives/*.deb")):
            _extract(deb, folder)

    def unpack_source(self, name: str, folder: Path) -> None:
        """Unpack the source as its authors released it, without Debian's patches."""
        self._apt("source", "--download-only", "--tar-only", f"{name}/{STABLE}")
        archive = min(self._state.glob(f"{name}_*.orig.tar.*"))  # Not its signature.
        folder.mkdir(parents=True, exist_ok=True)
        run("tar", "-xf", archive, "-C", folder, "--strip-components=1")
        archive.unlink()

    def _apt(self, *arguments: str) -> None:
        settings = {
            "Dir::Etc::SourceList": self._state / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": self._state / "lists",
            "Dir::State::Status": self._state / "status",
            "Dir::Cache": self._state,
            "Dir::Cache::pkgcache": "pkgcache.bin",  # Containers switch this off, which is slow.
            "APT::Architectures": run("dpkg", "--print-architecture").strip() + ",armhf",
            "APT::Sandbox::User": "root",  # As root, apt would become a user who cannot write here.
            "Acquire::Languages": "none",
        }
        options = [f"-o={name}={value}" for name, value in settings.items()]
        run("apt-get", "-qq", *options, *arguments, cwd=self._state)


def _extract(deb: Path, folder: Path, *patterns: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with subprocess.Popen(["dpkg", "--fsys-tarfile", deb], stdout=subprocess.PIPE) as dpkg:
        run("tar", "-x", "-C", folder, "--wildcards", *patterns, stdin=dpkg.stdout)
    deb.unlink()
    if dpkg.returncode:
        raise InstallError(f"dpkg could not read {deb.name}.")


def _mirror() -> str:
    if mirror := os.environ.get("DEBIAN_MIRROR"):
        return mirror
    query = ("indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Component: main")
    for uri in run("apt-get", *query).split():
        if uri.endswith("/debian/"):
            return uri
    raise InstallError("apt knows no Debian mirror here. Set DEBIAN_MIRROR to the URL of one.")
