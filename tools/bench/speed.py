"""Reading speed on the unix port, as a ratio to the bare loop in the same rounds.

The bare loop is `for c in chunk: if c == 60: n += 1`. Times are the best of several rounds.
"""

import argparse
import json

import runtimes
from runtimes import Runtime

from . import pages
from .race import Race
from .report import Figure, table

_PEER = runtimes.TOOLS / "peer"
_FIVE_PATTERNS = [
    "<title>([^<]?)",
    "<h1>([^<]?)",
    "</td><td>([^<]?)",
    'type="hidden" value="([^"]?)',
    'id="no-such-id">([^<]?)',
]
_PORT = {"name": "port", "link": True, "rx": 123456789, "tx": 98765, "snr": 38.5}
_STATUS = {"ports": [_PORT] * 300, "sys": {"model": "X1", "uptime": 5, "load": [1, 2, 3]}, "w": 1.5}
_FIVE_JSON = {
    "model": {"json": "sys.model"},
    "uptime": {"json": "sys.uptime", "type": "int"},
    "load": {"json": "sys.load[2]"},
    "received": {"json": "ports[3].rx"},
    "watts": {"json": "w", "type": "float"},
}


def _start_peer(unix: Runtime) -> Runtime:
    """A process of its own, because html.parser replaces the module `re`."""
    peer = unix.fresh("-X", "heapsize=64M")
    peer.env = {
        **unix.env,
        "MICROPYPATH": str(_PEER / "modules"),
        "LD_LIBRARY_PATH": str(_PEER / "pcre/lib"),
        "DYLD_LIBRARY_PATH": str(_PEER / "pcre/lib"),
    }
    return peer


def measure(options: argparse.Namespace) -> list[Figure]:
    cases = pages.cases()
    bare, own, css = "The bare loop", "Each page's fields, and one never found", "Five CSS fields"
    parser, search, other = "Parser, three empty callbacks", "text, five re.search", "html.parser"
    left_out = "--no-peer" if options.no_peer else ""
    if not (left_out or (_PEER / "installed").exists()):
        left_out = "it could not be installed"

    with runtimes.start("mpy") as unix, _start_peer(unix) as peer:
        race, peers_race = Race(unix), Race(peer)
        for case in cases:
            page, name = case.page, case.name
            race.enter((bare, name), page, "bare_loop")
            fields = {**case.fields, **pages.NEVER}
            values = race.enter((own, name), page, "extractor", fields, case.options)
            if wrong := [field for field in case.expect if values[field] != case.expect[field]]:
                print(f"WRONG VALUES on {name}: {', '.join(wrong)}")
            race.enter((css, name), page, "extractor", pages.FIVE_CSS, {})
            race.enter((parser, name), page, "parser")
            # The peers need a str, which a page in another charset or a cut character is not.
            plain = bytes(byte if byte < 0x80 else ord("?") for byte in page)
            race.enter((search, name), plain, "text_and_search", _FIVE_PATTERNS)
            try:
                if not left_out:
                    peers_race.enter((other, name), plain, "html_parser")
            except runtimes.Raised as error:
                left_out = f"it fails here with {error}"
        status = json.dumps(_STATUS).encode()
        race.enter((bare, "JSON"), status, "bare_loop")
        race.enter((own, "JSON"), status, "extractor", {**_FIVE_JSON, **pages.NEVER}, {})
        races = [race] if left_out else [race, peers_race]
        for _ in range(options.rounds):
            for each in races:
                each.run_round()
        best = {key: time for each in races for key, time in each.best.items()}
        allocated = {key: size for each in races for key, size in each.allocated().items()}

    def total(figures: dict[tuple[str, str], int], contestant: str) -> int:
        return sum(figures[contestant, case.name] for case in cases)

    size = sum(len(case.page) for case in cases)
    table(
        f"Speed: {len(cases)} pages, {size:,} bytes, unix port",
        ("ns/byte", "x bare loop", "bytes allocated/byte"),
        (
            (
                name,
                f"{1000 * total(best, name) / size:,.1f}",
                f"{total(best, name) / total(best, bare):.2f}",
                f"{total(allocated, name) / size:.2f}",
            )
            for name in (bare, own, css, parser, search, other)
            if not (left_out and name == other)
        ),
    )
    if left_out:
        print(f"micropython-lib's html.parser is left out: {left_out}.")
    if options.pages:
        table(
            "By page",
            ("us, own fields", "x bare: own fields", "five CSS", "Parser"),
            (
                (
                    name,
                    f"{best[own, name]:,}",
                    *(f"{best[it, name] / best[bare, name]:.2f}" for it in (own, css, parser)),
                )
                for name in (case.name for case in cases)
            ),
        )
    return [
        Figure(f"{name}, times the bare loop", total(best, name) / total(best, bare), target)
        for name, target in ((own, 0.9), (parser, 2))
    ] + [
        Figure("Five JSON fields, times the bare loop", best[own, "JSON"] / best[bare, "JSON"], 0.9)
    ]
