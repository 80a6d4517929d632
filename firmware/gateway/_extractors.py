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

# The free bytes below which Extractors are dropped.
_AMPLE = const(96 * 1024)  # for one more Extractor, its values, and gzip or TLS
_AMPLE_FOR_ONE = const(40 * 1024)  # with no other page, only publishing needs its room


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
        collect()
        if sys.implementation.name == "micropython":
            if gc.mem_free() < (_AMPLE if len(self.recipes) > 1 else _AMPLE_FOR_ONE):
                self._compiled.clear()
                htmlparse_mp.unload(self._buffers)
                collect()
