"""The heap that the gateway takes. gateway_heap.py prints the figures."""

import json
from contextlib import ExitStack
from decimal import Decimal

import every_locator
import pytest
import soak
from gateway import _overlay
from gateway_heap import (
    BOARD,
    NAMES,
    POLLS,
    SMALL_HEAP,
    SMALL_UNIX_HEAP,
    machine_code,
    measure,
    three_devices,
)
from gateway_support import BOARDS, exact, flash, flashed, powered_on
from standin_devices import Device

BUDGETS = json.loads((BOARDS / "RPI_PICO_W.json").read_text())["budgets"]
ENGINE = "htmlparse_fields._engine.engine"
AMPLE = 2**20


@pytest.fixture
def site(tmp_path):
    with three_devices(tmp_path) as broker_and_config:
        yield broker_and_config


@pytest.fixture
def small(compiled):
    """A heap that holds only one page's fields at a time."""
    return SMALL_HEAP if compiled.name == "arm" else SMALL_UNIX_HEAP


@pytest.fixture
def swapping(compiled, tmp_path, site, small):
    """Starts an ESP32 that swaps every stage."""

    def start(heap=small, keep_log=True, **config):
        flash(compiled, tmp_path, board=BOARD, safe_heap=1, **{**site[1], **config})
        return powered_on(compiled, tmp_path, heap, keep_log)

    return start


def states(broker, name):
    broker.settle()
    return [exact(message.payload) for message in broker.on(f"htmlparse/attic/{name}/state")]


def test_a_small_heap_holds_no_code_that_is_not_in_use(compiled, swapping):
    with swapping() as gateway:
        gateway.run(polls=POLLS)
        loaded = {name for name, file in gateway.modules().items() if "__init__" not in file}
        assert not gateway.own_faults()
    assert {"gateway._app", "htmlparse_http._session"} <= loaded
    swapped = " ".join(_overlay.MODULES.values()).split()
    gone = ("gateway._start.", "gateway._config.", "htmlparse_http._t", *swapped)
    assert [name for name in loaded if name.startswith(gone)] == []
    of_fields = {name for name in loaded if name.startswith("htmlparse_fields.")}
    assert of_fields and of_fields <= set(machine_code(compiled))


def test_a_large_heap_unloads_nothing(compiled, tmp_path, site):
    with flashed(compiled, tmp_path, **site[1], heap=AMPLE) as gateway:
        early = gateway.addresses()
        gateway.run(polls=POLLS)
        assert ENGINE in early and early.items() <= gateway.addresses().items()


def test_machine_code_is_loaded_once_and_before_wifi(compiled, swapping):
    """An ESP32 never frees it, and has the most room for it then."""
    with Device({"/": every_locator.PAGE}) as device:
        locators = [
            {"name": name, "url": device.url, "fields": {name: every_locator.FIELDS[name]}}
            for name in every_locator.FIELDS
        ]
        with swapping(heap=AMPLE, devices=locators) as gateway:
            before_wifi = gateway.hardware()["modules_at_start"].split()
            early = gateway.addresses()
            gateway.run(polls=len(locators))
            late = gateway.addresses()
    kernels = set(machine_code(compiled)) & set(late)
    assert ENGINE not in late and len(kernels) > 10
    assert kernels <= set(before_wifi)
    assert {name: late[name] for name in kernels} == {name: early[name] for name in kernels}


@pytest.mark.slow
def test_whatever_is_swapped_the_values_are_the_same(compiled, tmp_path, site):
    broker, config = site
    seen, safe_heap = {}, AMPLE
    while len(_overlay.STAGES) not in seen:
        planned = flash(compiled, tmp_path, board=BOARD, safe_heap=safe_heap, **config).planned
        # The gaps shift with so little as a path's length. tests/boards holds the estimate exactly.
        with powered_on(compiled, tmp_path, planned.total * 21 // 20) as gateway:
            gateway.run(polls=POLLS)
            assert (tuple(gateway.swapped()), gateway.own_faults()) == (planned.swapped, 0)
            assert (ENGINE in gateway.modules()) == ("fields" not in planned.swapped)
        seen[len(planned.swapped)] = {name: states(broker, name) for name in NAMES}
        broker.messages.clear()
        safe_heap = planned.total - 1
    assert len(seen) > 3 and all(seen[0].values())
    assert all(values == seen[0] for values in seen.values())


def test_a_heap_that_is_smaller_than_planned_swaps_everything(compiled, tmp_path, site, small):
    """As when boot.py keeps much for itself."""
    broker, config = site
    flash(compiled, tmp_path, board=BOARD, safe_heap=AMPLE, **config)
    with powered_on(compiled, tmp_path, small * 9 // 8) as gateway:
        gateway.run(polls=2 * POLLS)
        assert tuple(gateway.swapped()) == _overlay.STAGES
    assert all(states(broker, name) for name in NAMES)


def test_fields_that_are_linked_again_keep_their_scale(site, swapping):
    scales = ("0.07", "0.000277777778", "0.30000000000000004")
    with Device({"/": "<p>1000</p>"}) as device:
        field = {"css": "p", "type": "float"}
        devices = [
            {"name": scale, "url": device.url, "fields": {"v": {**field, "scale": float(scale)}}}
            for scale in scales
        ]
        with swapping(devices=devices) as gateway:
            gateway.run(polls=2 * len(devices))
    for scale in scales:
        assert states(site[0], scale) == [{"v": 1000 * Decimal(scale)}] * 2


def test_a_hook_may_keep_an_extractor_of_its_own(tmp_path, site, small, swapping):
    broker, config = site
    (tmp_path / "own.py").write_text("""from htmlparse_mp import Extractor, Limits
OWN = Extractor({"n": {"css": "b", "type": "int"}}, Limits(value=16, depth=8))
def adjust(values, memory):
    values["own"] = OWN.read(b"<b>1 234 567</b>")["n"], OWN.read(b"<b>+5</b>")["n"]
""")
    config["devices"][0]["hook"] = "own"
    with swapping(heap=2 * small) as gateway:
        gateway.run(polls=POLLS)
    assert [state["own"] for state in states(broker, NAMES[0])] == [[None, 5]] * 2


@pytest.mark.slow
def test_memory_may_run_out_at_any_point_of_a_poll(compiled, site, small, swapping):
    broker = site[0]
    step = 900 if compiled.name == "arm" else 500
    with ExitStack() as stack:
        _, entries = soak._devices(stack)
        gateway = stack.enter_context(swapping(small * 9 // 8, False, devices=entries))
        gateway.run(polls=10)
        before, loaded = gateway.heap_at_rest(), set(gateway.modules())
        for turn, free in enumerate(range(0, small // 4, step)):
            gateway.poll_with_only(turn % len(entries), free)
            gateway.run(polls=1)
        assert gateway.own_faults() > 10
        gateway.skip(3 * 3600)
        gateway.run(polls=10)
        outcome = soak.Outcome()
        broker.settle()
        soak._check_messages(broker, entries, outcome)
        assert outcome.failures == []
        assert set(gateway.modules()) == loaded
        assert gateway.heap_at_rest() < before * 1.1


def test_no_block_over_4_kb_is_needed_after_start_up(arm, tmp_path, site):
    broker, config = site
    with flashed(arm, tmp_path, **config, heap=400 * 1024) as gateway:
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
