"""What Home Assistant is told of an action."""

from .._mqtt.discovery import quoted
from .._system import const
from . import ConfigError
from .schema import check

if False:
    from typing import Any

    from .settings import Settings

_PUBLISH = const(
    "name:text device_class:text icon:text entity_category:=config|=diagnostic"
    " enabled_by_default:flag"
)
_OF_A_NUMBER = const(" unit:text mode:=auto|=box|=slider")
# Both follow a statement that sets `state`. What a control cannot show is None, so unknown.
_NUMBER = const(
    "{%% set number = state | float(none) %%}"
    "{{ state if number is not none and %s <= number <= %s else none }}"
)
_LABEL = const(
    "{%% set labels = {%s} %%}"
    "{{ none if state is none else labels.get(state | string, labels.get(state | lower)) }}"
)


def control_for(action: "Settings", publish: "Any", where: str) -> "Settings | None":
    """The entity's options, but for its topics. None if it is to have no entity."""
    if publish is False:
        return None
    kind = action["type"]
    entity = check(publish, _PUBLISH + _OF_A_NUMBER * (kind == "number"), where + ', "publish"')
    if kind == "select" and "device_class" in entity:
        raise ConfigError(where + ': a select has no "device_class"')
    name = entity.get("name") or action["name"].replace("_", " ")
    entity["name"] = name[:1].upper() + name[1:]
    if "unit" in entity:
        entity["unit_of_measurement"] = entity.pop("unit")
    if kind == "number":
        entity.update(min=action["min"], max=action["max"], step=action["step"])
    elif kind == "select":
        entity["options"] = [pair[0] for pair in action["values"]]
    if action["state"]:
        entity.update(state=action["state"], value_template=_template(action))
    return entity


def _template(action: "Settings") -> str:
    """It reads a state as _shown does, in ../_device/commands.py."""
    if action["type"] == "number":
        return _NUMBER % (action["min"], action["max"])
    is_switch = action["type"] == "switch"
    labels = {"1": "ON", "true": "ON", "0": "OFF", "false": "OFF"} if is_switch else {}
    for fold in (str.lower, str):  # the last word wins
        for side in (0, 1):
            for pair in reversed(action["values"]):
                labels[fold(pair[side] or "")] = pair[0]
    for label, sent in action["values"]:
        if sent and "." in sent and sent.endswith("0"):  # Home Assistant reads 1.50 as 1.5
            labels.setdefault(sent.rstrip("0") + "0" * sent.rstrip("0").endswith("."), label)
    if is_switch:
        labels.update({"True": "ON", "False": "OFF"})
    return _LABEL % ", ".join("%s: %s" % (quoted(it), quoted(labels[it])) for it in sorted(labels))
