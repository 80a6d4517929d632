"""Check the fields, and build the engine that finds them. Each locator is imported only if used."""

from htmlparse_core import SpecError
from htmlparse_core._buffers import Buffers
from htmlparse_core._viper import const

from ._capture import Lane
from ._engine import Engine
from ._field import Field
from ._keys_spec import LOCATORS, NARROWING, locator_of
from ._selector_spec import Program, ascii_lower, control_named, parse
from ._shape_spec import KEYS as SHAPING
from ._shape_spec import compile_shape

if False:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from htmlparse_core._limits import Limits

    Spec: TypeAlias = dict[str, Any]

# Shared constants, written by `make generate` from tools/tables/.
_LANE_SLACK = const(64)  # the room in a lane beyond the longest value
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set
_FOLDED_TEXT = const(0)
_PRE_TEXT = const(1)
_ATTRIBUTE_TEXT = const(3)
_LITERAL = const(4)
_SOURCE = const(5)
_WANT_LABELS = const(4096)
_WANT_HEADINGS = const(0x8000)  # the text of every row, in case it is the heading row
_WANT_GRID = const(0x10000)  # the columns of cells

_DEEPEST_FIELD = const(3)
_CONTROLS = ("input", "select", "textarea", "button", "option", "optgroup")
_CONTROL_ATTRIBUTES = ("type", "value", "checked", "multiple", "size", "selected", "disabled")
_NUMBERS = ("int", "float", "exact", "seconds")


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
    compiler = _Compiler(engine, len(fields), parse_float, passwords)
    engine.fields = []
    for name, spec in fields.items():
        compiler.owner = _META_OWNER + 1 + len(engine.fields)
        compiler.needs = 0
        field = compiler.named(name, spec, None, 0)
        field.needs = compiler.needs
        engine.fields.append(field)
    compiler.install()
    return engine


