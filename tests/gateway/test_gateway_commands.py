"""Commands over the real Mosquitto, and their controls."""

import json
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from broker import Broker
from gateway_support import NotStarted, Running, booted, exact
from mqtt_support import ROOT_TOPIC, announced, results, roomy_board
from runtimes import ROOT
from standin_devices import HEATER, HEATER_LOGIN, Heater

TOPIC = f"{ROOT_TOPIC}/heater"
ACTION_CODE = ("inbox", "dispatch", "controls", "commands", "acting", "writing", "actions")


@dataclass
class Site:
    broker: Broker
    device: Heater
    gateway: Running

    def send(self, action, *payloads):
        self.broker.send(f"{TOPIC}/set/{action}", *payloads)

    def results(self, seconds=1):
        self.gateway.run()  # what is on its way arrives
        self.gateway.run(seconds=seconds)
        return results(self.broker, "heater")

    def writes(self):
        return [it.path for it in self.device.writes]

    def once_asked(self, path, event):
        """Call `event` before the device answers the next request for that path."""

        def answer(request):
            if request.path.startswith(path):
                del self.device.answer
                event()
            return Heater.answer(self.device, request)

        self.device.answer = answer


@pytest.fixture
def broker(tmp_path):
    # Or a message that it has passed on may wait for the gateway to acknowledge the last.
    with Broker(tmp_path, options=["set_tcp_nodelay true"]) as started:
        yield started


@pytest.fixture
def site(compiled, tmp_path, broker):
    """Starts a gateway, and lets it come to rest."""
    with ExitStack() as stack:

        def start(others=(), guards=(), broker=broker, mqtt=(), swaps=False, **changes):
            device = stack.enter_context(Heater(guards))
            entry = {"name": "heater", "url": device.url, "interval": 3600, **HEATER, **changes}
            mqtt = {"host": "127.0.0.1", "port": broker.port, **dict(mqtt)}
            devices = [entry, *({**entry, **other} for other in others)]
            board = {} if swaps else roomy_board(tmp_path)
            gateway = stack.enter_context(
                booted(compiled, tmp_path, mqtt=mqtt, devices=devices, **board)
            )
            gateway.run(seconds=20)
            broker.settle()
            device.requests.clear()
            return Site(broker, device, gateway)

        yield start


def test_a_command_is_carried_out_within_a_second_and_its_state_precedes_its_result(site):
    it = site(swaps=True)
    it.send("limit", "250.5")
    assert it.results(0.5) == [{"action": "limit", "ok": True, "problem": None, "kind": "done"}]
    state, result = [message for message in it.broker.messages if TOPIC in message.topic][-2:]
    assert (str(exact(state.payload)["limit"]), result.retained) == ("250.5", False)
    it.gateway.run(seconds=120)
    assert it.writes() == ["/power.htm"]


def test_each_refusal_has_a_result_and_sends_nothing(site):
    it = site([{"name": "reader", "actions": {}}])
    for action, payload in [("limit", "5&ssid=x"), ("limit", "801"), ("nothing", "PRESS")]:
        it.send(action, payload)
    it.send("relay", "ON\udcff")
    it.broker.send(f"{ROOT_TOPIC}/reader/set/reboot", "PRESS")
    it.broker.send(f"{ROOT_TOPIC}/stranger/set/reboot", "PRESS")
    assert [(each["action"], each["kind"]) for each in it.results()] == [
        (action, "refused") for action in ("limit", "limit", "nothing", "relay")
    ]
    assert "no such action" in results(it.broker, "reader")[0]["problem"]
    assert it.device.requests == []


def test_a_retained_command_is_not_carried_out_nor_is_its_clearing(site, broker):
    broker.send(f"{TOPIC}/set/reboot", "PRESS", retain=True)
    broker.send(f"{TOPIC}/poll", "now", retain=True)
    it = site()
    broker.send(f"{TOPIC}/set/reboot", "", retain=True)
    (result,) = it.results()
    assert "retained" in result["problem"] and not result["ok"]
    assert it.writes() == [] and it.gateway.run() == 2


def test_a_command_sent_while_the_gateway_is_away_is_lost(site):
    it = site()
    it.gateway.wifi(False)
    it.gateway.run(seconds=1)
    it.send("reboot", "PRESS")
    it.gateway.wifi(True)
    assert it.results(60) == [] == it.writes()


