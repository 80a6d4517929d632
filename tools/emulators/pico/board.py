"""The board: an RP2040 with its flash, USB port, network and watchdog."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rp2040py.device.bootrom import BOOTROM_B1
from rp2040py.external.bootsel_button import BootselButton
from rp2040py.simulator import Simulator

from . import network
from .memory_map import FLASH, FLASH_END, RAM, RAM_END, ROM_END
from .processor import FastProcessor
from .serial import Serial
from .storage import PLACE_IN_FLASH, Storage
from .watchdog import Watchdog

_NANOS_PER_CYCLE = 8  # 125 MHz
_LR, _PC = 14, 15


class Crash(Exception):
    """The board faulted, or hangs."""


class _Silence:
    """A logger. rp2040py warns of every register that it does not model."""

    def debug(self, *_: object) -> None:
        pass

    info = warning = error = debug


class Pico:
    """`async with Pico(firmware) as pico:` runs it, whenever the event loop runs."""

    def __init__(self, firmware: Path, storage: Storage | None = None) -> None:
        self.resets: list[str] = []  # What caused each.
        self._fault: str | None = None
        self._simulator: Any = Simulator()
        self._simulator.bind_loop()
        chip = self._chip = self._simulator.rp2040
        chip.logger = _Silence()
        chip.load_bootrom(BOOTROM_B1)
        BootselButton().attach(chip)
        self._load_flash(firmware, storage)
        # Writing to flash through its SPI controller would take most of `make flash`'s time.
        self._traps = {
            self._symbols["flash_range_erase"]: self._erase_flash,
            self._symbols["flash_range_program"]: self._program_flash,
        }
        self.processor = FastProcessor(chip, self._traps)
        self.serial = Serial(chip.usb_ctrl)
        self.network = chip.peripherals[network.ADDRESS >> 12] = network.NetworkCard(chip)
        self.watchdog = Watchdog(chip.watchdog, lambda: self.now)
        chip.watchdog.on_watchdog_trigger = self._reset

    async def __aenter__(self) -> "Pico":
        self._chip.core.pc = FLASH
        self._simulator.stopped = False
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._simulator.stopped = True
        self.network.disconnect()
        self.serial.close()
        await self._task

    @property
    def now(self) -> float:
        """Emulated seconds since power-on."""
        return float(self._simulator.clock.nanos / 1e9)

    @property
    def busy(self) -> float:
        """Those of them in which the processor did not sleep."""
        return float(self._chip.core.cycles * _NANOS_PER_CYCLE / 1e9)

    def storage(self) -> Storage:
        return Storage(bytes(self._chip.flash[PLACE_IN_FLASH]))

    async def until(self, condition: Callable[[], object], seconds: float) -> None:
        """Wait for `condition()`, for at most so many emulated seconds."""
        deadline = self.now + seconds
        while not condition():
            if self._task.done():
                self._task.result()
                raise Crash(self._fault or f"stopped {self._where()}")
            if self.now > deadline:
                raise Crash(f"no answer for {seconds} s, {self._where()}")
            await asyncio.sleep(0.005)

    async def execute(self, code: str, seconds: float = 60) -> str:
        """Run Python on a fresh interpreter, and give what it printed."""
        await self.until(lambda: self.serial.connected, 10)
        raw_prompt = b"exit\r\n>"
        await self._type(b"\r\x03\x01", raw_prompt, 10)
        await self._type(b"\x04", raw_prompt, 10)  # A soft reset.
        await self._type(code.encode() + b"\x04", b"\x04>", seconds)
        answer = self.serial.received.removeprefix(b"OK").decode(errors="replace")
        printed, traceback, _ = answer.rsplit("\x04", 2)
        if traceback:
            raise Crash(traceback.strip())
        return printed

    async def _type(self, keys: bytes, awaited: bytes, seconds: float) -> None:
        self.serial.received.clear()
        self.serial.unsent += keys
        await self.until(lambda: self.serial.received.endswith(awaited), seconds)

    def _load_flash(self, firmware: Path, storage: Storage | None) -> None:
        code = (firmware / "firmware.bin").read_bytes()
        if len(code) > PLACE_IN_FLASH.start:
            raise Crash("the firmware overlaps the file system")
        self._chip.flash[: len(code)] = code
        if storage:
            self._chip.flash[PLACE_IN_FLASH] = storage.image
        lines = map(str.split, (firmware / "symbols.txt").read_text().splitlines())
        self._symbols = {name: int(address, 16) for address, _, name in lines}

    def _erase_flash(self, offset: int, length: int, _: int, /) -> None:
        self._chip.flash[offset : offset + length] = b"\xff" * length

    def _program_flash(self, offset: int, source: int, length: int, /) -> None:
        chip = self._chip
        memory, start = (chip.sram, source - RAM) if source >= RAM else (chip.flash, source - FLASH)
        chip.flash[offset : offset + length] = bytes(memory[start : start + length])

    def _reset(self) -> None:
        self.resets.append("the watchdog" if self.watchdog.timed_out else "machine.reset()")
        self.serial.disconnect()
        self.processor.reset()
        self.watchdog.reset()
        self._chip.enter_reset(from_watchdog=True)
        self._chip.leave_reset()

    def _where(self) -> str:
        pc = self._chip.core.pc
        before = [(address, name) for name, address in self._symbols.items() if address <= pc]
        return f"at {pc:#x}" + (f" in {max(before)[1]}" if FLASH <= pc < FLASH_END else "")

    def _halt(self, reason: str) -> None:
        self._fault = f"{reason} {self._where()}"
        self._simulator.stopped = True

    async def _run(self) -> None:
        while not self._simulator.stopped:
            await asyncio.sleep(self._run_slice())

    def _run_slice(self) -> float:
        """Gives the seconds to sleep, so that idle time does not run far ahead of the servers."""
        core, clock, serial = self._chip.core, self._simulator.clock, self.serial
        idle_nanos = 0.0
        end = time.monotonic() + 0.01
        while not self._simulator.stopped and time.monotonic() < end:
            if serial.unsent:
                serial.send_some()
            nanos = min(clock.nanos_to_next_alarm if clock.has_scheduled_alarm else 1e6, 1e6)
            if core.waiting:
                clock.tick(nanos)
                idle_nanos += nanos
                if idle_nanos >= 4e6:
                    return 0.002
            elif core.interrupts_updated or self._run_fast(nanos):
                self._step()
        return 0

    def _run_fast(self, nanos: float) -> bool:
        """Gives whether the next instruction is one for _step."""
        resets = len(self.resets)
        cycles = self.processor.run(int(nanos / _NANOS_PER_CYCLE) + 1)
        self._simulator.clock.tick(cycles * _NANOS_PER_CYCLE)
        return self.processor.declined and len(self.resets) == resets

    def _step(self) -> None:
        core = self._chip.core
        registers = core.registers
        pc = registers[_PC]
        if self.processor.unaligned:
            self._halt("unaligned access (a HardFault on the chip)")
        elif ROM_END <= pc < FLASH or FLASH_END <= pc < RAM or pc >= RAM_END:
            self._halt("wild jump")
        elif pc in self._traps:
            self._traps[pc](registers[0], registers[1], registers[2])
            registers[_PC] = registers[_LR] & ~1
        else:
            self._simulator.clock.tick(core.execute_instruction() * _NANOS_PER_CYCLE)
