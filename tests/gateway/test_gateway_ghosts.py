"""What leaves the config leaves the broker, and nothing else does."""

import subprocess
from contextlib import ExitStack
from itertools import product

import pytest
from broker import Broker
from gateway_support import booted, write_config
from mqtt_support import ROOT_TOPIC, announced, retained, roomy_board
from prerequisites import unpack_release
from runtimes import MICROPYTHON, MPY_LIB
from standin_devices import PASSWORD, USER, Device
from test_profiles import CASES, saved

PAGE = """<p id=watts>5<p id=grid>on</p><i>1</i><i>2</i><input type=checkbox name=led checked>
    <form><input name=ssid value=attic></form>
    <script>volts = [230, 231]; fans = {cpu: {rpm: 9}}</script>
    <li><b>a b</b><u>10</u><li><b>-é</b><u>20</u></li>"""
PORTS = {"each": "li", "key": "id", "fields": {"id": "b", "speed": "u"}}
PORT_IDS = {"sensor roof--it--a-20b--speed", "sensor roof--it---2d-c3-a9--speed"}
BUTTON = {"type": "button", "requests": [{"path": "/"}]}
SWITCH = {"type": "switch", "requests": [{"path": "/?${value}"}]}
SENSOR, BINARY = {"sensor roof--it"}, {"binary_sensor roof--it"}
ITEMS = {"sensor roof--it--0", "sensor roof--it--1"}


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path, options=["set_tcp_nodelay true"]) as started:
        yield started


@pytest.fixture
def roof():
    with Device({"/": PAGE}) as device:
        yield device


@pytest.fixture
def run(compiled, tmp_path, broker, roof):
    """Starts a gateway for a poll of each device. Gives the entities that it then has."""

    def once(*devices, name="attic", **mqtt):
        mqtt = {"host": "127.0.0.1", "port": broker.port, **mqtt}
        entries = [{"name": "roof", "url": roof.url, **device} for device in devices]
        config = {"name": name, "mqtt": mqtt, "devices": entries}
        with booted(compiled, tmp_path, **config, **roomy_board(tmp_path)) as gateway:
            gateway.run(polls=len(devices))
        return set(announced(broker, name)) - {"sensor roof"}

    return once


def field(spec):
    return {"fields": {"it": spec}}


def removed(broker):
    return [message.topic for message in broker.messages if not message.payload]


@pytest.mark.slow
@pytest.mark.not_emulated
def test_a_field_that_changes_has_only_its_new_entities(run):
    for device, expected in [
        (field("#grid"), SENSOR),
        (field({"css": "#grid", "type": "bool"}), BINARY),
        (field({"css": "#grid", "map": {"on": "up"}}), SENSOR),
        (field({"input": "led"}), BINARY),
        (field({"js": "volts"}), ITEMS),
        (field({"js": "volts", "part": 0}), SENSOR),
        (field({"css": "i", "all": True}), ITEMS),
        (field(PORTS), PORT_IDS),
        (field({**PORTS, "fields": {"id": "b"}}), set()),
        (field(PORTS), PORT_IDS),
        (field({"js": "volts"}), ITEMS),
        (field(PORTS), PORT_IDS),
        (field({**PORTS, "publish": False}), set()),
        (field({"any": ["#absent", "#watts"], "type": "int"}), SENSOR),
        ({"fields": {"renamed": "#watts"}}, {"sensor roof--renamed"}),
    ]:
        assert run(device) == expected, device


def test_named_values_go_when_their_field_can_no_longer_have_them(run, broker):
    olds = [PORTS, {"form": "form"}, {"each": "li", "index": 0, "fields": {"speed": "u"}}]
    news = [{"css": "#grid", "map": {"on": "up"}}, {"input": "led"}, {"js": "volts"}, *olds]
    pairs = {f"f{at}": pair for at, pair in enumerate(product(olds, news))}
    del pairs["f16"]  # a form may have a control of that sub-field's name
    before, after = ({"fields": {name: pairs[name][at] for name in pairs}} for at in (0, 1))
    run(before)
    found = run(after)
    broker.messages[:] = [it for it in broker.messages if it.topic not in removed(broker)]
    assert found == run(after, name="new") == run(after) and not removed(broker)


def test_the_one_record_of_an_index_has_its_sub_fields_options(run, broker):
    publish = {"name": "total", "unit": "Wh", "state_class": "total"}
    subs = {"id": {"css": "b", "publish": False}, "sum": {"css": "u", "publish": publish}}
    assert run(field({"each": "li", "index": 0, "fields": subs})) == {"sensor roof--it--sum"}
    entity = announced(broker)["sensor roof--it--sum"]
    assert (entity["name"], entity["unit_of_measurement"]) == ("It total", "Wh")


@pytest.mark.parametrize(
    ("records", "sub", "middle"),
    [
        ({"js": "fans", "path": "$", "key": "@name"}, {"json": "rpm"}, "--cpu"),
        ({"each": "li", "index": 0}, "u", ""),
    ],
    ids=["JSON", "one record"],
)
def test_a_sub_field_that_is_renamed_takes_its_entity(run, broker, records, sub, middle):
    for name in ("old", "new", "new"):
        assert run(field({**records, "fields": {name: sub}})) == {
            f"sensor roof--it{middle}--{name}"
        }
    assert len(removed(broker)) == 1


