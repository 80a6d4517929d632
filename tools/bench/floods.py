"""Pages of one thing repeated, to show that time grows no faster than a page does."""

import argparse

import runtimes

from .race import Race
from .report import Figure, table

_FLOOD_SIZE = 20_000
_FLOOD_FIELDS = {
    "css": "div.row > a[href$=x]",
    "label": {"label": "System Up Time"},
    "after": {"css": "b", "after": "aaaaaaaaaaaaaaab"},
}
# What starts the page, and what is then repeated, with a count in place of any %d.
_FLOODS = {
    "<": (b"<p>", b"<"),
    "&": (b"<p>", b"&"),
    "near misses of a rare reference": (b"<p>", b"&CounterClockwiseContourIntegraX;"),
    "attributes of one tag": (b"<a", b" a%d=1"),
    "wanted attributes, repeated": (b"<a", b" href=1 class=b"),
    "stray end tags on a full stack": (b"<span>" * 126, b"</x></b></div>"),
    "near misses of a label": (b"<table>", b"<tr><td>System Up Timx<td>1"),
    "near misses of an `after` text": (b"<p>", b"a"),
}


def _flood(start: bytes, piece: bytes, size: int) -> bytes:
    pieces = (piece.replace(b"%d", b"%06d" % count) for count in range(size // len(piece)))
    return (start + b"".join(pieces))[:size]


def measure(options: argparse.Namespace) -> list[Figure]:
    readers = {"fields": ("extractor", _FLOOD_FIELDS, {}), "Parser": ("parser",)}
    unix = runtimes.start("mpy")
    rows = []
    for name, (start, piece) in _FLOODS.items():
        pages = {"short": _flood(start, piece, _FLOOD_SIZE)}
        pages["long"] = _flood(start, piece, 10 * _FLOOD_SIZE)
        # In a heap of many MB, allocation itself slows down as uncollected garbage piles up.
        with unix.fresh("-X", "heapsize=3M") as small:
            race = Race(small)
            race.enter(("bare", "long"), pages["long"], "bare_loop")
            for length, page in pages.items():
                for reader, contestant in readers.items():
                    race.enter((reader, length), page, *contestant)
            for _round in range(options.rounds):
                race.run_round()
        ratios = [
            race.best[reader, "long"] / race.best[yardstick]
            for reader in readers
            for yardstick in ((reader, "short"), ("bare", "long"))
        ]
        rows.append([name, *(f"{ratio:.1f}" for ratio in ratios)])
    table(
        f"Floods of {_FLOOD_SIZE:,} and {10 * _FLOOD_SIZE:,} bytes",
        (heading for reader in readers for heading in (f"{reader}: growth", "x bare loop")),
        rows,
    )
    return []
