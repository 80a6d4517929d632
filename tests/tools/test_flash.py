"""The real mpremote installs onto the unix port, and what it installed then runs."""

import functools
import http.server
import json
import shutil
import socket
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
import runtimes
from broker import Broker, wait_until
from cli_support import on_terminal, write_json
from emulators.pico.storage import BLOCK, BLOCKS, Storage
from htmlparse_cli._build import Code
from htmlparse_cli._errors import UserError
from htmlparse_cli.flash import delivery as delivering
from htmlparse_cli.flash import link as link_module
from htmlparse_cli.flash.board_files import BoardFiles
from htmlparse_cli.flash.choosing import choose, recognise
from htmlparse_cli.flash.link import Firmware, connect, digest
from prerequisites import unpack_release
from simulated_board import SimulatedBoard, contents, put

from build import board_names, load_board

READ_A_PAGE = """
import htmlparse_mp
text = bytearray()
htmlparse_mp.Parser(on_text=text.extend).read(b"<p>1&zigrarr;2")
print(htmlparse_mp.__file__, bytes(text))
"""
READ = "/lib/htmlparse_mp.mpy " + repr("1\u21dd2".encode())


def run(*command, succeeds=True, project=runtimes.ROOT):
    env = {**runtimes.start("cpython").env, "PYTHONPATH": "lib:firmware:tools"}
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def flash(port, config, board="", **expected):
    options = (f"--board={board}", f"--port={port}", config)
    return run(sys.executable, "-m", "htmlparse_cli", "flash", *options, **expected)


