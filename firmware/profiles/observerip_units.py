"""Hook for the ObserverIP, whose live page does not say which units it is set to show."""

from gateway.hooks import Number

if False:
    from typing import Any

# For each setting: its fields, the option that is metric already, and (zero, factor) for others.
# Beaufort has no factor, so the wind is then unknown.
_UNITS: "dict[str, tuple[str, str, dict[str, tuple[int, float]]]]" = {
    "_temperature": ("outdoor_temperature indoor_temperature", "0", {"1": (32, 5 / 9)}),
    "_pressure": ("pressure", "0", {"1": (0, 33.86389), "2": (0, 1.333224)}),
    "_rain": ("rain_today rain_this_year", "0", {"1": (0, 25.4)}),
    "_wind": (
        "wind_speed wind_gust",
        "1",
        {"0": (0, 3.6), "2": (0, 1.09728), "4": (0, 1.609344), "5": (0, 1.852)},
    ),
}


ADDS = ()


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    for setting, (fields, metric, others) in _UNITS.items():
        option = values[setting]
        for name in fields.split():
            if option == metric or values.get(name) is None:
                continue
            if option in others:
                zero, factor = others[option]
                values[name] = Number("%.1f" % ((float(values[name]) - zero) * factor))
            else:
                values[name] = None
