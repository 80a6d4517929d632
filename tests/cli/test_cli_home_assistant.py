"""`htmlparse check` warns of what Home Assistant would not take."""

import pytest
from cli_support import htmlparse, write_json
from gateway.config import load
from gateway_support import PROFILES, WIFI, write_config
from htmlparse_cli._home_assistant import home_assistant_warnings
from publish_cases import CASES, control, number, text

ROOF = {"name": "roof", "url": "http://192.0.2.7/"}


@pytest.fixture
def warnings(tmp_path):
    def of(device, **config):
        path = write_config(tmp_path, devices=[{**ROOF, **device}], **config)
        return list(home_assistant_warnings(load(str(path), {}, [str(PROFILES)])))

    return of


@pytest.mark.parametrize(("device", "expected"), CASES)
def test_one_mistake_gets_one_warning(warnings, device, expected):
    found = warnings(device)
    assert len(found) == bool(expected), found
    assert all(expected in warning for warning in found), found


@pytest.mark.parametrize(
    ("device", "expected"),
    [
        (control("select", values={"None": "0", "Eco": "1"}, state="shown"), '"None" as unknown'),
        (control("number", {"device_class": "power", "unit": "w"}, min=0, max=9), 'mean "W"?'),
    ],
)
def test_mistakes_that_home_assistant_keeps_quiet_about(warnings, device, expected):
    (warning,) = warnings(device)
    assert expected in warning


@pytest.mark.parametrize("profile", sorted(path.stem for path in PROFILES.glob("*.json")))
def test_a_ready_profile_gets_none(warnings, profile):
    assert warnings({"profile": profile, "auth": ["admin", "secret"], "allow": True}) == []


def test_fields_with_the_same_mistake_share_a_warning(warnings):
    field = number(icon="flash")["fields"]["it"]
    (warning,) = warnings({"fields": {"east": field, "west": field}})
    assert 'device "roof", field "east" and field "west": ' in warning


def test_a_hook_may_make_a_number_of_a_text_but_not_mend_an_icon(warnings, tmp_path):
    (tmp_path / "mine.py").write_text("def adjust(values, memory): pass")
    (warning,) = warnings({**text(unit="W"), "hook": "mine", "computed": {"sum": {"icon": "x"}}})
    assert '"computed" "sum": Home Assistant rejects the icon' in warning


def test_none_without_discovery(warnings):
    assert warnings(text(unit="W"), mqtt={"host": "192.0.2.2", "discovery": False}) == []


def test_the_config_is_still_valid(tmp_path):
    device = {**ROOF, **number(unit="kwh", device_class="energy")}
    write_json(tmp_path / "config.json", {"wifi": WIFI, "devices": [device]})
    done = htmlparse("check", "config.json", "--board", "RPI_PICO2_W", cwd=tmp_path)
    assert done.status == 0 and "config.json is valid." in done.out
    assert done.err == (
        'htmlparse: config.json, device "roof", field "it": Home Assistant has no unit "kwh" for'
        ' the class "energy"; did you mean "kWh"?\n'
    )
