"""Each ready profile, through its own login, against the saved page of its device."""

import json
import re
from decimal import Decimal as D

import pytest
import standin_devices as standins
import test_login_profiles
from gateway_support import PROFILES, poller
from runtimes import ROOT
from standin_devices import PASSWORD, USER, Device

EPSON = "/PRESENTATION/HTML/TOP/PRTINFO.HTML"

# The profile, its kind of device, the saved pages by path, and some of what they show.
CASES = [
    (
        "omnik",
        standins.BasicDevice,
        {"/status.html": "omnik-2500tl-status.js"},
        {"power": 219, "energy_today": D("0.23"), "energy_total": D("6454.5"), "alarm": "F13"},
    ),
    (
        "kostal-piko",
        standins.BasicDevice,
        {"/index.fhtml": "kostal-piko55-index.html"},
        {
            "power": 112,
            "energy_today": D("19.83"),
            "energy_total": 9290,
            "status": "Einspeisen MPP",
            "string_1_voltage": 384,
            "string_2_voltage": 278,
            "string_3_voltage": 0,
            "string_2_current": D("0.21"),
        },
    ),
    (
        "enphase-envoy-r",
        Device,
        {"/production": "enphase-envoy_r3.7-production.html"},
        {
            "power": 6630,
            "energy_today": 53600,
            "energy_past_week": 405000,
            "energy_total": 133000000,
        },
    ),
    (
        "arris-sb8200",
        Device,
        {"/cmconnectionstatus.html": "arris-sb8200-status.html"},
        {
            "connectivity": "OK",
            "downstream#": 33,
            "downstream/2/snr": D("40.4"),
            "downstream/1/power": D("2.4"),
            "downstream/3/uncorrectable": 7854,
            "upstream#": 5,
            "upstream/4/power": 39,
        },
    ),
    (
        "arris-sb6141",
        Device,
        {"/cmSignalData.htm": "arris-sb6141-signal.html"},
        {
            "downstream_snr": [39] * 8,
            "downstream_power": [5] * 8,
            "upstream_power": [49, 48, 47, 47],
            "uncorrectable#": 8,
        },
    ),
    (
        "arris-cm3500b",
        lambda pages: standins.PostDevice(pages, "/cgi-bin/login_cgi"),
        {"/cgi-bin/status_cgi": "arris-cm3500b-status.html"},
        {
            "uptime": 27600,
            "downstream#": 24,
            "downstream/4/power": D("-10.8"),
            "downstream/3/snr": D("36.61"),
            "upstream/12/power": D("43.75"),
        },
    ),
    (
        "netgear-cm2000",
        standins.FormDevice,
        {"/DocsisStatus.htm": "netgear-cm2000-docsisstatus.html"},
        {
            "uptime": 870076,
            "downstream#": 32,
            "downstream/2/snr": D("41.4"),
            "downstream/1/power": D("9.2"),
            "upstream/2/power": D("37.8"),
            "upstream/4/locked": True,
            "upstream/5/locked": False,
        },
    ),
    (
        "technicolor-xb7",
        lambda pages: standins.PostDevice(pages, "/check.jst"),
        {"/network_setup.jst": "technicolor-xb7-network.html"},
        {
            "uptime": 1869633,
            "downstream_snr/33": D("34.2"),
            "downstream_power/1": D("5.7"),
            "upstream_power/2": D("33.3"),
        },
    ),
    (
        "stiebel-isg",
        Device,
        {"/?s=1,0": "stiebel-isg-system.html"},
        {
            "outside_temperature": D("17.9"),
            "room_temperature": D("23.5"),
            "heating_temperature": D("46.1"),
            "hot_water_temperature": D("47.4"),
            "pressure": D("1.23"),
            "flow_rate": D("0.4"),
            "output": 13,
        },
    ),
    (
        "epson",
        Device,
        {EPSON: "epson-wf3540-status.html"},
        {
            "status": "Available.",
            "ink#": 5,
            "ink/BK/level": 26,
            "ink/C/level": 100,
            "ink/maintenance box/level": 42,
        },
    ),
    (
        "epson",
        Device,
        {EPSON: "epson-et8500-status.html"},
        {"status": "Available.", "ink#": 7, "ink/GY/level": 44, "ink/maintenance box/level": 36},
    ),
    (
        "netgear-gs108e",
        standins.NetgearSwitch,
        {
            "/switch_info.htm": "netgear-gs108ev3-switchinfo.html",
            "/portStatistics.cgi": "netgear-gs108ev3-portstats.html",
        },
        {
            "firmware": "V2.06.24GR",
            "ports#": 8,
            "ports/2/received": 66229698560,
            "ports/2/sent": 0xC5C3FD0000,
            "ports/8/crc_errors": 0,
        },
    ),
    (
        "netgear-gs308ep",
        standins.NetgearSwitch,
        {"/getPoePortStatus.cgi": "netgear-gs308ep-poestatus.html"},
        {
            "poe#": 8,
            "poe/1/power": D("5.8"),
            "poe/1/voltage": 51,
            "poe/1/status": "Delivering Power",
            "poe/8/power": 0,
        },
    ),
    (
        "port-cgi-switch",
        standins.CookieSwitch,
        {"/port.cgi?page=stats": "generic-6port-portstats.html"},
        {
            "ports#": 6,
            "ports/1/link": True,
            "ports/4/link": False,
            "ports/2/received": 1056 * 2**32 + 2176407434,
        },
    ),
    (
        "digital-loggers",
        standins.DigitalLoggers,
        {"/index.htm": "dli-epcr6-index.html"},
        {"outlet_1": False, "outlet_8": False},
    ),
    (
        "digital-loggers",
        standins.DigitalLoggers,
        {"/index.htm": "dli-lpc7-index.html"},
        {"outlet_1": False, "outlet_2": True, "outlet_4": False, "outlet_8": True},
    ),
    (
        "ambient-observerip",
        Device,
        {
            "/livedata.htm": "ambient-observerip-livedata.html",
            "/station.htm": "ambient-observerip-station.html",
        },
        {
            "outdoor_temperature": D("3.9"),
            "outdoor_humidity": 81,
            "wind_speed": D("10.4"),
            "rain_this_year": D("399.5"),
            "indoor_temperature": None,
            "pressure": None,
        },
    ),
]
NAMES = sorted(path.stem for path in PROFILES.glob("*.json"))


