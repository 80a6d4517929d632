"""Hook for APsystems' EZ1, which gives the power of each input but not their sum."""

from gateway.hooks import total

if False:
    from typing import Any

ADDS = ("power",)


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    values["power"] = total([values.get("input_1_power"), values.get("input_2_power")])
