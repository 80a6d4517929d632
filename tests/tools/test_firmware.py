"""`make firmware` says what is missing, and how it calls MicroPython's build.

The checkout and its programs are stand-ins here. tests/boards builds and runs a real image.
"""

import os
import subprocess
import sys

import mpy_cross
import pytest
import runtimes
from htmlparse_cli._errors import UserError
from simulated_board import put

import firmware

HEADER = b"#define MPY_VERSION 6\n#define MPY_SUB_VERSION 3\n"
SUBMODULES = "micropython-lib pico-sdk lwip mbedtls tinyusb cyw43-driver berkeley-db-1.xx".split()
MAKE = """#!/bin/sh
for word; do case $word in *=*) export "$word";; esac; done
test -e "$BUILD/Makefile" && exit 1
echo "$BOARD $MICROPY_MPYCROSS" > "$BUILD/firmware.bin"
/bin/cat "$FROZEN_MANIFEST" $MORE >> "$BUILD/firmware.bin"
: > "$BUILD/Makefile"
"""


@pytest.fixture
def checkout(tmp_path):
    files = {
        "py/mpconfig.h": b"",
        "py/persistentcode.h": HEADER,
        "ports/rp2/boards/RPI_PICO_W/mpconfigboard.cmake": b"set(MICROPY_PY_NETWORK_CYW43 ON)",
        "ports/rp2/boards/RPI_PICO_W/manifest.py": b'require("mip")\nrequire("aioble")',
        "ports/rp2/boards/RPI_PICO2_W/mpconfigboard.cmake": b"",
        "ports/rp2/boards/RPI_PICO2_W/manifest.py": b"",
        "ports/esp32/esp32_common.cmake": b"set(MICROPY_CROSS_FLAGS -march=xtensawin)",
        "ports/esp32/boards/ESP32_GENERIC_C3/mpconfigboard.cmake": b"set(IDF_TARGET esp32c3)",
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


def test_a_checkout_that_cannot_freeze_for_a_c3(checkout):
    assert "RISC-V" in refusal("ESP32_GENERIC_C3", checkout)
    assert "RISC-V" not in refusal("ESP32_GENERIC", checkout)
    put(checkout, {"ports/esp32/esp32_common.cmake": b"set(MICROPY_CROSS_FLAGS -march=rv32imc)"})
    assert "RISC-V" not in refusal("ESP32_GENERIC_C3", checkout)


def test_a_wrong_folder_or_board(checkout):
    assert "is no MicroPython checkout" in refusal("RPI_PICO_W", checkout / "py")
    assert "has no board 'ATTIC'" in refusal("ATTIC", checkout)
    assert "Name both" in refusal("", checkout)


@pytest.fixture
def build(checkout, monkeypatch):
    put(checkout, {"bin/make": MAKE.encode()})
    (checkout / "bin/make").chmod(0o755)
    monkeypatch.setenv("PATH", str(checkout / "bin"))
    monkeypatch.setattr(firmware, "ROOT", checkout / "project")
    return lambda board: firmware.build_image(firmware.find_board(checkout, board))


@pytest.mark.parametrize(
    "board, usual",
    [
        ("RPI_PICO_W", 'require("mip")\n'),
        ("RPI_PICO2_W", "include('{}/ports/rp2/boards/RPI_PICO2_W/manifest.py')"),
        ("ESP32_GENERIC", "include('{}/ports/esp32/boards/manifest.py')"),
    ],
)
def test_the_build_gets_our_compiler_and_both_manifests(checkout, build, board, usual):
    build(board)
    assert build(board).read_text() == (
        f"{board} {mpy_cross.mpy_cross}\n{usual.format(checkout)}\n"
        f"include('{checkout}/project/firmware/manifest.py')\n"
    )


def test_an_image_that_reaches_into_the_file_system_is_refused(checkout, build, monkeypatch):
    note = bytes.fromhex("07004d50 fbe20610 00c01210 00400d00")  # a real one: files from 1200 KB on
    monkeypatch.setenv("MORE", str(checkout / "more"))
    put(checkout, {"more": note + bytes(1200 * 1024)})
    with pytest.raises(UserError, match="into the board's file system"):
        build("RPI_PICO_W")
    assert not (checkout / "project/build").exists()
    put(checkout, {"more": note + bytes(1199 * 1024)})
    assert build("RPI_PICO_W").exists()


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