def mpremote(board, *arguments):
    return run(sys.executable, "-m", "mpremote", "connect", board.port, *arguments)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A device, a broker, a config for them, and the files of a board flashed with that."""
    folder = tmp_path_factory.mktemp("it's $HOME")
    put(
        folder,
        {
            "www/index.html": b"<table><tr><td>Power:<td>1500 W</table>",
            "profiles/meter.json": json.dumps(
                {"hook": "double", "fields": {"watts": {"label": "Power", "type": "int"}}}
            ).encode(),
            "profiles/double.py": b"def adjust(values, state):\n    values['watts'] *= 2\n",
            "profiles/unused.json": b"{}",
            "board/main.py": b"print('my own program')",
        },
    )
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder / "www")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as device, Broker(folder) as broker:
        threading.Thread(target=device.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{device.server_port}/"
        settings = {
            "name": "attic",
            "wifi": {"ssid": "home", "password": "secret"},
            "mqtt": {"host": "127.0.0.1", "port": broker.port},
            "devices": [
                {"name": "meter", "url": url, "profile": "meter"},
                {"name": "modem", "url": url, "profile": "arris-sb8200"},
            ],
        }
        config = folder / "my config.json"
        config.write_text(json.dumps(settings, indent=2), encoding="utf-8-sig", newline="\r\n")
        with SimulatedBoard(folder / "board") as board:
            said = flash(board.port, config)
            wait_until(lambda: board.resets, "the restart")
        yield SimpleNamespace(
            folder=folder, config=config, settings=settings, broker=broker, said=said
        )
        device.shutdown()


@pytest.fixture
def flashed(home, tmp_path):
    return shutil.copytree(home.folder / "board", tmp_path / "board")


def test_only_what_the_config_uses_is_installed(home, flashed):
    files = contents(flashed)
    assert {name for name in files if name.startswith("profiles/")} == {
        "profiles/meter.json",
        "profiles/double.mpy",
        "profiles/arris-sb8200.json",
    }
    assert [name for name in files if name.endswith(".py")] == ["main.py"]
    assert files["board.json"] == load_board("unix").path.read_bytes()
    assert files["backup/main.py.1"] == b"print('my own program')"
    assert "Kept the board's /main.py as /backup/main.py.1" in home.said
    assert "taken as unix" in home.said and "] /main.py" in home.said
    assert 'no "name"' not in home.said


def test_a_terminal_gets_a_bar_and_a_missing_name_is_pointed_out(home, flashed):
    nameless = {key: it for key, it in home.settings.items() if key not in ("name", "mqtt")}
    config = write_json(home.folder / "nameless.json", nameless)
    with SimulatedBoard(flashed) as board:
        shown = on_terminal("flash", config, "--port", board.port)
    assert 'nameless.json has no "name"' in shown
    assert "Copying" in shown and "[1/" not in shown and "is restarting" in shown


def test_a_mistake_in_a_field_leaves_an_unnamed_board_running(home, tmp_path):
    device = {"name": "a", "url": "http://192.0.2.7/", "fields": {"power": "p >"}}
    config = write_json(tmp_path / "config.json", {**home.settings, "devices": [device]})
    with SimulatedBoard(tmp_path) as board:
        assert "power" in flash(board.port, config, succeeds=False)
    assert b"raw REPL" not in board.console


@pytest.mark.slow
def test_the_gateway_boots_publishes_and_can_be_flashed_while_it_runs(home, flashed, tmp_path):
    pinned = json.loads(load_board("unix").path.read_text())
    (flashed / "board.json").write_text(json.dumps({**pinned, "watchdog_ms": 8000}))
    shutil.copytree(home.folder / "profiles", tmp_path / "profiles")
    renamed = {**home.settings, "name": "cellar", "devices": home.settings["devices"][:1]}
    (tmp_path / "config.json").write_text(json.dumps(renamed))
    with SimulatedBoard(flashed) as board:
        assert home.broker.json("htmlparse/attic/meter/state") == {"watts": 3000}
        wait_until(lambda: board.watchdog_runs, "the watchdog")
        flash(board.port, tmp_path / "config.json")
        assert home.broker.json("htmlparse/cellar/meter/state") == {"watts": 3000}
        assert (board.resets, board.bites) == (1, 0)
    files = contents(flashed)
    assert files["backup/config.json.1"] == home.config.read_bytes()
    assert not {"interrupted", "profiles/arris-sb8200.json", "backup/main.py.2"} & set(files)


def test_make_flash_checks_the_config_and_copies_only_what_differs(home, flashed, tmp_path):
    def make_flash(config, **expected):
        config = str(config).replace("$", "$$")
        return run(
            "make", "flash", "BOARD=unix", f"PORT={board.port}", f"CONFIG={config}", **expected
        )

    (tmp_path / "bad.json").write_text(json.dumps({"devices": [{"name": "a", "urll": ""}]}))
    with SimulatedBoard(flashed) as board:
        assert "urll" in make_flash(tmp_path / "bad.json", succeeds=False)
        assert b"raw REPL" not in board.console
        assert "0 files copied" in make_flash(home.config)


def test_somebody_elses_umqtt_stays(home, flashed):
    theirs = b"class MQTTClient: pass\n"
    put(flashed, {"lib/umqtt/simple.py": theirs})
    with SimulatedBoard(flashed) as board:
        flash(board.port, home.config)
    assert contents(flashed / "lib/umqtt") == {"simple.py": theirs}


@pytest.fixture(scope="module")
def delivery(home):
    return delivering.prepare_delivery(Code(), load_board("unix"), home.config)


@pytest.fixture
def freeze(monkeypatch):
    """Puts modules into a folder that flashing then takes for the firmware's."""
    monkeypatch.setattr(link_module, "_SET_UP", link_module._SET_UP.replace(".frozen", "/rom"))

    def freeze(folder, stamp, others=("gateway",)):
        core = f"BUILD = {stamp!r}".encode() if stamp else b""
        put(folder / "rom", {"htmlparse_core.py": core, **{f"{it}.py": b"" for it in others}})

    return freeze


def install(folder, delivery):
    with SimulatedBoard(folder) as board, connect(board.port) as link:
        delivering.install(link, delivery)


def test_what_the_firmware_has_frozen_is_not_copied_or_hidden(delivery, freeze, tmp_path):
    freeze(tmp_path, delivery.stamp)
    put(tmp_path, {"gateway/__init__.py": b"old", "htmlparse_mp.py": b"old"})
    install(tmp_path, delivery)
    files = contents(tmp_path)
    assert not [name for name in files if name.startswith(("lib/", "gateway/", "htmlparse_"))]
    assert files["backup/gateway/__init__.py.1"] == files["backup/htmlparse_mp.py.1"] == b"old"
    assert files["htmlparse.plan"] == delivery.plans[True].files["/htmlparse.plan"]


