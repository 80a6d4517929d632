"""Commands, from their text to the device and back, with no broker."""

import json
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest
from gateway_support import Commanded
from runtimes import Raised
from standin_devices import HEATER, HEATER_LOGIN, PASSWORD, USER, Device, Heater, Reply

NOWHERE = "http://127.0.0.1:9"  # never contacted
RELAY, LIMIT, REBOOT = (HEATER["actions"][name] for name in ("relay", "limit", "reboot"))
COMMANDS = [("reboot", "PRESS"), ("relay", "ON"), ("limit", "250")]
WRITES = ["/reboot.cgi", "/relay", "/power.htm"]


@pytest.fixture
def heater(runtime, tmp_path):
    with ExitStack() as stack:

        def start(guards=(), device=None, **changes):
            device = stack.enter_context(device or Heater(guards))
            entry = {"url": device.url, **HEATER, **(HEATER_LOGIN if guards else {}), **changes}
            return device, Commanded(runtime, tmp_path, **entry)

        yield start


def one(**action):
    return {"actions": {"it": action}}


@pytest.mark.parametrize("guards", [(), ["/"]], ids=["open", "with a login"])
def test_each_kind_changes_the_device_once(heater, guards):
    device, gateway = heater(guards)
    for name, text in COMMANDS:
        expected = {"action": name, "ok": True, "problem": None, "kind": "done"}
        assert gateway.act(name, text) == expected
    assert [it.path for it in device.writes] == ["/reboot.cgi", "/relay?to=on", "/power.htm"]
    assert device.writes[2].body == "token=t0ken&limit=250&key=wifi-key"
    assert (device.requests[-1].path, device.attempts) == ("/status", len(guards))


def test_a_number_is_checked_in_decimal_and_sent_in_its_shortest_form(heater):
    device, gateway = heater()
    texts = {
        "0.3": "0.3",
        "800.0": "800",
        "-10": "-10",
        " +07.50\n": "7.5",
        "1e2": "100",
        "-0": "0",
    }
    for text, sent in texts.items():
        assert (gateway.act("limit", text)["ok"], device.limit) == (True, sent)


def test_a_command_that_does_not_fit_sends_nothing(heater):
    device, gateway = heater()
    numbers = "800.1 -10.1 0.05 5&ssid=x nan inf 1e999 1e 0x10 1_0 ٣ 1,5 --5 . 1.2.3 1e-30 ON"
    unfit = [("limit", text) for text in [*numbers.split(), "", "5 5", "0" * 99]]
    unfit += [("relay", "on"), ("relay", "ON&x"), ("reboot", ""), ("reboot", "ON"), ("no", "PRESS")]
    for name, text in unfit:
        result = gateway.act(name, text)
        assert (result["ok"], result["kind"]) == (False, "refused"), text
    assert device.requests == []


def test_a_value_stays_text_wherever_it_goes(heater):
    odd = 'a&b=/"\\<é> ?#${user}'
    requests = [
        {"path": "/reboot.cgi?v=${value}", "headers": {"X-V": "${url:${value}}"}},
        {"path": "/reboot.cgi", "data": {"v": "${value}"}},
        {"path": "/reboot.cgi", "data": "v=${value}&w=1"},
        {"path": "/reboot.cgi", "data": '{"a\\"": "is ${value}", "b": ${value}}'},
        {"path": "/reboot.cgi", "data": "<v a='${value}'>${value}</v>"},
    ]
    device, gateway = heater(**one(type="select", values={"Odd": odd}, requests=requests))
    assert gateway.act("it", "Odd")["ok"]
    path, pairs, text, as_json, as_xml = device.writes
    assert path.path.partition("=")[2] == path.headers["X-V"]
    assert path.headers["X-V"] == "a%26b%3D%2F%22%5C%3C%C3%A9%3E%20%3F%23%24%7Buser%7D"
    assert (pairs.form, text.form) == ({"v": odd}, {"v": odd, "w": "1"})
    assert json.loads(as_json.body) == {'a"': "is " + odd, "b": odd}
    element = ElementTree.fromstring(as_xml.body)
    assert (element.text, element.attrib) == (odd, {"a": odd})


