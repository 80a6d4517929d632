"""`htmlparse act`. tests/gateway/test_gateway_actions.py tests the actions themselves."""

import json

import pytest
from cli_support import htmlparse, write_json
from standin_devices import HEATER, HEATER_LOGIN, Device, Heater, md5

SECRET = HEATER_LOGIN["auth"][1]


@pytest.fixture
def device():
    with Heater(["/"]) as device:
        yield device


@pytest.fixture
def act(tmp_path, device):
    def run(*words, **changes):
        entry = {"name": "heater", "url": device.url, **HEATER, **HEATER_LOGIN, **changes}
        config = write_json(tmp_path / "config.json", {"devices": [entry]})
        return htmlparse("act", config, *words)

    return run


def test_an_action_is_carried_out_and_its_result_shown(act, device):
    assert (act("heater", "limit", "-2.5").json["ok"], device.limit) == (True, "-2.5")
    device.then = "reset"
    done = act("heater", "reboot")
    assert (done.status, json.loads(done.out)["kind"], len(device.writes)) == (1, "unknown", 2)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["heatr", "reboot"], 'did you mean "heater"?'),
        (["heater", "rely", "ON"], 'did you mean "relay"?'),
        (["heater", "limit", "5&ssid=x"], "a number from -10 to 800"),
    ],
)
def test_a_bad_command_is_refused(act, device, words, expected):
    assert (expected in act(*words).refusal, device.requests) == (True, [])


def test_a_dry_run_shows_each_write_and_sends_none(act, device):
    data = {"limt": "${value}", "sum": "${md5:${password}}", "copy": "${form.key}"}
    requests = [
        {"path": "/relay?to=on", "fields": {"ticket": "p"}},
        {"path": "/power.htm", "form": "#f", "data": data},
        {"path": "/reboot.cgi?${ticket}&p=${password}", "data": '{"p": ${json:${password}}}'},
    ]
    actions = {"it": {**HEATER["actions"]["limit"], "requests": requests}}
    done = act("heater", "it", "250", "--dry-run", actions=actions)
    assert (done.status, done.err, device.writes) == (0, "", [])
    lines = done.out.splitlines()
    assert [line for line in lines if line.startswith(("GET", "POST"))] == [
        f"GET {device.url}/relay?to=on",
        f"POST {device.url}/power.htm",
        f"POST {device.url}/reboot.cgi?TICKET_FROM_THE_ANSWER&p=HIDDEN",
    ]
    assert {"token=t0ken", "limit=100", "limt=250", "key=HIDDEN"} <= set(lines)
    assert 'no control "limt", which is sent all the same; did you mean "limit"?' in done.out
    assert not any(secret in done.out for secret in ("s3cr", md5(SECRET), "wifi-key"))


def test_a_dry_run_hides_passwords_that_the_config_spells_out(act, device):
    requests = [
        {"path": "/relay?bypass=${value}&pwd=hunter2&code=${_code}"},
        {"path": "/relay", "json": {"user": "me", "password": "hunter2"}},
        {"path": "/relay", "data": "<a><Password>hunter2</Password></a>"},
        {"path": "/relay", "data": "a=1&pass=hunter2"},
        {"path": "/power.htm?pw=hunter2", "form": "#f"},
    ]
    actions = {"it": {"type": "switch", "requests": requests}}
    done = act("heater", "it", "ON", "--dry-run", actions=actions, fields={"_code": "#limit"})
    assert "/relay?bypass=ON&pwd=HIDDEN&code=HIDDEN" in done.out
    assert (done.status, "hunter2" in done.out) == (0, False)


def test_a_dry_run_hides_a_forms_keys_and_its_copy_of_a_password(act):
    page = b"""<meta charset=latin1><form method=post><input name=room value=K\xfcche>
        <input type=password name=a value="hunter 2"><input type=hidden name=old value="hunter 2">
        <input name=WEPKey1 value=hunter3><input name=wpaPhrase value=hunter4></form>"""
    actions = {"it": {"type": "button", "requests": [{"form": "form"}]}}
    with Device({"/": page, "/status": ""}) as router:
        done = act("heater", "it", "--dry-run", url=router.url, login=[], actions=actions)
    assert "room=K\\xfcche" in done.out and (done.out.count("=HIDDEN"), done.status) == (4, 0)


def test_no_session_is_left_open(act, device):
    assert act("heater", "reboot", logout=[{"path": "/status?bye"}], keep_session=True).json["ok"]
    assert device.requests[-1].path == "/status?bye"
