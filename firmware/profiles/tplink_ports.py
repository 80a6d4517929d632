"""Hook for TP-Link's Easy Smart switches, whose pages have an array for each property of a port."""

if False:
    from typing import Any

ADDS = ("ports", "poe")
_MEGABITS = {0: 0, 2: 10, 3: 10, 4: 100, 5: 100, 6: 1000}
_ENABLED = {0: False, 1: True}
# By the limit in tenths of a watt: its place in the page's menu, and the text that goes with it.
_PRESETS = {330: (1, ""), 40: (2, "(4w)"), 70: (3, "(7w)"), 154: (4, "(15.4w)"), 300: (5, "(30w)")}
_MANUAL = 6


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    ports = {}
    for at in range(values.get("port_count") or 0):  # the arrays are longer
        speed = _MEGABITS.get(_item(values, "speeds", at))
        sent, badly_sent, received, badly_received = (
            _item(values, "packets", 4 * at + kind) for kind in range(4)
        )
        has_bad = badly_sent is not None and badly_received is not None
        ports[str(at + 1)] = {
            "enabled": _ENABLED.get(_item(values, "states", at)),
            "link": None if speed is None else speed > 0,
            "speed": speed,
            "packets_sent": sent,
            "packets_received": received,
            "bad_packets": badly_sent + badly_received if has_bad else None,
        }
    values["ports"] = ports or None
    if "poe_count" in values:
        values["poe"] = {
            str(at + 1): {
                "enabled": _ENABLED.get(_item(values, "poe_states", at)),
                "power": _item(values, "poe_watts", at),
            }
            for at in range(values["poe_count"] or 0)
        } or None
    for name in (
        "port_count states speeds speed_settings flow_settings packets"
        " poe_count poe_states poe_watts priorities limits"
    ).split():
        values.pop(name, None)


def setting(variables: "dict[str, Any]", name: str, port: str, count: str = "port_count") -> int:
    """What a port has now. A request sets several things at once, and must repeat the others."""
    exists = 1 <= int(port) <= (variables[count] or 0)
    value: "int | None" = _item(variables, name, int(port) - 1) if exists else None
    if value is None:
        raise KeyError("port " + port)
    return value


def priority(variables: "dict[str, Any]", port: str) -> int:
    return setting(variables, "priorities", port, "poe_count") + 1


def limit_kind(variables: "dict[str, Any]", port: str) -> int:
    tenths = setting(variables, "limits", port, "poe_count")
    return _PRESETS[tenths][0] if tenths in _PRESETS else _MANUAL


def limit(variables: "dict[str, Any]", port: str) -> str:
    tenths = setting(variables, "limits", port, "poe_count")
    return _PRESETS[tenths][1] if tenths in _PRESETS else "%d.%d" % divmod(tenths, 10)


def _item(values: "dict[str, Any]", name: str, at: int) -> "Any":
    items = values.get(name)
    return items[at] if isinstance(items, list) and at < len(items) else None