class _Compiler:
    owner: int  # of the top-level field being compiled
    needs: int

    def __init__(self, engine: Engine, count: int, parse_float: "Any", passwords: bool) -> None:
        self.engine = engine
        self.parse_float = parse_float
        self.passwords = passwords
        self.program = Program(engine, count)
        self.labels: dict[str, list[Any]] = {}
        self.script_names: list[str] = []
        self.needles: list[Any] = []
        self.sources = {_FOLDED_TEXT}
        self.headings: Any = None
        declaration = parse("meta[charset], meta[http-equiv=content-type]")
        self.program.add(declaration, _META_OWNER, engine.meta, None, ["content", "charset"])

    def named(self, name: "Any", spec: "Any", parent: "Any", depth: int) -> Field:
        try:
            if not isinstance(name, str):
                raise SpecError("its name must be a text")
            return self.field(name, spec, parent, depth, parent is not None)
        except SpecError as error:
            raise SpecError(f"field {name!r}: {error}")

    def field(self, name: str, spec: "Any", parent: "Any", depth: int, in_record: bool) -> Field:
        spec = _as_dict(spec)
        if depth > _DEEPEST_FIELD:
            raise SpecError(f"fields may nest only {_DEEPEST_FIELD} deep")
        own_element = in_record and parent.sought.startswith("each")
        locator = locator_of(spec, "css" if own_element else None)
        field: Any = _locator_class(locator)()
        field.engine = self.engine
        field.name = name
        field.owner = self.owner
        field.sought = f"{locator} {spec.get(locator)!r}" if locator != "any" else locator
        if parent:
            field.parent = parent
        if "default" in spec:
            field.default = spec["default"]
            field.optional = True
        if locator == "any":
            field.choices = [
                self.field(name, _inheriting(choice, spec), field, depth + 1, in_record)
                for choice in spec["any"]
            ]
            return field  # type: ignore[no-any-return]

        if in_record:
            field.gates = 1
        if spec.get("all", locator == "each") and "index" not in spec:
            field.index = None
        elif spec.get("index"):
            field.index = spec["index"]
        if "fields" in spec and any(key in spec for key in SHAPING):
            raise SpecError("shaping keys such as `type` belong in its sub-fields")
        shape = compile_shape(spec, self.parse_float)
        if shape:
            field.shape = shape
        if locator in ("each", "table"):
            self.records(field, spec, depth, locator == "each")
        else:
            self.pieces(field, spec, locator)
        # An element's selectors are called in this order, and it is not inside itself.
        getattr(self, locator)(field, spec)
        self.narrow(field, spec, in_record)
        return field  # type: ignore[no-any-return]

    def narrow(self, field: "Any", spec: "Spec", in_record: bool) -> None:
        for key in NARROWING[:3]:
            if key not in spec:
                continue
            from ._gates import After, Gate

            field.narrowing += f" {key} {spec[key]!r}"
            if key == "within":
                selectors = _certain(parse(spec[key]), key)
                self.program.add(selectors, self.owner, Gate(field).inside, field)
            elif key == "section":
                self.label_hook(spec[key], Gate(field).heading)
            else:
                gate = After(field)
                gate.needle = self.needle(spec[key], gate.open, in_record)

    def records(self, field: "Any", spec: "Spec", depth: int, one_a_match: bool) -> None:
        from ._records import Records

        if one_a_match and "fields" not in spec:
            raise SpecError(
                '`each` needs `fields`; for a list of texts, use `css` with "all": true'
            )
        parts = [self.named(n, s, field, depth + 1) for n, s in spec.get("fields", {}).items()]
        field.records = Records(parts, _key(spec), one_a_match)
        field.resets += (field.records.reset,)

    def pieces(self, field: "Any", spec: "Spec", locator: str) -> None:
        cuts = [key for key in ("split", "part", "skip", "stride", "fields", "key") if key in spec]
        if not cuts:
            return
        from ._pieces import Pieces

        if "split" not in spec and locator != "js":
            raise SpecError(f"`{cuts[0]}` needs `split`, the separator to cut at")
        if len(spec.get("split", "").encode()) > _LANE_SLACK // 4:
            raise SpecError(f"`split` may be at most {_LANE_SLACK // 4} bytes long")
        stride = None
        if cuts[-1] not in ("split", "part"):
            if "part" in spec or "stride" not in spec or "fields" not in spec:
                raise SpecError("records of pieces need `stride` and `fields`, and no `part`")
            from ._records import Records
            from ._stride import Stride

            stride = Stride
            field.skip, field.stride = spec.get("skip", 0), spec["stride"]
            parts = [self.piece(n, s, field) for n, s in spec["fields"].items()]
            field.records = Records(parts, _key(spec), False)
        field.pieces = Pieces(spec.get("split"), spec.get("part"), stride)
        if "attr" in spec or locator == "input":
            self.sources.add(_ATTRIBUTE_TEXT)

    def piece(self, name: str, spec: "Any", parent: "Any") -> Field:
        """A sub-field of `stride`."""
        try:
            if not isinstance(spec, dict) or spec.get("part") not in range(parent.stride):
                raise SpecError(f"it needs a `part` from 0 to {parent.stride - 1}")
            for key in spec:
                if key not in SHAPING + ("part", "default", "publish"):
                    raise SpecError(f"{key!r} is no key of a piece: it takes `part` and shaping")
            field = Field()
            field.reset()
            field.engine, field.name, field.index = self.engine, name, spec["part"]
            field.shape = compile_shape(spec, self.parse_float)
            field.default, field.optional = spec.get("default"), "default" in spec
            return field
        except SpecError as error:
            raise SpecError(f"field {name!r}: {error}")

    # One method for each locator

    def css(self, field: "Any", spec: "Spec") -> None:
        attributes = []
        if "attr" in spec:
            attributes.append(ascii_lower(spec["attr"]))
            field.attr = attributes[0].encode()
            field.sought += f" with attr {spec['attr']!r}"
        else:
            self.sources.add(_PRE_TEXT)
        if "css" in spec:
            self.selector(field, spec["css"], attributes)
        else:
            field.own_element = True
            self.program.want(self.owner, [None], attributes)

    def each(self, field: "Any", spec: "Spec") -> None:
        self.selector(field, spec["each"], [])

    def selector(self, field: "Any", source: str, attributes: "list[str]") -> None:
        selectors = parse(source)
        if selectors[-1][0]:
            from ._last import await_siblings

            field.await_siblings = await_siblings
        self.program.add(selectors, self.owner, field.selected, field, attributes)

    def label(self, field: "Any", spec: "Spec") -> None:
        if "offset" in spec:
            if not spec["offset"]:
                raise SpecError("a label's `offset` counts from 1, the next cell")
            field.offset = None if spec["offset"] == "all" else spec["offset"]
        self.label_hook(spec["label"], field.labelled)

    def column(self, field: "Any", spec: "Spec") -> None:
        if "offset" in spec:
            if spec["offset"] == "all":
                raise SpecError("a column's `offset` is a number; for whole rows, use `table`")
            field.offset = spec["offset"]
        self.grid()
        field.columns = {}
        self.engine.page_hooks += (field,)
        self.label_hook(spec["column"], field.heading)
        if "row" in spec:
            field.keyed = True
            field.sought += f" in row {str(spec['row'])!r}"
            self.label_hook(str(spec["row"]), field.row_named)

    def table(self, field: "Any", spec: "Spec") -> None:
        self.grid()
        self.label_hook(spec["table"], field.heading)
        if "fields" not in spec:
            if not self.headings:
                from ._headings import Headings

                self.headings = Headings(self.engine)
                self.engine.page_hooks += (self.headings,)
            field.headings = self.headings
            self.needs |= _WANT_HEADINGS

    def input(self, field: "Any", spec: "Spec") -> None:
        self.controls(_CONTROL_ATTRIBUTES)
        self.program.add(control_named(spec["input"]), self.owner, field.selected, field)

    def form(self, field: "Any", spec: "Spec") -> None:
        field.passwords = self.passwords
        self.controls(_CONTROL_ATTRIBUTES + ("name", "form"))
        add = self.program.add
        add(_certain(parse(spec["form"]), "form"), self.owner, field.selected, field, ["id"])
        add(parse("input, select, textarea"), self.owner, field.control)
        add(parse("fieldset[disabled], fieldset[disabled] > legend"), self.owner, field.fieldset)

    def js(self, field: "Any", spec: "Spec") -> None:
        from ._js import Scripts
        from ._script_spec import check_name

        engine, name = self.engine, spec["js"]
        check_name(name)
        if not engine.scripts:
            engine.scripts = Scripts(engine)
            engine.page_hooks += (engine.scripts,)
        if name not in self.script_names:
            self.script_names.append(name)
            engine.scripts.fields.append([])
        engine.scripts.fields[self.script_names.index(name)].append(field)
        self.program.add(parse("script"), self.owner, engine.scripts.selected)
        self.sources.add(_LITERAL)

    def between(self, field: "Any", spec: "Spec") -> None:
        field.numeric = spec.get("type") in _NUMBERS
        field.waits = "after" in spec
        field.opener = self.needle(spec["between"][0], field.opened, field.gates > 0)
        field.closer = self.needle(spec["between"][1], field.closed, False)
        self.sources.add(_SOURCE)

    # What locators share

    def label_hook(self, text: str, hook: "Any") -> None:
        from ._label_spec import normal_form

        label = normal_form(text)
        if not label:
            raise SpecError(f"{text!r} has no text to look for")
        self.labels.setdefault(label, []).append(hook)
        self.needs |= _WANT_LABELS

    def grid(self) -> None:
        if not self.engine.grid:
            from ._grid import Grid, place

            self.engine.grid = Grid(self.engine)
            self.engine.place = place
            self.engine.page_hooks += (self.engine.grid,)
        self.program.want(self.owner, ("table", "thead", "tbody", "tfoot", "tr"), (), True)
        self.program.want(self.owner, ("td", "th"), ("colspan", "rowspan"), True)
        self.needs |= _WANT_GRID

    def controls(self, attributes: "tuple[str, ...]") -> None:
        self.program.want(self.owner, _CONTROLS, attributes)
        self.sources.add(_PRE_TEXT)

    def needle(self, text: str, on_found: "Any", in_record: bool) -> "Any":
        from ._finder import Needle

        if len(text.encode()) > self.engine.buffers.limits.value:
            raise SpecError("a text to look for is longer than limits.value")
        needle = Needle(text, self.owner, on_found)
        needle.in_record = in_record
        self.needles.append(needle)
        return needle

    def install(self) -> None:
        engine = self.engine
        if self.labels:
            from ._label_spec import install

            install(engine, self.labels)
        if self.script_names:
            from ._script_spec import compile_scanner

            engine.scripts.scanner = compile_scanner(self.script_names, engine.scripts)
            engine.script = engine.scripts.scanner.feed
        if self.needles:
            self.install_finder()
        self.program.install()

        limits, lanes = engine.buffers.limits, engine.buffers._lanes
        size = min(limits.value, limits.capture)
        while len(lanes) < min(len(self.sources), limits.capture // size):
            lanes.append(Lane(size))

    def install_finder(self) -> None:
        from ._finder import Finder

        engine = self.engine
        unusual = [needle for needle in self.needles if len(needle.bytes) > len(needle.text)]
        longest = max(len(needle.bytes) * (2 if unusual else 1) for needle in self.needles)
        if unusual:
            from ._unusual import Respeller

            self.owner = _META_OWNER
            respeller = Respeller(engine, unusual, self.needle(">", int, False))
            engine.page_hooks += (respeller,)
            engine.charset_hooks += (respeller.respell,)
        engine.finder = Finder(engine, self.needles, longest)
        engine.take = engine.finder.take  # type: ignore[method-assign]
        engine.page_hooks += (engine.finder,)


def _locator_class(locator: str) -> "Any":
    if locator == "js":
        return Field
    module, name = {"each": ("css", "Css"), "any": ("any", "FirstOf")}.get(
        locator, (locator, locator[0].upper() + locator[1:])
    )
    return getattr(__import__("htmlparse_fields._" + module, None, None, (name,)), name)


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


def _certain(selectors: "list[Any]", key: str) -> "list[Any]":
    if selectors[-1][0]:
        raise SpecError(
            f"`{key}` cannot use :last-child or :last-of-type; use `section` or `index`"
        )
    return selectors


def _key(spec: "Spec") -> "str | None":
    key = spec.get("key")
    if key and "fields" in spec and key not in spec["fields"]:
        raise SpecError(f"the key {key!r} is none of its fields: {', '.join(spec['fields'])}")
    return key
