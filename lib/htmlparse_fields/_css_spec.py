"""Set-up for the keys that hold a selector: `css`, `each` and `within`."""

from htmlparse_core._viper import const

from ._program_spec import element

if False:
    from typing import Any

    from ._spec import Compiler, Make, Spec

# Shared constants, written by `make generate` from tools/tables/.
_FOLDED_TEXT = const(0)
_PRE_TEXT = const(1)
_CODE_TEXT = const(2)
_IS_TAG = const(0)
_EQUAL = const(6)


def css(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    from ._css import Css

    field = make(Css)
    attributes = []
    if "attr" in spec:
        attributes.append(spec["attr"].encode().lower().decode())
        field.attr = attributes[0].encode()
    selectors = spec.get("css") or spec.get("each") or []
    if not selectors:
        field.own_element = True
        compiler.program.want(compiler.owner, [None], attributes)
    elif selectors[-1][0]:
        from ._last import await_siblings

        field.await_siblings = await_siblings
    if field.attr == b"value":
        from ._controls import input_type

        field.input_type = input_type
        is_named = selectors and all(_is_named(steps[-1][1]) for _, steps in selectors)
        field.hides_passwords = not (compiler.passwords or is_named)
    compiler.program.add(selectors, compiler.owner, field.selected, field, attributes)
    if not ("attr" in spec or "each" in spec):
        for _, steps in selectors or element(""):
            tags = [test[1] for test in steps[-1][1] if test[0] == _IS_TAG]
            for text, names in (_PRE_TEXT, "pre textarea"), (_CODE_TEXT, "script style"):
                if not tags or tags[0] in names.split():
                    compiler.sources.add(text)
        compiler.sources.add(_FOLDED_TEXT)
    return field


each = css


def _is_named(tests: "list[Any]") -> bool:
    return any(test[:2] in ((_EQUAL, "id"), (_EQUAL, "name")) for test in tests)


def within(compiler: "Compiler", field: "Any", selectors: "Any", in_record: bool) -> None:
    from ._gates import Within

    compiler.program.add(selectors, compiler.owner, Within(field).open, field)