def test_values_may_be_json_literals_or_nothing(heater):
    requests = [{"path": "/reboot.cgi", "data": '{"on": ${value}}'}]
    device, gateway = heater(**one(type="switch", values={"ON": True, "OFF": 0}, requests=requests))
    assert gateway.act("it", "ON")["ok"] and gateway.act("it", "OFF")["ok"]
    assert [it.body for it in device.writes] == ['{"on": true}', '{"on": 0}']
    requests = [{"path": "/reboot.cgi", "data": [["a", "1"], ["box", "${value}"]]}]
    device, gateway = heater(
        **one(type="switch", values={"ON": "y", "OFF": None}, requests=requests)
    )
    assert gateway.act("it", "ON")["ok"] and gateway.act("it", "OFF")["ok"]
    assert [it.body for it in device.writes] == ["a=1&box=y", "a=1"]


@pytest.mark.parametrize("guards", [(), ["/"]], ids=["open", "with a login"])
@pytest.mark.parametrize("fault", ["reset", "cut", "busy", "hang"])
def test_a_write_with_no_clear_answer_is_unknown_and_is_not_repeated(heater, guards, fault):
    device, gateway = heater(guards, timeout=0.3 if fault == "hang" else 10)
    device.then = fault
    for count, (name, text) in enumerate(COMMANDS[1:2] if fault == "hang" else COMMANDS, 1):
        result = gateway.act(name, text)
        assert (result["ok"], result["kind"], len(device.writes)) == (False, "unknown", count)
        assert result["problem"].startswith("the outcome is unknown")
        assert ("now shows" in result["problem"]) == (name != "reboot")


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_no_redirect_repeats_a_write(heater, status):
    device, gateway = heater()
    for name, text, location in [
        ("reboot", "PRESS", "/reboot.cgi"),
        ("relay", "ON", "/relay?to=on"),
        ("relay", "ON", "relay?to=on&done=1"),
        ("limit", "5", "/power.htm"),
    ]:
        device.writes.clear()
        device.then = Reply("", status, {"Location": location})
        is_usual = name == "limit" and status < 307  # back to the form, by a GET
        assert gateway.act(name, text)["kind"] == ("done" if is_usual else "unknown")
        assert len(device.writes) == 1


def test_no_redirect_is_followed_twice(heater):
    requests = [{"path": "/reboot.cgi", "data": {"now": "1"}}]
    pages = {"/status": "", "/reboot.cgi": Reply("", 302, {"Location": "/act"})}
    pages["/act"] = pages["/reboot.cgi"]
    device, gateway = heater(device=Device(pages), **one(type="button", requests=requests))
    assert gateway.act("it")["kind"] == "unknown"
    assert [it.path for it in device.requests if it.path != "/status"] == ["/reboot.cgi", "/act"]


def test_a_redirect_to_a_page_is_followed_only_on_the_device(heater):
    device, gateway = heater()
    device.then = Reply("", 302, {"Location": "/status"})
    assert gateway.act("relay", "ON")["ok"]
    with Device() as elsewhere:
        device.then = Reply("", 302, {"Location": elsewhere.url})
        assert (gateway.act("relay", "OFF")["kind"], elsewhere.requests) == ("unknown", [])
    device.then = Reply("", 302, {"Location": "/gone"})
    assert (gateway.act("relay", "ON")["kind"], len(device.writes)) == ("unknown", 3)


@pytest.mark.parametrize("scheme", ["Basic", 'Digest realm="r", nonce="n", qop="auth"'])
def test_a_challenge_is_answered_and_a_refused_password_is_not_tried_again(heater, scheme):
    class Challenging(Heater):
        accepts = True

        def answer(self, request):
            if request.path == "/status" or self.accepts and "Authorization" in request.headers:
                return super().answer(request)
            return Reply("", 401, {"WWW-Authenticate": scheme})

    device, gateway = heater(device=Challenging(), auth=[USER, PASSWORD])
    assert (gateway.act("reboot")["ok"], len(device.writes)) == (True, 1)
    device.accepts = False
    assert gateway.act("reboot")["kind"] == "failed"
    device.requests.clear()
    device.accepts = True
    assert gateway.act("reboot", after=60)["kind"] == "refused"
    assert {it.path for it in device.requests} == {"/status"}
    assert (gateway.act("reboot", after=300)["ok"], len(device.writes)) == (True, 2)


