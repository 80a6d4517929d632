"""What Home Assistant's `mqtt` and `sensor` components ask of an entity.

`make test-ha` holds these rules and vocabulary.json to the real one.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ._entities import Entity, Holds, Settings
from ._spelling import likely_classes, likely_icon, likely_units

_KNOWN = json.loads(Path(__file__).with_name("vocabulary.json").read_bytes())
_SMALLEST_STEP = 0.001
_NUMERIC_KEYS = ("unit", "state_class", "suggested_display_precision")


def complaints(entity: Entity) -> Iterator[str]:
    publish = dict(entity.publish)
    unit = publish.pop("unit", "")
    if unit.strip():
        publish["unit"] = _KNOWN["other_spellings"].get(unit, unit)
    if "device_class" in publish:
        publish["device_class"] = publish["device_class"].lower()
    component = _component(entity, publish)

    yield from _icon(publish)
    yield from _device_class(component, publish)
    if entity.action:
        yield from _control(entity.action, publish)
    elif component == "sensor":
        yield from _sensor_unit(publish)
        yield from _state_class(publish)
        yield from _options(entity, publish)
        yield from _sensor_value(entity, publish)


def _component(entity: Entity, publish: Settings) -> str:
    if entity.action:
        return str(entity.action["type"])
    seems_binary = (
        entity.holds in (Holds.CONTROL, Holds.UNKNOWN)
        and publish.get("device_class") in _KNOWN["classes"]["binary_sensor"]
        and not any(key in publish for key in _NUMERIC_KEYS)
    )
    return "binary_sensor" if entity.holds is Holds.BOOL or seems_binary else "sensor"


def _icon(publish: Settings) -> Iterator[str]:
    icon = publish.get("icon")
    if icon is not None and (":" not in icon or re.search(r"\s", icon.strip())):
        advice = _did_you_mean(likely_icon(icon)) or 'write it as "mdi:NAME"'
        yield f"Home Assistant rejects the icon {_quoted(icon)}; {advice}"


def _device_class(component: str, publish: Settings) -> Iterator[str]:
    given, classes = publish.get("device_class"), _KNOWN["classes"][component]
    if given is None or given in classes:
        return
    if not classes:
        advice = 'leave out "device_class"'
    elif component == "sensor" and given in _KNOWN["classes"]["binary_sensor"]:
        advice = 'that is for true and false, so give the field "type": "bool"'
    elif component == "binary_sensor" and given in _KNOWN["classes"]["sensor"]:
        advice = "that is not for true and false"
    else:
        advice = (
            _did_you_mean(likely_classes(given, classes))
            or _did_you_mean(_classes_with(publish.get("unit"), component))
            or f"choose from {', '.join(classes)}"
        )
    kind = component.replace("_", " ")
    yield f"Home Assistant has no class {_quoted(given)} for a {kind}; {advice}"


def _classes_with(unit: str | None, component: str) -> list[str]:
    table = _KNOWN["units"].get(component, {})
    return [name for name, units in table.items() if unit and unit in units]


def _unit(component: str, publish: Settings) -> Iterator[str]:
    name, unit = publish.get("device_class"), publish.get("unit")
    allowed = _KNOWN["units"][component].get(name)
    if allowed is None or unit in allowed:
        return
    units = [it for it in allowed if it]
    if unit is None:
        yield f'Home Assistant wants a "unit" with the class "{name}": {_either(units)}'
        return
    advice = _did_you_mean(likely_units(unit, units))
    if not advice:
        others = _classes_with(unit, component)
        advice = f"use {_either(units)}" if units else 'leave out "unit"'
        advice += f", or the class {_either(others)}" if others else ', or no "device_class"'
    yield f'Home Assistant has no unit {_quoted(unit)} for the class "{name}"; {advice}'


def _sensor_unit(publish: Settings) -> Iterator[str]:
    name = publish.get("device_class")
    if name in _KNOWN["classes_without_numbers"] and "unit" in publish:
        yield f'Home Assistant takes no "unit" with the class "{name}"'
    else:
        yield from _unit("sensor", publish)


def _state_class(publish: Settings) -> Iterator[str]:
    given, name = publish.get("state_class"), publish.get("device_class")
    if given is None:
        return
    allowed = _KNOWN["state_classes"].get(name, [given])
    units = _KNOWN["state_class_units"].get(given)
    if given not in allowed:
        advice = f"use {_either(allowed)}" if allowed else 'leave out "state_class"'
        yield f'Home Assistant has no state class "{given}" for the class "{name}"; {advice}'
    elif units and publish.get("unit") not in units:
        yield f'Home Assistant takes the state class "{given}" only with the unit {_either(units)}'


def _options(entity: Entity, publish: Settings) -> Iterator[str]:
    options = publish.get("options")
    if options is None:
        return
    if publish.get("device_class") != "enum":
        yield 'Home Assistant takes "options" only with "device_class": "enum"'
    if not options:
        yield 'Home Assistant rejects empty "options"; list the states, or leave it out'
    elif not all(isinstance(option, str) for option in options):
        yield 'Home Assistant compares "options" as text; put each in quotes'
    elif unlisted := [str(state) for state in entity.states if str(state) not in options]:
        yield f'Home Assistant ignores the state {_either(unlisted)}; add it to "options"'


def _sensor_value(entity: Entity, publish: Settings) -> Iterator[str]:
    name = publish.get("device_class")
    if name in _KNOWN["classes_without_numbers"]:
        if name != "enum" and entity.holds is Holds.NUMBER:
            yield (
                f'Home Assistant wants a date for the class "{name}", and this is a number;'
                ' for a length of time, use "duration"'
            )
        return
    keys = [key for key in _NUMERIC_KEYS if key in publish]
    keys += ["device_class"] * (name in _KNOWN["classes"]["sensor"])
    has_numbers = entity.states and all(map(_is_number, entity.states))
    if keys and entity.holds in (Holds.TEXT, Holds.CONTROL) and not has_numbers:
        cure = 'let "map" give numbers' if entity.states else 'add "type": "float" or "int"'
        yield f'Home Assistant wants a number with a "{keys[0]}", and this is text; {cure}'
    elif keys and any(map(_is_word, entity.defaults)):
        yield f'Home Assistant wants a number with a "{keys[0]}"; write "default": null, not a text'


def _control(action: Settings, publish: Settings) -> Iterator[str]:
    if action["type"] == "number":
        if float(action.get("step", 1)) < _SMALLEST_STEP:
            yield f'Home Assistant rejects a "step" under {_SMALLEST_STEP}'
        if "unit" in publish:
            yield from _unit("number", publish)
    if action["type"] == "select" and "state" in action:
        for item in action["values"]:
            label = item[0] if isinstance(item, list) else item
            if str(label).lower() == "none":
                yield f'Home Assistant shows the option "{label}" as unknown; give it another label'


def _is_number(state: Any) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+(\.\d+)?", str(state)))


def _is_word(state: Any) -> bool:
    """Home Assistant takes an empty state, and "None", for no value."""
    return isinstance(state, str) and state not in ("", "None") and not _is_number(state)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _either(words: Iterable[str]) -> str:
    *others, last = map(_quoted, dict.fromkeys(words))
    return f"{', '.join(others)} or {last}" if others else last


def _did_you_mean(words: list[str]) -> str:
    return f"did you mean {_either(words)}?" if words else ""
