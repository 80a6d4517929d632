"""Split a device's fields into what the library reads and what the gateway publishes."""

import json

from .._system import const
from . import ConfigError
from .schema import check

if False:
    from typing import Any

_PUBLISH = const("""
    name:text unit:text device_class:text icon:text entity_category:=diagnostic
    state_class:=measurement|=measurement_angle|=total|=total_increasing
    suggested_display_precision:count enabled_by_default:flag force_update:flag
    expire_after:count options:list
""")
_SEVERAL = const("fields table form each all stride any")
_METERS = const("energy gas water")


def for_library(spec: "Any", where: str) -> "Any":
    """The field without `publish`. Its `exact` numbers are made as `float`, so by parse_float."""
    if not isinstance(spec, dict):
        return spec
    spec = {key: value for key, value in spec.items() if key not in ("publish", "comment")}
    if spec.get("type") == "bytes":
        raise ConfigError(where + ': JSON cannot carry "type": "bytes"; use text')
    if spec.get("type") == "exact":
        spec["type"] = "float"
    if isinstance(spec.get("any"), list):
        spec["any"] = [for_library(choice, where) for choice in spec["any"]]
    if isinstance(spec.get("fields"), dict):
        spec["fields"] = {name: for_library(sub, where) for name, sub in spec["fields"].items()}
    return spec


class Entities:
    """The `publish` options of one device's fields."""

    def __init__(self) -> None:
        self.totals: "list[str]" = []
        self.meters: "list[str]" = []
        self._declared: "list[str]" = []
        self._groups: "list[tuple[Any, list[str]]]" = []  # fields with equal options share them

    def add_field(self, name: str, spec: "Any", where: str) -> None:
        """What is malformed in `spec` is passed over here, and refused by the library."""
        spec = _or_empty(spec, dict)
        choices = [spec] + [_or_empty(choice, dict) for choice in _or_empty(spec.get("any"), list)]
        publish = ([choice["publish"] for choice in choices if "publish" in choice] + [None])[0]
        self.add(name, publish, where, spec.get("type") == "bool")
        if is_one_value(spec):
            self._declared.append(name)
        for choice in choices:
            # The key is in every entity's name, and needs none of its own.
            key = None if is_one_record(choice) else choice.get("key")
            for sub_name, sub in _or_empty(choice.get("fields"), dict).items():
                publish = _or_empty(sub, dict).get("publish", sub_name != key)
                self.add(name + "." + sub_name, publish, where + ', "%s"' % sub_name)

    def add(self, field: str, publish: "Any", where: str, binary: bool = False) -> None:
        options = None
        if publish is not False:
            options = check(
                {} if publish is None or publish is True else publish,
                _PUBLISH,
                where + ', "publish"',
            )
            if "unit" in options:
                options["unit_of_measurement"] = options.pop("unit")
            if binary:
                options["binary"] = True
            if options.get("state_class", "").startswith("total"):
                self.totals.append(field)
                if options.get("device_class") in _METERS.split():
                    self.meters.append(field)
        if options == {}:
            return
        for shared, fields in self._groups:
            if shared == options:
                fields.append(field)
                return
        self._groups.append((options, [field]))

    def pack(self, device: "dict[str, str]") -> str:
        """What _mqtt/discovery.py needs, as JSON."""
        return json.dumps(self.as_data(device), separators=(",", ":"))

    def as_data(self, device: "dict[str, str]") -> "Any":
        return device, self._declared, self._groups


def _or_empty(value: "Any", kind: type) -> "Any":
    return value if isinstance(value, kind) else kind()


def is_one_record(spec: "dict[str, Any]") -> bool:
    return "index" in spec and "table" not in spec  # there, it chooses the table


def is_one_value(spec: "dict[str, Any]") -> bool:
    if any(spec.get(key) for key in _SEVERAL.split()) or spec.get("offset") == "all":
        return False
    if "map" in spec:  # which may give true and false
        return False
    if "part" in spec:
        return True
    # A control may turn out to be a checkbox, and a script's literal an array.
    untold = "type" not in spec and ("input" in spec or "js" in spec and "publish" not in spec)
    return not untold and "split" not in spec
