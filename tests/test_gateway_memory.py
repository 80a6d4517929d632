"""The heap that the gateway takes. gateway_heap.py prints the figures, and whose they are."""

import json

import pytest
from gateway_heap import POLLS, machine_code, measure, three_devices
from gateway_support import BOARDS, booted, exact

BUDGETS = json.loads((BOARDS / "RPI_PICO_W.json").read_text())["budgets"]
RESIDENT = {
    *(f"gateway._{name}" for name in "system loop device values mqtt link totals".split()),
    "htmlparse_http._base",
    "htmlparse_http._session",
}


@pytest.fixture
def site(tmp_path):
    with three_devices(tmp_path) as broker_and_config:
        yield broker_and_config


def test_only_code_in_use_stays_loaded(compiled, tmp_path, site):
    with booted(compiled, tmp_path, **site[1]) as gateway:
        gateway.run(polls=POLLS)
        loaded = gateway.modules()
        early = set(gateway.hardware()["modules_at_start"].split())
    assert {name for name in loaded if name.startswith(("gateway.", "htmlparse_http."))} == RESIDENT
    # An ESP32 never frees machine code, and has the most room for it before Wi-Fi starts.
    native = {name for name, size in machine_code(compiled, loaded).items() if size}
    assert native and native <= early


def test_no_block_over_4_kb_is_needed_after_start_up(arm, tmp_path, site):
    broker, config = site
    with booted(arm, tmp_path, **config, heap=400 * 1024) as gateway:
        assert gateway.fragment_heap(4096)
        gateway.run(polls=POLLS)
        assert not [line for line in gateway.take_log() if "emory" in line]
    broker.settle()
    state = exact(broker.wait_for("htmlparse/attic/arris-sb8200/state").payload)
    assert len(state["downstream"]) == 32
    assert sum("arris-2dsb8200--downstream" in m.topic for m in broker.messages) == 32 * 3


def test_three_devices_fit_the_boards_budget(arm, tmp_path, site):
    heap = measure(arm, tmp_path, site[1])
    assert heap.machine_code > 0
    assert heap.at_rest <= BUDGETS["gateway_data_heap"]
    assert heap.at_rest + heap.machine_code <= BUDGETS["gateway_heap"]