def test_a_command_that_lay_in_the_socket_too_long_is_refused(site):
    it = site()
    it.send("reboot", "PRESS")
    it.gateway.skip(61)
    assert "waited over 60 s" in it.results()[0]["problem"]
    it.send("relay", "ON")
    it.gateway.skip(40)
    assert it.results()[1]["ok"] and it.writes() == ["/relay?to=on"]


@pytest.mark.parametrize("size", [196, 600, 100_000])
def test_an_oversized_command_is_refused_and_the_next_is_understood(site, size):
    it = site()
    it.send("relay", "ON".ljust(size), "OFF".ljust(195))
    refused, done = it.results(30)
    assert "at most 200 bytes" in refused["problem"] and done["ok"]
    assert it.writes() == ["/relay?to=off"]


def test_a_flood_is_cut_to_its_limit(site):
    it = site()
    it.send("limit", *map(str, range(300)))
    dropped, *done = it.results(30)
    assert dropped["problem"].startswith("284 commands were refused")
    assert [each.form["limit"] for each in it.device.writes] == [str(n) for n in range(16)]
    assert [each["ok"] for each in done] == [True] * 16


def test_commands_and_polls_take_turns(site):
    it = site([{"name": "other", "actions": {}}])
    it.broker.messages.clear()
    it.send("relay", "ON", "OFF", "ON")
    it.broker.send(f"{ROOT_TOPIC}/other/poll", "")
    it.results(30)
    order = [m.topic for m in it.broker.messages if m.topic.endswith(("other/state", "/result"))]
    assert order.index(f"{ROOT_TOPIC}/other/state") == 1 and len(order) == 4


def test_a_command_that_comes_during_a_poll_is_read_at_once_and_waits_its_turn(site):
    it = site(pages=[*HEATER["pages"], {"path": "/", "fields": {"form": "form"}}])
    it.once_asked("/status", lambda: it.send("relay", "ON"))
    it.broker.send(f"{TOPIC}/poll", "")
    it.gateway.run(polls=1, settle=False)
    assert (it.gateway.commands_waiting(), it.writes()) == (1, [])
    assert it.results()[0]["ok"]
    poll = ["/status", "/"]
    assert [each.path for each in it.device.requests] == [*poll, "/relay?to=on", *poll]


def test_a_result_waits_for_a_lost_broker_and_the_command_is_not_repeated(site):
    it = site()
    it.send("relay", "ON")
    it.once_asked("/relay", it.broker.stop)
    it.gateway.run(seconds=5)
    it.broker.start()
    assert [each["kind"] for each in it.results(30)] == ["done"]
    assert it.writes() == ["/relay?to=on"]


def test_a_lack_of_memory_after_the_write_is_an_unknown_outcome(site):
    it = site()
    it.send("relay", "ON")
    it.gateway.run_out_of_memory(1)
    (result,) = it.results(60)
    assert result["kind"] == "unknown" and len(it.writes()) <= 1


def test_a_device_that_restarts_is_read_again_soon(site):
    it = site()
    it.once_asked("/reboot", lambda: setattr(it.device, "fault", "reset"))
    it.send("reboot", "PRESS")
    it.results()
    assert it.broker.wait_for(f"{TOPIC}/availability").payload == "offline"
    it.device.fault = None
    assert len(it.results(16)) == 1 and it.writes() == ["/reboot.cgi"]
    assert it.broker.wait_for(f"{TOPIC}/availability").payload == "online"


def test_neither_a_command_nor_poll_cuts_short_the_wait_after_a_wrong_password(site):
    it = site(guards=["/"], **{**HEATER_LOGIN, "auth": ["admin", "wrong"]})
    it.broker.send(f"{TOPIC}/poll", "")
    it.send("reboot", "PRESS")
    assert it.results()[0]["problem"].startswith("nothing was sent")
    assert it.device.requests == []


def test_home_assistants_birth_brings_the_states_one_by_one(site):
    it = site([{"name": "second"}, {"name": "third"}])
    before = it.gateway.run()
    it.broker.send("homeassistant/status", "offline", "online")
    it.gateway.run()
    first, second, third = it.gateway.seconds_to_polls()
    assert first < second - 0.9 < third - 1.8 and third <= 3
    assert it.gateway.run(seconds=60) == before + 3


