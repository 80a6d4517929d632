"""Measure speed, heap and size, from .mpy files: make bench [BENCH_ARGS="speed --pages"]

Times are the best of several rounds, in each of which every contestant reads every page. They are
given as ratios to the bare loop, `for c in chunk: if c == 60: n += 1`, in the same rounds.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from heap_support import Case, Heap, budgets, library_heap, parser_heap, shared_cases

import build

# The tests' harness, which has no type annotations.
_runtimes: Any = import_module("runtimes")
_PEER = _runtimes.TOOLS / "peer"

_NEVER = {"never": "#no-such-id"}  # keeps the page from ending early
_FIVE_CSS = {
    "title": "title",
    "heading": "h1",
    "cell": "table tr:nth-child(2) > td:nth-child(2)",
    "token": {"css": "input[type=hidden]", "attr": "value"},
    **_NEVER,
}
_FIVE_PATTERNS = [
    "<title>([^<]?)",
    "<h1>([^<]?)",
    "</td><td>([^<]?)",
    'type="hidden" value="([^"]?)',
    'id="no-such-id">([^<]?)',
]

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


class _Race:
    """Contestants on pages. Results are by the key that each was entered under."""

    def __init__(self, runtime: Any) -> None:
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


def _table(title: str, headings: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    lines = [[title, *headings], *map(list, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print()
    for first, *others in lines:
        print(first.ljust(widths[0]), *map(str.rjust, others, widths[1:]), sep="   ", flush=True)


def _against(used: float, budget: float | None) -> str:
    return "" if budget is None else f"{budget:,} {'OVER' if used > budget else 'ok':>4}"


def _cases() -> list[Case]:
    if cases := shared_cases():
        return cases
    print("There is no ../shared: the pages are those in examples/, and the fields five of CSS.")
    pages = sorted(build.ROOT.glob("examples/**/*.html"))
    return [Case(page, _FIVE_CSS, {}, {}) for page in pages]


def _start_peer(unix: Any) -> Any:
    """A process of its own, because html.parser replaces the module `re`."""
    peer = unix.fresh("-X", "heapsize=64M")
    peer.env = {
        **unix.env,
        "MICROPYPATH": f"{_PEER / 'modules'}:{_runtimes.PROBES}",
        "LD_LIBRARY_PATH": str(_PEER / "pcre/lib"),
        "DYLD_LIBRARY_PATH": str(_PEER / "pcre/lib"),
    }
    return peer


def _speed(cases: list[Case], options: argparse.Namespace) -> None:
    bare, own, css = "The bare loop", "Each page's fields, and one never found", "Five CSS fields"
    parser, search, other = "Parser, three empty callbacks", "text, five re.search", "html.parser"
    limits = {bare: None, own: 0.5, css: 1, parser: 2.5, search: None, other: None}
    left_out = "--no-peer" if options.no_peer else ""
    if not (left_out or (_PEER / "installed").exists()):
        left_out = "it could not be installed"

    with _runtimes.start("mpy") as unix, _start_peer(unix) as peer:
        race, peers_race = _Race(unix), _Race(peer)
        for case in cases:
            page, name = case.page.read_bytes(), case.page.name
            race.enter((bare, name), page, "bare_loop")
            fields = {**case.fields, **_NEVER}
            values = race.enter((own, name), page, "extractor", fields, case.options)
            if wrong := [field for field in case.expected if values[field] != case.expected[field]]:
                print(f"WRONG VALUES on {name}: {', '.join(wrong)}")
            race.enter((css, name), page, "extractor", _FIVE_CSS, {})
            race.enter((parser, name), page, "parser")
            # The peers need a str, which a page in another charset or a cut character is not.
            plain = bytes(byte if byte < 0x80 else ord("?") for byte in page)
            race.enter((search, name), plain, "text_and_search", _FIVE_PATTERNS)
            try:
                if not left_out:
                    peers_race.enter((other, name), plain, "html_parser")
            except _runtimes.Raised as error:
                left_out = f"it fails here with {error}"
        races = [race] if left_out else [race, peers_race]
        for _ in range(options.rounds):
            for each in races:
                each.run_round()
        best = {key: time for each in races for key, time in each.best.items()}
        allocated = {key: size for each in races for key, size in each.allocated().items()}

    def total(figures: dict[tuple[str, str], int], contestant: str) -> int:
        return sum(figures[contestant, case.page.name] for case in cases)

    size = sum(case.page.stat().st_size for case in cases)
    _table(
        f"Speed: {len(cases)} pages, {size:,} bytes, unix port",
        ("ns/byte", "x bare loop", "budget", "bytes allocated/byte"),
        (
            (
                name,
                f"{1000 * total(best, name) / size:,.1f}",
                f"{total(best, name) / total(best, bare):.2f}",
                _against(total(best, name) / total(best, bare), limit),
                f"{total(allocated, name) / size:.2f}",
            )
            for name, limit in limits.items()
            if not (left_out and name == other)
        ),
    )
    if left_out:
        print(f"micropython-lib's html.parser is left out: {left_out}.")
    if options.pages:
        _table(
            "By page",
            ("us, own fields", "x bare: own fields", "five CSS", "Parser"),
            (
                (
                    name,
                    f"{best[own, name]:,}",
                    *(f"{best[it, name] / best[bare, name]:.2f}" for it in (own, css, parser)),
                )
                for name in (case.page.name for case in cases)
            ),
        )


def _flood(start: bytes, piece: bytes, size: int) -> bytes:
    pieces = (piece.replace(b"%d", b"%06d" % count) for count in range(size // len(piece)))
    return (start + b"".join(pieces))[:size]


def _floods(_: list[Case], options: argparse.Namespace) -> None:
    readers = {"fields": ("extractor", _FLOOD_FIELDS, {}), "Parser": ("parser",)}
    unix = _runtimes.start("mpy")
    rows = []
    for name, (start, piece) in _FLOODS.items():
        pages = {"short": _flood(start, piece, _FLOOD_SIZE)}
        pages["long"] = _flood(start, piece, 10 * _FLOOD_SIZE)
        # In a heap of many MB, allocation itself slows down as uncollected garbage piles up.
        with unix.fresh("-X", "heapsize=3M") as small:
            race = _Race(small)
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
    _table(
        f"Floods of {_FLOOD_SIZE:,} and {10 * _FLOOD_SIZE:,} bytes",
        (heading for reader in readers for heading in (f"{reader}: growth", "x bare loop")),
        rows,
    )


def _polls(cases: list[Case], options: argparse.Namespace) -> None:
    site = import_module("gateway_heap")
    with tempfile.TemporaryDirectory() as scratch, site.three_devices(Path(scratch)) as (_, config):
        small, ample = site.poll_times(
            _runtimes.start("mpy"), Path(scratch), config, options.rounds
        )
    _table(
        "Polling and publishing three devices, unix port",
        ("us", "x ample heap"),
        (
            (name, f"{time:,}", f"{time / ample:.2f}")
            for name, time in (("In an ample heap", ample), ("In a small heap", small))
        ),
    )


def _gateway_heap(arm: Any) -> Any:
    site = import_module("gateway_heap")
    with tempfile.TemporaryDirectory() as scratch, site.three_devices(Path(scratch)) as (_, config):
        return site.measure(arm, Path(scratch), config)


def _heap(cases: list[Case], options: argparse.Namespace) -> None:
    if not (_runtimes.TOOLS / "arm/installed").exists():
        print("\nThe heap is left out: 32-bit ARM MicroPython could not be installed.")
        return
    budget = budgets("RPI_PICO_W")
    with _runtimes.start("arm") as arm:
        rows = [("Parser, imported and ready", parser_heap(arm), "parser_heap")]
        pages = [(library_heap(arm, case), case.page.name) for case in cases]
        pages.sort(key=lambda page: page[0].total)
        for heap, name in pages if options.pages else (pages[0], pages[-1]):
            rows.append((f"Fields of {name}", heap, "library_heap"))
        gateway = _gateway_heap(arm)
    at_rest = Heap(gateway.at_rest, gateway.machine_code)
    rows.append(("Gateway, three devices, between polls", at_rest, "gateway_heap"))
    rows.append(("  less its machine code", Heap(gateway.at_rest, 0), "gateway_data_heap"))
    rows.append(("  at its busiest", Heap(gateway.busiest, gateway.machine_code), ""))
    _table(
        "Heap in bytes: armv6m files, 32-bit ARM under qemu",
        ("data", "machine code", "total", "budget"),
        (
            (name, f"{it.data:,}", f"{it.machine_code:,}", f"{it.total:,}")
            + (_against(it.total, budget.get(key)),)
            for name, it, key in rows
        ),
    )
    if not options.pages:
        print(f"The two pages are the least and the most of {len(pages)}.")


def _flash(_: list[Case], options: argparse.Namespace) -> None:
    code_size = import_module("machine_code").machine_code_size
    rows = []
    for name in build.board_names():
        if budget := budgets(name).get("library_flash"):
            board = build.load_board(name)
            library = build.build(board) / "lib"
            size, code = build.size(library), sum(map(code_size, library.rglob("*.mpy")))
            rows.append(
                (name, board.architecture, f"{code:,}", f"{size:,}", _against(size, budget))
            )
    _table("Flash in bytes: all of lib/", ("architecture", "machine code", "total", "budget"), rows)


_SECTIONS: dict[str, Callable[[list[Case], argparse.Namespace], None]] = {
    "speed": _speed,
    "floods": _floods,
    "polls": _polls,
    "heap": _heap,
    "flash": _flash,
}


def _main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("sections", nargs="*", help=f"of {', '.join(_SECTIONS)}; by default all")
    command.add_argument("--rounds", type=int, default=9, help="how many to take the best of")
    command.add_argument("--pages", action="store_true", help="give figures for each page")
    command.add_argument("--no-peer", action="store_true", help="skip html.parser, which is slow")
    options = command.parse_args()
    if not set(options.sections) <= set(_SECTIONS):
        command.error(f"the sections are {', '.join(_SECTIONS)}")
    if options.rounds < 1:
        command.error("--rounds must be 1 or more")
    cases = _cases()
    if not cases:
        sys.exit("There are no pages to measure.")
    with _runtimes.start("micropython") as unix:
        clock = unix.call("bench_probe.clock_name")
    print(f"Times are the best of {options.rounds} rounds, by {clock}. Nothing runs on a board.")
    for name in options.sections or _SECTIONS:
        _SECTIONS[name](cases, options)


if __name__ == "__main__":
    _main()
