"""Hook for devices whose requests count from 0 what their labels count from 1."""

if False:
    from typing import Any


def from_zero(variables: "dict[str, Any]", number: str) -> str:
    return str(int(number) - 1)
