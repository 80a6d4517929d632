"""Set-up for the keys that hold a selector: `css`, `each` and `within`."""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from ._program_spec import ascii_lower
from ._selector_spec import parse

if False:
    from typing import Any

    from ._spec import Compiler, Make, Spec

# Shared constants, written by `make generate` from tools/tables/.
_FOLDED_TEXT = const(0)
_PRE_TEXT = const(1)
_CODE_TEXT = const(2)
_IS_TAG = const(0)


def css(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._css import Css

    field = make(Css)
    attributes = []
    if "attr" in spec:
        attributes.append(ascii_lower(spec["attr"]))
        field.attr = attributes[0].encode()
        field.sought += f" with attr {spec['attr']!r}"
    source = spec.get("css") or spec.get("each")
    selectors = parse(source) if source else []
    if not source:
        field.own_element = True
        compiler.program.want(compiler.owner, [None], attributes)
    elif selectors[-1][0]:
        from ._last import await_siblings

        field.await_siblings = await_siblings
    compiler.program.add(selectors, compiler.owner, field.selected, field, attributes)
    if not ("attr" in spec or "each" in spec):
        for _, steps in selectors or parse("*"):
            tags = [test[1] for test in steps[-1][1] if test[0] == _IS_TAG]
            for text, names in (_PRE_TEXT, "pre textarea"), (_CODE_TEXT, "script style"):
                if not tags or tags[0] in names.split():
                    compiler.sources.add(text)
        compiler.sources.add(_FOLDED_TEXT)
    return field


each = css


def within(compiler: "Compiler", field: "Any", source: str, in_record: bool) -> None:
    from ._gates import Within

    compiler.program.add(certain(source, "within"), compiler.owner, Within(field).open, field)


def certain(source: str, key: str) -> "list[Any]":
    """Selectors that decide as their element opens."""
    selectors = parse(source)
    if selectors[-1][0]:
        raise SpecError(
            f"`{key}` cannot use :last-child or :last-of-type; use `section` or `index`"
        )
    return selectors
