"""Each ready profile, through its own login, against the saved replies of its devices."""

import json
import re
from decimal import Decimal as D

import profile_devices as devices
import profile_replies as ours
import pytest
import standin_devices as standins
import test_login_profiles
from gateway_support import PROFILES, poller
from profile_cases import RELEASED, SAVED, SIBLINGS, saved
from standin_devices import PASSWORD, USER, Device, Guarded

READINGS = [*RELEASED, *SAVED, *SIBLINGS]
# For the tests that run every profile at once: each on its saved replies, or else on ours.
_WITH_SAVED = {case[0] for case in (*RELEASED, *SAVED)}
_COMPUTED = {profile: make for profile, make, _ in test_login_profiles.CASES.values()}
CASES = [
    *RELEASED,
    *SAVED,
    *(case for case in SIBLINGS if case[0] not in _WITH_SAVED),
    *((name, lambda _, make=make: make(), {}, {}) for name, make in _COMPUTED.items()),
]
NAMES = sorted(path.stem for path in PROFILES.glob("*.json"))
LOGINS = {
    case[0]: case
    for case in [*SAVED, *SIBLINGS]
    if issubclass(case[1], Guarded) and case[1] not in (devices.HitronGuest, devices.SfrBox)
}
LOGIN_PATHS = r"^/$|log(in|on|out)|check\.jst|^/main|home(page.html)?$"


def pick(values, path):
    """`ports/2/sent` leads to a value, and `ports#` counts."""
    for key in path.rstrip("#").split("/"):
        values = values[int(key) if isinstance(values, list) else key]
    return len(values) if path.endswith("#") else values


def optional_fields(profile):
    pages = json.loads((PROFILES / f"{profile}.json").read_bytes())["pages"]
    fields = {name: field for page in pages for name, field in page["fields"].items()}
    return {
        name for name, field in fields.items() if isinstance(field, dict) and "default" in field
    }


@pytest.fixture
def serve(request):
    """Starts a kind of device. Only a saved reply needs ../shared."""

    def start(kind, pages):
        has_saved = any(isinstance(name, str) for name in pages.values())
        shared = request.getfixturevalue("shared") if has_saved else None
        return kind({path: saved(shared, name) for path, name in pages.items()})

    return start


@pytest.mark.parametrize(
    ("profile", "kind", "pages", "expected"), READINGS, ids=[case[0] for case in READINGS]
)
def test_profile(runtime, serve, tmp_path, profile, kind, pages, expected):
    with serve(kind, pages) as device:
        outcome = poller(
            runtime, tmp_path, url=device.url, profile=profile, auth=[USER, PASSWORD]
        )()
    assert "problem" not in outcome, outcome
    # The gateway reports no error for a field with a default that is merely absent.
    absent = {name for name in optional_fields(profile) if outcome["values"][name] is None}
    failing = {name for name in expected if expected[name] is None and "/" not in name}
    assert set(outcome["errors"]) - absent == failing - absent, outcome["errors"]
    assert {path: pick(outcome["values"], path) for path in expected} == expected
    # A poll asks for its pages, logs in and out, and does nothing else.
    paths = {request.path for request in device.requests}
    others = {path for path in paths if not {path, path.partition("?")[0]} & set(pages)}
    assert all(re.search(LOGIN_PATHS, path, re.I) for path in others), others


@pytest.mark.parametrize("profile", LOGINS)
def test_a_login_outlasts_its_session_and_a_wrong_password_rests(runtime, serve, tmp_path, profile):
    with serve(*LOGINS[profile][1:3]) as device:
        poll = poller(runtime, tmp_path, url=device.url, profile=profile, auth=[USER, PASSWORD])
        first = poll()["values"]
        assert poll()["values"] == first
        device.sessions.clear()
        assert poll()["values"] == first
        device.sessions.clear()
        device.password, device.attempts = "another", 0
        kinds = [poll(10)["kind"] for _ in range(4)]
    assert kinds[1:] == ["auth"] * 3 and device.attempts <= 2


def test_a_switch_that_has_been_reset_is_sent_no_password(runtime, tmp_path):
    with devices.EasySmart(ours.TPLINK) as device:
        device.code = 6
        entry = {"url": device.url, "profile": "tplink-easy-smart", "auth": [USER, PASSWORD]}
        assert (poller(runtime, tmp_path, **entry)()["kind"], device.attempts) == ("auth", 0)


@pytest.mark.parametrize("name", NAMES)
def test_another_devices_page_gives_no_value(runtime, tmp_path, name):
    with Device() as device:
        device.answer = lambda request: "<title>Hello 1</title><table><tr><td>2<td>3</table>"
        outcome = poller(runtime, tmp_path, url=device.url, profile=name, auth=[USER, PASSWORD])()
    assert outcome.get("kind") != "hook" and (outcome.get("problem") or outcome["errors"])
    assert set(outcome.get("values", {}).values()) <= {None}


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


def test_a_field_of_ones_own_may_be_called_ports(runtime, tmp_path):
    entry = {"profile": "netgear-gs308ep", "auth": ["", PASSWORD]}
    fields = {"ports": {"css": "input.port", "attr": "value", "all": True}}
    with devices.NetgearWithHash(ours.GS305EP) as device:
        outcome = poller(runtime, tmp_path, url=device.url, fields=fields, **entry)()
    assert outcome["values"]["ports"] == ["1", "2", "3", "4"]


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
    assert name in {case[0] for case in CASES}
    description = json.loads((PROFILES / f"{name}.json").read_bytes())["description"]
    assert re.search(r"\. Checked against \w", description)
