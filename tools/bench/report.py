"""Tables, and figures beside their targets."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    measured: float | None  # None if the run failed.
    target: float
    unit: str = ""
    more_is_better: bool = False

    @property
    def is_met(self) -> bool:
        if self.measured is None:
            return False
        return self.measured >= self.target if self.more_is_better else self.measured <= self.target


def table(title: str, headings: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    lines = [[title, *headings], *map(list, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print()
    for first, *others in lines:
        print(first.ljust(widths[0]), *map(str.rjust, others, widths[1:]), sep="   ", flush=True)


def against(used: float, budget: float | None) -> str:
    return "" if budget is None else f"{budget:,} {'OVER' if used > budget else 'ok':>4}"


def targets(figures: Iterable[Figure]) -> None:
    def show(number: float | None, unit: str) -> str:
        return "failed" if number is None else f"{round(number, 2):,} {unit}".rstrip()

    table(
        "Targets",
        ("measured", "target", ""),
        (
            (it.name, show(it.measured, it.unit), show(it.target, it.unit))
            + ("met" if it.is_met else "MISSED",)
            for it in figures
        ),
    )
