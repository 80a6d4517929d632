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


def deepest(config, board, polls):
    """While pages are read: the longest chain of calls, and the longest that loads a module."""
    sys.modules["machine"] = SimpleNamespace()
    gc.threshold = gc.mem_free = None
    from gateway import _overlay, _system

    gateway = _overlay.start([config, board])
    longest = {"call": [], "import": []}

    def note(kind, frame):
        chain = _chain(frame)
        if "_extractor.read" in chain:
            longest[kind] = max(longest[kind], chain, key=len)

    def find_spec(name, *_):
        if name.startswith(_OURS) and not name.endswith("_cpython"):
            note("import", sys._getframe())

    sys.meta_path.insert(0, SimpleNamespace(find_spec=find_spec))
    sys.setprofile(lambda frame, event, _: event == "call" and note("call", frame))
    try:
        while gateway.polls < polls:
            _system._elapsed += gateway.step()
    finally:
        sys.setprofile(None)
    return longest["call"], longest["import"]
