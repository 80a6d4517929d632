"""Hook for Netgear's Plus switches: the salted login, PoE, and counters that come in two words."""

import binascii
import hashlib

from gateway.hooks import total

if False:
    from typing import Any


def salted_password(variables: "dict[str, Any]") -> str:
    password: str = variables["password"]
    salt = variables["rand"]
    if not salt:  # older firmware
        return password
    turns = range(max(len(password), len(salt)))
    interleaved = "".join(password[at : at + 1] + salt[at : at + 1] for at in turns)
    return binascii.hexlify(hashlib.md5(interleaved.encode()).digest()).decode()


def from_zero(variables: "dict[str, Any]", port: str) -> int:
    return int(port) - 1


def one_of(variables: "dict[str, Any]", port: str, count: str) -> str:
    return "0" * (int(port) - 1) + "1" + "0" * (int(count) - int(port))


def setting(variables: "dict[str, Any]", port: str, name: str) -> str:
    """What a PoE port has now, from the request before."""
    value: "str | None" = variables["settings"][port][name]
    if value is None:
        raise KeyError(name)
    return value


ADDS = ("poe_power", "ports.received", "ports.sent", "ports.crc_errors")


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    if "poe" in values:
        ports = values["poe"] or {}
        values["poe_power"] = total(port["power"] for port in ports.values()) if ports else None
        for port in ports.values():
            status = port.get("status")
            port.setdefault("enabled", "Disable" not in status if isinstance(status, str) else None)
    records = values.get("ports")  # a config may give that name to a field of its own
    for port in records.values() if isinstance(records, dict) else ():
        if isinstance(port, dict) and "words" in port:
            words = port.pop("words") or ()
            is_whole = len(words) == 6 and None not in words
            for at, name in ((0, "received"), (2, "sent"), (4, "crc_errors")):
                port[name] = (words[at] << 32) + words[at + 1] if is_whole else None
