"""Runs most instructions in fast_cpu.c, since rp2040py alone would take hours."""

import ctypes
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from installing import fingerprint, once, run

from emulators import downloads

from .memory_map import RAM_END

_SOURCE = Path(__file__).parent / "fast_cpu.c"


class _Shared(ctypes.Structure):
    """`shared` in fast_cpu.c."""

    _fields_ = [
        *((name, ctypes.c_void_p) for name in ("registers", "ram", "flash", "rom", "usb_ram")),
        ("micros", ctypes.c_double),
        ("traps", ctypes.c_uint32 * 2),
        *((name, ctypes.c_uint32) for name in ("n", "z", "c", "v", "masked", "interrupt_pending")),
        *((name, ctypes.c_uint32) for name in ("event", "lowest_sp", "declined", "unaligned")),
    ]


def library() -> Path:
    return once(
        downloads.FOLDER / f"pico/fast_cpu-{fingerprint(_SOURCE)}.so",
        lambda path: run("gcc", "-O2", "-shared", "-fPIC", _SOURCE, "-o", path),
    )


class FastProcessor:
    """Stops before the two addresses in `traps`. A process can run only one at a time."""

    def __init__(self, chip: Any, traps: Iterable[int]) -> None:
        self._chip = chip
        self._code = ctypes.PyDLL(str(library()))
        self._code.sio_read.restype = ctypes.c_uint32
        shared = self._shared = _Shared.in_dll(self._code, "shared")
        memories = (chip.core.registers, chip.sram, chip.flash, chip.bootrom, chip.usb_dpram)
        shared.registers, shared.ram, shared.flash, shared.rom, shared.usb_ram = (
            ctypes.addressof(ctypes.c_char.from_buffer(memoryview(memory))) for memory in memories
        )
        shared.traps[:] = list(traps)
        shared.unaligned = 0
        self._slow_read, self._slow_write = chip.sio.read_uint32, chip.sio.write_uint32
        chip.sio.read_uint32, chip.sio.write_uint32 = self._read_sio, self._write_sio
        self.reset()

    @property
    def peak_stack(self) -> int:
        """Bytes since the last reset, not counting interrupts."""
        return int(RAM_END - self._shared.lowest_sp)

    @property
    def declined(self) -> bool:
        """Whether the next instruction is one for rp2040py."""
        return bool(self._shared.declined)

    @property
    def unaligned(self) -> bool:
        """Whether a real chip would fault on the next instruction."""
        return bool(self._shared.unaligned)

    def reset(self) -> None:
        self._code.sio_reset()
        self._shared.lowest_sp = RAM_END

    def run(self, most_cycles: int) -> int:
        """Gives the cycles that it ran for."""
        core, shared = self._chip.core, self._shared
        shared.n, shared.z, shared.c, shared.v = core.n, core.z, core.c, core.v
        shared.masked = core.pm
        shared.interrupt_pending = bool(
            core.pending_interrupts & core.enabled_interrupts
            or core.pending_pend_sv
            or core.pending_systick
        )
        shared.micros = self._chip.timer._micros()
        lowest_sp = shared.lowest_sp
        cycles: int = self._code.run(most_cycles)
        if core.ipsr:
            shared.lowest_sp = lowest_sp
        core.n, core.z, core.c, core.v = shared.n, shared.z, shared.c, shared.v
        core.pm = shared.masked
        if shared.event:
            core.event_registered = True
        core.cycles += cycles
        return cycles

    def _read_sio(self, offset: int) -> Any:
        if self._code.sio_owns(offset):
            return self._code.sio_read(offset)
        return self._slow_read(offset)

    def _write_sio(self, offset: int, value: int) -> None:
        if self._code.sio_owns(offset):
            self._code.sio_write(offset, ctypes.c_uint32(value))
        else:
            self._slow_write(offset, value)
