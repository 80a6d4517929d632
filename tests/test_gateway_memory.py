"""The heap that the gateway takes, with an inverter, a 32-channel modem and a heat pump."""

import json

import pytest
from broker import Broker
from gateway_support import BOARDS, booted, exact
from machine_code import machine_code_size
from standin_devices import Device, modem_page

BUDGETS = json.loads((BOARDS / "RPI_PICO_W.json").read_text())["budgets"]
PAGES = {
    "/status.html": """<script>var webdata_now_p = "219", webdata_today_e = "0.23",
        webdata_total_e = "6454.5", webdata_alarm = "";</script>""",
    "/cmconnectionstatus.html": modem_page(),
    "/?s=1,0": "<table><tr><td>OUTSIDE TEMPERATURE<td>17,9 °C</table>",
}
SET_UP = "_boot config _schema _files build _entities _templates _board _broker _discovery"
UNUSED = "_tls _login _requests _hook hooks _console"


@pytest.fixture
def site(tmp_path):
    with Broker(tmp_path) as broker, Device(PAGES) as device:
        profiles = ("omnik", "arris-sb8200", "stiebel-isg")
        devices = [{"name": name, "url": device.url, "profile": name} for name in profiles]
        yield broker, {"mqtt": {"host": "127.0.0.1", "port": broker.port}, "devices": devices}


def test_only_code_in_use_stays_loaded(compiled, tmp_path, site):
    with booted(compiled, tmp_path, **site[1]) as gateway:
        gateway.run(polls=6)
        loaded = set(gateway.modules())
        early = set(gateway.hardware()["modules_at_start"].split())
    assert not {f"gateway.{name}" for name in f"{SET_UP} {UNUSED}".split()} & loaded
    # An ESP32 never frees machine code, which the parser alone has: it must precede Wi-Fi.
    assert {
        name for name in loaded if name.startswith(("htmlparse_core", "htmlparse_fields"))
    } <= early


def test_no_block_over_4_kb_is_needed_after_start_up(arm, tmp_path, site):
    broker, config = site
    with booted(arm, tmp_path, **config, heap="400K") as gateway:
        assert gateway.fragment_heap(4096)
        gateway.run(polls=6)
        assert not [line for line in gateway.take_log() if "emory" in line]
    state = exact(broker.wait_for("htmlparse/attic/arris-sb8200/state").payload)
    assert len(state["downstream"]) == 32
    assert sum("arris-2dsb8200--downstream" in m.topic for m in broker.messages) == 32 * 3


def test_three_devices_fit_the_boards_budget(arm, tmp_path, site):
    with booted(arm, tmp_path, **site[1], keep_log=False) as gateway:
        gateway.run(polls=6)
        data = gateway.heap() - gateway.heap_before
        files = [path for path in gateway.modules().values() if path.endswith(".mpy")]
    code = sum(machine_code_size(_built(arm, path)) for path in files)
    print(f"{data} bytes of heap, and {code} of machine code")
    assert code > 0
    assert data <= BUDGETS["gateway_data_heap"]
    assert data + code <= BUDGETS["gateway_heap"]


def _built(runtime, name):
    """A module's __file__ may be relative to the folder that it was compiled in."""
    return next(folder / name for folder in runtime.library if (folder / name).exists())