@pytest.mark.parametrize("guards", [["/"], WRITES], ids=["all guarded", "public pages"])
@pytest.mark.parametrize(("name", "text"), COMMANDS)
def test_a_lapsed_session_is_renewed_and_the_write_is_made_once(heater, guards, name, text):
    device, gateway = heater(guards)
    gateway.poll()
    device.sessions.clear()
    assert (gateway.act(name, text)["ok"], len(device.writes), device.attempts) == (True, 1, 2)


@pytest.mark.parametrize("guards", [["/"], WRITES], ids=["all guarded", "public pages"])
@pytest.mark.parametrize("ends_session", [False, True])
@pytest.mark.parametrize("redirects", [False, True])
def test_a_write_that_leads_to_the_login_page_is_not_repeated(
    heater, guards, ends_session, redirects
):
    class Leaving(Heater):
        def answer(self, request):
            reply = super().answer(request)
            if ends_session and request in self.writes:
                self.sessions.clear()
            return reply

    device, gateway = heater(guards, Leaving(guards))
    gateway.poll()
    device.then = Reply("", 302, {"Location": "/"}) if redirects else device.login_page()
    assert (gateway.act("reboot")["kind"], len(device.writes)) == ("unknown", 1)


def test_a_login_page_is_no_success_even_if_none_is_described(heater):
    device, gateway = heater(device=Heater(["/reboot"]))
    assert "asks for a password" in gateway.act("reboot")["problem"]


def test_a_login_page_that_a_script_draws_is_no_success(heater):
    pages = {"/status": "", "/reboot.cgi": Reply("", 302, {"Location": "/Login.htm?a=/b"})}
    _, gateway = heater(device=Device({**pages, "/Login.htm?a=/b": "<script src=a.js></script>"}))
    assert "leads to a login page" in gateway.act("reboot")["problem"]


@pytest.mark.parametrize(("key", "kind"), [("reboot", "unknown"), ("user", "done")])
def test_a_login_page_that_was_taken_for_the_form_is_no_success(heater, key, kind):
    page = "<form method=post><input name=user><input type=password name=word></form>"
    requests = [{"path": "/in", "form": "form", "data": {key: "1"}}]
    action = one(type="button", requests=requests)
    _, gateway = heater(device=Device({"/status": "", "/in": page}), **action)
    assert gateway.act("it")["kind"] == kind


def test_a_form_with_a_password_is_told_from_a_login_page(heater):
    requests = [{"path": "/power.htm", "form": "#f"}]
    device, gateway = heater(**one(type="button", requests=requests))
    for name, kind in [("name=key", "done"), ("name=login", "unknown"), ("", "unknown")]:
        device.then = f"<form><input type=password {name} value=x></form>"
        assert gateway.act("it")["kind"] == kind


def test_a_result_does_not_quote_the_answer(heater):
    requests = [{"path": "/relay", "expect": {"css": "p", "match": "(OK)"}}]
    device, gateway = heater(**one(type="button", requests=requests))
    device.then = "<p>The key hunter2 is too short"
    assert gateway.act("it")["problem"] == 'the answer is not what "expect" asks for'


def test_a_result_does_not_quote_a_token_in_a_path(heater):
    requests = [{"path": "/;stok=${_token}/power.htm", "form": "#f"}]
    pages = {"/status": "<p id=token>t0ken", "/;stok=t0ken/power.htm": "<p>Busy"}
    action = one(type="button", requests=requests)
    _, gateway = heater(device=Device(pages), fields={"_token": "#token"}, **action)
    assert gateway.act("it")["problem"].endswith("finds no form on /power.htm")


def test_the_first_of_two_requests_is_not_repeated_when_the_second_is_refused(heater):
    class Half(Heater):
        def answer(self, request):
            return Reply("", 403) if request.path == "/commit" else super().answer(request)

    requests = [{"path": "/reboot.cgi"}, {"path": "/commit"}, {"path": "/relay?to=on"}]
    device, gateway = heater(["/"], Half(["/"]), **one(type="button", requests=requests))
    gateway.poll()
    result = gateway.act("it")
    assert (result["kind"], len(device.writes)) == ("failed", 1)
    assert result["problem"].startswith("after 1 of its requests")


@pytest.mark.parametrize("guards", [["/"], WRITES], ids=["all guarded", "public pages"])
def test_commands_wait_after_a_wrong_password(heater, guards):
    device, gateway = heater(guards)
    device.password = "changed"
    results = [gateway.act("relay", "ON", after=10) for _ in range(5)]
    assert not any(result["ok"] for result in results)
    assert (device.writes, device.attempts <= 2) == ([], True)
    assert PASSWORD not in str(results)