def test_a_config_that_only_reads_takes_no_commands_and_loads_no_code_for_them(site, tmp_path):
    (tmp_path / "logged").mkdir()
    with Broker(tmp_path / "logged", options=["log_type subscribe"]) as broker:
        it = site(broker=broker, actions={})
        it.send("reboot", "PRESS")
        assert it.results() == []
    log = broker.log.read_text()
    assert f"{ROOT_TOPIC}/+/poll" in log and "set" not in log
    loaded = [name for name in it.gateway.modules() if name.startswith("gateway.")]
    assert loaded and not [name for name in loaded if name.endswith(ACTION_CODE)]


def test_the_acl_in_the_docs_lets_only_home_assistant_command(site, tmp_path):
    text = (ROOT / "docs/actions.md").read_text()
    folder = tmp_path / "guarded"
    folder.mkdir()
    (folder / "acl").write_text(text.split("```text\n# acl\n")[1].split("```")[0])
    users = {"homeassistant": "one", "dashboard": "two"}
    options = [f"acl_file {folder / 'acl'}"]
    with Broker(folder, ("attic", "three"), options, users) as broker:
        ghost = "homeassistant/sensor/htmlparse_attic/gone/config"
        broker.send(ghost, "{}", retain=True)
        it = site(broker=broker, mqtt={"user": "attic", "password": "three"})
        for login in [*users.items(), ("attic", "three")]:
            broker.send(f"{TOPIC}/set/reboot", "PRESS", login=login)
        assert [each["ok"] for each in it.results()] == [True]
        broker.send("homeassistant/status", "online", login=("homeassistant", "one"))
        assert it.gateway.run() < it.gateway.run(seconds=2)
        assert (
            "button heater--set--reboot" in announced(broker) and not broker.on(ghost)[-1].payload
        )
        assert broker.on(f"{TOPIC}/state") and broker.on(f"{ROOT_TOPIC}/health")


def test_controls_show_what_the_device_says(site):
    jinja2 = pytest.importorskip("jinja2")
    odd = 'Sü\\per {{ "🔥" }}'
    requests = [{"path": "/relay?to=${value}"}]
    values = {"Eco": "1", odd: "B", "Half": "0.50"}
    more = {
        "mode": {"type": "select", "state": "relay", "values": values, "requests": requests},
        "blind": {"type": "switch", "requests": requests, "publish": {"name": "no state"}},
        "hidden": {"type": "button", "requests": [{"path": "/"}], "publish": False},
    }
    found = announced(site(actions={**HEATER["actions"], **more}).broker)
    controls = {name.split("--")[-1]: found[name] for name in found if "--set--" in name}
    assert set(controls) == {"reboot", "relay", "limit", "mode", "blind"}
    assert controls["reboot"]["command_topic"] == f"{TOPIC}/set/reboot"
    assert controls["blind"]["name"] == "No state" and "state_topic" not in controls["blind"]
    assert [float(controls["limit"][key]) for key in ("min", "max", "step")] == [-10, 800, 0.1]
    assert sorted(controls["mode"]["options"]) == sorted(values)
    shown = {
        "relay": {'"on"': "ON", '"Off"': "OFF", "true": "ON", "0": "OFF", '"?"': None},
        "limit": {"450": "450", '"-0.3"': "-0.3", "801": None, '"--"': None},
        "mode": {"1": "Eco", '"b"': odd, '"ECO"': "Eco", "0.50": "Half", "3": None},
    }
    for name, cases in shown.items():
        template = jinja2.Template(controls[name]["value_template"])
        for state, expected in {**cases, "null": None}.items():
            value_json = dict.fromkeys(("relay", "limit"), json.loads(state))
            assert template.render(value_json=value_json) == str(expected), (name, state)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"publish": {"unit": "W"}}, '"unit"'),
        ({"publish": {"device_class": "enum"}}, 'a select has no "device_class"'),
        ({"values": ["é" * 100]}, "too long to be sent"),
    ],
)
def test_a_control_that_could_not_work_is_refused(site, change, said):
    action = {"type": "select", "values": ["a"], "requests": [{"path": "/${value}"}], **change}
    with pytest.raises(NotStarted, match=said):
        site(actions={"mode": action})
