"""Hook for XikeStor's switches, some of which show a speed for a port that has no link."""

if False:
    from typing import Any

ADDS = ("ports.link",)


def from_zero(variables: "dict[str, Any]", port: str) -> str:
    return str(int(port) - 1)


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    links = values.pop("links", None) or {}
    for number, port in (values.get("ports") or {}).items():
        port["link"] = links[number]["link"] if number in links else None
        if port["link"] is False:
            port["speed"] = 0
