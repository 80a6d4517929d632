"""Load code when it is needed, and unload what the plan has no room for.

Loading is slow, so nothing is unloaded where all fits. Otherwise the plan names the first few of
STAGES as `swapped`: each of those is on the heap only while it is at work.
"""

import gc
import struct
import sys

import htmlparse_http
from htmlparse_core._modules import drop_modules

if False:
    from typing import Any

# Those that cost a poll the least time come first. "extractors" is the objects that read a page,
# and "fields" their code.
STAGES = ("upkeep", "extractors", "publishing", "requests", "fields")
# The gateway's own modules in each, as one text, since each str takes heap. The libraries' are in
# `release`.
MODULES = {
    "upkeep": "gateway._hardware gateway._mqtt.broker gateway._mqtt.discovery gateway._mqtt.ghosts"
    " gateway._mqtt.controls gateway._mqtt.dispatch",
    "publishing": "gateway._mqtt.client gateway._json_text gateway._paths gateway._device.totals",
    "requests": "gateway._device.login gateway._device.requests gateway._device.forms"
    " gateway._device.commands gateway._device.acting gateway._device.writing"
    " gateway._device.functions gateway._device.pbkdf2 gateway._device.mistakes",
}
ROOM_FOR_POLL = 3500 * struct.calcsize("P")  # bytes, for its values and its socket
GAPS_PERCENT = 5  # of what is in use; objects never move, so a heap cannot be filled to the brim

swapped: "tuple[str, ...]" = ()
safe_heap = 1 << 29  # until the plan has been read
feed: "Any" = int  # feeds the watchdog
_is_starting = False
_calls = 0  # that have not returned


def start(arguments: "list[str]") -> "Any":
    """The gateway, or None once the reason has been logged. No code for starting stays."""
    global _is_starting
    _is_starting = True
    collect()
    try:
        return load("gateway._start.boot").start(arguments)
    finally:
        _is_starting = False
        drop_start("gateway._start.boot")


def load(name: str) -> "Any":
    """The module with this dotted name."""
    if name not in sys.modules:
        feed()
        __import__(name)
    return sys.modules[name]


def call(module: str, function: str, *arguments: object) -> "Any":
    """Call a function of one of MODULES, and then unload what is swapped."""
    global _calls, swapped
    _calls += 1
    try:
        return getattr(load(module), function)(*arguments)
    except MemoryError:
        swapped = STAGES
        raise
    finally:
        _calls -= 1
        if not _calls:
            release()


def release() -> None:
    """Unload the code of the swapped stages. It allocates nothing, so it works in a full heap."""
    # A MemoryError in an import can leave an entry with no value, which crashes the next import.
    for name in sys.modules:
        if sys.modules.get(name) is None:
            sys.modules.pop(name, None)
    loaded = len(sys.modules)
    for stage in swapped:
        while stage in MODULES and (name := _first_loaded(MODULES[stage])):
            drop_modules(name, (), stage == "upkeep")  # whose code never waits or leaves objects
    if "requests" in swapped:
        htmlparse_http.unload()
    if "fields" in swapped:
        drop_modules("htmlparse_fields.")
    if len(sys.modules) < loaded:
        collect()


def _first_loaded(names: str) -> str:
    for name in sys.modules if sys.implementation.name == "micropython" else ():
        is_ours = name.startswith("gateway.") and name in names
        if is_ours and "__path__" not in sys.modules[name].__dict__:  # a package stays
            return name
    return ""


def swap_all() -> None:
    """Memory has run out, so the plan was wrong: boot.py, a hook or gzip may have taken more."""
    global swapped
    swapped = STAGES
    release()
    collect()


def drop_start(finished: str) -> None:
    """Unload the code for starting. What is still running is freed when it returns."""
    drop_modules(finished, empty=True)  # or a stale pointer would often keep it for good
    for prefix in ("gateway._start.", "gateway._config.", "htmlparse_fields._compile."):
        drop_modules(prefix)
    collect()


def drop_linker() -> None:
    drop_modules("htmlparse_fields._link", empty=True)
    drop_modules("htmlparse_fields._values.shape_builder", empty=True)


def drop_engine() -> None:
    """Once no page's objects are left. A stale pointer would often keep all their code."""
    drop_modules("htmlparse_fields._engine.engine", empty=True)
    drop_modules("htmlparse_fields._engine.field", empty=True)
    drop_modules("htmlparse_fields._locators.", empty=True)


def has_room() -> bool:
    """For a poll. An ESP32 overstates what is free, so there only a no is sure."""
    collect()
    if sys.implementation.name != "micropython":
        return True
    return bool(gc.mem_free() >= ROOM_FOR_POLL + gc.mem_alloc() * GAPS_PERCENT // 100)


def collect() -> None:
    if sys.implementation.name == "micropython":
        gc.collect()
        # Objects never move. Left to collect only when the heap is full, MicroPython would scatter
        # those that last all over it, with no room between them for anything large.
        free = min(gc.mem_free(), safe_heap - gc.mem_alloc())
        share = 16 if _is_starting or "fields" in swapped else 4 if "requests" in swapped else 2
        gc.threshold(max(free // share, 2048))