@pytest.mark.parametrize("stamp", [None, "0123456789abcdef"], ids=["released", "other"])
@pytest.mark.parametrize("others", [(), ("gateway",)])
def test_another_frozen_version_is_refused(delivery, freeze, tmp_path, stamp, others):
    freeze(tmp_path, stamp, others)
    before = contents(tmp_path)
    with pytest.raises(UserError, match="another version .* make firmware"):
        install(tmp_path, delivery)
    assert contents(tmp_path) == before


def test_the_board_decides_on_a_config_that_fits_only_frozen(home, delivery, freeze, tmp_path):
    needed = delivery.plans[True].heap.total
    keys = {**load_board("unix").keys, "heap_budget": needed, "safe_heap": needed}
    put(tmp_path, {"SMALL.json": json.dumps(keys).encode(), "board/boot.py": b""})
    tight = delivering.prepare_delivery(Code(), load_board("SMALL", tmp_path), home.config)
    with pytest.raises(UserError, match="(?s)more heap .* fits with the code frozen in"):
        install(tmp_path / "board", tight)
    assert set(contents(tmp_path / "board")) == {"boot.py"}
    freeze(tmp_path / "board", tight.stamp)
    install(tmp_path / "board", tight)
    assert (tmp_path / "board/main.py").exists()


def test_the_library_alone_is_not_put_under_a_gateway_of_another_version(tmp_path):
    old = {"/main.py": b"pass", "/gateway/a.mpy": b"M", "/lib/htmlparse_core/__init__.mpy": b"M"}
    with SimulatedBoard(tmp_path) as board, connect(board.port) as link:
        BoardFiles(link).update(old, "/")
        with pytest.raises(UserError, match="Run htmlparse flash"):
            delivering.install(link, delivering.prepare_delivery(Code(), load_board("unix"), None))


def on_a_pico_w(files):
    storage = Storage()
    record = json.dumps({path: digest(content) for path, content in files.items()})
    for path, content in {**files, "/htmlparse-installed.json": record.encode()}.items():
        storage.write(path, content)
    return storage


def test_ten_profiles_leave_a_third_of_a_pico_ws_flash_free(home, tmp_path):
    too_much_heap = ("tplink-easy-smart-poe", "netgear-gs316ep")  # beside the others: it is refused
    folder = runtimes.ROOT / "firmware/profiles"
    profiles = [it for it in folder.glob("*.json") if it.stem not in too_much_heap]
    largest = sorted(profiles, key=lambda path: path.stat().st_size)[-10:]
    account = {"url": "http://192.0.2.7/", "auth": ["admin", "secret"]}
    devices = [{"name": it.stem, "profile": it.stem, **account} for it in largest]
    put(tmp_path, {"config.json": json.dumps({**home.settings, "devices": devices}).encode()})
    delivery = delivering.prepare_delivery(
        Code(), load_board("RPI_PICO_W"), tmp_path / "config.json"
    )
    assert delivery.plans[False].refusal is None
    storage = on_a_pico_w({**delivery.packed_files, **delivery.plans[False].files})
    assert storage.free_blocks >= BLOCKS / 3


PACKED_PROGRAM = """
import os, sys, htmlparse_http, htmlparse_mp
del sys.modules["htmlparse_http"]
from htmlparse_http import split_url
try:
    import htmlparse_fields._absent
except ImportError:
    print(htmlparse_mp.extract(b"<p>5 W", {"w": {"css": "p", "type": "int"}}))
print([os.listdir("/" + name) for name in os.listdir("/") if name.startswith(".h")])
"""


def test_packed_modules_serve_a_users_program_and_a_config_edited_by_hand(home, delivery, tmp_path):
    edited = json.dumps({**home.settings, "name": "loft"}).encode()
    files = {**delivery.packed_files, **delivery.plans[False].files, "/config.json": edited}
    assert {"/gateway/modules.pack", "/lib/htmlparse_fields/modules.pack"} < set(files)
    (tmp_path / "image").write_bytes(on_a_pico_w(files).image)
    with SimulatedBoard(tmp_path / "image") as board:
        assert home.broker.json("htmlparse/loft/meter/state") == {"watts": 3000}
        assert mpremote(board, "exec", PACKED_PROGRAM).splitlines() == ["{'w': 5}", "[[], []]"]


