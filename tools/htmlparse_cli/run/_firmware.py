"""What the gateway and its hooks expect of MicroPython, made from CPython's library."""

import gc
import hashlib
import platform
import sys
import time
from importlib import import_module
from pathlib import Path
from types import ModuleType

from htmlparse_http import _cpython

from . import _tls

# MicroPython also has these with a `u` in front, and older hooks use those names.
_WITH_OLD_NAME = "binascii collections errno hashlib io json os random re struct time".split()


def provide_firmware(config: Path) -> None:
    """For the rest of this process. As on the unix port, there is no watchdog and no Wi-Fi."""
    _add_module("micropython", const=_cpython.const, native=lambda function: function)
    sys.modules["tls"] = _tls
    if sys.platform == "win32":  # Elsewhere the gateway tells computers apart by files in /etc.
        digest = hashlib.sha256(ascii((platform.node(), str(config.resolve()))).encode()).digest()
        _add_module("machine", unique_id=lambda: digest[:6])
    else:
        _add_module("machine")
    vars(time).update(
        sleep_ms=lambda milliseconds: time.sleep(milliseconds / 1000),
        ticks_ms=_cpython.ticks_ms,
        ticks_diff=_cpython.ticks_diff,
        ticks_add=lambda ticks, more: ticks + more,
    )
    vars(gc).update(mem_free=lambda: None)  # CPython's heap has no size
    for name in _WITH_OLD_NAME:
        sys.modules[f"u{name}"] = import_module(name)


def _add_module(name: str, **members: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)
