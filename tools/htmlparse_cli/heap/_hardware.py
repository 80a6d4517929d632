"""Let the gateway and its hooks be built on the desktop."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import MagicMock, patch


@contextmanager
def without_hardware() -> Iterator[None]:
    """Stand in for the modules of a board's firmware, which the gateway and hooks import."""
    names = ("umqtt", "umqtt.simple", "tls", "network", "micropython", "esp32", "rp2", "vfs")
    modules = {name: MagicMock(__name__=name) for name in names}
    modules["machine"] = MagicMock(unique_id=lambda: bytes(8))
    collector: dict[str, Any] = {
        "threshold": lambda *_: -1,
        "mem_free": lambda: 0,
        "mem_alloc": lambda: 0,
        "collect": lambda: 0,
    }
    # Not patch.dict, which would also forget the modules that are imported meanwhile.
    real = {name: sys.modules[name] for name in modules if name in sys.modules}
    sys.modules.update(modules)
    try:
        with patch.multiple(gc, create=True, **collector):
            yield
    finally:
        for name in modules:
            sys.modules.pop(name, None)
        sys.modules.update(real)
