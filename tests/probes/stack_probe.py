"""Count the gateway's frames on CPython, where each can be seen."""

import gc
import sys
from types import SimpleNamespace

_OURS = ("gateway", "htmlparse_")


def _chain(frame):
    """The frames that a board has too. A generator that waits has none."""
    names = []
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module.startswith(_OURS) and not module.endswith(("_standin", "_cpython")):
            names.append(f"{module.rpartition('.')[2]}.{frame.f_code.co_name}")
        frame = frame.f_back
    return names[::-1]


def deepest(config, board):
    """The longest chain of calls in the first poll of each device, by its name."""
    sys.modules["machine"] = SimpleNamespace()
    gc.threshold = gc.mem_free = None
    from gateway import _overlay

    gateway = _overlay.start([config, board])
    chains = {}

    def note(frame, event, _):
        if event == "call":
            chains[job.name] = max(chains.get(job.name, []), _chain(frame), key=len)

    for job in gateway.jobs:  # noqa: B007
        sys.setprofile(note)
        try:
            gateway.step()
        finally:
            sys.setprofile(None)
    return chains
