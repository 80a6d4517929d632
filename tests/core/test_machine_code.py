"""No kernel may hold code that MicroPython's tools get wrong for some board.

The faults are sought in what mpy-cross writes, so it does not matter how the source spells them.
"""

import re
import subprocess
from pathlib import Path

import mpy_cross
import pytest
from htmlparse_cli._build import Code

ROOT = Path(__file__).resolve().parents[2]
KERNEL = re.compile(r"@micropython\.(viper|native)")
KERNEL_FILES = [
    path.relative_to(ROOT).as_posix()
    for folder in ("lib", "firmware")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if KERNEL.search(path.read_text(encoding="utf-8"))
]

# Frozen Thumb code may lie 2 bytes off a word, and `ldr rN, [pc]` then reads the wrong one. Every
# kernel starts with such a load, of how many arguments it takes, but only a wrong call runs it.
THUMB_WRONG_CALL = re.compile(rb"\x00\x4a\x01\xe0(.)\x00\1\x00(?=.{6}\x98\x47)", re.DOTALL)
THUMB_LITERAL = re.compile(rb"\x00[\x48-\x4f]\x01\xe0(....)", re.DOTALL)
THUMB_FAR_JUMP = re.compile(rb"\x00\x49\x8f\x44(....)", re.DOTALL)
# An index that does not fit in the instruction is put in a register (by movi, movi.n or l32r), and
# the pointer is added. A store takes a6, which holds the table of names. A load takes a10, which
# holds the pointer itself unless that is one of the first two locals.
XTENSA_STORE = re.compile(rb"(\x62[\xa0-\xaf].|[\x6c\x7c].|\x61..)\x6a[\x60-\x6f]", re.DOTALL)
XTENSA_LOAD = re.compile(rb"(\xa2[\xa0-\xaf].|[\x6c\x7c].|\xa1..)\xaa\xaa", re.DOTALL)


def compiled(source, architecture, folder):
    output = folder / f"{architecture}.mpy"
    compiler = mpy_cross.run(f"-march={architecture}", "-o", output, source, stderr=subprocess.PIPE)
    complaint = compiler.communicate()[1]
    assert compiler.returncode == 0, complaint
    return output.read_bytes()


def faults(source, folder):
    thumb, xtensa = (compiled(source, name, folder) for name in ("armv6m", "xtensawin"))
    for literal in THUMB_LITERAL.findall(THUMB_WRONG_CALL.sub(b"", thumb)):
        yield (
            f"wide literal {int.from_bytes(literal, 'little'):#x}: a number, or its negative, must"
            " fit in 16 bits, or be 8 bits shifted. Cut a wide mask from w[_LARGEST]"
        )
    for distance in THUMB_FAR_JUMP.findall(thumb):
        yield (
            f"far jump of {int.from_bytes(distance, 'little', signed=True)} bytes: a loop, a branch"
            " or what follows a `return` must stay under 2,048. Move a part to another kernel"
        )
    for access, pattern in ("store", XTENSA_STORE), ("load", XTENSA_LOAD):
        for _ in pattern.finditer(xtensa):
            yield f"{access} at a constant index outside 0 to 255: put the index in a local"


@pytest.mark.parametrize("name", KERNEL_FILES)
def test_kernels_hold_nothing_that_a_board_would_run_wrongly(name, tmp_path):
    assert list(faults(ROOT / name, tmp_path)) == []


def test_nor_do_they_once_the_build_has_joined_modules(tmp_path):
    """That moves their names to later slots, which can take longer instructions."""
    found = {}
    for name, module in Code().joined.items():
        if KERNEL.search(module.text):
            (tmp_path / "joined.py").write_text(module.text, encoding="utf-8")
            found[name] = list(faults(tmp_path / "joined.py", tmp_path))
    assert found
    assert found == dict.fromkeys(found, [])


def test_the_kernels_are_found():
    assert len(KERNEL_FILES) >= 10


def kernel_faults(body, folder):
    source = folder / "kernel.py"
    source.write_text(
        "@micropython.viper\n"
        f"def kernel(m: ptr8, x: int, h: ptr16, w: ptr32) -> int:\n    {body}\n    return x\n"
    )
    return list(faults(source, folder))


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("m[256] = x", "store"),
        ("h[5000] = 1", "store"),
        ("w[300] = x", "store"),
        ("m[-1] = x", "store"),
        ("x = w[256]", "load"),
        ("x = h[5000]", "load"),
        ("x = h[-1]", "load"),
        ("x &= 0x3FFFFFFF", "wide literal 0x3fffffff"),
        ("x &= ~(1 << 29)", "wide literal 0xdfffffff"),
        ("x *= 65537 + 256", "wide literal 0x10101"),
        ("x += 0x10001", "wide literal 0x10001"),
        ("x += 0x40004", "wide literal 0x40004"),
        ("while x:\n" + "        x = m[x] + h[x] + w[x]\n" * 70, "far jump"),
    ],
)
def test_an_offender_is_caught(body, fault, tmp_path):
    found = kernel_faults(body, tmp_path)
    assert found
    assert all(each.startswith(fault) for each in found)


@pytest.mark.parametrize(
    "body", ["w[255] = x", "x = m[300]", "w[300] += x", "x &= 0xFFFF", "x &= -1 << 24", "x += x"]
)
def test_sound_code_passes(body, tmp_path):
    assert kernel_faults(body, tmp_path) == []
