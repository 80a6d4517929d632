"""Hook for Samsung's printers, which also list the toners and drums that they lack."""

if False:
    from typing import Any

ADDS = ()


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    for name in ("toner", "drum"):
        supplies = values.get(name) or {}
        for colour in list(supplies):
            if not supplies[colour].pop("fitted"):
                del supplies[colour]
