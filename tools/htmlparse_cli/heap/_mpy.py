"""Compile a module with mpy-cross, and take stock of the .mpy file (format 6)."""

import io
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import mpy_cross

from .._errors import UserError

_STR, _BYTES, _TUPLE = 5, 6, 10
_NUMBERS_AFTER_CODE = (0, 1, 1, 3)  # for bytecode, native Python, viper and assembler


@dataclass
class Compiled:
    names: list[bytes] = field(default_factory=list)  # less those that all firmware has
    slots: tuple[int, int] = (0, 0)  # in its tables of names and of constants
    texts: list[int] = field(default_factory=list)  # the lengths of str and bytes constants
    tuples: list[int] = field(default_factory=list)
    bytecode: list[int] = field(default_factory=list)  # the size of each function
    machine_code: list[int] = field(default_factory=list)


def compile_module(source: Path, architecture: str) -> Compiled:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "module.mpy")
        name = f"{source.parent.name}/{source.name}"
        arguments = (f"-march={architecture}", "-s", name, "-o", output, source.resolve())
        compiler = mpy_cross.run(*arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        complaint = compiler.communicate()[0].decode(errors="replace").strip().splitlines()
        if compiler.returncode:
            reason = " ".join(line.strip() for line in complaint[-2:])
            raise UserError(f"MicroPython cannot compile {source} for {architecture}: {reason}")
        return _Reader(output.read_bytes()).module


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._file = io.BytesIO(data[4:])
        self.module = Compiled(slots=(self._number(), self._number()))
        names, constants = self.module.slots
        for _ in range(names):
            header = self._number()
            if not header & 1:
                self.module.names.append(self._file.read((header >> 1) + 1)[:-1])
        for _ in range(constants):
            self._constant()
        self._function()

    def _number(self) -> int:
        value = 0
        while (byte := self._file.read(1)[0]) & 0x80:
            value = value << 7 | byte & 0x7F
        return value << 7 | byte

    def _constant(self) -> None:
        kind = self._file.read(1)[0]
        if kind == _TUPLE:
            length = self._number()
            self.module.tuples.append(length)
            for _ in range(length):
                self._constant()
        elif kind in (_STR, _BYTES):
            self.module.texts.append(len(self._file.read(self._number() + 1)) - 1)
        elif kind > _BYTES:
            self._file.read(self._number())

    def _function(self) -> None:
        header = self._number()
        kind, has_children, size = header & 3, header & 4, header >> 3
        self._file.read(size)
        (self.module.machine_code if kind else self.module.bytecode).append(size)
        for _ in range(_NUMBERS_AFTER_CODE[kind]):
            self._number()
        for _ in range(self._number() if has_children else 0):
            self._function()
