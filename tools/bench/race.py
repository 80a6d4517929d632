"""Time contestants against each other, in rounds in which each runs once."""

from typing import Any

from runtimes import Runtime


class Race:
    """Contestants on pages. Results are by the key that each was entered under."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.keys: list[tuple[str, str]] = []
        self.best: dict[tuple[str, str], int] = {}

    def enter(self, key: tuple[str, str], page: bytes, *contestant: object) -> Any:
        self.keys.append(key)
        return self.runtime.call("bench_probe.enter", page, *contestant)

    def run_round(self) -> None:
        for key, time in zip(self.keys, self.runtime.call("bench_probe.microseconds"), strict=True):
            self.best[key] = min(time, self.best.get(key, time))

    def allocated(self) -> dict[tuple[str, str], int]:
        return dict(zip(self.keys, self.runtime.call("bench_probe.allocated"), strict=True))
