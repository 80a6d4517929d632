"""Each kind of action, from Home Assistant to a device and back."""

from urllib.parse import parse_qsl

import pytest
from cli_support import write_json
from gateway_support import exact
from house import wait_for
from standin_devices import Device

PROFILE = {
    "fields": {
        "relay_is": {"css": "#relay", "type": "bool"},
        "limit_is": {"css": "#limit", "type": "float"},
        "mode_is": "#mode",
    },
    "actions": {
        "reboot": {"type": "button", "requests": [{"path": "/set?reboot=1", "method": "POST"}]},
        "relay": {
            "type": "switch",
            "state": "relay_is",
            "values": {"ON": "on", "OFF": "off"},
            "requests": [{"path": "/set?relay=${value}"}],
        },
        "limit": {
            **{"type": "number", "min": -10, "max": 800, "step": 0.1, "state": "limit_is"},
            "publish": {"unit": "W", "device_class": "power", "entity_category": "config"},
            "requests": [{"path": "/form", "form": "#f", "data": {"limit": "${value}"}}],
        },
        "mode": {
            "type": "select",
            "state": "mode_is",
            "values": {"Eco": "1", 'Süper {{ "boost" }}': "2"},
            "requests": [{"path": "/set?mode=${value}"}],
        },
    },
}


class Boiler(Device):
    """Takes no limit over 500. `writes` are what it was asked."""

    def __init__(self):
        super().__init__()
        self.settings = {"relay": "off", "limit": "100", "mode": "1"}
        self.writes = []

    def answer(self, request):
        path, _, query = request.path.partition("?")
        if path == "/form":
            return "<form id=f method=post action=/set><input name=limit value=100></form>"
        if path == "/set":
            self.writes.append(request.form or dict(parse_qsl(query)))
            self.settings.update(self.writes[-1])
            self.settings["limit"] = min(self.settings["limit"], "500", key=float)
        return "".join(f"<p id={name}>{value}" for name, value in self.settings.items())


@pytest.fixture
def boiler():
    with Boiler() as device:
        yield device


def entry(tmp_path, boiler, name, allow):
    profile = tmp_path / name / "boiler.json"
    write_json(profile, PROFILE)
    return {"name": name, "url": boiler.url, "profile": "boiler", "allow": allow, "interval": 3600}


def test_each_kind_changes_the_device_and_shows_what_it_says(
    home, gateway, broker, boiler, tmp_path
):
    _, boost = PROFILE["actions"]["mode"]["values"]
    relay, limit, mode = "switch.cellar_relay", "number.cellar_limit", "select.cellar_mode"
    reboot = "button.cellar_reboot"
    commands = [
        ("turn_on", relay, {}, {"relay": "on"}, "on", True),
        ("turn_off", relay, {}, {"relay": "off"}, "off", True),
        ("set_value", limit, {"value": 450}, {"limit": "450"}, "450", True),
        ("set_value", limit, {"value": -0.3}, {"limit": "-0.3"}, "-0.3", True),
        ("set_value", limit, {"value": 800}, {"limit": "800"}, "500", False),
        ("select_option", mode, {"option": boost}, {"mode": "2"}, boost, True),
    ]

    def results():
        return [exact(it.payload)["ok"] for it in broker.on("htmlparse/cellar/cellar/result")]

    with gateway("cellar", entry(tmp_path, boiler, "cellar", True)):
        home.wait_for({relay: "off", limit: "100", mode: "Eco", reboot: "unknown"})
        for count, (service, entity, data, _, state, _) in enumerate(commands, 1):
            home.call(service, entity, **data)
            wait_for(lambda: len(results()), count)
            home.wait_for({entity: state})
        home.call("press", reboot)
        wait_for(results, [ok for *_, ok in commands] + [True])
        assert boiler.writes == [write for _, _, _, write, _, _ in commands] + [{"reboot": "1"}]
        shown = home.entities()[limit]
    assert [shown[key] for key in ("min", "max", "step")] == [-10, 800, 0.1]


def test_only_allowed_actions_have_controls(home, gateway, boiler, tmp_path):
    def controls():
        return {name for name in home.entities("loft") if "sensor." not in name}

    for allow in (["relay", "mode"], ["mode"], []):
        kinds = {name: PROFILE["actions"][name]["type"] for name in allow}
        with gateway("loft", entry(tmp_path, boiler, "loft", allow)):
            wait_for(controls, {f"{kinds[name]}.loft_{name}" for name in allow})
    assert "sensor.loft_mode_is" in home.entities()
    assert boiler.writes == []
