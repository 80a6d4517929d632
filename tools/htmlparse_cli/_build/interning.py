"""Have a board intern the texts of the modules that are loaded whenever its heap is fullest.

A str constant takes two blocks or more. Once it is also one of its module's names, the loader takes
the name in its place, which costs only its letters. But a name is never freed, so this is a loss
for code that comes and goes.
"""

import re

_LOADED_FOR_EVERY_PAGE = re.compile(
    r"gateway(\._(app|overlay|plan|values|mqtt\.publisher|device\.(extractors|poll)))?"
    r"|htmlparse_core\._(buffers|reader|text)"
    r"|htmlparse_fields\._(late|engine\.(engine|field))"
    r"|htmlparse_http(\._(base|page|session))?"
)


def interns_texts(module: str) -> bool:
    return bool(_LOADED_FOR_EVERY_PAGE.fullmatch(module))
