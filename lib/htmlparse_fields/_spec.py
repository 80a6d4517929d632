"""The second stage of set-up: build the engine for the fields that _check_spec.py has passed.

A locator's set-up is a function of its name, in a module that is imported only if it is used. It
is given the compiler, the field's keys, and `make`, which builds the field from a class.
"""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from ._engine import Engine
from ._program_spec import Program

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from htmlparse_core._buffers import Buffers

    from ._field import Field

    Spec: TypeAlias = dict[str, Any]
    Make: TypeAlias = Callable[[type[Field]], Any]

# Shared constants, written by `make generate` from tools/tables/.
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set

_SET_UP = {
    "css each within": "css",
    "label column table section": "label",
    "input form": "control",
    "js": "script",
    "between after": "source",
    "part": "records",
}


def compile_fields(
    specs: "list[Spec]", buffers: "Buffers", passwords: bool
) -> "tuple[Engine, int]":
    """The engine, and how many lanes it can use. Empties `specs` as it goes, to make room."""
    engine = Engine(buffers)
    compiler = Compiler(engine, len(specs), passwords)
    engine.fields = []
    while specs:
        compiler.owner = _META_OWNER + 1 + len(engine.fields)
        engine.fields.append(compiler.named(specs.pop(0), None))
    for install in compiler.pending:
        install(compiler)
    compiler.program.install()
    return engine, len(compiler.sources)


class Compiler:
    owner: int  # of the top-level field being compiled

    def __init__(self, engine: Engine, count: int, passwords: bool) -> None:
        self.engine = engine
        self.passwords = passwords
        self.program = Program(engine, count)
        self.sources: set[int] = set()  # of the values that need a lane
        # For what many fields share: the function that installs it at the end, and its parts.
        self.pending: dict[Callable[[Compiler], None], list[Any]] = {}

    def named(self, spec: "Spec", parent: "Any") -> "Field":
        try:
            return self.field(spec, parent, parent is not None)
        except (SpecError, UnicodeError) as error:
            raise SpecError(f"field {spec['name']!r}: {error}")

    def field(self, spec: "Spec", parent: "Any", in_record: bool) -> "Field":
        locator = spec["locator"]

        def make(kind: "type[Field]") -> "Any":
            field = kind(self.engine, spec["name"], self.owner, parent)
            if "default" in spec:
                field.default, field.optional = spec["default"], True
            if locator == "any":
                return field
            if in_record:
                field.gates = 1
            is_all = spec.get("all", locator == "each") and "index" not in spec
            field.index = None if is_all else spec.get("index", 0)
            field.sought, field.shape = spec["sought"], spec.get("shape")
            if locator != "part" and any(k in spec for k in ("table", "fields", "split", "part")):
                from ._records_spec import records

                records(self, field, spec)
            return field

        if locator == "any":
            from ._any import FirstOf

            first: FirstOf = make(FirstOf)
            first.choices = [self.field(choice, first, in_record) for choice in spec["any"]]
            return first
        # An element's selectors are called in this order, and it is not inside itself.
        field: Field = _set_up(locator)(self, spec, make)
        for key in "within", "section", "after":
            if key in spec:
                _set_up(key)(self, field, spec[key], in_record)
        return field


def _set_up(key: str) -> "Any":
    module = [_SET_UP[keys] for keys in _SET_UP if key in keys.split()][0]
    return getattr(__import__(f"htmlparse_fields._{module}_spec", None, None, (key,)), key)