def pick(values, path):
    """`ports/2/sent` leads to a value, and `ports#` counts."""
    for key in path.rstrip("#").split("/"):
        values = values[int(key) if isinstance(values, list) else key]
    return len(values) if path.endswith("#") else values


def saved(shared, name):
    page = (shared / "pages" / name).read_bytes()
    # The inverter's page was saved without the markup around its script.
    return b"<script>" + page + b"</script>" if name.endswith(".js") else page


@pytest.mark.parametrize(
    ("profile", "kind", "pages", "expected"),
    CASES,
    ids=[next(iter(case[2].values())) for case in CASES],
)
def test_profile(runtime, shared, tmp_path, profile, kind, pages, expected):
    with kind({path: saved(shared, name) for path, name in pages.items()}) as device:
        outcome = poller(
            runtime, tmp_path, url=device.url, profile=profile, auth=[USER, PASSWORD]
        )()
    assert "problem" not in outcome, outcome
    assert {path: pick(outcome["values"], path) for path in expected} == expected
    assert set(outcome["errors"]) == {name for name in expected if expected[name] is None}
    # A profile only reads: it asks for its pages, logs in and out, and nothing else.
    others = {request.path for request in device.requests} - set(pages)
    assert all(re.search(r"^/$|log(in|out)|check\.jst", path, re.I) for path in others)


@pytest.mark.parametrize(
    ("profile", "page"),
    [
        ("digital-loggers", "dli-epcr6-login.html"),
        ("netgear-gs308ep", "netgear-gs308ep-login.html"),
    ],
)
def test_the_real_login_page_gives_the_salt_and_is_recognised(
    runtime, shared, tmp_path, profile, page
):
    with Device() as device:
        device.answer = lambda request: saved(shared, page)
        outcome = poller(runtime, tmp_path, url=device.url, profile=profile, auth=["u", "ab"])()
    assert "shows its login page" in outcome["problem"]
    salted = ("a1b23456789", "FakeChallenge000uabFakeChallenge000")
    assert set(device.requests[1].form.values()) & {standins.md5(text) for text in salted}


def test_poe_power_is_the_sum_of_the_ports(runtime, tmp_path):
    cells = "<span>V</span><span>51</span><span>mA</span><span>9</span><span>W</span>"
    page = "".join(
        f"<li class=poe_port_list_item><b class=poe-power-mode>On</b><input class=port value={n}>"
        f"<div class=poe_port_status>{cells}<span>{watts}</span></div>"
        for n, watts in enumerate(["0.1", "0.2", "12"])
    )
    with standins.NetgearSwitch({"/getPoePortStatus.cgi": page}) as device:
        poll = poller(
            runtime, tmp_path, url=device.url, profile="netgear-gs308ep", auth=["", PASSWORD]
        )
        assert poll()["values"]["poe_power"] == D("12.3")


def test_a_split_counter_gives_a_rate_across_its_carry(runtime, tmp_path):
    page = "<table><tr><th>Port<th>Link Status<th>RxGoodBytes<th>TxGoodBytes"
    page += "<tr><td>Port 1<td>Link Up<td>{}<td>?"
    with standins.CookieSwitch({"/port.cgi?page=stats": page.format(f"0-{2**32 - 1}")}) as device:
        poll = poller(
            runtime, tmp_path, url=device.url, profile="port-cgi-switch", auth=[USER, PASSWORD]
        )
        assert poll()["values"]["ports"]["1"]["receive_rate"] is None
        device.pages["/port.cgi?page=stats"] = page.format("1-99999999")
        port = poll(100_000)["values"]["ports"]["1"]
    assert (round(port["receive_rate"]), port["sent"], port["send_rate"]) == (1000, None, None)


def test_the_weather_station_is_metric_whatever_it_displays(runtime, tmp_path):
    live = {"outTemp": "50.0", "RelPress": "29.92", "avgwind": "3", "rainofdaily": "0.50"}
    units = {"u_Temperature": 1, "unit_Pressure": 1, "unit_Wind": 3, "u_Rainfall": 1}
    pages = {
        path: "".join(f"<input name={name} value={value}>" for name, value in inputs.items())
        for path, inputs in (("/livedata.htm", live), ("/station.htm", units))
    }
    with Device(pages) as device:
        values = poller(runtime, tmp_path, url=device.url, profile="ambient-observerip")()["values"]
    names = ("outdoor_temperature", "pressure", "wind_speed", "rain_today")
    assert [values[name] for name in names] == [10, D("1013.2"), None, D("12.7")]


@pytest.mark.parametrize("name", NAMES)
def test_every_profile_has_a_case_and_says_how_it_was_checked(name):
    assert name in {case[0] for case in [*CASES, *test_login_profiles.CASES.values()]}
    description = json.loads((PROFILES / f"{name}.json").read_bytes())["description"]
    assert re.search(r"Checked against a (saved|stand-in)\b.* only", description)
    assert f"| `{name}` |" in (ROOT / "docs/profiles.md").read_text()
