"""Compile a checked field into its row, and into entries of the tables that all fields share."""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from .labels import Labels
from .scripts import ScriptNames
from .selectors import Selectors, element
from .shapes import modules_for

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_core._limits import Limits

    from .check import Spec
    from .program import Row

# Shared constants, written by `make generate` from tools/tables/.
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set
_CONTROLS = const(1)  # in `watches`: a form control may be the value
_ASIDES = const(2)  # in `watches`: hidden and raised text are no part of a number
_FOLDED_TEXT = const(0)
_PRE_TEXT = const(1)
_CODE_TEXT = const(2)
_LITERAL = const(3)
_IS_TAG = const(0)
_PRESENT = const(5)
_EQUAL = const(6)
_WANT_LABELS = const(64)
_WANT_HEADINGS = const(128)  # the text of every row, in case it is the heading row
_WANT_GRID = const(256)  # the columns of cells
_WANT_SPILL = const(512)  # what does not fit of an attribute's value
_WANT_SCRIPTS = const(4096)  # each script element
_WANT_CONTROLS = const(0x2000)  # each form control

_OF_CONTROLS = "type value checked multiple size selected disabled"
_NUMBERS = ("int", "float", "exact", "seconds")


class Rows:
    """Has a method for each locator, which adds its keys to the row. So has _link.py."""

    def __init__(
        self, limits: "Limits", count: int, passwords: bool, on_step: "Callable[[], object]"
    ) -> None:
        self.limits = limits
        self.passwords = passwords
        self.on_step = on_step
        self.owner = _META_OWNER  # of the top-level field being compiled
        self.selectors = Selectors(limits, count)
        self.labels = Labels()
        self.script_names = ScriptNames()
        self.shapes: list[dict[str, Any]] = []
        self.sources: set[int] = set()  # of the values that need a lane
        self.modules: set[str] = set()
        self.has_grid = False

    def uses(self, module: str) -> None:
        self.modules.add("htmlparse_fields." + module)

    def row(self, spec: "Spec", record: "Spec | None") -> "Row":
        """`record` is the field whose record this one is part of."""
        self.on_step()
        locator = spec["locator"]
        row: Row = {"name": spec["name"], "locator": locator}
        if "default" in spec:
            row["default"] = spec["default"]
        if locator == "any":
            self.uses("_locators.any")
            row["any"] = [self.row(choice, record) for choice in spec["any"]]
            return row
        row["sought"] = spec["sought"]
        if "shape" in spec:
            row["shape"] = self.shape(spec["shape"])
        if locator == "part":
            row["index"] = spec["part"]
            return row
        if "index" in spec or spec.get("all", locator == "each"):
            row["index"] = spec.get("index")
        if locator == "column" and record and record["locator"] == "table":
            row["in_table"] = True
        # An element's selectors are called in this order, and it is not inside itself.
        self.records(spec, row)
        if "path" in spec:
            row["locator"] = locator = "js_path"
        if not (locator == "json" and record):  # such a one is read by its record's reader
            self.uses("_locators." + ("css" if locator == "each" else locator))
        getattr(self, locator)(spec, row)
        self.gates(spec, row)
        return row

    def shape(self, shape: "dict[str, Any]") -> int:
        """Fields that are shaped alike share one shape."""
        # In a map, 1, 1.0 and true are equal and yet differ.
        if "map" not in shape and shape in self.shapes:
            return self.shapes.index(shape)
        for module in modules_for(shape):
            self.uses("_values." + module)
        self.shapes.append(shape)
        return len(self.shapes) - 1

    def records(self, spec: "Spec", row: "Row") -> None:
        if "fields" in spec or "table" in spec:
            self.uses("_locators.records")
            row["fields"] = []
            for part in spec.get("fields", ()):
                try:
                    row["fields"].append(self.row(part, spec))
                except (SpecError, UnicodeError) as error:
                    raise SpecError(f"field {part['name']!r}: {error}")
            if "key" in spec:
                row["key"] = spec["key"]
        if "split" in spec or "part" in spec or "stride" in spec:
            self.uses("_locators.pieces")
            row["pieces"] = [spec.get("split"), spec.get("part")]
        if "stride" in spec:
            self.uses("_locators.stride")
            row["skip"], row["stride"] = spec.get("skip", 0), spec["stride"]
        elif "part" in spec and ("attr" in spec or "input" in spec):
            self.uses("_locators.spill")
            row["spill"] = _lower(spec.get("attr", "value"))
            self.selectors.need(self.owner, _WANT_SPILL)

    def gates(self, spec: "Spec", row: "Row") -> None:
        if "within" in spec:
            row["within"] = self.selectors.add(spec["within"], self.owner)
        if "section" in spec:
            row["section"] = self.label_number(spec["section"])
        if "after" in spec:
            row["after"] = self.needle(spec["after"])
        if "within" in row or "section" in row or "after" in row:
            self.uses("_locators.gates")

    def label_number(self, text: str) -> int:
        self.selectors.need(self.owner, _WANT_LABELS)
        return self.labels.add(text)

    def needle(self, text: str) -> str:
        if len(text.encode()) > self.limits.value:
            raise SpecError("a text to look for is longer than limits.value")
        self.uses("_engine.finder")
        if max(text) > "\x7f":
            self.uses("_locators.non_ascii")
        return text

    def css(self, spec: "Spec", row: "Row") -> None:
        attributes = []
        if "attr" in spec:
            row["attr"] = _lower(spec["attr"])
            attributes.append(row["attr"])
        selectors = spec.get("css") or spec.get("each") or []
        if not selectors:
            row["own_element"] = True
            self.selectors.want(self.owner, [None], attributes)
        elif selectors[-1][0]:
            self.uses("_locators.last_child")
            row["last_child"] = True
        if attributes == ["value"]:
            self.uses("_engine.controls")
            is_named = selectors and all(_is_named(steps[-1][1]) for _, steps in selectors)
            row["passwords"] = bool(self.passwords or is_named)
        row["target"] = self.selectors.add(selectors, self.owner, attributes)
        if not ("attr" in spec or "each" in spec):
            for _, steps in selectors or element(""):
                tags = [test[1] for test in steps[-1][1] if test[0] == _IS_TAG]
                for text, names in (_PRE_TEXT, "pre textarea"), (_CODE_TEXT, "script style"):
                    if not tags or tags[0] in names.split():
                        self.sources.add(text)
            self.sources.add(_FOLDED_TEXT)
            self.contents(spec, row, 0)

    each = css

    def contents(self, spec: "Spec", row: "Row", watches: int) -> None:
        """What counts inside a value besides its text: see _engine/contents.py."""
        want = self.selectors.want
        if "attr" in spec:
            self.uses("_engine.contents")
            row["attr"] = _lower(spec["attr"])
            having = element("", (_PRESENT, row["attr"], ""))
            row["target"] = self.selectors.add(having, self.owner)
        elif spec.get("type") in _NUMBERS:
            row["watches"] = watches | _ASIDES
            want(self.owner, ("sup", "sub", "small", "s", "del"), (), True)
            want(self.owner, (), ("class", "href"))  # inside a value, those with one are seen
        # Inside a value, every tag keeps the attributes that any tag wants.
        want(self.owner, (), ("style", "hidden"))
        if watches:
            want(self.owner, ("input", "select", "textarea"), (), True)
            want(self.owner, (), _OF_CONTROLS.split())
            if not self.passwords:
                row["hides_passwords"] = True

    def label(self, spec: "Spec", row: "Row") -> None:
        self.contents(spec, row, _CONTROLS)
        self.selectors.want(self.owner, (), ("class",))  # which tells an icon from an empty value
        # These tell the label's own control from the next one.
        self.selectors.want(self.owner, ("label",), ("for",), True)
        self.selectors.want(self.owner, (), ("id", "name"))
        if "offset" in spec:
            if not spec["offset"]:
                raise SpecError("a label's `offset` counts from 1, the next cell")
            row["offset"] = None if spec["offset"] == "all" else spec["offset"]
        row["label"] = self.label_number(spec["label"])
        self.sources.add(_FOLDED_TEXT)

    def column(self, spec: "Spec", row: "Row") -> None:
        if "offset" in spec:
            if spec["offset"] == "all":
                raise SpecError("a column's `offset` is a number; for whole rows, use `table`")
            row["offset"] = spec["offset"]
        self.follow_cells()
        self.contents(spec, row, _CONTROLS)
        row["label"] = self.label_number(spec["column"])
        if "row" in spec:
            row["row"] = self.label_number(str(spec["row"]))

    def table(self, spec: "Spec", row: "Row") -> None:
        self.follow_cells()
        row["label"] = self.label_number(spec["table"])
        if "fields" not in spec:
            self.uses("_locators.headings")
            self.contents(spec, row, _CONTROLS)
            self.selectors.need(self.owner, _WANT_HEADINGS)

    def follow_cells(self) -> None:
        self.has_grid = True
        self.selectors.want(self.owner, "table thead tbody tfoot tr".split(), (), True)
        self.selectors.want(self.owner, ("td", "th"), ("colspan", "rowspan"), True)
        self.selectors.need(self.owner, _WANT_GRID)
        self.sources.add(_FOLDED_TEXT)

    def input(self, spec: "Spec", row: "Row") -> None:
        self.follow_controls("")
        name, tags = spec["input"], "input select textarea button"
        if 0 < len(name) == len(name.encode()):
            row["control"] = name
            self.selectors.want(self.owner, tags.split(), ("name", "id"))
            self.selectors.need(self.owner, _WANT_CONTROLS)
        else:  # The selectors follow the page's charset.
            controls = element(tags, (_EQUAL, "name", name), (_EQUAL, "id", name))
            row["target"] = self.selectors.add(controls, self.owner)

    def form(self, spec: "Spec", row: "Row") -> None:
        self.follow_controls(" name form")
        add = self.selectors.add
        row["passwords"] = bool(self.passwords)
        row["target"] = add(spec["form"], self.owner, ["id"])
        row["control"] = add(element("input select textarea"), self.owner)
        row["fieldset"] = add(element("fieldset", (_PRESENT, "disabled", "")), self.owner)

    def follow_controls(self, more_attributes: str) -> None:
        tags = "input select textarea button option optgroup"
        attributes = _OF_CONTROLS + more_attributes
        self.selectors.want(self.owner, tags.split(), attributes.split())
        self.sources.add(_FOLDED_TEXT)

    def js(self, spec: "Spec", row: "Row") -> None:
        self.follow_scripts(spec, row)
        self.sources.add(_LITERAL)
        self.numbers(spec, row)

    def js_path(self, spec: "Spec", row: "Row") -> None:
        self.uses("_locators.js")
        self.follow_scripts(spec, row)
        self.path(spec, row)

    def follow_scripts(self, spec: "Spec", row: "Row") -> None:
        row["js"] = self.script_names.add(spec["js"])
        self.selectors.want(self.owner, ["script"], ["type"], True)
        self.selectors.need(self.owner, _WANT_SCRIPTS)

    def json(self, spec: "Spec", row: "Row") -> None:
        self.path(spec, row)

    def path(self, spec: "Spec", row: "Row") -> None:
        row["steps"] = spec["steps"]
        # What the first [*] takes are the matches.
        if "index" not in spec and any(isinstance(step, list) for step in spec["steps"] or ()):
            row["index"] = None
        self.numbers(spec, row)

    def between(self, spec: "Spec", row: "Row") -> None:
        row["between"] = [self.needle(text) for text in spec["between"]]
        if not self.passwords:
            row["hides_passwords"] = True
        # Unless a map or a pattern may be about the markup, a number is read from the text alone.
        words = spec.get("match", "").replace("\\d", "").replace("\\s", "")
        if spec.get("type") in _NUMBERS and "map" not in spec:
            if not any(char.isalpha() or char in "<>=\"'" for char in words):
                row["text_only"] = True
        self.numbers(spec, row)

    def numbers(self, spec: "Spec", row: "Row") -> None:
        """Which of its values are numbers, whose character references are decoded."""
        parts = spec["fields"] if "stride" in spec else [spec]
        numbers = [at for at, part in enumerate(parts) if part.get("type") in _NUMBERS]
        if numbers:
            self.uses("_locators.references")
            row["numbers"] = numbers


def _lower(name: str) -> str:
    return name.encode().lower().decode()


def _is_named(tests: "list[Any]") -> bool:
    return any(test[:2] in ((_EQUAL, "id"), (_EQUAL, "name")) for test in tests)
