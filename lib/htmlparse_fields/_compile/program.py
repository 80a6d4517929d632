"""Compile fields into a program: plain data, which _link.py builds an engine from.

A program survives JSON, if the fields' `default` and `map` values do. Its tables are in base64.

    version, depth    what it was compiled for
    modules           all that linking it loads, besides the engine and what those import
    fields            a row for each; locators.py writes them
    shapes            what a row's "shape" counts in; see shapes.py
    lanes             how many sources of text its values are read from
    selectors ...     see selectors.py. A "target" is the number of a hook that a selector calls
    trie ...          see labels.py. A "label" is a number that the trie gives
    script_names      see scripts.py
"""

from binascii import b2a_base64

from htmlparse_core import SpecError
from htmlparse_core._modules import load
from htmlparse_core._viper import const

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from htmlparse_core._limits import Limits

    from .locators import Rows

    Program: TypeAlias = dict[str, Any]
    Row: TypeAlias = dict[str, Any]

# Shared constants, written by `make generate` from tools/tables/.
_PROGRAM_VERSION = const(2)  # of compiled fields; raise it when their form changes

_PIECE = const(288)  # halfwords


def compile_fields(
    fields: "Any",
    limits: "Limits",
    passwords: bool = True,
    on_step: "Callable[[], object] | None" = None,
) -> "Program":
    """Raises SpecError. `on_step` is called often, so that a watchdog can be fed."""
    # Not imported above, or the build would join them to this module. A module's texts outlast
    # its unloading for as long as a caller's stack has a stale pointer to it.
    check = load("htmlparse_fields._compile.check")
    locators = load("htmlparse_fields._compile.locators")
    rows = locators.Rows(limits, len(check.named(fields)), passwords, on_step or int)
    compiled = []
    for name, spec in fields.items():
        rows.owner += 1
        spec = check.check_field(name, spec)
        try:
            compiled.append(rows.row(spec, None))
        except (SpecError, UnicodeError) as error:
            raise SpecError(f"field {name!r}: {error}")
    return _program(compiled, rows)


def _program(fields: "list[Row]", rows: "Rows") -> "Program":
    selectors, labels = rows.selectors, rows.labels
    interests_at = selectors.finish()
    program: Program = {
        "version": _PROGRAM_VERSION,
        "depth": rows.limits.depth,
        "fields": fields,
        "shapes": rows.shapes,
        "lanes": len(rows.sources),
        "selectors": _pieces(selectors.code),
        "interests_at": interests_at,
        "attributes": _text(selectors.attribute_names()),
        "targets": selectors.targets,
    }
    if selectors.targets:
        rows.uses("_engine.selectors")
    if selectors.counts_types:
        program["counts_types"] = True
        rows.uses("_engine.type_counts")
    if selectors.text_tests:
        program["text_tests"] = selectors.text_tests
        rows.uses("_locators.non_ascii")
    if rows.has_grid:
        program["grid"] = True
        rows.uses("_engine.grid")
    if labels.numbers:
        program["trie"] = _pieces(labels.trie(rows.on_step))
        program["labels"] = len(labels.numbers)
        program["ascii_labels"] = all(max(label) < "\x80" for label in labels.numbers)
        rows.uses("_engine.labels")
    if rows.script_names.names:
        program["script_names"] = [_text(bucket) for bucket in rows.script_names.buckets]
    program["modules"] = sorted(rows.modules)
    return program


def _pieces(halfwords: "Any") -> "str | list[str]":
    """A long table is a list of texts, since a board that compiles has no large block free."""
    if len(halfwords) <= _PIECE:
        return _text(halfwords)
    return [_text(halfwords[at : at + _PIECE]) for at in range(0, len(halfwords), _PIECE)]


def _text(table: "Any") -> str:
    """An array is in the machine's byte order: little-endian on every board and desktop."""
    return b2a_base64(table).decode().strip()
