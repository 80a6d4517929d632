"""What programs, hooks and Home Assistant have of the released gateway must stay as it is."""

import importlib
import inspect
import json

import pytest
from gateway.build import Entities, build_device
from gateway.config import check_device, load
from gateway_heap import three_devices
from gateway_support import booted, exact, poller, write_config
from standin_devices import STATUS_FIELDS, Device

SIGNATURES = {
    "gateway.run": "",
    "gateway.config.load": "path board profiles",
    "gateway.config.check_device": "entry folder profiles where",
    "gateway.build.build_device": "settings buffers=None entities=None",
    "gateway.build.DeviceError": "kind message status=None",
    "gateway.build.Entities": "",
    "gateway.hooks.Number": "text",
    "gateway.hooks.total": "numbers",
    "gateway.hooks.rate": "memory name counter",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_public_name_keeps_its_parameters(name):
    module, _, member = name.rpartition(".")
    signature = inspect.signature(getattr(importlib.import_module(module), member))
    found = [
        it.name if it.default is it.empty else f"{it.name}={it.default}"
        for it in signature.parameters.values()
    ]
    assert found == SIGNATURES[name].split()


def test_a_program_loads_builds_and_polls(tmp_path):
    from gateway import build, config

    assert build.ConfigError is config.ConfigError
    with Device() as device:
        fields = {"power": {**STATUS_FIELDS["power"], "publish": {"unit": "W"}}}
        entry = {"name": "roof", "url": device.url, "fields": fields}
        path = str(write_config(tmp_path, devices=[entry]))
        (settings,) = load(path, {}, [])["devices"]
        assert settings == check_device(entry, str(tmp_path), [], path + ', device "roof"')
        entities = Entities()
        assert build_device(settings, None, entities).poll() == ({"power": 219}, {})
    assert (entities.totals, entities.meters) == ([], [])
    groups = [[{"unit_of_measurement": "W"}, ["power"]]]
    assert json.loads(entities.pack({"name": "roof"})) == [{"name": "roof"}, ["power"], groups]


def test_a_hook_sees_a_pages_field_that_has_the_name_of_a_logins(runtime, tmp_path):
    (tmp_path / "mine.py").write_text("def adjust(values, memory): values['seen'] = values['_k']")
    login = [{"path": "/login", "fields": {"_k": "p"}}]
    with Device({"/login": "<p>first</p>", "/": "<p>second</p>"}) as device:
        fields = {"_k": "p", "text": "p"}
        poll = poller(runtime, tmp_path, url=device.url, login=login, fields=fields, hook="mine")
        assert poll()["values"] == {"text": "second", "seen": "second"}


def test_a_hook_that_takes_no_none_gets_a_zero_that_has_lasted(micropython, tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def adjust(values, memory): values['wh'] = values['v'] * 9")
    publish = {"state_class": "total_increasing", "device_class": "energy", "unit": "kWh"}
    fields = {"v": {"css": "p", "type": "int", "publish": publish}}
    with Device({"/": "<p>0</p>"}) as device:
        entry = {"name": "d", "url": device.url, "fields": fields, "hook": "mine", "interval": 300}
        with booted(micropython, tmp_path, devices=[entry]) as gateway:
            for _ in range(4):
                gateway.run(polls=1, settle=False)
                gateway.skip(300)
    assert exact(capsys.readouterr().out.splitlines()[-1])["values"] == {"v": 0, "wh": 0}


def test_topics_and_entity_ids(micropython, tmp_path):
    with three_devices(tmp_path) as (broker, config):
        with booted(micropython, tmp_path, **config) as gateway:
            gateway.run(polls=3)
        broker.settle()
        messages = {message.topic: message for message in broker.messages}
    topics = {"status", "health"} | {
        f"{device['name']}/{topic}"
        for device in config["devices"]
        for topic in ("state", "availability", "errors")
    }
    assert {f"htmlparse/attic/{topic}" for topic in topics} <= set(messages)
    for identity in (
        "--free_heap",
        "--uptime",
        "omnik",
        "omnik--power",
        "arris-2dsb8200--connectivity",
        "arris-2dsb8200--downstream--32--snr",
        "stiebel-2disg--outside_temperature",
    ):
        message = messages[f"homeassistant/sensor/htmlparse_attic/{identity}/config"]
        assert json.loads(message.payload)["unique_id"] == f"htmlparse_attic/{identity}"
