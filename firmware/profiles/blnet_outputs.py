"""Hook for the BL-NET, whose requests name each of its 15 outputs by one hex digit."""

if False:
    from typing import Any


def digit(variables: "dict[str, Any]", output: str) -> str:
    if not 1 <= int(output) <= 15:
        raise KeyError("output " + output)
    return "%X" % int(output)