@pytest.mark.slow
def test_a_nearly_full_board_with_the_released_version_upgrades_in_place(home, tmp_path):
    unpack_release(tmp_path)
    shutil.copytree(home.folder / "profiles", tmp_path / "profiles")
    config, image = tmp_path / "config.json", tmp_path / "image"
    config.write_text(json.dumps({**home.settings, "name": "barn"}))
    image.write_bytes(Storage().image)
    with SimulatedBoard(image) as board:
        options = ("--board=unix", f"--port={board.port}", f"--config={config}")
        run(sys.executable, "tools/flash.py", *options, project=tmp_path)
        home.broker.json("htmlparse/barn/meter/state")
    storage = Storage(image.read_bytes())
    readings = bytes((storage.free_blocks - 3) * (BLOCK - 8))
    storage.write("/readings.csv", readings)
    assert storage.free_blocks <= 3 and "/gateway/_mqtt.mpy" in storage.paths()
    image.write_bytes(storage.image)

    config.write_text(json.dumps({**home.settings, "name": "stable"}))
    with SimulatedBoard(image) as board:
        flash(board.port, config)
        assert home.broker.json("htmlparse/stable/meter/state") == {"watts": 3000}
    storage = Storage(image.read_bytes())
    installed = json.loads(storage.read("/htmlparse-installed.json"))
    others = {"/htmlparse-installed.json", "/readings.csv", "/backup/config.json.1"}
    assert set(storage.paths()) - set(installed) == others
    assert "/gateway/_mqtt.mpy" not in installed and storage.read("/readings.csv") == readings
    assert "/lib/umqtt/simple.mpy" in storage.paths()  # which a hook may import


def test_the_wrong_board_is_restarted_unchanged(home, tmp_path):
    put(tmp_path, {"main.py": b"pass"})
    with SimulatedBoard(tmp_path) as board:
        said = flash(board.port, home.config, "RPI_PICO_W", succeeds=False)
        wait_until(lambda: board.resets, "the restart")
    assert "but RPI_PICO_W is armv6m. Use --board unix." in said
    assert contents(tmp_path) == {"main.py": b"pass"}


def test_a_port_without_a_board_is_one_line(home):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = f"socket://127.0.0.1:{closed.getsockname()[1]}"
        said = flash(port, home.config, succeeds=False)
    assert said.startswith("htmlparse: Cannot reach a board") and said.count("\n") == 1


def test_make_install_needs_no_board_name_and_outranks_old_source(tmp_path):
    # Copying all of it is slow, and `home` has shown that to work.
    shutil.copytree(runtimes.built("unix") / "lib", tmp_path / "lib")
    for missing in ("htmlparse_mp.mpy", "htmlparse_core/tables.bin"):
        (tmp_path / "lib" / missing).unlink()
    put(tmp_path, {"main.py": b"pass", "htmlparse_mp.py": b"old", "lib/htmlparse_mp.py": b"old"})
    with SimulatedBoard(tmp_path) as board:
        run("make", "install", "BOARD=", f"PORT={board.port}")
        wait_until(lambda: board.resets, "the restart")
        assert mpremote(board, "exec", READ_A_PAGE).strip() == READ
    assert contents(tmp_path / "lib") == contents(runtimes.built("unix") / "lib")
    assert (tmp_path / "main.py").read_bytes() == b"pass"
    assert not (tmp_path / "gateway").exists()


@pytest.mark.slow
def test_mip_installs_the_library(tmp_path):
    with SimulatedBoard(tmp_path) as board:
        package = runtimes.built("unix") / "package.json"
        said = mpremote(board, "mip", "install", package, "+", "exec", READ_A_PAGE)
    assert said.strip().endswith(READ)


