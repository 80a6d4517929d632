"""The heap that the gateway takes. gateway_heap.py prints the figures."""

import json
from contextlib import ExitStack
from decimal import Decimal

import every_locator
import pytest
import soak
from gateway_heap import (
    NAMES,
    POLLS,
    SMALL_HEAP,
    SMALL_UNIX_HEAP,
    machine_code,
    measure,
    three_devices,
)
from gateway_support import BOARDS, booted, exact
from standin_devices import Device

BUDGETS = json.loads((BOARDS / "RPI_PICO_W.json").read_text())["budgets"]
RESIDENT = {
    *(f"gateway._{name}" for name in "system loop device extractors values mqtt totals".split()),
    "htmlparse_http._base",
    "htmlparse_http._session",
}
ENGINE = "htmlparse_fields._engine"


@pytest.fixture
def site(tmp_path):
    with three_devices(tmp_path) as broker_and_config:
        yield broker_and_config


@pytest.fixture
def small(compiled):
    """A heap that holds only one page's fields at a time."""
    return SMALL_HEAP if compiled.name == "arm" else SMALL_UNIX_HEAP


def states(broker, name):
    broker.settle()
    return [exact(message.payload) for message in broker.on(f"htmlparse/attic/{name}/state")]


def test_a_small_heap_holds_no_code_that_is_not_in_use(compiled, tmp_path, site, small):
    with booted(compiled, tmp_path, **site[1], heap=small) as gateway:
        gateway.run(polls=POLLS)
        loaded = gateway.modules()
    ours = ("gateway.", "htmlparse_http.", "umqtt.")
    assert {name for name in loaded if name.startswith(ours)} == RESIDENT
    kernels = {name for name, size in machine_code(compiled, loaded).items() if size}
    assert {name for name in loaded if name.startswith("htmlparse_fields.")} <= kernels


def test_machine_code_is_loaded_once_and_before_wifi(compiled, tmp_path, site, small):
    """An ESP32 never frees it, and has the most room for it then."""
    with Device({"/": every_locator.PAGE}) as device:
        locators = [
            {"name": name, "url": device.url, "fields": {name: every_locator.FIELDS[name]}}
            for name in ("typed", "table", "stride")
        ]
        with booted(compiled, tmp_path, **{**site[1], "devices": locators}, heap=small) as gateway:
            early = gateway.addresses()
            gateway.run(polls=6)
            late, sizes = gateway.addresses(), machine_code(compiled, gateway.modules())
    library = (compiled.library[0] / "htmlparse_fields").glob("*.mpy")
    files = {f"htmlparse_fields.{path.stem}": str(path) for path in library}
    kernels = {name for name, size in {**sizes, **machine_code(compiled, files)}.items() if size}
    assert ENGINE not in late
    assert {name: late[name] for name in kernels} == {name: early[name] for name in kernels}


def test_a_large_heap_keeps_the_fields_and_gives_the_same_values(compiled, tmp_path, site, small):
    broker, config = site
    seen = []
    for heap in (small, 2**20):
        with booted(compiled, tmp_path, **config, heap=heap) as gateway:
            gateway.run(polls=POLLS)
            assert (ENGINE in gateway.modules()) == (heap != small)
            seen.append({name: states(broker, name) for name in NAMES})
        broker.messages.clear()
    assert seen[0] == seen[1] and all(seen[0].values())


@pytest.mark.parametrize(("percent", "stays"), [(100, True), (72, False)])
def test_an_only_page_stays_compiled_if_it_can(compiled, tmp_path, site, small, percent, stays):
    config = {**site[1], "devices": site[1]["devices"][:1]}
    with booted(compiled, tmp_path, **config, heap=small * percent // 100) as gateway:
        gateway.run(polls=2)
        assert (ENGINE in gateway.modules()) == stays
        assert not gateway.own_faults()


def test_fields_that_are_compiled_again_keep_their_scale(compiled, tmp_path, site, small):
    broker, config = site
    scales = ("0.07", "0.000277777778", "0.30000000000000004")
    with Device({"/": "<p>1000</p>"}) as device:
        field = {"css": "p", "type": "float"}
        devices = [
            {"name": scale, "url": device.url, "fields": {"v": {**field, "scale": float(scale)}}}
            for scale in scales
        ]
        seen = []
        for heap, group in [(small, devices), *((small, [it]) for it in devices)]:
            with booted(compiled, tmp_path, **{**config, "devices": group}, heap=heap) as gateway:
                gateway.run(polls=2 * len(group))
                seen += [states(broker, it["name"])[-1]["v"] for it in group]
    assert seen[:3] == seen[3:] and seen[:2] == [70, Decimal("0.277777778")]


def test_a_hook_may_keep_an_extractor_of_its_own(compiled, tmp_path, site, small):
    broker, config = site
    (tmp_path / "own.py").write_text("""from htmlparse_mp import Extractor, Limits
OWN = Extractor({"n": {"css": "b", "type": "int"}}, Limits(value=16, depth=8))
def adjust(values, memory):
    values["own"] = OWN.read(b"<b>1 234 567</b>")["n"], OWN.read(b"<b>+5</b>")["n"]
""")
    config["devices"][0]["hook"] = "own"
    with booted(compiled, tmp_path, **config, heap=small * 5 // 4) as gateway:
        gateway.run(polls=POLLS)
    assert [state["own"] for state in states(broker, NAMES[0])] == [[None, 5]] * 2


def test_memory_may_run_out_at_any_point_of_a_poll(compiled, tmp_path, site, small):
    broker, config = site
    step = 900 if compiled.name == "arm" else 500
    with ExitStack() as stack:
        _, entries = soak._devices(stack)
        settings = {**config, "devices": entries, "heap": small * 9 // 8, "keep_log": False}
        gateway = stack.enter_context(booted(compiled, tmp_path, **settings))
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
