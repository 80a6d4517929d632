"""The Extractors of all requests. In a small heap, each exists only while its page is read.

So a gateway needs room for its most demanding page, and not for all of them together.
"""

import gc
import json
import sys

import htmlparse_mp  # a name imported from it would keep its module on the heap

from ._system import collect, const
from ._values import Number

if False:
    from typing import Any

    from htmlparse_mp import Buffers, Extractor

_AMPLE = const(96 * 1024)  # free bytes: for one more Extractor, its values, and gzip or TLS


class Extractors:
    def __init__(self, buffers: "Buffers") -> None:
        self.recipes: "list[Any]" = []  # by the number that requests have; see _recipes.py
        self._buffers = buffers
        self._compiled: "dict[int, Extractor]" = {}

    def recipe(self, number: int) -> "Any":
        """The fields, `charset`, `script` and `passwords`."""
        recipe = self.recipes[number]
        return json.loads(recipe) if isinstance(recipe, str) else recipe

    def take(self, number: int) -> "Extractor":
        """Call `tidy` once the page has been read."""
        if number not in self._compiled:
            fields, charset, script, passwords = self.recipe(number)
            self._compiled[number] = htmlparse_mp.Extractor(
                fields,
                charset=charset,
                script=script,
                passwords=passwords,
                buffers=self._buffers,
                parse_float=Number,
            )
        return self._compiled[number]

    def tidy(self) -> None:
        """An only Extractor stays, as none needs its room."""
        collect()
        if sys.implementation.name == "micropython" and len(self.recipes) > 1:
            if gc.mem_free() < _AMPLE:
                self._compiled.clear()
                htmlparse_mp.unload(self._buffers)
                collect()
