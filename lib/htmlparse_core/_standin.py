"""Viper as plain Python, for CPython. This file does not go on a board.

A pointer is a memoryview, which refuses an index past its end and a value too wide for it. With
HTMLPARSE_CHECK_POINTERS=1 in the environment, as in the tests, slower pointers also refuse a
negative index, a misaligned buffer, and a word that would not be the same on 32 and 64 bits.
"""

import ctypes
import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])

_CHECKED = os.environ.get("HTMLPARSE_CHECK_POINTERS") == "1"
_SMALL_INT_LIMIT = 1 << 30


class _CheckedPointer:
    def __init__(self, view: memoryview) -> None:
        if view.itemsize > 1 and len(view) and not view.readonly:
            if ctypes.addressof(ctypes.c_char.from_buffer(view)) % view.itemsize:
                raise BufferError(f"misaligned {8 * view.itemsize}-bit pointer")
        self.view = view

    def __getitem__(self, index: int) -> int:
        if index < 0:
            raise IndexError(f"load from index {index}")
        return self.view[index]

    def __setitem__(self, index: int, value: int) -> None:
        if index < 0:
            raise IndexError(f"store to index {index}")
        if not 0 <= value < _SMALL_INT_LIMIT:
            raise OverflowError(f"store of {value}")
        self.view[index] = value


def _pointer_type(code: Any) -> Callable[[Any], Any]:
    def cast(target: Any) -> Any:
        if isinstance(target, _CheckedPointer):
            target = target.view
        view = memoryview(target).cast("B").cast(code)
        return _CheckedPointer(view) if _CHECKED else view

    return cast


if TYPE_CHECKING:

    class ptr8:
        def __init__(self, target: object) -> None: ...
        def __getitem__(self, index: int) -> int: ...
        def __setitem__(self, index: int, value: int) -> None: ...

    ptr16 = ptr8
    ptr32 = ptr8
else:
    ptr8, ptr16, ptr32 = _pointer_type("B"), _pointer_type("H"), _pointer_type("i")


class micropython:
    @staticmethod
    def viper(kernel: _Kernel) -> Callable[..., Any]:
        """Unchecked, arguments are not cast: pass buffers whose items have the pointer's width."""
        if not _CHECKED:
            return kernel
        code = kernel.__code__
        types = [kernel.__annotations__.get(name) for name in code.co_varnames[: code.co_argcount]]

        @functools.wraps(kernel)
        def checked(*arguments: Any) -> Any:
            pairs = zip(types, arguments, strict=True)
            return kernel(*[t(value) if t in (ptr8, ptr16, ptr32) else value for t, value in pairs])

        return checked


def const(value: int) -> int:
    return value


def byte_view(words: Any) -> memoryview:
    return memoryview(words).cast("B")
