"""Hook for switches that show a 64-bit counter as two 32-bit words: "1063-946136370"."""

from gateway.hooks import rate

if False:
    from typing import Any


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    for number, port in (values.get("ports") or {}).items():
        for counter, speed in (("received", "receive_rate"), ("sent", "send_rate")):
            high, _, low = (port[counter] or "").partition("-")
            port[counter] = (
                (int(high) << 32) + int(low) if high.isdigit() and low.isdigit() else None
            )
            port[speed] = rate(memory, counter + number, port[counter])
