"""Home Assistant's core and MQTT integration, in its own Python: headless.py FOLDER BROKER_PORT

Each line of input is a JSON list: a method of Questions, and its arguments. Each gets a line of
JSON in answer. At the end of input it stops, and saves its registries in FOLDER.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.auth import auth_manager_from_config
from homeassistant.helpers import device_registry, entity_registry
from homeassistant.setup import async_setup_component

LOOPBACK = "127.0.0.1"


class Warnings(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.lines = []

    def emit(self, record):
        # Those are about how busy the machine is.
        if not any(it in record.getMessage() for it in ("is taking over", "No ACK from MQTT")):
            self.lines.append(self.format(record))


class Questions:
    def __init__(self, hass, warnings):
        self._hass = hass
        self._warnings = warnings

    async def entities(self):
        found = {}
        for entry in entity_registry.async_get(self._hass).entities.values():
            state = self._hass.states.get(entry.entity_id)
            found[entry.entity_id] = {
                **(state.attributes if state else {}),
                "state": state and state.state,
                "unique_id": entry.unique_id,
                "disabled": entry.disabled,
            }
        return found

    async def devices(self):
        return [device.name for device in device_registry.async_get(self._hass).devices]

    async def warnings(self):
        """Those since the last such question."""
        lines, self._warnings.lines = self._warnings.lines, []
        return lines

    async def call(self, domain, service, data):
        await self._hass.services.async_call(domain, service, data, blocking=True)


def keep_to_loopback(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.bind"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in (LOOPBACK, ""):
        logging.error("Home Assistant reached for %s", host)
        raise PermissionError(host)


async def start(folder, port):
    (folder / "configuration.yaml").touch()
    hass = core.HomeAssistant(str(folder))
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth_manager_from_config(hass, [], [])
    # MQTT needs these only for its dialogs, and the web server would look for the internet.
    hass.config.components.update({"http", "file_upload"})
    for domain in ("homeassistant", "mqtt"):
        if not await async_setup_component(hass, domain, {}):
            sys.exit(f"{domain} did not start")
    if not hass.config_entries.async_entries("mqtt"):
        entry = config_entries.ConfigEntry(
            domain="mqtt",
            title="broker",
            data={"broker": LOOPBACK, "port": port, "protocol": "5"},
            options={},
            version=2,
            minor_version=1,
            source="user",
            unique_id=None,
            discovery_keys={},
            subentries_data=None,
        )
        await hass.config_entries.async_add(entry)
    await hass.async_start()
    return hass


async def main(folder, port):
    sys.addaudithook(keep_to_loopback)
    warnings = Warnings()
    logging.basicConfig(level=logging.WARNING, handlers=[warnings, logging.StreamHandler()])
    hass = await start(folder, port)
    questions = Questions(hass, warnings)
    try:
        while line := await asyncio.to_thread(sys.stdin.readline):
            name, *arguments = json.loads(line)
            print(json.dumps(await getattr(questions, name)(*arguments), default=str), flush=True)
    finally:
        await hass.async_stop()


asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])))
