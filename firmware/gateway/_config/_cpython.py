"""Parse JSON on CPython as leniently as MicroPython does."""

import json

from .separators import mend


def loads(text: str) -> object:
    return json.loads(mend(text.encode("utf-8", "surrogatepass"))[0], strict=False)
