"""The same readings as HTML, XML and JSON, and the same five values from each."""

import argparse
import json

import runtimes

from . import pages
from .race import Race
from .report import Figure, table

_PORT: dict[str, object] = {"name": "port", "link": "up", "rx": 123456789, "tx": 98765, "snr": 38.5}
_SYSTEM: dict[str, object] = {"model": "X1", "uptime": 5, "load": 3, "watts": 1.5}
_PORT_COUNTS = 3, 300


def _html(ports: int) -> str:
    row = "<tr>" + "".join(f"<td>{value}</td>" for value in _PORT.values()) + "</tr>"
    system = "".join(f"<dt>{key}</dt><dd id={key}>{value}</dd>" for key, value in _SYSTEM.items())
    return f"<html><body><table>{row * ports}</table><dl>{system}</dl></body></html>"


def _xml(ports: int) -> str:
    def elements(values: dict[str, object]) -> str:
        return "".join(f"<{key}>{value}</{key}>" for key, value in values.items())

    port = f"<port>{elements(_PORT)}</port>"
    return f'<?xml version="1.0"?><status>{port * ports}<sys>{elements(_SYSTEM)}</sys></status>'


def _json(ports: int) -> str:
    return json.dumps({"ports": [_PORT] * ports, "sys": _SYSTEM})


# How each is written, and its fields for a port's count and for a member of the system.
_FORMATS = {
    "HTML": (_html, "css", "tr:nth-child(2) > td:nth-child(3)", "#{}"),
    "XML": (_xml, "css", "port:nth-child(2) > rx", "sys > {}"),
    "JSON": (_json, "json", "ports[1].rx", "sys.{}"),
}


def measure(options: argparse.Namespace) -> list[Figure]:
    sizes = {}
    with runtimes.start("mpy") as unix:
        race = Race(unix)
        for name, (write, locator, received, member) in _FORMATS.items():
            places = {"rx": received, **{key: member.format(key) for key in _SYSTEM}}
            fields = {**{key: {locator: place} for key, place in places.items()}, **pages.NEVER}
            for ports in _PORT_COUNTS:
                page = write(ports).encode()
                key = name, f"{ports} ports"
                sizes[key] = len(page)
                values = race.enter(key, page, "extractor", fields, {})
                if any(values[it] != str({**_PORT, **_SYSTEM}[it]) for it in places):
                    print(f"WRONG VALUES in {name}: {values}")
        for _ in range(options.rounds):
            race.run_round()

    per_byte = {key: 1000 * race.best[key] / size for key, size in sizes.items()}
    table(
        "Five values in each format",
        ("bytes", "us", "ns/byte"),
        (
            (", ".join(key), f"{size:,}", f"{race.best[key]:,}", f"{per_byte[key]:.1f}")
            for key, size in sizes.items()
        ),
    )
    return [
        Figure(f"{name} against HTML, time a byte, {length}", time / per_byte["HTML", length], 1)
        for (name, length), time in per_byte.items()
        if name != "HTML"
    ]
