"""The figures of `htmlparse check`, held against the gateway on real MicroPython."""

import json
from contextlib import ExitStack

import pytest
import soak
from cli_support import htmlparse
from gateway_heap import NAMES, runs_in, three_devices
from gateway_support import WIFI, flash, powered_on, write_config
from htmlparse_cli._boards import load_board
from htmlparse_cli._mpy import compile_module, take_stock
from htmlparse_cli._plan import prepare
from machine_code import machine_code_size
from runtimes import ROOT, built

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


def least(runtime, folder, config):
    """Flash it to swap all that it can. Gives the figures that `check` has for that."""
    return flash(runtime, folder, board=soak.BOARD, safe_heap=1, **config).planned


@pytest.mark.slow
@pytest.mark.parametrize("safe_heap", [1, 2**20])
def test_what_stays_in_use_is_estimated_within_a_tenth(compiled, tmp_path, config, safe_heap):
    figures = flash(compiled, tmp_path, board=soak.BOARD, safe_heap=safe_heap, **config).planned
    with powered_on(compiled, tmp_path, 2**19, keep_log=False) as gateway:
        measured = gateway.heap() - gateway.heap_before
    estimated = figures.code + figures.data
    print(f"estimated {estimated}, measured {measured}: {estimated / measured:.3f}")
    # The table of names doubles when it is full, and the probe's own names may tip it.
    assert estimated == pytest.approx(measured, rel=0.1)


@pytest.mark.slow
def test_the_heap_needed_is_enough_and_not_far_too_much(arm, tmp_path, config):
    needed = least(arm, tmp_path, config).total
    polls = 2 * len(config["devices"])
    assert runs_in(arm, tmp_path, needed, polls)
    assert not runs_in(arm, tmp_path, needed * 85 // 100, polls)


def test_an_interpreter_that_dies_is_not_taken_for_a_full_heap(compiled, tmp_path):
    (tmp_path / "dies.py").write_text(
        "import sys\nif sys.implementation.name == 'micropython':\n    raise SystemExit\n"
    )
    entry = {"name": "a", "url": "http://127.0.0.1:9", "fields": {"a": "td"}, "hook": "dies"}
    least(compiled, tmp_path, {"devices": [entry]})
    with pytest.raises(RuntimeError, match="died"):
        runs_in(compiled, tmp_path, 2**19, 1)


def estimate(folder, config, board):
    path = write_config(folder, name="attic", wifi=WIFI, **config)
    return json.loads(htmlparse("check", path, "--board", board, "--json").out)


def test_three_devices_reload_nothing_for_a_picos_poll_and_are_safe_on_an_esp32(tmp_path):
    devices = [{"name": name, "url": "http://192.0.2.7", "profile": name} for name in NAMES]
    config = {"mqtt": {"host": "192.0.2.2"}, "devices": devices}
    assert estimate(tmp_path, config, "RPI_PICO_W")["swapped"] in ([], ["upkeep"])
    figures = estimate(tmp_path, config, "ESP32_GENERIC")
    assert figures["swapped"] and figures["total"] <= figures["safe"]


def test_the_five_devices_of_the_soak_are_let_onto_an_esp32(tmp_path):
    with ExitStack() as stack:
        config = {"mqtt": {"host": "192.0.2.2"}, "devices": soak._devices(stack)[1]}
    figures = estimate(tmp_path, config, soak.BOARD)
    assert figures["total"] - figures["gaps"] - figures["collector"] <= figures["budget"]


MIXED = {
    "css": {"css": "#a", "type": "float"},
    "label": {"label": "Power", "type": "int"},
    "js": {"js": "x", "type": "float"},
    "input": {"input": "mode"},
}
CELLS = {
    "cell": {"column": "SNR", "row": "1", "type": "float"},
    "between": {"between": ["a=", ";"]},
}
LISTS = {
    "table": {"table": "Channel", "fields": {"p": {"column": "Power", "type": "float"}}},
    "each": {"each": "li", "fields": {"n": "b"}},
}


@pytest.mark.parametrize(
    "devices",
    [
        [{"fields": {**MIXED, **CELLS}}],  # 117,189 bytes by its estimate, of 118,784
        [{"fields": {**MIXED, **LISTS}}],  # 117,718
        [{"profile": it} for it in ("netgear-gs308ep", "port-cgi-switch", "digital-loggers")],
        [{"profile": "arris-cm3500b"}],
        [{"profile": "omnik"}] * 12,
    ],
)
def test_what_the_first_release_let_onto_an_esp32_is_not_refused(tmp_path, devices):
    common = {"url": "http://192.0.2.9", "auth": ["user", "secret"]}
    devices = [{"name": f"d{number}", **common, **it} for number, it in enumerate(devices)]
    path = write_config(tmp_path, wifi=WIFI, mqtt={"host": "192.0.2.2"}, devices=devices)
    assert prepare(path, load_board(soak.BOARD), {}, False).refusal is None


def test_machine_code_is_counted_as_it_is_built():
    compiled = take_stock(compile_module(ROOT / "lib/htmlparse_core/_tokenizer.py", "x", "armv6m"))
    on_board = built("RPI_PICO_W") / "lib/htmlparse_core/_tokenizer.mpy"
    assert sum(compiled.machine_code) == machine_code_size(on_board) > 0
