"""Compile and link as two steps, with JSON between them, as flashing and a board do."""

import json
import sys

from htmlparse_core._modules import load
from htmlparse_mp import Buffers, Limits

_PACKAGE = "htmlparse_fields."


def _loaded():
    return {name[len(_PACKAGE) :] for name in sys.modules if name.startswith(_PACKAGE)}


def _linked(text, **limits):
    return load(_PACKAGE + "_link").link(json.loads(text), Buffers(Limits(**limits)), float).start()


def compiled(fields):
    """The program as JSON, the modules that compiling loaded, and how often it reported."""
    steps = []
    compile_fields = load(_PACKAGE + "_compile.program").compile_fields
    program = compile_fields(fields, Limits(), True, lambda: steps.append(1))
    return json.dumps(program), sorted(_loaded()), len(steps)


def read(text, page, **limits):
    return _linked(text, **limits).read(page)


def loaded(text, page, beforehand=False):
    """The modules that the program lists, then those that linking adds, then reading."""
    load(_PACKAGE + "_extractor")
    load(_PACKAGE + "_link")
    stages = [_loaded()]
    for name in json.loads(text)["modules"]:
        load(name)
    stages.append(_loaded())
    extractor = _linked(text)
    stages.append(_loaded())
    if beforehand:
        load(_PACKAGE + "_late").load_all()
    ready = _loaded()
    extractor.read(page)
    return [sorted(it) for it in (stages[1] - stages[0], stages[2] - stages[1], _loaded() - ready)]
