"""The entities that a device will have, as far as its config tells."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from gateway._config.entities import is_one_record

Settings = dict[str, Any]


class Holds(Enum):
    NUMBER = auto()
    TEXT = auto()
    BOOL = auto()
    CONTROL = auto()  # text, unless the page's control turns out to be a checkbox
    UNKNOWN = auto()


@dataclass(frozen=True)
class Entity:
    where: str
    publish: Settings
    holds: Holds = Holds.UNKNOWN
    states: list[Any] = field(default_factory=list)  # those that the config spells out
    action: Settings | None = None  # if it is a control
    defaults: list[Any] = field(default_factory=list)


def entities_of(device: Settings) -> Iterator[Entity]:
    specs = {name: spec for page in device["pages"] for name, spec in page["fields"].items()}
    for name, spec in specs.items():
        if not name.startswith("_"):
            for entity in _of_field(name, spec):
                # A hook may turn a text into anything.
                may_change = "hook" in device and entity.holds is Holds.TEXT
                yield replace(entity, holds=Holds.UNKNOWN) if may_change else entity
    for name, publish in device.get("computed", {}).items():
        outer = _publish_of(specs.get(name.partition(".")[0], {})) if "." in name else None
        if publish is not False and outer is not False:
            yield Entity(f'"computed" "{name}"', _merged(outer, publish))
    for name, action in device.get("actions", {}).items():
        if action.get("publish") is not False:
            yield Entity(f'action "{name}"', _merged(action.get("publish")), action=action)


def _of_field(name: str, spec: Any) -> Iterator[Entity]:
    publish = _publish_of(spec)
    if publish is False:
        return
    where = f'field "{name}"'
    records = [choice for choice in _choices(spec) if "fields" in choice]
    if not records:
        yield _sensor(where, _merged(publish), spec)
    subs = {sub: record for record in records for sub in record["fields"]}
    for sub, record in subs.items():
        own = _publish_of(record["fields"][sub])
        is_silent = own is False or own is None and sub == record.get("key")
        if ("key" in record or is_one_record(record)) and not is_silent:
            yield _sensor(f'{where}, "{sub}"', _merged(publish, own), record["fields"][sub])


def _sensor(where: str, publish: Settings, spec: Any) -> Entity:
    choices = _choices(spec)
    kinds = {_holds(choice) for choice in choices}
    mapped = [state for it in choices if "type" not in it for state in it.get("map", {}).values()]
    states = [state for state in mapped if state is not None]
    holds = kinds.pop() if len(kinds) == 1 else Holds.UNKNOWN
    defaults = [it["default"] for it in choices if "default" in it]
    return Entity(where, publish, holds, states, defaults=defaults)


def _choices(spec: Any) -> list[Settings]:
    """The field, or each of its `any` with the keys that they share."""
    if not isinstance(spec, dict):
        return [{}]
    shared = {key: value for key, value in spec.items() if key != "any"}
    if "any" not in spec:
        return [shared]
    return [{**shared, **choice} for it in spec["any"] for choice in _choices(it)]


def _publish_of(spec: Any) -> Any:
    if isinstance(spec, dict) and "publish" in spec:
        return spec["publish"]
    return next((choice["publish"] for choice in _choices(spec) if "publish" in choice), None)


def _merged(*layers: Any) -> Settings:
    """Each may also be true or null, and a key that is null counts as absent."""
    pairs = (pair for layer in layers if isinstance(layer, dict) for pair in layer.items())
    return {key: value for key, value in pairs if value is not None}


def _holds(spec: Settings) -> Holds:
    if spec.get("type"):
        return {"bool": Holds.BOOL, "text": Holds.TEXT}.get(spec["type"], Holds.NUMBER)
    if "map" in spec:
        types = {type(state) for state in spec["map"].values() if state is not None}
        if types == {bool}:
            return Holds.BOOL
        if types <= {int, float}:
            return Holds.NUMBER
        return Holds.TEXT if str in types else Holds.UNKNOWN
    return Holds.CONTROL if "input" in spec else Holds.TEXT
