"""What `htmlparse check` says of the functions in a device's requests."""

from collections.abc import Iterator
from typing import Any

from gateway._config.device import compile_device
from gateway._config.entities import Entities

from ._boards import Board

# On the emulated Pico W. docs/performance.md has the method, and a test holds this to it.
PBKDF2_ROUNDS_A_SECOND = 800
_DIGEST_SIZES = {"pbkdf2_sha1": 20, "pbkdf2_sha256": 32}


def notes_on(config: dict[str, Any], device: dict[str, Any], board: Board) -> Iterator[str]:
    if board.architecture == "host":
        return
    needs = compile_device(device, board.limits, Entities(), lambda _: 0)["needs"]
    if calls := needs.get("pbkdf2"):
        where = "on a Pico W" + " (not measured on this board)" * (board.architecture != "armv6m")
        if all(isinstance(it, str) for call in calls for it in call[3:]):
            rounds = sum(map(_rounds, calls))
            cost = f"about {_seconds(rounds)} s {where} for its {rounds:,} rounds"
        else:
            cost = f"about {_seconds(10_000)} s {where} for each 10,000 rounds that it asks for"
        yield f"PBKDF2 takes {cost}. No device is polled meanwhile."
    if "time" in needs.get("functions", ()) and "ntp" not in config:
        yield 'Its ${time:...} is not the real date on a board. If that matters, set "ntp".'


def _rounds(call: list[str]) -> int:
    """A key that is longer than the hash takes them again for each further piece."""
    name, _, _, rounds, *length = call
    return int(rounds) * (-(-int(length[0]) // _DIGEST_SIZES[name]) if length else 1)


def _seconds(rounds: int) -> str:
    seconds = rounds / PBKDF2_ROUNDS_A_SECOND
    return f"{seconds:.0f}" if seconds >= 1 else f"{max(seconds, 0.1):.1f}"
