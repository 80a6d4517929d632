"""How many bytes of heap MicroPython takes for code and for objects."""

import gc
from array import array
from collections.abc import Container, Iterable
from types import FunctionType, MethodType, ModuleType
from typing import Any
from unittest.mock import NonCallableMock

from .._build.joining import KNOWN_TO_COMPILER
from .._mpy import Compiled

_TABLE_SIZES = (0, 2, 4, 6, 8, 10, 12, 17, 23, 29, 37, 47, 59, 73, 97, 127, 167, 223, 293, 389)
_LONGEST_SMALL_INT = 30  # bits
_FIRST_NAME_POOL = 20  # entries; each further pool has twice as many
_CLASS_WORDS = 16


class Layout:
    """The heap is handed out in blocks of four words. Most objects are a block and their data."""

    def __init__(self, word: int) -> None:
        self.word = word
        self._block = 4 * word

    def blocks(self, size: int) -> int:
        return -(-size // self._block) * self._block

    def names(self, names: set[bytes], modules: Iterable[str]) -> int:
        """Interned strings: their letters, and a pointer, a hash and a length for each."""
        names = names | {f"/lib/{module}.mpy".encode() for module in modules}
        entries, pool = 0, _FIRST_NAME_POOL
        while entries < len(names):
            entries, pool = entries + pool, pool * 2
        return sum(len(name) + 1 for name in names) + entries * (self.word + 3)

    def code(self, module: Compiled) -> int:
        """Bytecode and constants. The module's own statements, which come first, run once."""
        names, constants = module.slots
        return (
            self.blocks(2 * names + self.word * constants)
            + sum(map(self._text, module.texts))
            + sum(self._words(2 + length) for length in module.tuples)
            + sum(map(self.blocks, module.bytecode[1:]))
        )

    def namespace(self, sources: list[ModuleType]) -> int:
        """What running the module that these are joined into leaves behind."""
        members = {
            name: value
            for source in sources
            for name, value in vars(source).items()
            # The compiler folds private constants away.
            if not name.startswith("__") and not (name.startswith("_") and name.isupper())
            if name not in KNOWN_TO_COMPILER
            if not (isinstance(value, ModuleType) and _gains_modules(source))
        }
        names = [source.__name__ for source in sources]
        own = [it for it in members.values() if getattr(it, "__module__", "") in names]
        size = 2 * self._block + self._table(len(members) + 2)
        for member in own:
            if isinstance(member, type):
                attributes = [it for name, it in vars(member).items() if _is_written(name, it)]
                size += self._words(_CLASS_WORDS) + self._block + self._table(len(attributes) + 2)
                size += sum(map(self._definition, attributes))
            else:
                size += self._definition(member)
        return size

    def objects(self, root: object, interned: Container[bytes] = ()) -> int:
        """All that can be reached from `root`, short of code. An interned str takes nothing."""
        size, seen, waiting = 0, set(), [root]
        while waiting:
            item = waiting.pop()
            if id(item) not in seen and not (isinstance(item, str) and item.encode() in interned):
                seen.add(id(item))
                own, parts = self._object(item)
                size += own
                waiting += parts
        return size

    def _object(self, item: Any) -> tuple[int, list[Any]]:
        block = self._block
        if item is None or isinstance(item, (type, ModuleType, NonCallableMock)):
            return 0, []
        if isinstance(item, int):
            return 2 * block * (item.bit_length() > _LONGEST_SMALL_INT), []
        if isinstance(item, (str, bytes)):
            return self._text(len(item.encode() if isinstance(item, str) else item)), []
        if isinstance(item, (bytearray, array)):
            return block + self.blocks(memoryview(item).nbytes), []
        if isinstance(item, memoryview):
            return block, [item.obj]
        if isinstance(item, tuple):
            return self._words(2 + len(item)), list(item)
        if isinstance(item, (list, set)):
            return block + self._words(max(len(item), 4)), list(item)
        if isinstance(item, dict):
            return block + self._table(len(item)), [*item, *item.values()]
        if isinstance(item, FunctionType):
            cells = gc.get_referents(*item.__closure__ or ())
            return (block * (2 + len(cells)) if cells else 0), cells
        if isinstance(item, MethodType):
            return block, [item.__self__]
        attributes = getattr(item, "__dict__", {})
        return block + self._table(len(attributes)), list(attributes.values())

    def _definition(self, member: object) -> int:
        if isinstance(member, FunctionType):
            return self._words(4 + len(member.__defaults__ or ()))
        return 2 * self._block if isinstance(member, (property, staticmethod)) else 0

    def _words(self, count: int) -> int:
        return self.blocks(count * self.word)

    def _text(self, length: int) -> int:
        return self._block + self.blocks(length + 1)

    def _table(self, entries: int) -> int:
        slots = next((size for size in _TABLE_SIZES if size >= entries), entries * 4 // 3)
        return self._words(2 * slots)


def _gains_modules(module: ModuleType) -> bool:
    """Which of them it holds here says nothing about a board."""
    return "__path__" in vars(module) or "__getattr__" in vars(module)


def _is_written(name: str, value: object) -> bool:
    """CPython adds `__doc__` and the like to every class."""
    return isinstance(value, FunctionType) or not name.startswith("__")
