"""Set-up for the keys that hold a label, and the trie of them all that _labels.py walks."""

import sys
from array import array

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from ._labels import match_labels

if False:
    from typing import Any

    from ._spec import Compiler, Make, Spec

# Shared constants, written by `make generate` from tools/tables/.
_BRANCH = const(0xFFFF)  # in the trie: another way goes on from the offset that follows
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere
_FOLDED_TEXT = const(0)
_WANT_LABELS = const(32)
_WANT_HEADINGS = const(64)  # the text of every row, in case it is the heading row
_WANT_GRID = const(128)  # the columns of cells


def label(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._label import Label

    field = make(Label)
    if "offset" in spec:
        if not spec["offset"]:
            raise SpecError("a label's `offset` counts from 1, the next cell")
        field.offset = None if spec["offset"] == "all" else spec["offset"]
    _hook(compiler, spec["label"], field.labelled)
    compiler.sources.add(_FOLDED_TEXT)
    return field


def column(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._column import Column

    field = make(Column)
    if "offset" in spec:
        if spec["offset"] == "all":
            raise SpecError("a column's `offset` is a number; for whole rows, use `table`")
        field.offset = spec["offset"]
    _grid(compiler)
    whole = field.parent
    while whole and not whole.sought:  # through any `any`
        whole = whole.parent
    if whole and whole.sought.startswith("table"):
        field.table = whole
    compiler.engine.on_reset += (field.forget,)
    _hook(compiler, spec["column"], field.heading)
    if "row" in spec:
        field.keyed = True
        _hook(compiler, str(spec["row"]), field.row_named)
    return field


def table(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._table import Table

    field, engine = make(Table), compiler.engine
    _grid(compiler)
    _hook(compiler, spec["table"], field.heading)
    if "fields" not in spec:
        if not engine.headings:
            from ._headings import Headings

            engine.headings = Headings(engine)
            engine.on_begin += (engine.headings.begin,)
        compiler.program.need(compiler.owner, _WANT_HEADINGS)
    return field


def section(compiler: "Compiler", field: "Any", text: str, in_record: bool) -> None:
    from ._gates import Gate

    _hook(compiler, text, Gate(field).open)


def _grid(compiler: "Compiler") -> None:
    from ._grid import place

    engine, program, owner = compiler.engine, compiler.program, compiler.owner
    if not hasattr(engine, "place"):
        engine.place = place
        engine.spans = array("i", range(2 * engine.buffers.limits.columns))
    program.want(owner, "table thead tbody tfoot tr".split(), (), True)
    program.want(owner, ("td", "th"), ("colspan", "rowspan"), True)
    program.need(owner, _WANT_GRID)
    compiler.sources.add(_FOLDED_TEXT)


def _hook(compiler: "Compiler", text: str, hook: "Any") -> None:
    """Have `hook` called with the frame of each element whose whole text this is."""
    folded = b" ".join(text.replace("\xa0", " ").encode().lower().split())
    label = (folded[:-1].rstrip() if folded.endswith(b":") else folded).decode()
    if not label:
        raise SpecError(f"{text!r} has no text to look for")
    compiler.pending.setdefault(_install, []).append((label, hook))
    compiler.program.need(compiler.owner, _WANT_LABELS)


def _install(compiler: "Compiler") -> None:
    engine = compiler.engine
    hooks: dict[str, list[Any]] = {}
    for label, hook in compiler.pending[_install]:
        hooks.setdefault(label, []).append(hook)
    engine.label_hooks = []
    ends = {}
    for label in hooks:
        for spelling in (label + " :", label + ":", label):
            if spelling == label or spelling not in hooks:
                ends[spelling] = len(engine.label_hooks)
        engine.label_hooks.append(tuple(hooks[label]))
    engine.trie = _trie(ends)
    engine.match_labels = match_labels
    if sys.implementation.name != "micropython" and not "".join(hooks).isascii():
        from ._cpython import transcoding

        engine.match_labels = transcoding(engine, match_labels)


def _trie(ends: "dict[str, int]") -> "array[int]":
    trie = array("H")  # a list would need a block four times as large
    # Each job is the spellings that share `depth` characters, and the branch that leads to them.
    jobs = [(sorted(ends), 0, 0)]
    while jobs:
        if len(trie) + 3 >= _LABEL_STATE:
            raise SpecError("the labels are too long in all: use two Extractors")
        group, depth, branch = jobs.pop()
        if branch:
            trie[branch] = len(trie)
        if len(group[0]) == depth:
            trie.append(_LABEL_END)
            trie.append(ends[group.pop(0)])
        if not group:
            trie.append(0)
            continue
        char = group[0][depth]
        others = [spelling for spelling in group if spelling[depth] != char]
        if others:
            trie.append(_BRANCH)
            trie.append(0)
            jobs.append((others, depth, len(trie) - 1))
        trie.append(ord(char) if ord(char) <= 0xFFFD else 0xD800 | ord(char) & 0x7FF)
        jobs.append((group[: len(group) - len(others)], depth + 1, 0))
    return trie
