"""Set-up for the keys that look for a text in the source: `between` and `after`."""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from ._finder import Finder, Needle

if False:
    from typing import Any

    from ._spec import Compiler, Make, Spec

# Shared constants, written by `make generate` from tools/tables/.
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set

_NUMBERS = ("int", "float", "exact", "seconds")


def between(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._between import Between, decoding

    field = make(Between)
    field.waits = "after" in spec
    field.opener = _needle(compiler, spec["between"][0], field.opened, field.gates > 0)
    field.closer = _needle(compiler, spec["between"][1], field.closed, False)
    for part, keys in zip(
        field.records.fields if field.records else [field], spec.get("fields", [spec])
    ):
        if keys.get("type") in _NUMBERS:
            part.shape = decoding(compiler.engine, part.shape)
    return field


def after(compiler: "Compiler", field: "Any", text: str, in_record: bool) -> None:
    from ._gates import After

    gate = After(field)
    gate.needle = _needle(compiler, text, gate.open, in_record)


def _needle(compiler: "Compiler", text: str, found: "Any", in_record: bool) -> Needle:
    if len(text.encode()) > compiler.engine.buffers.limits.value:
        raise SpecError("a text to look for is longer than limits.value")
    needle = Needle(text, compiler.owner, found)
    needle.in_record = in_record
    compiler.pending.setdefault(_install, []).append(needle)
    return needle


def _install(compiler: "Compiler") -> None:
    engine, needles = compiler.engine, compiler.pending[_install]
    unusual = [needle for needle in needles if len(needle.bytes) > len(needle.text)]
    longest = max(len(needle.bytes) * (2 if unusual else 1) for needle in needles)
    if unusual:
        from ._unusual import respeller

        engine.on_charset += (respeller(engine, unusual),)
        # Stopping after each tag lets a <meta> take effect within its chunk.
        needles.append(Needle(">", _META_OWNER, int))
        needles[-1].in_record = True
    engine.on_reset += (Finder(engine, needles, longest).reset,)
