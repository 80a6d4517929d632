"""Nesting to values. Programs import Extractor, extract and unload from htmlparse_mp."""

import sys


class Unreadable(Exception):
    """Private: one value failed. The message says what was seen and the cure, but no field name."""


def _unload(ending: str) -> None:
    """Forget the modules whose names end so. Each is freed with the last object that uses it."""
    # One at a time, since a full heap has no room for a list of them.
    while sys.implementation.name == "micropython" and (name := _next_to_go(ending)):
        module = sys.modules.pop(name, None)
        globals().pop(name[len(__name__) + 1 :], None)
        # Nothing needs these any more, yet one stale pointer would keep them all through a page.
        if module and name.endswith("_spec"):
            module.__dict__.clear()


def _next_to_go(ending: str) -> "str | None":
    for name in sys.modules:
        if name.startswith("htmlparse_fields.") and name.endswith(ending):
            # A module with a kernel stays, since an ESP32 never frees machine code.
            if not hasattr(sys.modules.get(name), "micropython"):
                return name
    return None
