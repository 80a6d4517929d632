"""The real Home Assistant and the gateway, each a process of its own."""

import json
import os
import select
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from gateway_support import write_config
from runtimes import MICROPYTHON, MPY_LIB, ROOT, TOOLS

HERE = Path(__file__).parent
PYTHON = TOOLS / "home-assistant/bin/python"
PATIENCE = 180  # seconds, for a busy machine; only a failing test waits that long


def wait_for(read, expected, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.2)
    assert found == expected, found


class HomeAssistant:
    def __init__(self, folder, broker):
        self._folder = folder
        self._broker = broker

    def start(self):
        """Returns once it has told the broker that it is online."""
        births = self._births()
        command = [PYTHON, "-I", HERE / "headless.py", self._folder, str(self._broker.port)]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
            )
        self.entities()
        wait_for(self._births, births + 1)

    def stop(self):
        try:
            self._process.communicate(timeout=PATIENCE)
        finally:
            self._process.kill()

    def entities(self, device=""):
        """Those in its registry, by id, with their state and attributes."""
        found = self._ask("entities").items()
        return {name: it for name, it in found if name.partition(".")[2].startswith(device)}

    def states(self, device):
        return {name: entity["state"] for name, entity in self.entities(device).items()}

    def wait_for(self, states):
        def shown():
            entities = self.entities()
            return {name: entities.get(name, {}).get("state") for name in states}

        wait_for(shown, states)

    def devices(self):
        return self._ask("devices")

    def warnings(self):
        """What it has logged since the last call."""
        return self._ask("warnings")

    def call(self, service, entity, **data):
        self._ask("call", entity.partition(".")[0], service, {"entity_id": entity, **data})

    def _births(self):
        return sum(it.payload == "online" for it in self._broker.on("homeassistant/status"))

    def _ask(self, *question):
        print(json.dumps(question), file=self._process.stdin, flush=True)
        has_answered = select.select([self._process.stdout], [], [], PATIENCE)[0]
        answer = has_answered and self._process.stdout.readline()
        assert answer, "Home Assistant does not answer:\n" + (self._folder / "log").read_text()
        return json.loads(answer)


@contextmanager
def running_gateway(folder, broker, name, *devices):
    """As `make run` starts it. At the end, its plug is pulled."""
    folder = folder / name
    folder.mkdir(exist_ok=True)
    mqtt = {"host": "127.0.0.1", "port": broker.port}
    config = write_config(folder, name=name, mqtt=mqtt, devices=devices)
    command = [MICROPYTHON, "-X", "heapsize=16M", ROOT / "firmware/main.py", config]
    path = f"{ROOT}/lib:{ROOT}/firmware:.frozen:{MPY_LIB}"
    status = f"htmlparse/{name}/status"
    with subprocess.Popen(command, env={**os.environ, "MICROPYPATH": path}) as process:
        try:

            def has_started():
                assert process.poll() is None, "the gateway has stopped"
                return [message.payload for message in broker.on(status)[-1:]]

            wait_for(has_started, ["online"])
            yield
        finally:
            process.kill()
    broker.wait_for(status, "offline")
