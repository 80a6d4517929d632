"""Keep each request's fields as JSON, the smallest form that they can be compiled from again."""

import json

from htmlparse_mp import SpecError

from ._extractors import Extractors
from ._schema import ConfigError

if False:
    from typing import Any

    from htmlparse_mp import Buffers


class Recipes:
    def __init__(self, buffers: "Buffers") -> None:
        self.extractors = Extractors(buffers)
        self._places: "list[str]" = []  # how a message names each one's place in the config

    def add(self, recipe: "list[Any]", where: str) -> int:
        """Gives the Extractor's number."""
        recipes = self.extractors.recipes
        text = json.dumps(recipe, separators=(",", ":"))
        # MicroPython does not write every float exactly, and a `scale` must not change.
        recipes.append(text if json.loads(text) == recipe else recipe)
        self._places.append(where)
        return len(recipes) - 1

    def check(self) -> None:
        """Compile each once. That also loads all the machine code that polling will need."""
        for number, where in enumerate(self._places):
            try:
                self.extractors.take(number)
            except SpecError as error:
                raise ConfigError("%s: %s" % (where, error))
            self.extractors.tidy()