def test_a_state_that_is_no_longer_retained_is_cleared(run, broker):
    run(field("#grid"), retain=True)
    run(field("#grid"))
    assert f"{ROOT_TOPIC}/roof/state" not in retained(broker)


@pytest.mark.slow
def test_a_control_goes_with_its_action_or_its_kind(run):
    for action, components in [
        (BUTTON, ["button"]),
        (SWITCH, ["switch"]),
        ({**SWITCH, "publish": False}, []),
        (BUTTON, ["button"]),
        (None, []),
    ]:
        found = run({**field("#grid"), "actions": {"go": action}})
        assert found == SENSOR | {f"{it} roof--set--go" for it in components}


@pytest.mark.parametrize(
    "prefix", ["homeassistant", pytest.param("my/home", marks=pytest.mark.slow)]
)
def test_a_device_takes_its_topics_and_another_gateways_stay(run, broker, prefix):
    cellar = {"name": "cel-lar é", **field(PORTS), "actions": {"go": BUTTON}}
    mqtt = {"discovery": prefix, "retain": True}
    run(field("#grid"), **mqtt)
    run(cellar, name="attic_2", **mqtt)
    broker.send(f"{prefix}/light/htmlparse_attic/by_hand/config", "{}", retain=True)
    broker.send(f"{prefix}/sensor/htmlparse_attic/by-hand/config", "{}", retain=True)
    before = set(retained(broker))
    run(field("#grid"), cellar, **mqtt)
    assert f"{ROOT_TOPIC}/cel-lar é/state" in retained(broker) and not removed(broker)
    run(field("#grid"), **mqtt)
    assert set(retained(broker)) == before


def test_a_value_that_is_only_missing_keeps_its_entity(run, broker, roof):
    fields = {"ports": PORTS, "volts": {"js": "volts"}, "led": {"input": "led"}, "grid": "#grid"}
    before = run({"fields": fields})
    roof.pages["/"] = "<li><b>a b</b><u>10</u></li>"
    assert run({"fields": fields}) == before
    roof.fault = "busy"
    assert run({"fields": fields}) == before and len(before) == 6
    assert not removed(broker)


@pytest.mark.parametrize("adds", ["", "ADDS = ['sum']"], ids=["unsaid", "listed"])
def test_what_a_hook_may_add_stays(run, tmp_path, roof, adds):
    hook = f"{adds}\ndef adjust(values, memory):\n    if values['it']: values['sum'] = True\n"
    (tmp_path / "adder.py").write_text(hook)
    run({"hook": "adder", "fields": {"it": "#watts", "old": "#grid"}})
    roof.pages["/"] = "<p>night"
    kept = SENSOR | {"binary_sensor roof--sum"} | (set() if adds else {"sensor roof--old"})
    assert run({"hook": "adder", **field("#watts")}) == kept


@pytest.mark.slow
def test_what_the_released_gateway_left_goes_or_keeps_its_id(run, tmp_path, broker, roof):
    unpack_release(tmp_path)
    entry = {"url": roof.url, "fields": {"it": PORTS, "old": "#grid"}}
    devices = [{**entry, "name": name} for name in ("roof", "gone")]
    mqtt = {"host": "127.0.0.1", "port": broker.port}
    config = write_config(tmp_path, name="attic", mqtt=mqtt, devices=devices)
    command = [MICROPYTHON, tmp_path / "firmware/main.py", config]
    env = {"MICROPYPATH": f"{tmp_path}/lib:{tmp_path}/firmware:.frozen:{MPY_LIB}"}
    with subprocess.Popen(command, env=env) as released:
        try:
            for name in ("roof", "gone"):
                broker.wait_for(f"{ROOT_TOPIC}/{name}/availability", "online")
        finally:
            released.kill()
    before = announced(broker)
    assert run(field(PORTS)) == PORT_IDS
    assert all(announced(broker)[name] == before[name] for name in PORT_IDS)
    assert len(removed(broker)) == 7 and not [it for it in retained(broker) if "gone" in it]


@pytest.mark.slow
@pytest.mark.not_emulated
@pytest.mark.parametrize("quarter", range(4))  # all at once would not fit the heap
def test_a_restart_removes_no_entity_of_a_ready_profile(run, broker, shared, quarter):
    with ExitStack() as stack:
        entries = []
        for number, (profile, kind, pages, _) in enumerate(CASES[quarter::4]):
            device = stack.enter_context(kind({it: saved(shared, pages[it]) for it in pages}))
            entry = {"name": f"ready{number}", "url": device.url, "profile": profile}
            entries.append({**entry, "auth": [USER, PASSWORD], "allow": True})
        before = run(*entries)
        broker.messages[:] = [it for it in broker.messages if it.payload]
        run(*entries)
        assert len(before) > 200 and not removed(broker)
    assert run(field("#grid")) == SENSOR
