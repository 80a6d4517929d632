"""Hook for Denon's receivers, whose clients always write a volume with one decimal."""

if False:
    from typing import Any


def one_decimal(variables: "dict[str, Any]", number: str) -> str:
    return number if "." in number else number + ".0"
