"""Load modules, and take them off the heap.

MicroPython frees a module that is dropped along with the last object that uses its code.
"""

import sys

if False:
    from collections.abc import Container
    from typing import Any


def load(name: str) -> "Any":
    """The module with this dotted name."""
    return sys.modules.get(name) or __import__(name, None, None, ("__name__",))


def drop_modules(prefix: str, kept: "Container[str]" = (), empty: bool = False) -> None:
    """Forget the modules whose dotted names start with `prefix`, unless they are in `kept`.

    The collector takes any word on the stack for a pointer, so a stale one can keep a whole
    module. `empty` rules that out, and is for code that no object will call again.

    This allocates nothing, so it works in a full heap. On CPython it does nothing.
    """
    while sys.implementation.name == "micropython" and (name := _next_to_go(prefix, kept)):
        module = sys.modules.pop(name, None)  # None where a MemoryError has cut its import short
        if module:
            _leave_package(name, module)
            if empty:
                module.__dict__.clear()


def _next_to_go(prefix: str, kept: "Container[str]") -> "str | None":
    for name in sys.modules:
        if name.startswith(prefix) and name not in kept:
            module = sys.modules.get(name)
            # A package leads to the modules that stay. A module with a kernel stays, since an
            # ESP32 never frees machine code.
            if not (module and ("__path__" in module.__dict__ or "micropython" in module.__dict__)):
                return name
    return None


def _leave_package(name: str, module: object) -> None:
    for package_name in sys.modules:
        package = name.startswith(package_name) and sys.modules.get(package_name)
        for member in package.__dict__ if package else ():
            if package.__dict__[member] is module:
                return delattr(package, member)
