"""Compile a module with mpy-cross, and read and edit the .mpy file (format 6)."""

import io
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ._errors import UserError

_HEADER = 4  # bytes
_LONGEST_NAME = 255
_STR, _BYTES, _TUPLE = 5, 6, 10
_NUMBERS_AFTER_CODE = (0, 1, 1, 3)  # for bytecode, native Python, viper and assembler


@dataclass
class Compiled:
    names: list[bytes] = field(default_factory=list)  # less those that all firmware has
    slots: tuple[int, int] = (0, 0)  # in its tables of names and of constants
    texts: list[int] = field(default_factory=list)  # the lengths of constants that are no names
    tuples: list[int] = field(default_factory=list)
    bytecode: list[int] = field(default_factory=list)  # the size of each function
    machine_code: list[int] = field(default_factory=list)


def compile_module(source: Path, name: str, architecture: str) -> bytes:
    """The .mpy form of a module, which tracebacks will call `name`."""
    return compile_text(source.read_bytes(), name, architecture, lambda line: (source, line))


def compile_text(
    text: str | bytes,
    name: str,
    architecture: str,
    place: Callable[[int], tuple[Path, int]] | None = None,
) -> bytes:
    """`place` gives the file and line that a line of the text came from."""
    try:
        import mpy_cross  # not above: firmware/manifest.py runs in a Python that may lack it
    except ImportError:
        raise UserError(
            "this needs mpy-cross, which is not installed. It is not made for a Raspberry Pi Zero"
            " or 1: htmlparse run works there, but do this on another computer"
        ) from None

    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "module.py"), Path(scratch, "module.mpy")
        source.write_bytes(text.encode() if isinstance(text, str) else text)
        # -O3 leaves out line numbers, which take heap. Users' hooks are better off with them.
        level = "-O3" if name.startswith(("htmlparse", "gateway")) else "-O0"
        # On Windows it cannot open a path outside the system's code page, as a user's name may be.
        arguments = (f"-march={architecture}", level, "-s", name, "-o", output.name, source.name)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        compiler = mpy_cross.run(*arguments, cwd=scratch, **pipes)
        complaint = compiler.communicate()[0].decode(errors="replace").strip()
        if not compiler.returncode:
            return output.read_bytes()
    where = name
    if place and (line := re.search(r'", line (\d+)', complaint)):
        where = "{}, line {},".format(*place(int(line[1])))
    reason = complaint.rpartition("\n")[2].strip()
    raise UserError(f"MicroPython cannot compile {where} for {architecture}: {reason}")


def numbers_for(compiled: bytes, names: set[str]) -> dict[str, str]:
    """`_1`, `_2`... for those of the names that the module has."""
    found = sorted(names.intersection(name.decode() for name in take_stock(compiled).names))
    return {name: f"_{number}" for number, name in enumerate(found, 1)}


def numbered(compiled: bytes, numbers: dict[str, str]) -> bytes:
    """The module with numbers for these names. Code refers to a name only by its slot."""
    parts: list[bytes] = []
    done = 0
    for name, end in _Reader(compiled).ends_of_names.items():
        if number := numbers.get(name.decode()):
            parts.append(compiled[done : end - len(_entry(name))] + _entry(number.encode()))
            done = end
    return b"".join(parts) + compiled[done:]


def with_texts_as_names(compiled: bytes) -> bytes:
    """The module with its str constants added to its table of names."""
    reader = _Reader(compiled)
    added = [text for text in dict.fromkeys(reader.strs) if len(text) <= _LONGEST_NAME]
    names, constants = reader.module.slots
    counts = _number(names + len(added)) + _number(constants)
    start, end = reader.table_of_names
    table = compiled[start:end] + b"".join(map(_entry, added))
    return compiled[:_HEADER] + counts + table + compiled[end:]


def take_stock(compiled: bytes) -> Compiled:
    return _Reader(compiled).module


def _entry(name: bytes) -> bytes:
    """In the table of names."""
    return _number(len(name) << 1) + name + b"\0"


def _number(value: int) -> bytes:
    """Seven bits to a byte, the highest first. All but the last have their top bit set."""
    spelt = [value & 0x7F]
    while value := value >> 7:
        spelt.insert(0, value & 0x7F | 0x80)
    return bytes(spelt)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._file = io.BytesIO(data)
        self._file.seek(_HEADER)
        self.ends_of_names: dict[bytes, int] = {}
        self.strs: list[bytes] = []  # the constants that are no names
        self.module = Compiled(slots=(self._number(), self._number()))
        names, constants = self.module.slots
        start = self._file.tell()
        for _ in range(names):
            header = self._number()
            if not header & 1:
                self.module.names.append(self._file.read((header >> 1) + 1)[:-1])
                self.ends_of_names[self.module.names[-1]] = self._file.tell()
        self.table_of_names = start, self._file.tell()
        for _ in range(constants):
            self._constant()
        self._function()
        assert not self._file.read(), "the file has more in it than was understood"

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
            text = self._file.read(self._number() + 1)[:-1]
            if kind == _BYTES or text not in self.ends_of_names:
                self.module.texts.append(len(text))
                self.strs += [text] * (kind == _STR)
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
