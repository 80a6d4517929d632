"""Build an engine and its fields from a program, which _compile/program.py describes.

Only the code that the program needs is loaded. Nothing that is built refers to this module.
An import here names only the package, since a board interns every dotted name that it meets.
"""

import sys
from array import array
from binascii import a2b_base64

from htmlparse_core._modules import load
from htmlparse_core._viper import const

from . import _late as late
from ._engine.engine import Engine
from ._engine.field import Field, in_value

if False:
    from collections.abc import Callable, Iterable
    from typing import Any

    from htmlparse_core._buffers import Buffers

    from ._compile.program import Program, Row
    from ._engine.finder import Needle

# Shared constants, written by `make generate` from tools/tables/.
_PROGRAM_VERSION = const(2)  # of compiled fields; raise it when their form changes
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set


def link(program: "Program", buffers: "Buffers", parse_float: "Callable[[str], Any]") -> Engine:
    # The selectors keep a bit for each depth, and viper checks no bounds.
    if program["version"] != _PROGRAM_VERSION or program["depth"] != buffers.limits.depth:
        raise ValueError("these fields were compiled for another version, or other limits")
    for module in program["modules"]:  # here, since an import takes much stack
        load(module)
    linker = _Linker(program, Engine(buffers), parse_float)
    engine = linker.engine
    for row in program["fields"]:
        linker.owner += 1
        engine.fields.append(linker.field(row, None, False))
    linker.finish()
    return engine


def _halfwords(text: "str | Iterable[str]") -> "array[int]":
    """A long table may come in pieces, so that its text needs no large block."""
    table = array("H")
    for piece in (text,) if isinstance(text, str) else text:
        table.extend(array("H", a2b_base64(piece)))
    return table


