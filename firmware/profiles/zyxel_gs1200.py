"""Hook for Zyxel's GS1200 switches: the disguised password, and a record for each port."""

if False:
    from typing import Any

ADDS = ("ports", "poe")
_LINKS = {"Up": True, "Down": False}
# The places in a port's counters that the switch's own page adds up.
_SENT = (1, 2, 3)
_RECEIVED = (6, 7, 8, 10)


def disguised(variables: "dict[str, Any]", password: str, version: str) -> str:
    """Firmware after V2.00(....0) wants each character shifted, and set between any others."""
    if version < "V2" or version.startswith("V2.00") and ".0)" in version:
        return password
    return "x" + "".join(chr(ord(letter) - len(password)) + "x" for letter in password)


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    links, speeds, counters = (
        values.pop(name, None) or () for name in ("links", "speeds", "counters")
    )
    values["ports"] = {
        str(at + 1): {
            "link": _LINKS.get(link),
            "speed": _megabits(speeds[at] if at < len(speeds) else None),
            "packets_sent": _sum(counters, at, _SENT),
            "packets_received": _sum(counters, at, _RECEIVED),
        }
        for at, link in enumerate(links)
        if link != "None"  # some models pad the lists past their last port
    } or None
    if "poe_watts" in values:
        watts = values.pop("poe_watts") or ()
        values["poe"] = {str(at + 1): {"power": power} for at, power in enumerate(watts)} or None


def _megabits(text: "str | None") -> "int | None":
    number, unit, _ = (text or "").partition(" Mbps")
    return int(number) if unit and number.isdigit() else None


def _sum(counters: "Any", at: int, places: "tuple[int, ...]") -> "int | None":
    try:
        return int(sum(counters[at][place] for place in places))
    except (IndexError, TypeError):
        return None
