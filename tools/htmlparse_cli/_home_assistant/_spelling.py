"""Guess which class, unit or icon was meant. Each function gives the likeliest, or none."""

import difflib
import re
import unicodedata

# How people write units, and how Home Assistant does, both in lower case.
_HABITS = {
    r"deg(rees?)?|°|\s": "",
    r"bps$": "bit/s",
    r"^u(?=.)": "μ",
    r"^celsius$": "c",
    r"^fahrenheit$": "f",
    r"^percent$|^%rh$": "%",
    r"^sec(ond)?s?$": "s",
    r"^min(ute)?s$|^minute$": "min",
    r"^h(ou)?rs?$": "h",
    r"^days?$": "d",
    r"^bytes?$": "b",
    r"^watts?$": "w",
    r"^volts?$": "v",
    r"^amp(ere)?s?$": "a",
    r"^kph$|^kmh$": "km/h",
    r"^lux$": "lx",
}


def likely_classes(given: str, classes: list[str]) -> list[str]:
    return difflib.get_close_matches(given.strip(), classes, n=1, cutoff=0.75)


def likely_units(given: str, units: list[str]) -> list[str]:
    """Only another way to write the same unit: "kW" is close to "kWh", but no slip for it."""
    return [unit for unit in units if _plain(unit) == _plain(given)]


def likely_icon(given: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", given.lower())
    name = "-".join(words[1:] if words[:1] == ["mdi"] else words)
    return [f"mdi:{name}"] if name else []


def _plain(unit: str) -> str:
    unit = unicodedata.normalize("NFKC", unit.replace("º", "°")).lower().replace("^", "")
    for habit, usual in _HABITS.items():
        unit = re.sub(habit, usual, unit)
    return unit
