"""Warn of what Home Assistant would reject in a config, or complain about in its log."""

from collections.abc import Iterator
from typing import Any

from ._entities import entities_of
from ._rules import complaints


def home_assistant_warnings(config: dict[str, Any]) -> Iterator[str]:
    """`config` is as gateway.config.load gives it, and has compiled."""
    if config.get("mqtt", {}).get("discovery") is False:
        return
    for device in config["devices"]:
        places: dict[str, list[str]] = {}
        for entity in entities_of(device):
            for complaint in complaints(entity):
                places.setdefault(complaint, []).append(entity.where)
        for complaint, where in places.items():
            yield f"{device['where']}, {' and '.join(where)}: {complaint}"
