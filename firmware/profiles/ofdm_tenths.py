"""Hook for the F3896, whose DOCSIS 3.1 channels are in tenths unless they have a point."""

from gateway.hooks import Number

if False:
    from typing import Any

ADDS = ()


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    for direction in ("downstream", "upstream"):
        for channel in (values.get(direction) or {}).values():
            if channel.pop("kind") not in ("ofdm", "ofdma"):
                continue
            if str(channel.get("snr")) == "0":  # not measured
                channel["snr"] = None
            for name in ("power", "snr"):
                reading = channel.get(name)
                if reading is not None and "." not in str(reading):
                    channel[name] = Number("%.1f" % (float(reading) / 10))