def test_a_device_with_one_session_is_logged_out_of(heater):
    device, gateway = heater(["/"], logout=[{"path": "/status?bye"}])
    assert gateway.act("relay", "ON")["ok"]
    paths = [it.path for it in device.requests]
    assert (paths[-3:], device.attempts) == (["/relay?to=on", "/status", "/status?bye"], 1)


def test_an_absent_device_has_not_had_the_command(runtime, tmp_path):
    with Heater() as device:
        gateway = Commanded(runtime, tmp_path, url=device.url, **HEATER)
    assert [gateway.act(*command)["kind"] for command in COMMANDS] == ["failed"] * 2 + ["refused"]


@pytest.mark.parametrize(
    ("expect", "answer", "kind"),
    [
        ({"css": "p", "match": "(OK)"}, "<p>OK", "done"),
        ({"css": "p", "match": "(OK)"}, "<p>Busy", "failed"),
        ({"json": "ok", "type": "bool"}, '{"ok": true}', "done"),
        ({"json": "ok", "type": "bool"}, '{"ok": false}', "failed"),
        ("#saved", "<p>OK", "failed"),
        ("p", "<p>" + "x" * 2000, "unknown"),
    ],
    ids=lambda it: str(it)[:20],
)
def test_an_answer_must_hold_what_is_expected(heater, expect, answer, kind):
    device, gateway = heater(**one(type="button", requests=[{"path": "/relay", "expect": expect}]))
    device.then = answer
    assert (gateway.act("it")["kind"], len(device.writes)) == (kind, 1)


def test_the_result_says_if_the_device_shows_something_else(heater):
    requests = [{"path": "/reboot.cgi?${value}"}]
    actions = {name: {**it, "requests": requests} for name, it in [("a", RELAY), ("b", LIMIT)]}
    device, gateway = heater(actions=actions)
    assert gateway.act("a", "ON")["problem"] == "the device shows OFF, not ON"
    assert gateway.act("b", "5")["problem"] == "the device shows 100, not 5"
    device.limit = "5.00"
    assert gateway.act("b", "5")["ok"]
    device.limit = "--"
    assert gateway.act("b", "5")["kind"] == "unknown"


def test_a_request_may_use_the_fields_of_pages_and_of_earlier_requests(heater):
    requests = [
        {"path": "/power.htm", "fields": {"t": {"input": "token"}}},
        {"path": "/reboot.cgi?${t}&${_token}&${relay}"},
    ]
    device, gateway = heater(fields={"_token": "#token"}, **one(type="button", requests=requests))
    assert gateway.act("it")["ok"]
    assert device.writes[0].path == "/reboot.cgi?t0ken&t0ken&off"


def test_a_fields_default_is_not_written_to_the_device(heater):
    actions = {
        name: {"type": "button", "requests": [{"path": f"/reboot.cgi?limit={limit}"}]}
        for name, limit in [("keep", "${limit}"), ("fall_back", "${or:${limit},7}")]
    }
    fields = {"limit": {"css": "#limit", "type": "int", "default": 0}}
    device, gateway = heater(fields=fields, actions=actions)
    device.limit = "--"
    assert (gateway.act("keep")["kind"], gateway.act("fall_back")["kind"]) == ("refused", "done")
    device.limit = "5"
    assert gateway.act("keep")["ok"]
    assert [it.path for it in device.writes] == ["/reboot.cgi?limit=7", "/reboot.cgi?limit=5"]


def test_a_field_named_password_is_not_taken_for_a_login_page(heater):
    action = one(type="button", requests=[{"path": "/reboot.cgi?${relay}"}])
    _, gateway = heater(["/"], fields={"password": "#token"}, **action)
    assert gateway.act("it")["ok"]


OUTLET = {
    "type": "switch",
    "each": 3,
    "state": "outlets.${each}.on",
    "publish": {"name": "Outlet"},
    "requests": [{"path": "/set", "data": {"o${each}": "${value}"}}],
}
OUTLETS = {
    "table": "No",
    "key": "no",
    "fields": {"no": {"column": "No"}, "on": {"column": "On", "type": "bool"}},
}