@pytest.mark.parametrize(
    "name, version, mpy, architecture, complaint",
    [
        ("RPI_PICO_W", (1, 22), (6, 2), "armv6m", "has MicroPython 1.22. Update it to 1.23"),
        ("RPI_PICO_W", (1, 9), (0, 0), "none", "has MicroPython 1.9. Update it to 1.23"),
        ("ESP32_GENERIC_C3", (1, 23), (6, 3), "none", "Update it to 1.24"),
        ("RPI_PICO_W", (2, 0), (7, 0), "armv6m", "2.0 on the board cannot load"),
        ("RPI_PICO_W", (1, 29), (6, 3), "armv7emsp", "Use --board RPI_PICO2_W"),
        ("ESP32_GENERIC", (1, 29), (6, 3), "rv32imc", "Use --board ESP32_GENERIC_C3"),
        ("ESP32_GENERIC", (1, 29), (6, 3), "xtensa", "is xtensa, but .* docs/boards.md"),
    ],
)
def test_firmware_that_cannot_run_the_build_is_refused(name, version, mpy, architecture, complaint):
    with pytest.raises(UserError, match=complaint):
        choose([load_board(name)], Firmware(version, mpy, architecture))


@pytest.mark.parametrize("name", sorted(set(board_names()) - {"unix"}))
def test_the_oldest_firmware_of_each_board_is_accepted(name):
    board = load_board(name)
    firmware = Firmware(board.oldest_firmware, (6, 3), board.architecture)
    assert choose([board], firmware) == board
    assert choose([*map(load_board, board_names())], firmware).architecture == board.architecture


@pytest.mark.parametrize(
    "machine, architecture, name",
    [
        ("Raspberry Pi Pico W with RP2040", "armv6m", "RPI_PICO_W"),
        ("Raspberry Pi Pico 2 W with RP2350", "armv7emsp", "RPI_PICO2_W"),
        ("Generic ESP32 module with ESP32", "xtensawin", "ESP32_GENERIC"),
        ("Generic ESP32 module with SPIRAM with ESP32", "xtensawin", "ESP32_GENERIC"),
        ("Generic ESP32S3 module with Octal-SPIRAM with ESP32S3", "xtensawin", "ESP32_GENERIC_S3"),
        ("Generic ESP32S3 module with ESP32-S3", "xtensawin", "ESP32_GENERIC_S3"),
        ("ESP32C3 module with ESP32C3", "rv32imc", "ESP32_GENERIC_C3"),
    ],
)
def test_a_board_is_recognised_by_its_chip(machine, architecture, name):
    firmware = Firmware((1, 29), (6, 3), architecture, machine)
    assert choose([recognise(firmware, needs_wifi=True)], firmware).name == name


@pytest.mark.parametrize(
    "machine, architecture, version, complaint",
    [
        ("Generic ESP32S2 module with ESP32S2", "xtensawin", 29, "--board ESP32_GENERIC or"),
        ("ESP32C6 module with ESP32C6", "rv32imc", 29, "--board ESP32_GENERIC_C3, or"),
        ("ESP module with ESP8266", "xtensa", 29, "--board with a board file"),
        ("", "none", 18, "Update it to 1.23"),
    ],
)
def test_another_board_is_never_guessed(machine, architecture, version, complaint):
    with pytest.raises(UserError, match=complaint):
        recognise(Firmware((1, version), (6, 3), architecture, machine), needs_wifi=True)


def test_firmware_that_lacks_a_hash_is_refused_before_any_copying(home, tmp_path):
    put(tmp_path, {"board/hashlib.py": b"from uhashlib import sha256"})
    device = {**home.settings["devices"][1], "cookies": {"key": "${hmac_sha1:a,b}"}}
    config = tmp_path / "config.json"
    config.write_text(json.dumps({**home.settings, "devices": [device]}))
    with SimulatedBoard(tmp_path / "board") as board:
        assert "uses SHA-1, which this firmware lacks" in flash(board.port, config, succeeds=False)
    assert list(contents(tmp_path / "board")) == ["hashlib.py"]


def test_a_pico_without_wifi_takes_only_a_config_that_needs_none():
    plain = Firmware((1, 29), (6, 3), "armv6m", "Raspberry Pi Pico with RP2040", "rp2", False)
    assert recognise(plain, needs_wifi=False).name == "RPI_PICO_W"
    with pytest.raises(UserError, match="has no Wi-Fi.* MicroPython for RPI_PICO_W"):
        recognise(plain, needs_wifi=True)
