"""Hook for Netgear's Plus switches: the salted login, and the sum of the ports' PoE power."""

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


ADDS = ("poe_power",)


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    if "poe" in values:
        ports = values["poe"]
        values["poe_power"] = total(port["power"] for port in ports.values()) if ports else None
