"""Installed outside the checkout, both the command and the library work.

INSTALL_PYTHON=... names another Python to install into.
"""

import json
import re
import zipfile

import installation
import pytest
from broker import Broker, wait_until
from cli_support import write_json
from gateway_support import WIFI
from htmlparse_cli._build import Code
from runtimes import ROOT
from simulated_board import SimulatedBoard, contents
from standin_devices import HEATER, HEATER_LOGIN, Device, Heater, modem_page

pytestmark = pytest.mark.slow

PLACES = {
    "lib/": "",
    "tools/htmlparse_cli/": "htmlparse_cli/",
    "firmware/": "htmlparse_cli/firmware/",
    "boards/": "htmlparse_cli/boards/",
}
LITTER = re.compile(r"__pycache__|\.egg-info|/\.")


def files_to_ship():
    return {
        place + path.relative_to(ROOT / folder).as_posix()
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file()
        and path != ROOT / "firmware/manifest.py"
        and not LITTER.search(path.relative_to(ROOT).as_posix())
    }


def test_from_a_wheel(tmp_path):
    wheel = installation.wheel(tmp_path)
    with zipfile.ZipFile(wheel) as archive:
        assert all(name.startswith("htmlparse_") for name in archive.namelist())
        assert files_to_ship() <= set(archive.namelist())
    installed = installation.Installation(tmp_path)
    installed.install(wheel, "--no-deps")
    program = "import htmlparse_mp as h; print(ascii(h.extract(b'<p>&hearts;', {'a': 'p'})))"
    assert installed.run_python(program) == "{'a': '\\u2665'}\n"

    installed.install(wheel)
    assert installed.run("--version").split()[1] in wheel.name
    (installed.home / "page.html").write_text(modem_page())
    values = json.loads(installed.run("extract", "page.html", "arris-sb8200"))
    assert len(values["downstream"]) == 32
    assert "Connectivity State" in installed.run("suggest", "page.html", "OK")
    try_the_gateway(installed, tmp_path)


def test_from_a_git_url(tmp_path):
    installed = installation.Installation(tmp_path)
    installed.install(installation.git_url(tmp_path))
    (tmp_path / "cache").write_text("A file, so that nothing can be cached.")
    try_the_gateway(installed, tmp_path)


def try_the_gateway(installed, folder):
    pages = {"/cmconnectionstatus.html": modem_page()}
    with Device(pages) as modem, Heater(["/"]) as heater, Broker(folder) as broker:
        devices = [
            {"name": "modem", "url": modem.url, "profile": "arris-sb8200"},
            {"name": "heater", "url": heater.url, **HEATER, **HEATER_LOGIN, "hook": "mark"},
        ]
        (installed.home / "profiles").mkdir()
        (installed.home / "profiles/mark.py").write_text("def adjust(v, _): v['mark'] = 1")
        mqtt = {"host": "127.0.0.1", "port": broker.port}
        config = {"name": "attic", "wifi": WIFI, "mqtt": mqtt, "devices": devices}
        write_json(installed.home / "config.json", config)

        def published():
            """The entities, once each device has been read."""
            assert len(broker.json("htmlparse/attic/modem/state")["downstream"]) == 32
            assert broker.json("htmlparse/attic/heater/state")["mark"] == 1
            return {it.topic for it in broker.messages if it.topic.startswith("homeassistant/")}

        assert json.loads(installed.run("act", "config.json", "heater", "limit", "40"))["ok"]
        assert heater.limit == "40"
        with installed.start("run", "config.json") as gateway:
            entities = published()
            assert gateway.stop() == 0
        broker.wait_for("htmlparse/attic/status", "offline")
        broker.messages.clear()

        (folder / "board").mkdir()
        with SimulatedBoard(folder / "board") as board:
            assert "taken as unix" in installed.run("flash", "config.json", "--port", board.port)
            wait_until(lambda: board.resets, "the restart")
            with installed.start("logs", "--port", board.port) as logs:
                logs.wait_for("Listening")
                assert published() == entities
                heater.fault = "busy"
                broker.send("htmlparse/attic/heater/poll", "")
                logs.wait_for("heater: offline")
            assert board.resets == 1
    # So a traceback means the same wherever it is read.
    files = contents(folder / "board")
    for module in Code().built("host").values():
        assert files.get(module.file, files.get(f"lib/{module.file}")) == module.mpy, module.file
