"""Hook for Netgear's JGS switches: the padded password, and a record for each port."""

if False:
    from typing import Any

ADDS = ("ports.received", "ports.sent", "ports.crc_errors")
_PADDED_LENGTH = 2048


def padded(variables: "dict[str, Any]", password: str) -> str:
    repeated = (password + "\0") * (_PADDED_LENGTH // (len(password) + 1))
    return repeated + "\0" * (_PADDED_LENGTH - len(repeated))


def adjust(values: "dict[str, Any]", memory: "dict[str, Any]") -> None:
    ports = {}
    for entry in values.pop("entries", None) or ():
        if entry and len(entry) == 4 and entry[0]:
            ports[str(entry[0])] = {"received": entry[1], "sent": entry[2], "crc_errors": entry[3]}
    values["ports"] = ports or None
