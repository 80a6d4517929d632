"""Build the interpreter in port/ for a processor, and give the command that runs it."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from installing import InstallError, fingerprint, once, run

from emulators import downloads

_PORT = Path(__file__).parent / "port"


class _Processor(NamedTuple):
    qemu: str
    cpu: str
    compiler: str


_PROCESSORS = {
    "xtensawin": _Processor("qemu-xtensa", "dc233c", "xtensa-lx106"),
    "rv32imc": _Processor("qemu-riscv32", "rv32i,m=true,c=true", "riscv64-unknown-elf"),
    "armv7emsp": _Processor("qemu-arm", "cortex-m33", "arm-none-eabi"),
}
ARCHITECTURES = tuple(_PROCESSORS)


def command(architecture: str) -> list[str]:
    """To be followed by the options in port/main.c, a script, and its arguments."""
    processor = _PROCESSORS[architecture]
    folder = downloads.FOLDER / f"interpreters/{architecture}-{fingerprint(_PORT)}"
    once(folder, lambda _: _build(architecture, folder))
    qemu = downloads.qemu() / processor.qemu
    return [str(qemu), "-cpu", processor.cpu, str(folder / "micropython")]


def _build(architecture: str, folder: Path) -> None:
    if " " in str(folder):
        raise InstallError(f"make cannot build in {folder}, since that has a space in it.")
    shutil.rmtree(folder, ignore_errors=True)
    variables = {
        "ARCH": architecture,
        "BUILD": folder,
        "COMPILER": downloads.compiler(_PROCESSORS[architecture].compiler),
        "SOURCE": downloads.micropython(),
        "MICROPY_GIT_TAG": downloads.MICROPYTHON_VERSION,  # Or git would give this project's.
    }
    settings = [f"{name}={value}" for name, value in variables.items()]
    run("make", f"--jobs={os.cpu_count()}", "-C", _PORT, *settings)
