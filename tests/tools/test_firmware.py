"""`make firmware` says what is missing, and how it calls MicroPython's build.

The checkout and its programs are stand-ins here. tests/boards builds and runs a real image.
"""

import os
import subprocess
import sys

import mpy_cross
import pytest
import runtimes
from simulated_board import put

import firmware

HEADER = b"#define MPY_VERSION 6\n#define MPY_SUB_VERSION 3\n"
SUBMODULES = "micropython-lib pico-sdk lwip mbedtls tinyusb cyw43-driver berkeley-db-1.xx".split()
MAKE = """#!/bin/sh
for word; do case $word in *=*) export "$word";; esac; done
test -e "$BUILD/Makefile" && exit 1
echo "$BOARD $MICROPY_MPYCROSS" > "$BUILD/firmware.bin"
/bin/cat "$FROZEN_MANIFEST" >> "$BUILD/firmware.bin"
: > "$BUILD/Makefile"
"""


@pytest.fixture
def checkout(tmp_path):
    files = {
        "py/mpconfig.h": b"",
        "py/persistentcode.h": HEADER,
        "ports/rp2/boards/RPI_PICO_W/mpconfigboard.cmake": b"set(MICROPY_PY_NETWORK_CYW43 ON)",
        "ports/rp2/boards/RPI_PICO_W/manifest.py": b"",
        "ports/esp32/boards/ESP32_GENERIC/mpconfigboard.cmake": b"",
        **{f"lib/{name}/README.md": b"" for name in SUBMODULES},
    }
    put(tmp_path, files)
    return tmp_path


def refusal(board, folder):
    command = [sys.executable, "tools/firmware.py", "--board", board, "--micropython-dir", folder]
    done = subprocess.run(command, cwd=runtimes.ROOT, env={"PATH": ""}, capture_output=True)
    assert done.returncode and b"Traceback" not in done.stderr
    return done.stderr.decode()


def test_all_that_is_missing_is_said_at_once(checkout):
    (checkout / "lib/cyw43-driver/README.md").unlink()
    put(checkout, {"py/persistentcode.h": HEADER.replace(b"3", b"2")})
    said = refusal("RPI_PICO_W", checkout)
    for words in ("check out v1.29", "(cyw43-driver)", "W submodules", "cmake is", "eabi-gcc is"):
        assert words in said
    said = refusal("ESP32_GENERIC", checkout)
    assert "ESP-IDF" in said and "submodules" not in said


def test_a_wrong_folder_or_board(checkout):
    assert "is no MicroPython checkout" in refusal("RPI_PICO_W", checkout / "py")
    assert "has no board 'ATTIC'" in refusal("ATTIC", checkout)
    assert "Name both" in refusal("", checkout)


@pytest.mark.parametrize(
    "board, usual",
    [("RPI_PICO_W", "rp2/boards/RPI_PICO_W"), ("ESP32_GENERIC", "esp32/boards")],
)
def test_the_build_gets_our_compiler_and_both_manifests(checkout, monkeypatch, board, usual):
    put(checkout, {"bin/make": MAKE.encode()})
    (checkout / "bin/make").chmod(0o755)
    monkeypatch.setenv("PATH", str(checkout / "bin"))
    monkeypatch.setattr(firmware, "ROOT", checkout / "project")
    for _ in range(2):
        image = firmware.build_image(firmware.find_board(checkout, board))
    assert image.read_text().splitlines() == [
        f"{board} {mpy_cross.mpy_cross}",
        f"include('{checkout}/ports/{usual}/manifest.py')",
        f"include('{checkout}/project/firmware/manifest.py')",
    ]


def test_the_manifest_refuses_a_compiler_that_gets_viper_wrong(tmp_path):
    put(tmp_path, {"mpy-cross": b"#!/bin/sh\necho MicroPython v1.28.0 on 2026-04-06"})
    (tmp_path / "mpy-cross").chmod(0o755)
    program = (
        "from unittest.mock import Mock; exec(open('manifest.py').read(), {'options': Mock()})"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=runtimes.ROOT / "firmware",
        env={**os.environ, "MICROPY_MPYCROSS": str(tmp_path / "mpy-cross")},
        capture_output=True,
    )
    assert done.returncode and b"before 1.29 gets some viper code wrong" in done.stderr
