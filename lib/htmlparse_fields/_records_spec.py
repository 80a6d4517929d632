"""Set-up for records and pieces: `fields`, `key`, `split`, `part`, `skip` and `stride`."""

from htmlparse_core._viper import const

from ._field import Field

if False:
    from typing import Any

    from ._spec import Compiler, Make, Spec

# Shared constants, written by `make generate` from tools/tables/.
_WANT_SPILL = const(256)  # what does not fit of an attribute's value


def records(compiler: "Compiler", field: "Any", spec: "Spec") -> None:
    if "fields" in spec or "table" in spec:
        from ._records import Records

        parts = []
        for part in spec.get("fields", ()):  # a comprehension would take a stack frame
            parts.append(compiler.named(part, field))
        field.records = Records(parts, spec.get("key"), "each" in spec)
    if "each" in spec or "table" in spec:
        field.resets += (field.records.reset,)
        return
    from ._pieces import Pieces

    field.pieces = Pieces(spec.get("split"), spec.get("part"))
    if "stride" in spec:
        from ._stride import gather_records

        field.pieces.gather = gather_records
        field.skip, field.stride = spec.get("skip", 0), spec["stride"]
    elif "part" in spec and ("attr" in spec or "input" in spec):
        attr = spec.get("attr", "value").encode().lower()
        compiler.pending.setdefault(_install, []).append((attr, field))
        compiler.program.need(compiler.owner, _WANT_SPILL)


def part(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    """A sub-field of `stride`."""
    field = make(Field)
    field.index = spec["part"]
    return field


def _install(compiler: "Compiler") -> None:
    from ._spill import Spill

    compiler.engine.spill = Spill(compiler.engine, compiler.pending[_install]).take
