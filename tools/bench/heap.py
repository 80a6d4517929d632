"""The heap that the library keeps: from .mpy files, and frozen into an RP2040's firmware."""

import argparse

import library_heap

from . import pages
from .report import Figure, against, table

_KB = 1024


def measure(options: argparse.Namespace) -> list[Figure]:
    budgets = library_heap.budgets("RPI_PICO_W")
    _table("arm", "armv6m files, 32-bit ARM under qemu", budgets, options)
    parser, fields = _table("frozen", "frozen, on the emulated Pico W", {}, options)
    return [
        Figure("Frozen RP2040 heap: Parser", parser, 18 * _KB, "bytes"),
        Figure("Frozen RP2040 heap: any one page's fields", fields, 34 * _KB, "bytes"),
    ]


def _table(
    target: str, title: str, budgets: dict[str, int], options: argparse.Namespace
) -> tuple[int, int]:
    """Gives the heap of a Parser, and the most of any page's fields."""
    parser = library_heap.of_parser(target)
    heaps = [(library_heap.of_fields(target, case), case.name) for case in pages.cases()]
    heaps.sort(key=lambda it: it[0].total)
    rows = [("Parser, imported and ready", parser, "parser_heap")]
    for heap, name in heaps if options.pages else (heaps[0], heaps[-1]):
        rows.append((f"Fields of {name}", heap, "library_heap"))
    table(
        f"Heap in bytes: {title}",
        ("data", "machine code", "total", "budget" if budgets else ""),
        (
            (name, f"{it.data:,}", f"{it.machine_code:,}", f"{it.total:,}")
            + (against(it.total, budgets.get(key)),)
            for name, it, key in rows
        ),
    )
    if not options.pages:
        print(f"The two pages are the least and the most of {len(heaps)}.")
    return parser.total, heaps[-1][0].total
