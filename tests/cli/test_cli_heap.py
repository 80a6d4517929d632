"""The figures of `htmlparse check`, held against the gateway on real MicroPython."""

import json
import subprocess
from contextlib import ExitStack, suppress

import pytest
import soak
from cli_support import htmlparse
from gateway_heap import three_devices
from gateway_support import WIFI, NotStarted, booted, write_config
from htmlparse_cli import heap
from htmlparse_cli._mpy import compile_module, take_stock
from machine_code import machine_code_size
from runtimes import MPY_LIB, ROOT, Raised, built

SITES = {
    "one field": lambda mqtt, devices: {
        "devices": [{"name": "a", "url": devices[0]["url"] + "/?s=1,0", "fields": {"a": "td"}}]
    },
    "inverter": lambda mqtt, devices: {"mqtt": mqtt, "devices": devices[:1]},
    "modem": lambda mqtt, devices: {"mqtt": mqtt, "devices": devices[1:2]},
    "heat pump": lambda mqtt, devices: {"mqtt": mqtt, "devices": devices[2:]},
    "three": lambda mqtt, devices: {"mqtt": mqtt, "devices": devices},
    "nine": lambda mqtt, devices: {
        "mqtt": mqtt,
        "devices": [{**device, "name": f"d{n}"} for n, device in enumerate(devices * 3)],
    },
}


@pytest.fixture(params=SITES)
def config(request, tmp_path):
    with three_devices(tmp_path) as (_, site):
        yield SITES[request.param](site["mqtt"], site["devices"])


def estimate(folder, config, board):
    path = write_config(folder, name="attic", wifi=WIFI, **config)
    return json.loads(htmlparse("check", path, "--board", board, "--json").out)


def test_what_stays_in_use_is_estimated_within_a_tenth(compiled, tmp_path, config):
    board = "RPI_PICO_W" if compiled.name == "arm" else "unix"
    figures = estimate(tmp_path, config, board)
    # With more room, the gateway may keep an only page's fields compiled.
    size = figures["total"] - figures["machine_code"] - figures["gaps"] // 2
    with booted(compiled, tmp_path, **config, board=board, heap=size, keep_log=False) as gateway:
        measured = gateway.heap() - gateway.heap_before
    estimated = figures["code"] + figures["data"]
    print(f"estimated {estimated}, measured {measured}: {estimated / measured:.3f}")
    # The table of names doubles when it is full, and the probe's own names may tip it.
    assert estimated == pytest.approx(measured, rel=0.1)


def test_the_heap_needed_is_enough_and_not_far_too_much(arm, tmp_path, config):
    figures = estimate(tmp_path, config, "RPI_PICO_W")
    needed = figures["total"] - figures["machine_code"]  # which this port keeps elsewhere
    with booted(arm, tmp_path, **config, heap=needed, keep_log=False) as gateway:
        gateway.run(polls=2 * len(config["devices"]))
        assert not gateway.own_faults()
    # The other two are the probe's own lack of memory.
    with suppress(NotStarted, Raised, RuntimeError):
        with booted(arm, tmp_path, **config, heap=needed * 80 // 100, keep_log=False) as gateway:
            gateway.run(polls=2 * len(config["devices"]))
            assert gateway.own_faults()


def test_the_five_devices_of_the_soak_are_let_onto_an_esp32(tmp_path):
    with ExitStack() as stack:
        config = {"mqtt": {"host": "192.0.2.2"}, "devices": soak._devices(stack)[1]}
    figures = estimate(tmp_path, config, soak.BOARD)
    assert figures["total"] <= figures["budget"]


def test_machine_code_is_counted_as_it_is_built():
    compiled = take_stock(compile_module(ROOT / "lib/htmlparse_core/_tokenizer.py", "x", "armv6m"))
    on_board = built("RPI_PICO_W") / "lib/htmlparse_core/_tokenizer.mpy"
    assert sum(compiled.machine_code) == machine_code_size(on_board) > 0


def test_the_mqtt_client_is_as_large_as_it_is_taken_to_be(arm, tmp_path):
    source = MPY_LIB / "umqtt/simple.py"
    compiled = compile_module(source, "umqtt/simple.py", "armv6m")
    assert len(take_stock(compiled).names) == heap._MQTT_CLIENT_NAMES
    (tmp_path / "simple.mpy").write_bytes(compiled)
    program = """import gc
gc.collect(); before = gc.mem_alloc()
import simple
gc.collect(); print(gc.mem_alloc() - before)"""
    env = {"MICROPYPATH": f"{tmp_path}:.frozen"}
    measured = int(subprocess.check_output([*arm.command, "-c", program], env=env))
    assert 4 * heap._MQTT_CLIENT_WORDS == pytest.approx(measured, rel=0.1)
