"""Hook for switches that show a counter plainly, or as two 32-bit words: "1063-946136370"."""

from gateway.hooks import rate

if False:
    from typing import Any


ADDS = ("ports.receive_rate", "ports.send_rate")


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    for number, port in (values.get("ports") or {}).items():
        for counter, speed in (("received", "receive_rate"), ("sent", "send_rate")):
            text = port[counter] or ""
            high, _, low = (text if "-" in text else "0-" + text).partition("-")
            is_number = high.isdigit() and low.isdigit()
            port[counter] = (int(high) << 32) + int(low) if is_number else None
            port[speed] = rate(memory, counter + number, port[counter])
