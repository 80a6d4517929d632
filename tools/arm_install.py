"""Unpack 32-bit ARM MicroPython and qemu from Debian into a folder: arm_install.py FOLDER"""

import shutil
import sys
import tempfile
from pathlib import Path

from debian import STABLE, Debian
from installing import InstallError

_ARM_PACKAGES = (
    "micropython",
    "libc6",
    "libffi8",
    "libgcc-s1",
    "libmbedcrypto16",
    "libmbedtls21",
    "libmbedx509-7",
)


def _install(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as state:
        debian = Debian(Path(state))
        debian.update()
        shutil.rmtree(folder, ignore_errors=True)
        for name in _ARM_PACKAGES:
            debian.unpack(f"{name}:armhf/{STABLE}", folder)
        debian.unpack(f"qemu-user/{STABLE}", folder, "./usr/bin/qemu-arm")
    (folder / "lib").symlink_to("usr/lib")
    (folder / "usr/bin/qemu-arm").rename(folder / "qemu-arm")


if __name__ == "__main__":
    try:
        _install(Path(sys.argv[1]))
    except InstallError as error:
        sys.exit(f"Could not unpack ARM MicroPython. {error}")
