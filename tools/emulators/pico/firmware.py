"""Build MicroPython for the emulated Pico W, with MicroPython's own tools as released."""

import functools
import os
import shutil
from pathlib import Path

import mpy_cross
from htmlparse_cli._build import Code
from installing import ROOT, fingerprint, locked, once, run

from emulators import downloads

BOARD = "RPI_PICO_W"
_PORT = Path(__file__).parent / "port"
_FOLDER = downloads.FOLDER / "pico"
_BUILD = f"build-{BOARD}"  # Both kinds share it, so that the second takes only seconds.


@functools.cache
def plain() -> Path:
    """The folder of a firmware that holds nothing of this project."""
    return once(_FOLDER / f"plain-{fingerprint(_PORT)}", _build_plain)


@functools.cache
def frozen() -> Path:
    """The folder of a firmware that `make firmware` has built."""
    recipe = fingerprint(_PORT, ROOT / "firmware/manifest.py", ROOT / "tools/firmware.py")
    return once(_FOLDER / f"frozen-{recipe}-{Code().stamp()}", _build_frozen)


def _build_plain(target: Path) -> None:
    with locked(_FOLDER / "build"):
        port = _checkout() / "ports/rp2"
        # Or the build would keep the manifest that it had last time, and what that froze.
        for stale in ("Makefile", "frozen_content.c"):
            (port / _BUILD / stale).unlink(missing_ok=True)
        manifest = port / "boards" / BOARD / "manifest.py"
        variables = {**_environment(), "MICROPY_MPYCROSS": mpy_cross.mpy_cross}
        run("make", "-C", port, f"BOARD={BOARD}", f"FROZEN_MANIFEST={manifest}", env=variables)
        _keep(port / _BUILD / "firmware.bin", port, target)


def _build_frozen(target: Path) -> None:
    with locked(_FOLDER / "build"):
        checkout = _checkout()
        settings = (f"BOARD={BOARD}", f"MICROPYTHON_DIR={checkout}")
        run("make", "-C", ROOT, "firmware", *settings, env=_environment())
        _keep(ROOT / f"build/firmware/{BOARD}.bin", checkout / "ports/rp2", target)


def _keep(image: Path, port: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    shutil.copyfile(image, target / "firmware.bin")
    program = port / _BUILD / "firmware.elf"
    symbols = run("arm-none-eabi-nm", "--defined-only", program, env=_environment())
    (target / "symbols.txt").write_text(symbols)


def _environment() -> dict[str, str]:
    """With the compilers on the PATH."""
    folders = (downloads.compiler("arm-none-eabi") / "usr/bin", downloads.cmake())
    return {
        **os.environ,
        "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
        "BUILD": _BUILD,
        "MAKEFLAGS": f"-j{os.cpu_count()}",
        "MICROPY_GIT_TAG": downloads.MICROPYTHON_VERSION,  # Or git would give this project's.
    }


def _checkout() -> Path:
    """MicroPython's source, in which the emulator's board has taken the Pico W's place."""
    source = downloads.micropython()
    board = source / "ports/rp2/boards" / BOARD
    for file in (*_PORT.iterdir(), board.parent / "RPI_PICO/pins.csv"):
        if file.is_file():
            _write(board / file.name, file.read_bytes())
    # Debian leaves out micropython-lib, which the build knows by its README.md.
    _write(source / "lib/micropython-lib/README.md", b"")
    return source


def _write(path: Path, content: bytes) -> None:
    """Leave the date of an unchanged file, so that make builds no more than it must."""
    if not (path.exists() and path.read_bytes() == content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