def test_each_makes_an_action_for_every_outlet(heater):
    pages = {"/": "<table><tr><th>No<th>On<tr><td>1<td>off<tr><td>2<td>on</table>", "/set": ""}
    entry = {"pages": [{"fields": {"outlets": OUTLETS}}], "actions": {"outlet": OUTLET}}
    device, gateway = heater(device=Device(pages), **entry)
    assert list(gateway.actions) == ["outlet_1", "outlet_2", "outlet_3"]
    second = gateway.actions["outlet_2"]
    assert (second["state"], second["control"]["name"]) == (["outlets", "2", "on"], "Outlet 2")
    kinds = [gateway.act(name, "ON")["kind"] for name in gateway.actions]
    assert kinds == ["differs", "done", "unknown"]
    assert [it.body for it in device.requests if it.body] == ["o1=ON", "o2=ON", "o3=ON"]


def test_a_state_may_lie_in_a_record_whose_key_has_a_dot(heater):
    pages = {"/": "<table><tr><th>No<th>On<tr><td>1.2<td>on</table>", "/set": ""}
    actions = {"outlet": {**OUTLET, "each": ["1.2"]}}
    _, gateway = heater(
        device=Device(pages), pages=[{"fields": {"outlets": OUTLETS}}], actions=actions
    )
    assert gateway.act("outlet_1.2", "ON")["ok"]


@pytest.mark.parametrize(
    ("entry", "allowed"),
    [
        ({}, ""),
        ({"allow": False}, ""),
        ({"allow": ["reboot", "outlet_2"]}, "outlet_2 reboot"),
        ({"allow": ["outlet"]}, "outlet_1 outlet_2 outlet_3"),
        ({"allow": True, "actions": {"outlet": None}}, "reboot"),
        ({"actions": {"mine": REBOOT}}, "mine"),
    ],
)
def test_a_profiles_actions_are_off_until_they_are_allowed(runtime, tmp_path, entry, allowed):
    profile = {"fields": {"outlets": OUTLETS}, "actions": {"reboot": REBOOT, "outlet": OUTLET}}
    (tmp_path / "strip.json").write_text(json.dumps(profile))
    gateway = Commanded(runtime, tmp_path, url=NOWHERE, profile="strip", **entry)
    assert list(gateway.actions) == allowed.split()


def test_a_profile_cannot_allow_its_own_actions(runtime, tmp_path):
    (tmp_path / "strip.json").write_text(json.dumps({**HEATER, "allow": True}))
    with pytest.raises(Raised, match='unknown key "allow"'):
        Commanded(runtime, tmp_path, url=NOWHERE, profile="strip")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"allow": ["rely"]}, 'did you mean "relay"?'),
        ({"actions": {"a/b": REBOOT}}, '"name" must be text'),
        (one(**{**REBOOT, "type": "toggle"}), '"type" must be "button"'),
        (one(**{**REBOOT, "requests": []}), '"requests" is empty'),
        (one(**{**REBOOT, "state": "relay"}), 'a button has no "state"'),
        (one(**{**REBOOT, "requests": [{"path": "/${value}"}]}), 'no earlier field is named "v'),
        (one(**{**RELAY, "requests": [{"path": "/${value}", "form": "form"}]}), "no earlier field"),
        (one(**{**RELAY, "state": "rely"}), 'did you mean "relay"?'),
        (one(**{**RELAY, "values": {"on": "1", "off": "0"}}), 'must have "ON" and "OFF"'),
        (one(**{**RELAY, "type": "select", "values": []}), 'a select needs "values"'),
        (one(**{**RELAY, "each": []}), '"each" must be a count'),
        (one(**{**RELAY, "each": 2}), 'no request has "${each}"'),
        (one(**{**RELAY, "requests": [{"path": "/?to={value}"}]}), 'no request has "${value}"'),
        (one(**{**RELAY, "values": {"ON": "1", "OFF": 1}}), "have the same value"),
        (one(**{**OUTLET, "each": 65, "state": "relay"}), "may have 64 actions"),
        (one(**{**LIMIT, "max": None}), 'a number needs "max"'),
        (one(**{**LIMIT, "step": 0}), '"step" above 0'),
        ({"fields": {"o": OUTLETS}, **one(**{**RELAY, "state": "o.on"})}, "o.KEY.no|on"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_action_is_named(runtime, tmp_path, change, expected):
    with pytest.raises(Raised) as caught:
        Commanded(runtime, tmp_path, **{"url": NOWHERE, **HEATER, **change})
    assert (caught.value.type, expected in caught.value.message) == ("ConfigError", True)
