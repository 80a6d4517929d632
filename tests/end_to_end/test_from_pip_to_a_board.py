"""A new user's way: install the wheel, click values on a saved page, flash, and hear the broker."""

import asyncio
import json
import shutil

import installation
from emulators import sites
from emulators.pico import firmware, gateway
from emulators.pico.board import Pico
from pick_browser import chromium, picking
from runtimes import ROOT

SAVED = ROOT / "examples/inverter.html"


def pick(installed):
    """Gives the config that `pick` shows."""
    shutil.copy(SAVED, installed.home)
    command = {"command": [installed.htmlparse], "cwd": installed.home, "env": installed.env}
    with chromium() as browser, picking(browser, SAVED.name, **command) as user:
        user.click("1.84 kW")
        user.click("Heat sink:")
        user.edit(user.click("Voltage"), "name", "strings")
        config = json.loads(user.save())
        user.terminal.wait_for("htmlparse flash config.json")
    return config


async def flash_and_listen(installed):
    """Gives the files of a board that was blank."""
    async with Pico(firmware.plain()) as pico:
        await pico.until(lambda: pico.serial.connected, 10)
        port = ("--port", pico.serial.port())
        said = await asyncio.to_thread(installed.run, "flash", "config.json", *port)
        assert "taken as RPI_PICO_W" in said and "[1/" in said
        await pico.until(lambda: pico.resets, 10)
        # The network has no broker yet, so a gateway that runs has something to say.
        with installed.start("logs", *port) as logs:
            await asyncio.to_thread(logs.wait_for, "MQTT: no connection", 2)
        assert pico.resets == ["machine.reset()"]
        return pico.storage()


def test_clicks_on_a_saved_page_become_values_on_mosquitto(tmp_path):
    installed = installation.Installation(tmp_path)
    installed.install(installation.wheel(tmp_path))
    config = pick(installed)

    # The board must read what the device says now, and not what was saved.
    page = SAVED.read_bytes().replace(b"1.84", b"2.07").replace(b"298 V", b"301 V")
    (entry,) = config["devices"]
    inverter = sites.Device(entry["name"], {}, page)
    own = sites.config_for([inverter])  # what a user types in: a name, the network and addresses
    entry["url"] = own["devices"][0]["url"]
    (installed.home / "config.json").write_text(json.dumps({**own, "devices": [entry]}))

    storage = asyncio.run(flash_and_listen(installed))
    report = gateway.watch(firmware.plain(), storage, [inverter], rounds=1)

    assert report.problem is None, report.console
    assert json.loads(report.latest("inverter/state")) == {
        "power": 2070,
        "heat_sink": 41.5,
        "strings": {
            "East": {"string": "East", "voltage": 312, "current": 3.1},
            "West": {"string": "West", "voltage": 301, "current": 2.9},
        },
    }
    sensors = [
        json.loads(it.payload)
        for it in report.messages
        if it.topic.startswith("homeassistant/sensor/") and "inverter" in it.topic
    ]
    measured = [it for it in sensors if "unit_of_measurement" in it]
    assert sorted((it["device_class"], it["unit_of_measurement"]) for it in measured) == [
        *[("current", "A")] * 2,
        ("power", "W"),
        ("temperature", "°C"),
        *[("voltage", "V")] * 2,
    ]
