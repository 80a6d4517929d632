"""Build MicroPython with the library and the gateway frozen in. See docs/flashing.md."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import mpy_cross
from htmlparse_cli._errors import UserError

from build import ROOT

_PROGRAMS = {
    "rp2": {
        "make": "install make",
        "cmake": "install cmake",
        "c++": "install g++, which the Pico SDK needs for its own tools",
        "arm-none-eabi-gcc": "install gcc-arm-none-eabi and libnewlib-arm-none-eabi",
    },
    "esp32": {
        "make": "install make",
        "idf.py": "install the ESP-IDF that ports/esp32/README.md names, and run its export.sh",
    },
}
_SUBMODULES = {
    "rp2": ("micropython-lib", "pico-sdk", "lwip", "mbedtls", "tinyusb"),
    "esp32": ("micropython-lib", "berkeley-db-1.xx"),
}
# What a board needs besides, by the setting in its mpconfigboard.cmake.
_DRIVERS = {"MICROPY_PY_NETWORK_CYW43": "cyw43-driver", "MICROPY_BLUETOOTH_BTSTACK": "btstack"}
_IMAGES = {"rp2": ("firmware.uf2", "firmware.bin"), "esp32": ("firmware.bin",)}
# An rp2 image's note for picotool on its file system: a type, a tag, a name, and the flash offset.
_FILE_SYSTEM = re.compile(rb"\x07\x00MP...\x10(...)\x10", re.DOTALL)


def find_board(checkout: Path, name: str) -> Path:
    """The board's folder in MicroPython's source."""
    if not (checkout / "py/mpconfig.h").is_file():
        raise UserError(
            f"{checkout} is no MicroPython checkout. Clone MicroPython's git repository, and name"
            " that folder as MICROPYTHON_DIR."
        )
    if re.search(r"\s", str(checkout)):
        raise UserError(f"MicroPython cannot be built in a path with a space. Move {checkout}.")
    for port in _PROGRAMS:
        board = checkout / "ports" / port / "boards" / name
        if (board / "mpconfigboard.cmake").is_file():
            return board
    raise UserError(
        f"{checkout} has no board {name!r} in ports/rp2/boards or ports/esp32/boards. For a board"
        " file of your own, name the board that it was copied from."
    )


def missing(board: Path) -> Iterator[str]:
    """A sentence for each thing that the build would lack."""
    port, checkout = board.parents[1], board.parents[3]
    header = (checkout / "py/persistentcode.h").read_text()
    if re.findall(r"#define MPY_(?:SUB_)?VERSION (\d+)", header) != ["6", "3"]:
        yield "This MicroPython cannot freeze what mpy-cross 1.29 compiles: check out v1.29.0."
    settings = (board / "mpconfigboard.cmake").read_text()
    if re.search(r"IDF_TARGET esp32c", settings):
        if "-march=rv32imc" not in (port / "esp32_common.cmake").read_text():
            yield "This MicroPython cannot freeze machine code for RISC-V: check out v1.29.0."
    drivers = [folder for setting, folder in _DRIVERS.items() if setting in settings]
    empty = [
        it for it in (*_SUBMODULES[port.name], *drivers) if not any(checkout.glob(f"lib/{it}/*"))
    ]
    if empty:
        yield (
            f"Submodules are missing ({', '.join(empty)}):"
            f" run make -C {port} BOARD={board.name} submodules"
        )
    for program, cure in _PROGRAMS[port.name].items():
        if not shutil.which(program):
            yield f"{program} is missing: {cure}."


def build_image(board: Path) -> Path:
    port = board.parents[1]
    # A folder of its own, since cmake would keep our manifest for the user's other builds.
    name = "-".join(filter(None, ["build", board.name, os.environ.get("BOARD_VARIANT")]))
    folder = port / (os.environ.get("BUILD") or f"{name}-htmlparse")
    folder.mkdir(parents=True, exist_ok=True)
    manifest = folder / "htmlparse_manifest.py"
    manifest.write_text(_usual_modules(board) + _include(ROOT / "firmware/manifest.py"), "utf-8")

    # The build goes by dates, which say nothing about what was frozen last time. Without its
    # Makefile, the rp2 port runs cmake again, and so learns of the manifest.
    shutil.rmtree(folder / "frozen_mpy", ignore_errors=True)
    for stale in ("frozen_content.c", "Makefile"):
        (folder / stale).unlink(missing_ok=True)

    # Always our compiler: before 1.29, a checkout's own gets some viper code wrong.
    variables = {**os.environ, "MICROPY_MPYCROSS": mpy_cross.mpy_cross}
    variables.pop("PYTHONPATH", None)
    settings = (f"BOARD={board.name}", f"BUILD={folder}", f"FROZEN_MANIFEST={manifest}")
    command = ["make", f"-j{os.cpu_count() or 1}", "-C", str(port), *settings]
    if subprocess.run(command, env=variables).returncode:
        raise UserError("MicroPython's build failed. Its own words are above.")
    if port.name == "rp2":
        _check_room((folder / "firmware.bin").read_bytes())
    image = next(folder / it for it in _IMAGES[port.name] if (folder / it).is_file())
    copy = ROOT / "build/firmware" / f"{board.name}{image.suffix}"
    copy.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copyfile(image, copy))


def _usual_modules(board: Path) -> str:
    """The lines of a manifest."""
    own = board / "manifest.py"
    if board.name == "RPI_PICO_W":  # Its flash is nearly full, and mip can install aioble.
        return own.read_text("utf-8").replace('require("aioble")', "") + "\n"
    return _include(own if own.is_file() else board.parent / "manifest.py")


def _include(manifest: Path) -> str:
    return f"include({str(manifest)!a})\n"


def _check_room(image: bytes) -> None:
    """Before 1.29 the rp2 port does not, and the board's files then overwrite its firmware."""
    note = _FILE_SYSTEM.search(image)
    if note and (excess := len(image) - int.from_bytes(note[1], "little")) > 0:
        raise UserError(
            f"The image reaches {excess:,} bytes into the board's file system, so it would not run."
            " Take modules out of the board's manifest.py, or lower MICROPY_HW_FLASH_STORAGE_BYTES"
            " in its mpconfigboard.h, which loses the files on the board."
        )


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--board", required=True, help="MicroPython's name for it")
    parser.add_argument("--micropython-dir", required=True, help="a checkout of MicroPython")
    options = parser.parse_args()
    if not (options.board and options.micropython_dir):
        raise UserError("Name both: make firmware BOARD=RPI_PICO_W MICROPYTHON_DIR=../micropython")
    board = find_board(Path(options.micropython_dir).expanduser().resolve(), options.board)
    if sentences := list(missing(board)):
        raise UserError("\n".join(sentences))
    image = build_image(board).relative_to(ROOT)
    print(
        f"Built {image}. Install it as you would MicroPython itself, and then run htmlparse flash."
    )


if __name__ == "__main__":
    try:
        _main()
    except (UserError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish.")
