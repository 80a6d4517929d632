"""Build MicroPython for the emulated Pico W, with MicroPython's own tools as released."""

import os
import shutil
import sys
from pathlib import Path

import mpy_cross
from installing import TOOLS, fingerprint, locked, once, run

from emulators import downloads

BOARD = "RPI_PICO_W"
_PORT = Path(__file__).parent / "port"
_FROZEN_SOURCES = ("lib", "firmware/gateway", "firmware/manifest.py")


def plain() -> Path:
    """The folder of a firmware that holds nothing of this project."""
    return once(downloads.FOLDER / f"pico/plain-{fingerprint(_PORT)}", _build)


def frozen(project: Path) -> Path:
    """The folder of a firmware with the library and the gateway frozen in."""
    name = fingerprint(_PORT, *(project / source for source in _FROZEN_SOURCES))
    manifest = project / "firmware/manifest.py"
    return once(downloads.FOLDER / f"pico/frozen-{name}", lambda to: _build(to, manifest))


def environment() -> dict[str, str]:
    """With the compilers on the PATH."""
    folders = (downloads.compiler("arm-none-eabi") / "usr/bin", downloads.cmake())
    return {
        **os.environ,
        "PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]]),
        "MAKEFLAGS": f"-j{os.cpu_count()}",
        "MICROPY_GIT_TAG": downloads.MICROPYTHON_VERSION,  # Or git would give this project's.
    }


def checkout() -> Path:
    """MicroPython's source, in which the emulator's board has taken the Pico W's place."""
    source = downloads.micropython()
    board = source / "ports/rp2/boards" / BOARD
    for file in (*_PORT.iterdir(), board.parent / "RPI_PICO/pins.csv"):
        if file.is_file():
            _write(board / file.name, file.read_bytes())
    # Debian leaves out micropython-lib, which the build knows by its README.md.
    packages = source / "lib/micropython-lib"
    umqtt = packages / "micropython/umqtt.simple"
    _write(packages / "README.md", b"")
    _write(umqtt / "manifest.py", b'metadata(version="1.3.4")\npackage("umqtt")\n')
    _write(umqtt / "umqtt/simple.py", (TOOLS / "mpy-lib/umqtt/simple.py").read_bytes())
    return source


def _write(path: Path, content: bytes) -> None:
    """Leave the date of an unchanged file, so that make builds no more than it must."""
    if not (path.exists() and path.read_bytes() == content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _build(target: Path, more: Path | None = None) -> None:
    variables = {**environment(), "MICROPY_MPYCROSS": mpy_cross.mpy_cross}
    with locked(downloads.FOLDER / "pico/build"):
        port = checkout() / "ports/rp2"
        build = port / f"build-{BOARD}"
        manifest = downloads.FOLDER / "pico/manifest.py"
        manifests = ["$(BOARD_DIR)/manifest.py", *([str(more)] if more else [])]
        manifest.write_text(f"include({manifests!r})\n")
        # The build goes by dates, which say nothing about what was frozen last time.
        shutil.rmtree(build / "frozen_mpy", ignore_errors=True)
        (build / "frozen_content.c").unlink(missing_ok=True)
        settings = {
            "MICROPY_BOARD": BOARD,
            "MICROPY_FROZEN_MANIFEST": manifest,
            "PICO_BUILD_DOCS": 0,
            "Python3_EXECUTABLE": sys.executable,
        }
        defines = [f"-D{name}={value}" for name, value in settings.items()]
        run("cmake", "-S", port, "-B", build, *defines, env=variables)
        run("cmake", "--build", build, env=variables)
        target.mkdir(exist_ok=True)
        shutil.copyfile(build / "firmware.bin", target / "firmware.bin")
        symbols = run("arm-none-eabi-nm", "--defined-only", build / "firmware.elf", env=variables)
        (target / "symbols.txt").write_text(symbols)
