"""Which modules come with which, and the heap that they take as they are built for a board."""

import ast
import functools
import io
import re
import socket
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import Path

from .._build import board_modules
from .._mpy import Compiled, take_stock
from .._project import is_desktop_only
from ._layout import Layout

_PACKAGES = ("gateway", "htmlparse_mp", "htmlparse_core", "htmlparse_fields", "htmlparse_http")
_FIRMWARE_MODULES = "array binascii builtins errno gc hashlib io json select struct time".split()


class Code:
    """Sets of modules go by the names of their sources, which a build may join."""

    def __init__(self, architecture: str, layout: Layout, frozen: bool) -> None:
        self._layout = layout
        self._frozen = frozen
        self._sizes: dict[str, int] = {}
        self._built = board_modules(architecture)
        self._holders = {source: name for name, it in self._built.items() for source in it.sources}

    def size(self, modules: Iterable[str]) -> int:
        """Frozen code stays in flash, but not the globals, classes and functions that it makes."""
        return sum(self._size_of(name, stock) for name, stock in self._stocks(modules).items())

    def _size_of(self, name: str, stock: Compiled) -> int:
        if name not in self._sizes:
            namespace = self._layout.namespace(list(map(import_module, self._built[name].sources)))
            self._sizes[name] = namespace + (0 if self._frozen else self._layout.code(stock))
        return self._sizes[name]

    def machine_code(self, modules: Iterable[str]) -> int:
        sizes = (size for stock in self._stocks(modules).values() for size in stock.machine_code)
        return 0 if self._frozen else sum(map(self._layout.blocks, sizes))

    def with_kernels(self, modules: Iterable[str]) -> set[str]:
        return {name for name, stock in self._stocks(modules).items() if stock.machine_code}

    def names(self, modules: Iterable[str], hooks: list[Compiled]) -> int:
        stocks = {} if self._frozen else self._stocks(modules)
        spelt = {name for stock in (*stocks.values(), *hooks) for name in stock.names}
        return self._layout.names(spelt - _names_in_firmware(), stocks)

    def interned(self, modules: Iterable[str]) -> set[bytes]:
        """The names that exist once these are loaded, and those of all modules."""
        spelt = (stock.names for stock in self._stocks(modules).values())
        return _names_in_firmware().union(map(str.encode, self._holders), *spelt)

    def _stocks(self, modules: Iterable[str]) -> dict[str, Compiled]:
        holders = {self._holders[name] for name in modules}
        return {name: _take_stock(self._built[name].mpy) for name in holders}


_take_stock = functools.cache(take_stock)


@functools.cache
def _names_in_firmware() -> set[bytes]:
    """These take no heap. Those of CPython's that the project uses are MicroPython's too."""
    modules = [import_module(name) for name in _FIRMWARE_MODULES]
    types = (bytes, dict, int, list, set, str, io.BytesIO, re.Match, re.Pattern, socket.socket)
    names = {*_FIRMWARE_MODULES, *(name for it in (*modules, *types) for name in dir(it))}
    return {name.encode() for name in names}


def with_imports(modules: Iterable[str]) -> set[str]:
    """Those of the modules that are the project's, and all that loading them loads."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in found and _is_ours(name):
            found.add(name)
            waiting += [name.rpartition(".")[0], *_imports(name)]
    return found


def imports_of_hook(path: Path) -> list[str]:
    return list(_named_in(ast.parse(path.read_bytes()).body, ""))


@functools.cache
def _is_ours(name: str) -> bool:
    if name.partition(".")[0] not in _PACKAGES or is_desktop_only(name):
        return False
    try:
        return find_spec(name) is not None
    except ModuleNotFoundError:  # `from module import name`
        return False


def _source(name: str) -> Path:
    spec = find_spec(name)
    assert spec and spec.origin, name
    return Path(spec.origin)


@functools.cache
def _imports(name: str) -> list[str]:
    source = _source(name)
    package = name if source.stem == "__init__" else name.rpartition(".")[0]
    return list(_named_in(ast.parse(source.read_bytes()).body, package))


def _named_in(statements: list[ast.stmt], package: str) -> Iterator[str]:
    """What the statements may import, outside functions and the `if False` that serves types."""
    for statement in statements:
        match statement:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level) if package or not level:
                origin = resolve_name("." * level + (module or ""), package)
                yield from (origin, *(f"{origin}.{alias.name}" for alias in names))
            case ast.If(test=test, body=body, orelse=other) if not isinstance(test, ast.Constant):
                yield from _named_in(body + other, package)
