"""Entities appear, go when the config drops them, and come back after a restart."""

import re
from contextlib import ExitStack

import pytest
from house import wait_for
from standin_devices import PASSWORD, USER, Device, modem_page
from test_profiles import CASES, saved

PAGE = "<p id=power>219 W<p id=total>9876543.21 kWh<p id=grid>on<p id=mode>Eco<p id=night>--"
POWER = {"css": "#power", "type": "int", "publish": {"unit": "W", "device_class": "power"}}
ENERGY = {"unit": "kWh", "device_class": "energy", "state_class": "total_increasing"}
FIELDS = {
    "power": POWER,
    "total": {"css": "#total", "type": "exact", "publish": ENERGY},
    "grid": {"css": "#grid", "type": "bool"},
    "mode": "#mode",
    "night": {"css": "#night", "type": "int", "publish": {"unit": "V"}, "default": None},
}


@pytest.fixture
def inverter():
    """Makes a config's entry for it."""
    with Device({"/": PAGE}) as device:
        yield lambda name, **keys: {
            **{"name": name, "url": device.url, "interval": 2, "fields": FIELDS},
            **keys,
        }


def states_of(name):
    return {
        f"sensor.{name}_power": "219",
        f"sensor.{name}_total": "9876543.21",
        f"binary_sensor.{name}_grid": "on",
        f"sensor.{name}_mode": "Eco",
        f"sensor.{name}_night": "unknown",
        f"sensor.{name}_problem": "OK",
    }


def test_entities_appear_and_are_unavailable_without_the_gateway(home, gateway, inverter):
    with Device({"/cmconnectionstatus.html": modem_page(4)}) as modem:
        entry = {"name": "modem", "url": modem.url, "profile": "arris-sb8200", "interval": 2}
        with gateway("attic", inverter("roof"), entry):
            wait_for(lambda: home.states("roof"), states_of("roof"))
            home.wait_for({"sensor.modem_downstream_4_snr": "38.4", "sensor.modem_problem": "OK"})
            total = home.entities()["sensor.roof_total"]
    assert (total["unit_of_measurement"], total["state_class"]) == ("kWh", "total_increasing")
    assert total["unique_id"] == "htmlparse_attic/roof--total"  # history hangs on it
    wait_for(lambda: set(home.states("roof").values()), {"unavailable"})


def test_a_text_too_long_for_a_state_is_its_fields_error(home, gateway):
    with Device({"/": f"<p id=log>{'x' * 256}<p id=most>{'y' * 255}"}) as device:
        fields = {"log": "#log", "most": "#most"}
        with gateway("hall", {"name": "wordy", "url": device.url, "interval": 2, "fields": fields}):
            home.wait_for({"sensor.wordy_most": "y" * 255, "sensor.wordy_log": "unknown"})
            wait_for(lambda: "255 characters" in home.states("wordy")["sensor.wordy_problem"], True)


def test_every_ready_profile(home, gateway, broker, shared):
    def unheard():
        """Entities that show nothing, though their device has a value for them."""
        silent = []
        for entity_id, entity in home.entities("ready").items():
            if entity["state"] in (None, "unknown", "unavailable") and not entity["disabled"]:
                device, *path = entity["unique_id"].partition("/")[2].split("--")
                value = broker.json(f"htmlparse/shelf/{device}/state")
                for key in path:
                    value = value[int(key)] if isinstance(value, list) else value.get(key, value)
                # A BL-NET's outputs are not read back.
                has_no_state = re.match(r"button\.|select\..*_output_", entity_id)
                silent += [entity_id] * (value not in (None, "") and not has_no_state)
        return silent

    with ExitStack() as stack:
        entries = []
        for number, (profile, kind, pages, _) in enumerate(CASES):
            device = stack.enter_context(kind({it: saved(shared, pages[it]) for it in pages}))
            entry = {"name": f"ready{number}", "url": device.url, "profile": profile}
            entries.append({**entry, "auth": [USER, PASSWORD], "allow": True, "interval": 10})
        stack.enter_context(gateway("shelf", *entries))
        for entry in entries:
            broker.wait_for(f"htmlparse/shelf/{entry['name']}/state")
        topics = {message.topic for message in broker.messages if message.payload}
        announced = [topic for topic in topics if "/htmlparse_shelf/ready" in topic]
        assert len(announced) > 500
        wait_for(lambda: len(home.entities("ready")) >= len(announced), True)
        wait_for(unheard, [])


def test_what_leaves_the_config_leaves_no_ghost(home, gateway, broker, inverter):
    changed = {
        "watts": POWER,
        "total": {**FIELDS["total"], "publish": False},
        "grid": "#grid",
        "mode": "#mode",
        "night": FIELDS["night"],
    }
    expected = {
        "sensor.east_watts": "219",
        "sensor.east_grid": "on",
        "sensor.east_mode": "Eco",
        "sensor.east_night": "unknown",
        "sensor.east_problem": "OK",
    }
    # The neighbour's name starts as ours does, and it is off, so it could not mend any damage.
    with gateway("barn_2", inverter("north")):
        home.wait_for(states_of("north"))
    with gateway("barn", inverter("east"), inverter("west")):
        home.wait_for({**states_of("east"), **states_of("west")})
    with gateway("barn", inverter("east", fields=changed)):
        wait_for(lambda: home.states("east"), expected)
        wait_for(lambda: home.states("west"), {})
        wait_for(lambda: "west" in home.devices(), False)
        for topic in ("availability", "errors"):
            broker.wait_for(f"htmlparse/barn/west/{topic}", "")
    assert home.states("north").keys() == states_of("north").keys()
    removed = [it.topic for it in broker.messages if not it.payload]
    assert not [it for it in removed if "barn_2" in it or it.endswith("/east--mode/config")]


def test_a_value_that_is_only_missing_keeps_its_entity(home, gateway, broker):
    ports = {"each": "li", "key": "name", "fields": {"name": "b", "speed": "i"}}
    with Device({"/": "<li><b>a</b><i>10</i><li><b>b</b><i>20</i>"}) as device:
        entry = {"name": "hub", "url": device.url, "interval": 2}
        with gateway("shed", {**entry, "fields": {"ports": ports, "old": "b"}}):
            home.wait_for({"sensor.hub_ports_b_speed": "20", "sensor.hub_old": "a"})
        device.pages["/"] = "<li><b>a</b><i>11</i>"
        with gateway("shed", {**entry, "fields": {"ports": ports}}):
            # Once the dropped field has gone, the gateway has done its clearing up.
            home.wait_for({"sensor.hub_old": None, "sensor.hub_ports_a_speed": "11"})
            device.pages["/"] = "<li><b>a</b><i>12</i>"
            home.wait_for({"sensor.hub_ports_a_speed": "12", "sensor.hub_ports_b_speed": "unknown"})


def test_states_come_again_after_a_restart(home, gateway, broker, inverter):
    states = {**states_of("garage"), **states_of("porch")}
    rarely = [inverter(name, interval=3600) for name in ("garage", "porch")]
    with gateway("drive", *rarely):
        # New entities get a second poll, which must not be what brings the states back.
        wait_for(lambda: len(broker.on("htmlparse/drive/porch/state")) >= 2, True)
        home.wait_for(states)
        assert home.warnings() == []
        home.stop()
        home.start()
        home.wait_for(states)
