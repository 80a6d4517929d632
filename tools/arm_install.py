"""Unpack 32-bit ARM MicroPython and qemu from Debian into a folder: arm_install.py FOLDER

apt runs on state of its own and only downloads, so this needs no root and leaves the system as it
was. It asks the Debian mirror that the machine already uses, or the one in DEBIAN_MIRROR.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_SUITE = "trixie"
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
_ARM_PACKAGES = (
    "micropython",
    "libc6",
    "libffi8",
    "libgcc-s1",
    "libmbedcrypto16",
    "libmbedtls21",
    "libmbedx509-7",
)


def _output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _mirror() -> str:
    if mirror := os.environ.get("DEBIAN_MIRROR"):
        return mirror
    query = ("indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Component: main")
    for uri in _output("apt-get", *query).split():
        if uri.endswith("/debian/"):
            return uri
    sys.exit("apt knows no Debian mirror here. Set DEBIAN_MIRROR to the URL of one.")


def _download(scratch: Path) -> None:
    host = _output("dpkg", "--print-architecture").strip()
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "status").touch()
    (scratch / "sources.list").write_text(
        f"deb [arch={host},armhf signed-by={_KEYRING}] {_mirror()} {_SUITE} main\n"
    )
    settings = {
        "Dir::Etc::SourceList": scratch / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": scratch / "lists",
        "Dir::State::Status": scratch / "status",
        "Dir::Cache": scratch,
        "APT::Architectures": f"{host},armhf",
        "APT::Sandbox::User": "root",  # As root, apt would switch to a user who cannot write here.
        "Acquire::Languages": "none",
    }
    apt = ["apt-get", "-qq", *(f"-o={name}={value}" for name, value in settings.items())]
    packages = ["qemu-user", *(f"{name}:armhf" for name in _ARM_PACKAGES)]
    subprocess.run([*apt, "update", "--error-on=any"], check=True)
    subprocess.run([*apt, "download", *packages], check=True, cwd=scratch)


def _install(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _download(scratch)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for package in scratch.glob("*.deb"):
            # Of qemu's many emulators, only one is kept.
            target = scratch / "qemu" if package.name.startswith("qemu") else folder
            subprocess.run(["dpkg", "--extract", package, target], check=True)
        (folder / "lib").symlink_to("usr/lib")
        shutil.copy(scratch / "qemu/usr/bin/qemu-arm", folder)


if __name__ == "__main__":
    if not (shutil.which("apt-get") and os.path.exists(_KEYRING)):
        sys.exit("ARM MicroPython comes from Debian: this needs apt and debian-archive-keyring.")
    try:
        _install(Path(sys.argv[1]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Could not unpack ARM MicroPython: {error.cmd[0]} failed, as shown above.")
