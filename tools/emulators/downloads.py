"""What the emulators are built from: compilers, qemu and MicroPython's source, all from Debian.

Each function installs its part on first use, and gives the folder.
"""

import contextlib
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from debian import OLDER, STABLE, Debian
from installing import TOOLS, locked, once, run

FOLDER = TOOLS / "emulators"
MICROPYTHON_VERSION = "v1.25.0"

_CMAKE = "cmake==3.31.6"
# For each compiler, its C libraries and what to keep of them: they hold builds for many processors.
_LIBRARIES: dict[str, dict[str, tuple[str, ...]]] = {
    "xtensa-lx106": {"picolibc-xtensa-lx106-elf": ("*/include/*", "*/xtensa-lx106-elf/lib/*")},
    "riscv64-unknown-elf": {
        "picolibc-riscv64-unknown-elf": ("*/include/*", "*/lib/rv32im/ilp32/*")
    },
    "arm-none-eabi": {
        "picolibc-arm-none-eabi": ("*/include/*", "*/lib/thumb/v8-m.main+fp/softfp/*"),
        "libnewlib-arm-none-eabi": ("*/newlib/thumb/v6-m/*", "*.specs"),
        "libnewlib-dev": (),
        "libstdc++-arm-none-eabi-dev": (),
    },
}


def compiler(target: str) -> Path:
    """Holds usr/bin/, with gcc and binutils for `target`."""

    def install(folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        with _debian() as debian:
            debian.unpack(f"binutils-{target}/{OLDER}", folder)
            debian.unpack(f"gcc-{target}/{OLDER}", folder)
            for library, wanted in _LIBRARIES[target].items():
                debian.unpack(f"{library}/{OLDER}", folder, *wanted)
        if target == "arm-none-eabi":
            _set_up_newlib(folder / "usr/lib/arm-none-eabi")

    return once(FOLDER / target, install)


def _set_up_newlib(folder: Path) -> None:
    for name, target in (("lib", "newlib"), ("include", "../../include/newlib")):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(target)
    # The Pico SDK links with the C++ library and uses none of it, so spare that 300 MB download.
    (folder / "newlib/thumb/v6-m/nofp/libstdc++.a").write_text("!<arch>\n")


def qemu() -> Path:
    """Holds qemu's user-mode emulators."""

    def install(folder: Path) -> None:
        with _debian() as debian:
            wanted = [f"./usr/bin/qemu-{name}" for name in ("xtensa", "riscv32", "arm")]
            debian.unpack(f"qemu-user/{STABLE}", folder, *wanted)

    return once(FOLDER / "qemu", install) / "usr/bin"


def cmake() -> Path:
    """Holds cmake."""

    def install(folder: Path) -> None:
        run(sys.executable, "-m", "pip", "install", "--upgrade", "--target", folder, _CMAKE)

    return once(FOLDER / "cmake", install) / "cmake/data/bin"


def micropython() -> Path:
    """MicroPython's source, with the submodules that the rp2 port needs."""

    def install(folder: Path) -> None:
        with _debian() as debian:
            debian.unpack_source("micropython", folder)
            for library in ("pico-sdk", "lwip", "mbedtls"):
                debian.unpack_source(library, folder / "lib" / library)
            debian.unpack(f"tinyusb-source/{STABLE}", folder / "usb")
        tinyusb = folder / "usb/usr/src/tinyusb"
        shutil.copytree(tinyusb, folder / "lib/tinyusb", symlinks=True, dirs_exist_ok=True)
        shutil.rmtree(folder / "usb")

    return once(FOLDER / "micropython", install)


@contextlib.contextmanager
def _debian() -> Iterator[Debian]:
    state = FOLDER / "apt"
    with locked(state):
        debian = Debian(state)
        debian.update()
        yield debian
