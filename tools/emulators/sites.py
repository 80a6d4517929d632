"""Stand-in devices for an emulated gateway, and the config that names them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from htmlparse_cli._boards import Board, load_board
from installing import ROOT

HOST = "192.0.2.7"  # Reserved for examples, and never contacted: the emulators play it.
MQTT_PORT = 1883
TOPIC = "htmlparse/board"
THREE_PROFILES = ("omnik", "arris-sb8200", "stiebel-isg")
SMALL_PROFILES = ("omnik", "epson", "stiebel-isg")  # with no long table

_FIRST_PORT = 8000
_TOO_LITTLE = 48 * 1024
_SAVED_PAGES = ROOT.parent / "shared/pages"
_SAVED_PAGE_OF = {
    "arris-cm3500b": "arris-cm3500b-status.html",
    "arris-sb6141": "arris-sb6141-signal.html",
    "arris-sb8200": "arris-sb8200-status.html",
    "enphase-envoy-r": "enphase-envoy_r3.7-production.html",
    "epson": "epson-et8500-status.html",
    "kostal-piko": "kostal-piko55-index.html",
    "netgear-cm2000": "netgear-cm2000-docsisstatus.html",
    "omnik": "omnik-2500tl-status.js",
    "port-cgi-switch": "generic-6port-portstats.html",
    "stiebel-isg": "stiebel-isg-system.html",
}
TEN_PROFILES = tuple(_SAVED_PAGE_OF)
_LOGIN_PAGES = {
    "netgear-cm2000": {
        "/": b"<form name=loginform action=/login method=post>"
        b"<input name=loginName><input type=password name=loginPassword></form>",
        "/login": b"ok",
    }
}


@dataclass
class Device:
    """Serves `page` at any path but those of `other_pages`, and checks no password."""

    name: str
    settings: dict[str, Any]
    page: bytes
    other_pages: dict[str, bytes] = field(default_factory=dict)
    commands: dict[str, str] = field(default_factory=dict)  # to send after its polls, by action

    def reply(self, path: str) -> bytes:
        page = self.other_pages.get(path, self.page)
        head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n"
        return head + b"Content-Length: %d\r\n\r\n%s" % (len(page), page)


def silent_device(profile: str) -> Device:
    """Has no page, for a config that is only checked or flashed."""
    return Device(profile, {"profile": profile, "auth": ["user", "password"]}, b"")


def saved_device(profile: str) -> Device:
    """Serves a page that was saved from the real device."""
    if profile not in _SAVED_PAGE_OF:
        raise LookupError(f"There is no stand-in for {profile}, only {', '.join(_SAVED_PAGE_OF)}.")
    path = _SAVED_PAGES / _SAVED_PAGE_OF[profile]
    page = b"<script>%s</script>" % path.read_bytes() if path.suffix == ".js" else path.read_bytes()
    return Device(profile, silent_device(profile).settings, page, _LOGIN_PAGES.get(profile, {}))


def made_up_device(profile: str) -> Device:
    """Serves a page of our own, for one of THREE_PROFILES or SMALL_PROFILES."""
    down = "".join(
        f"<tr><td>{n}<td>Locked<td>{n / 10 - 1:.1f} dBmV<td>{38 + n / 10:.1f} dB<td>{n * 123457}"
        for n in range(1, 33)
    )
    up = "".join(f"<tr><td>{n}<td>SC-QAM<td>4{n}.0 dBmV" for n in range(1, 5))
    pages = {
        "omnik": '<script>var webdata_now_p = "219", webdata_today_e = "0.23",'
        ' webdata_total_e = "6454.5", webdata_alarm = "";</script>',
        "arris-sb8200": "<table><tr><td>Connectivity State<td>OK</table>"
        f"<table><tr><td>Channel ID<td>Lock<td>Power<td>SNR/MER<td>Uncorrectables{down}</table>"
        f"<table><tr><td>Channel ID<td>US Channel Type<td>Power{up}</table>",
        "epson": "<fieldset id=PRT_STATUS><ul>Available.</ul></fieldset>"
        "<li class=tank><img class=color height=40><p class=clrname>BK",
        "stiebel-isg": "<table><tr><td>OUTSIDE TEMPERATURE<td>17,9 °C</table>",
    }
    if profile not in pages:
        raise LookupError(f"Without ../shared, there are stand-ins only for {', '.join(pages)}.")
    return Device(profile, {"profile": profile}, pages[profile].encode())


def with_actions(device: Device) -> Device:
    """With a button, and a number that is set through a form. Both get a command."""
    form = {"path": "/settings", "form": "#g", "data": {"limit": "${value}"}}
    actions = {
        "reboot": {"type": "button", "requests": [{"path": "/reboot", "method": "POST"}]},
        "limit": {"type": "number", "min": 0, "max": 800, "requests": [{**form, "expect": "#ok"}]},
    }
    pages = {
        "/reboot": b"ok",
        "/settings": b"<form id=g action=/save method=post><input name=limit value=1>"
        b"<select name=mode><option selected>K&uuml;che</select><input type=hidden name=t value=7>",
        "/save": "<p id=ok>Geändert<sup>1</sup> <span hidden>nicht</span>".encode(),
    }
    return replace(
        device,
        settings={**device.settings, "actions": actions},
        other_pages={**device.other_pages, **pages},
        commands={"reboot": "PRESS", "limit": "450"},
    )


def profile_devices(profiles: Sequence[str] = THREE_PROFILES) -> list[Device]:
    """With the real devices' pages, where ../shared has them."""
    return list(map(saved_device if _SAVED_PAGES.is_dir() else made_up_device, profiles))


def css_devices(count: int) -> list[Device]:
    """One with `count` CSS fields, and another, so that the gateway has to switch between them."""
    fields = {f"sensor_{n}": {"css": f"table td#s{n}", "type": "float"} for n in range(count)}
    rows = "".join(f"<tr><td>Sensor {n}<td id=s{n}>{n}.5 V" for n in range(count))
    page = f"<table>{rows}</table>".encode()
    return [Device("many", {"fields": fields}, page), Device("one", {"fields": {"v": "#s0"}}, page)]


def board(name: str, swaps_all: bool, scratch: Path) -> Board:
    """One of boards/, or a copy whose safe heap is so small that a plan swaps every stage."""
    if not swaps_all:
        return load_board(name)
    small = scratch / "SMALL.json"
    small.write_text(json.dumps({**load_board(name).keys, "safe_heap": _TOO_LITTLE}))
    return load_board(str(small))


def by_port(devices: Sequence[Device]) -> dict[int, Device]:
    return dict(enumerate(devices, _FIRST_PORT))


def config_for(devices: Sequence[Device]) -> dict[str, Any]:
    return {
        "name": "board",
        "wifi": {"ssid": "emulated", "password": "my-password"},
        "mqtt": {"host": HOST, "port": MQTT_PORT},
        "devices": [
            {"name": it.name, "url": f"http://{HOST}:{port}", "interval": 1, **it.settings}
            for port, it in by_port(devices).items()
        ],
    }
