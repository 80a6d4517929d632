"""Set-up for `input` and `form`."""

from htmlparse_core._viper import const

from ._program_spec import element

if False:
    from typing import Any

    from ._spec import Compiler, Make, Spec

# Shared constants, written by `make generate` from tools/tables/.
_FOLDED_TEXT = const(0)
_PRE_TEXT = const(1)
_PRESENT = const(5)
_EQUAL = const(6)


def input(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._input import Input

    field = make(Input)
    _controls(compiler, "")
    named = (_EQUAL, "name", spec["input"]), (_EQUAL, "id", spec["input"])
    controls = element("input select textarea button", *named)
    compiler.program.add(controls, compiler.owner, field.selected, field)
    return field


def form(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._form import Form

    field = make(Form)
    field.passwords = compiler.passwords
    compiler.engine.on_reset += (field.forget,)
    _controls(compiler, " name form")
    add, owner = compiler.program.add, compiler.owner
    add(spec["form"], owner, field.selected, field, ["id"])
    add(element("input select textarea"), owner, field.control)
    add(element("fieldset", (_PRESENT, "disabled", "")), owner, field.fieldset)
    return field


def _controls(compiler: "Compiler", more: str) -> None:
    tags = "input select textarea button option optgroup"
    attributes = "type value checked multiple size selected disabled" + more
    compiler.program.want(compiler.owner, tags.split(), attributes.split())
    compiler.sources.update((_FOLDED_TEXT, _PRE_TEXT))
