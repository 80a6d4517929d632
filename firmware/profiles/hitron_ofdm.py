"""Hook for Hitron's modems, which also list their idle DOCSIS 3.1 channels, at 0 dBmV."""

if False:
    from typing import Any

ADDS = ()


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    for name in ("downstream_ofdm", "upstream_ofdma"):
        channels = values.get(name) or {}
        for number in list(channels):
            if not channels[number].pop("locked"):
                del channels[number]