class _Linker:
    def __init__(
        self, program: "Program", engine: Engine, parse_float: "Callable[[str], Any]"
    ) -> None:
        self.program = program
        self.engine = engine
        self.owner = _META_OWNER  # of the top-level field being linked
        self.needles: list[Needle] = []
        self.spilling: list[tuple[bytes, Field]] = []
        self.inputs: list[Any] = []  # those that need no selector
        self.json_fields: list[Any] = []  # those that start at the body's root
        self.shapes = []
        if program["shapes"]:
            from ._values.shape_builder import build_shape

            self.shapes = [build_shape(shape, parse_float) for shape in program["shapes"]]
        engine.lanes_wanted = program["lanes"]
        engine.selectors = _halfwords(program["selectors"])
        engine.interests_at = program["interests_at"]
        engine.attribute_names = a2b_base64(program["attributes"])
        engine.targets = [None] * program["targets"]
        engine.in_value = in_value
        if "trie" in program:
            engine.label_hooks = [()] * program["labels"]

    def field(self, row: "Row", parent: "Any", in_record: bool) -> Field:
        field: Field = getattr(self, row["locator"])(row, parent, in_record)
        if "within" in row:
            from ._locators import gates

            self.on_match(row["within"], gates.Within(field).open, field)
        if "section" in row:
            from ._locators import gates

            self.on_label(row["section"], gates.Gate(field).open)
        if "after" in row:
            from ._locators import gates

            gate = gates.After(field)
            gate.needle = self.needle(row["after"], gate.open, in_record)
            gate.needle.partner = getattr(field, "opener", None)
        return field

    def make(self, kind: "type[Field]", row: "Row", parent: "Any", in_record: bool) -> "Any":
        """A field with what all locators share. Its sub-fields hook in before it does."""
        field: Any = kind(self.engine, row["name"], self.owner, parent)
        if "default" in row:
            field.default, field.optional = row["default"], True
        if in_record:
            field.gates = 1
        field.sought, field.index = row.get("sought", ""), row.get("index", 0)
        if "shape" in row:
            field.shape = self.shapes[row["shape"]]
        for key in "watches", "hides_passwords":
            if key in row:
                setattr(field, key, row[key])
        if "attr" in row:
            field.attr = row["attr"].encode()
        if "fields" in row:
            from ._locators import records

            parts = []
            for part in row["fields"]:  # a comprehension would take a stack frame
                parts.append(self.field(part, field, True))
            one_a_match = row["locator"] == "each" or ("steps" in row and "stride" not in row)
            field.records = records.Records(parts, row.get("key"), one_a_match)
            if "pieces" not in row:
                field.resets += (field.records.reset,)
        if "pieces" in row:
            from ._locators import pieces

            field.pieces = pieces.Pieces(*row["pieces"])
        if "stride" in row:
            from ._locators import stride

            field.pieces.gather = stride.gather_records
            field.skip, field.stride = row["skip"], row["stride"]
        for number in row.get("numbers", ()):
            from ._locators import references

            part = field.records.fields[number] if field.records else field
            part.shape = references.decoding(self.engine, part.shape)
        if "spill" in row:
            self.spilling.append((row["spill"].encode(), field))
        return field

    def on_match(self, target: int, hook: "Callable[[int], None]", field: "Any" = None) -> None:
        self.engine.targets[target], self.engine.targets[target + 1] = hook, field

    def on_label(self, label: int, hook: "Callable[[int], None]") -> None:
        self.engine.label_hooks[label] += (hook,)

    def needle(self, text: str, found: "Callable[[int], object]", in_record: bool) -> "Needle":
        from ._engine import finder

        needle = finder.Needle(text, self.owner, found)
        needle.in_record = in_record
        self.needles.append(needle)
        return needle

    def attribute(self, row: "Row", field: Field) -> None:
        if "attr" in row:
            from ._engine import contents

            self.on_match(row["target"], contents.attribute_reader(field))

    # A method for each locator.

    def css(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import css

        field = self.make(css.Css, row, parent, in_record)
        if "own_element" in row:
            field.own_element = True
        if "last_child" in row:
            from ._locators import last_child

            field.await_siblings = last_child.await_siblings
        if "passwords" in row:
            from ._engine import controls

            field.input_type, field.hides_passwords = controls.input_type, not row["passwords"]
        self.on_match(row["target"], field.selected, field)
        return field

    each = css

    def label(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import label

        field = self.make(label.Label, row, parent, in_record)
        if "offset" in row:
            field.offset = row["offset"]
        self.on_label(row["label"], field.labelled)
        self.attribute(row, field)
        return field

    def column(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import column

        field = self.make(column.Column, row, parent, in_record)
        if "offset" in row:
            field.offset = row["offset"]
        if "in_table" in row:
            field.table = parent
            while not field.table.sought:  # through any `any`
                field.table = field.table.parent
        self.engine.on_reset += (field.forget,)
        self.engine.columns += (field,)
        self.on_label(row["label"], field.heading)
        self.attribute(row, field)
        if "row" in row:
            field.keyed = True
            self.on_label(row["row"], field.row_named)
        return field

    def table(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import table

        field, engine = self.make(table.Table, row, parent, in_record), self.engine
        self.on_label(row["label"], field.heading)
        engine.columns += (field,)
        if not (row["fields"] or engine.headings):
            from ._locators import headings

            engine.headings = headings.Headings(engine)
            engine.on_begin += (engine.headings.begin,)
        return field

    def input(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import input

        field = self.make(input.Input, row, parent, in_record)
        if "control" in row:
            field.control = row["control"].encode()
            self.inputs.append(field)
        else:
            self.on_match(row["target"], field.selected, field)
        return field

    def form(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import form

        kind = form.Form
        if "base" in row:
            from ._locators import submission

            kind = submission.Submission
        field = self.make(kind, row, parent, in_record)
        if "base" in row:
            self.on_match(row["button"], field.button)
            self.on_match(row["base"], field.based)
        field.passwords = row["passwords"]
        self.engine.on_reset += (field.forget,)
        self.on_match(row["target"], field.selected, field)
        self.on_match(row["control"], field.control)
        self.on_match(row["fieldset"], field.fieldset)
        return field

    def js(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import js

        field = self.make(js.Js, row, parent, in_record)
        self.scripts().add(row["js"], field)
        return field

    def js_path(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import js_path

        field = self.path(row, parent, in_record)
        js_path.follow_literal(self.scripts(), row["js"], field)
        return field

    def scripts(self) -> "Any":
        from ._locators import js

        engine = self.engine
        if not engine.scripts:
            names = tuple(map(a2b_base64, self.program["script_names"]))
            engine.scripts = js.Scripts(engine, names)
        return engine.scripts

    def json(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        field = self.path(row, parent, in_record)
        if not in_record:
            self.json_fields.append(field)
        return field

    def path(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import path

        field = self.make(path.Path, row, parent, in_record)
        field.follow(row["steps"])
        return field

    def between(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import between

        field = self.make(between.Between, row, parent, in_record)
        field.waits = "after" in row
        field.opener = self.needle(row["between"][0], field.opened, in_record)
        field.closer = self.needle(row["between"][1], field.closed, False)
        field.opener.partner, field.closer.partner = field.closer, field.opener
        if "text_only" in row:
            field.text_only = True
        return field

    def any(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        from ._locators import any

        field = self.make(any.FirstOf, row, parent, False)
        field.choices = [self.field(choice, field, in_record) for choice in row["any"]]
        return field

    def part(self, row: "Row", parent: "Any", in_record: bool) -> "Any":
        """A sub-field of `stride`."""
        return self.make(Field, row, parent, in_record)

    def finish(self) -> None:
        """Add what the fields share."""
        engine, program = self.engine, self.program
        if program["targets"]:
            from ._engine import selectors

            engine.select = selectors.select
        if self.inputs:
            from ._locators import input

            engine.on_reset += (input.control_watcher(engine, self.inputs),)
        if "trie" in program:
            from ._engine import labels

            engine.trie, engine.match_labels = _halfwords(program["trie"]), labels.match_labels
            engine.on_charset += (labels.charset_follower(engine, program["ascii_labels"], late),)
            if sys.implementation.name != "micropython" and not program["ascii_labels"]:
                from ._engine._cpython import transcoding

                engine.match_labels = transcoding(engine, labels.match_labels)
        if "grid" in program:
            from ._engine import grid

            engine.place = grid.place
            engine.spans = array("i", range(2 * engine.buffers.limits.columns))
        if "counts_types" in program:
            from ._engine import type_counts

            engine.count_type = type_counts.type_counter(engine, engine.buffers.limits.depth)
        for test in program.get("text_tests", ()):
            from ._locators import non_ascii

            self.on_match(test[0], non_ascii.attribute_test(engine, *test[1:]))
        if self.spilling:
            from ._locators import spill

            engine.spill = spill.Spill(engine, self.spilling).take
        if self.needles:
            self.add_finder()
        if self.json_fields:  # after the finder, as it takes each chunk before that does
            from ._locators import json

            engine.on_reset += (json.Body(engine, self.json_fields).reset,)

    def add_finder(self) -> None:
        from ._engine import finder

        engine, needles = self.engine, self.needles
        unusual = [needle for needle in needles if len(needle.bytes) > len(needle.text)]
        longest = max(len(needle.bytes) * (2 if unusual else 1) for needle in needles)
        if unusual:
            from ._locators import non_ascii

            engine.on_charset += (non_ascii.respeller(engine, unusual),)
            # Stopping after each tag lets a <meta> take effect within its chunk.
            self.owner = _META_OWNER
            self.needle(">", int, True)
        engine.on_reset += (finder.Finder(engine, needles, longest).reset,)
