"""Check the fields, and build the engine that finds them.

A locator's set-up is a function of its name, in a module that is imported only if it is used. It
is given the compiler, the field's keys, and `make`, which builds the field from a class.
"""

from htmlparse_core import SpecError
from htmlparse_core._buffers import Buffers
from htmlparse_core._viper import const

from ._capture import Lane
from ._engine import Engine
from ._keys_spec import LOCATORS, SHAPING, locator_of
from ._program_spec import Program

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from htmlparse_core._limits import Limits

    from ._field import Field

    Spec: TypeAlias = dict[str, Any]
    Make: TypeAlias = Callable[[type[Field]], Any]

# Shared constants, written by `make generate` from tools/tables/.
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set

_DEEPEST_FIELD = const(3)
_SET_UP = {
    "css each within": "css",
    "label column table section": "label",
    "input form": "control",
    "js": "script",
    "between after": "source",
}


def compile_fields(
    fields: "Any",
    limits: "Limits | None",
    buffers: "Buffers | None",
    parse_float: "Callable[[str], Any]",
    passwords: bool,
) -> Engine:
    if not isinstance(fields, dict):
        raise SpecError('the fields must be a dict of names and fields, such as {"model": "title"}')
    if buffers and limits and limits is not buffers.limits:
        raise SpecError("give `limits` or `buffers`, whose limits then apply, but not both")
    engine = Engine(buffers or Buffers(limits))
    compiler = Compiler(engine, len(fields), parse_float, passwords)
    engine.fields = []
    for name, spec in fields.items():
        compiler.owner = _META_OWNER + 1 + len(engine.fields)
        engine.fields.append(compiler.named(name, spec, None, 0))
    for install in compiler.pending:
        install(compiler)
    compiler.program.install()

    limits, lanes = engine.buffers.limits, engine.buffers._lanes
    size = min(limits.value, limits.capture)
    while len(lanes) < min(len(compiler.sources), limits.capture // size):
        lanes.append(Lane(size))
    return engine


class Compiler:
    owner: int  # of the top-level field being compiled

    def __init__(self, engine: Engine, count: int, parse_float: "Any", passwords: bool) -> None:
        self.engine = engine
        self.parse_float = parse_float
        self.passwords = passwords
        self.program = Program(engine, count)
        self.sources: set[int] = set()  # of the values that need a lane
        # For what many fields share: the function that installs it at the end, and its parts.
        self.pending: dict[Callable[[Compiler], None], list[Any]] = {}

    def named(self, name: "Any", spec: "Any", parent: "Any", depth: int) -> "Field":
        try:
            if not isinstance(name, str):
                raise SpecError("its name must be a text")
            return self.field(name, spec, parent, depth, parent is not None)
        except SpecError as error:
            raise SpecError(f"field {name!r}: {error}")

    def field(self, name: str, keys: "Any", parent: "Any", depth: int, in_record: bool) -> "Field":
        spec = _as_dict(keys)
        if depth > _DEEPEST_FIELD:
            raise SpecError(f"fields may nest only {_DEEPEST_FIELD} deep")
        own_element = in_record and parent.sought.startswith("each")
        locator = locator_of(spec, "css" if own_element else None)

        def make(kind: "type[Field]") -> "Any":
            field: Any = kind(self.engine, name, self.owner, parent)
            field.sought = f"{locator} {spec.get(locator)!r}" if locator != "any" else locator
            if "default" in spec:
                field.default, field.optional = spec["default"], True
            if locator == "any":
                return field
            if in_record:
                field.gates = 1
            is_all = spec.get("all", locator == "each") and "index" not in spec
            field.index = None if is_all else spec.get("index", 0)
            field.shape = self.shape(spec)
            if locator in ("each", "table") or any(key in spec for key in LOCATORS["js"]):
                from ._records_spec import records

                records(self, field, spec, depth)
            return field

        if locator == "any":
            from ._any import FirstOf

            field: FirstOf = make(FirstOf)
            field.choices = [
                self.field(name, _inheriting(choice, spec), field, depth + 1, in_record)
                for choice in spec["any"]
            ]
            return field
        # An element's selectors are called in this order, and it is not inside itself.
        field = _set_up(locator)(self, spec, make)
        for key in "within", "section", "after":
            if key in spec:
                field.sought += f" {key} {spec[key]!r}"
                _set_up(key)(self, field, spec[key], in_record)
        return field

    def shape(self, spec: "Spec") -> "Any":
        if not any(key in spec for key in SHAPING):
            return None
        if "fields" in spec:
            raise SpecError("shaping keys such as `type` belong in its sub-fields")
        from ._shape_spec import compile_shape

        return compile_shape(spec, self.parse_float)


def _set_up(key: str) -> "Any":
    module = [_SET_UP[keys] for keys in _SET_UP if key in keys.split()][0]
    return getattr(__import__(f"htmlparse_fields._{module}_spec", None, None, (key,)), key)


def _as_dict(spec: "Any") -> "Spec":
    if isinstance(spec, str):
        return {"css": spec}
    if not isinstance(spec, dict):
        raise SpecError(f"it must be a selector, or a dict with a locator, not {spec!r}")
    return spec


def _inheriting(choice: "Any", whole: "Spec") -> "Spec":
    """A choice of `any`, with the keys beside `any` that it does not have itself."""
    choice = _as_dict(choice)
    spec = {key: whole[key] for key in whole if key not in LOCATORS}
    if "index" in choice or "all" in choice:
        spec.pop("index", None)
        spec.pop("all", None)
    spec.update(choice)
    return spec
