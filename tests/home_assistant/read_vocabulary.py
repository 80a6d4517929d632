"""Print the installed Home Assistant's classes and units, for `htmlparse check`.

After changing the version in requirements.txt:

    .tools/home-assistant/bin/python tests/home_assistant/read_vocabulary.py \
        > tools/htmlparse_cli/_home_assistant/vocabulary.json
"""

import json

from homeassistant import const
from homeassistant.components import binary_sensor, button, number, sensor, switch


def in_order(words):
    """None, which stands for no unit, comes first."""
    return sorted(words, key=lambda word: word or "")


def by_key(table):
    return {key: in_order(words) for key, words in table.items()}


def one_row_a_line(value, indent=""):
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    rows = (f'{inner}"{key}": {one_row_a_line(value[key], inner)}' for key in sorted(value))
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


VOCABULARY = {
    "about": f"From Home Assistant {const.__version__} (Apache License 2.0),"
    " by tests/home_assistant/read_vocabulary.py",
    "classes": {
        "binary_sensor": in_order(binary_sensor.BinarySensorDeviceClass),
        "button": in_order(button.ButtonDeviceClass),
        "number": in_order(number.NumberDeviceClass),
        "select": [],
        "sensor": in_order(sensor.SensorDeviceClass),
        "switch": in_order(switch.SwitchDeviceClass),
    },
    "classes_without_numbers": in_order(sensor.const.NON_NUMERIC_DEVICE_CLASSES),
    "other_spellings": sensor.const.AMBIGUOUS_UNITS,
    "state_classes": by_key(sensor.const.DEVICE_CLASS_STATE_CLASSES),
    "state_class_units": by_key(sensor.const.STATE_CLASS_UNITS),
    "units": {
        "number": by_key(number.const.DEVICE_CLASS_UNITS),
        "sensor": by_key(sensor.const.DEVICE_CLASS_UNITS),
    },
}

print(one_row_a_line(VOCABULARY))
