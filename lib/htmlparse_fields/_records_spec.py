"""Set-up for records and pieces: `fields`, `key`, `split`, `part`, `skip` and `stride`."""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from ._field import Field
from ._keys_spec import LOCATORS, SHAPING

if False:
    from typing import Any

    from ._spec import Compiler, Spec

# Shared constants, written by `make generate` from tools/tables/.
_WANT_SPILL = const(256)  # what does not fit of an attribute's value


def records(compiler: "Compiler", field: "Any", spec: "Spec", depth: int) -> None:
    if "each" in spec or "table" in spec:
        if "each" in spec and "fields" not in spec:
            raise SpecError(
                '`each` needs `fields`; for a list of texts, use `css` with "all": true'
            )
        parts = [compiler.named(n, s, field, depth + 1) for n, s in spec.get("fields", {}).items()]
    else:
        parts = _pieces(compiler, field, spec)
        if not parts:
            return
    from ._records import Records

    key = spec.get("key")
    if key and parts and key not in spec["fields"]:
        raise SpecError(f"the key {key!r} is none of its fields: {', '.join(spec['fields'])}")
    field.records = Records(parts, key, "each" in spec)
    if not field.pieces:
        field.resets += (field.records.reset,)


def _pieces(compiler: "Compiler", field: "Any", spec: "Spec") -> "list[Field]":
    """The sub-fields of a `stride`, if there is one."""
    from ._pieces import Pieces

    cuts = [key for key in LOCATORS["js"] if key in spec]
    if "split" not in spec and "js" not in spec:
        raise SpecError(f"`{cuts[0]}` needs `split`, the separator to cut at")
    field.pieces = Pieces(spec.get("split"), spec.get("part"))
    if cuts[-1] == "part" and ("attr" in spec or "input" in spec):
        attr = spec.get("attr", "value").encode().lower()
        compiler.pending.setdefault(_install, []).append((attr, field))
        compiler.program.need(compiler.owner, _WANT_SPILL)
    if cuts[-1] in ("split", "part"):
        return []
    if "part" in spec or "stride" not in spec or "fields" not in spec:
        raise SpecError("records of pieces need `stride` and `fields`, and no `part`")
    from ._stride import gather_records

    field.pieces.gather = gather_records
    field.skip, field.stride = spec.get("skip", 0), spec["stride"]
    return [_piece(compiler, name, keys, field) for name, keys in spec["fields"].items()]


def _piece(compiler: "Compiler", name: str, spec: "Any", parent: "Any") -> Field:
    try:
        part = spec.get("part") if isinstance(spec, dict) else None
        if type(part) is not int or not 0 <= part < parent.stride:
            raise SpecError(f"it needs a `part` from 0 to {parent.stride - 1}")
        for key in spec:
            if key not in SHAPING + ("part", "default", "publish"):
                raise SpecError(f"{key!r} is no key of a piece: it takes `part` and shaping")
        field = Field(compiler.engine, name, 0, parent)
        field.index, field.shape = part, compiler.shape(spec)
        field.default, field.optional = spec.get("default"), "default" in spec
        return field
    except SpecError as error:
        raise SpecError(f"field {name!r}: {error}")


def _install(compiler: "Compiler") -> None:
    from ._spill import Spill

    compiler.engine.spill = Spill(compiler.engine, compiler.pending[_install]).take
