"""A poll must fit an RP2040's stack of 8 KB: so its calls are few, and it imports in no page.

These tests are the quick warning. tests/boards measures the stack in bytes.
"""

import pytest
import runtimes
from deep_fields import FIELDS, PAGES, SEARCHING
from gateway._config import plan
from gateway_support import BOARDS, exact, flash, flashed, powered_on, write_config
from standin_devices import PASSWORD, USER, Device, FormDevice

MOST_FRAMES = 25  # counted from Gateway.step
AMPLE = 2**20
TYPED = {"loginName": "${user}", "loginPassword": "${password}"}
LOGIN = {"auth": [USER, PASSWORD], "login": [{"form": "[name=loginform]", "data": TYPED}]}


@pytest.fixture(autouse=True)
def unix_port_is_planned_for_as_a_pico(monkeypatch):
    monkeypatch.setattr(plan, "_PICOS", (*plan._PICOS, "host"))


def devices_for(url, fields, **more):
    return [{"name": it[1:], "url": url + it, "fields": fields, **more} for it in PAGES]


@pytest.mark.slow
@pytest.mark.parametrize("name", FIELDS)
def test_no_chain_of_calls_is_too_long(tmp_path, capsys, name):
    fields = {name: FIELDS[name], "late": SEARCHING, "found": "title"}
    with Device(PAGES) as device, runtimes.start("cpython") as process:
        config = write_config(tmp_path, devices=devices_for(device.url, fields))
        chains = process.call("stack_probe.deepest", str(config), str(BOARDS / "unix.json"))
    assert capsys.readouterr().out.count('"problem":null') == len(PAGES)
    longest = max(chains.values(), key=len)
    assert "_reader.read" in longest and len(longest) <= MOST_FRAMES, longest


@pytest.mark.slow
@pytest.mark.parametrize("name", FIELDS)
def test_a_pico_with_room_loads_beforehand_all_that_a_field_needs(compiled, tmp_path, name):
    with Device(PAGES) as device:
        # A page on which nothing is found is asked for again, to see if it is a login page.
        devices = devices_for(device.url, {name: FIELDS[name], "found": "title"})
        with flashed(compiled, tmp_path, heap=AMPLE, devices=devices) as gateway:
            before = set(gateway.modules())
            gateway.run(polls=len(PAGES), settle=False)
            loaded = set(gateway.modules()) - before
        assert len(device.requests) == len(PAGES)
    assert [it for it in loaded if it.startswith("htmlparse_fields")] == []


@pytest.mark.parametrize("swaps_all", [False, True])
def test_a_pico_without_room_asks_again_for_a_page_that_needs_more_code(
    compiled, tmp_path, capsys, swaps_all
):
    with FormDevice({"/s": "<p>Küche"}) as device:
        entry = {"name": "d", "url": device.url + "/s", "fields": {"v": "p"}, **LOGIN}
        roomy = flash(compiled, tmp_path, safe_heap=AMPLE, devices=[entry]).planned
        safe_heap = 1 if swaps_all else roomy.total - 1
        flash(compiled, tmp_path, safe_heap=safe_heap, devices=[entry])
        with powered_on(compiled, tmp_path, AMPLE) as gateway:
            gateway.run(polls=1, settle=False)
            first = [(it.method, it.path) for it in device.requests]
            gateway.run(polls=2, settle=False)
            assert bool(gateway.swapped()) == swaps_all and not gateway.own_faults()
        assert len(device.requests) == len(first) + 2  # the code is remembered
    assert [method for method, _ in first].count("POST") == 1
    assert first[-2:] == [("GET", "/s")] * 2
    lines = capsys.readouterr().out.splitlines()
    assert [exact(line)["values"] for line in lines] == [{"v": "Küche"}] * 3


def test_no_other_request_is_made_twice_for_lack_of_code(compiled, tmp_path, capsys):
    with Device({"/in": "<p>Küche<b hidden></b>", "/": "<p>1"}) as device:
        login = [{"path": "/in", "method": "POST", "fields": {"token": "p", "absent": "i"}}]
        entry = {"name": "d", "url": device.url, "login": login, "fields": {"v": "p"}}
        flash(compiled, tmp_path, safe_heap=1, devices=[entry])
        with powered_on(compiled, tmp_path, AMPLE) as gateway:
            gateway.run(polls=1, settle=False)
    assert [it.path for it in device.requests] == ["/in", "/"]
    assert exact(capsys.readouterr().out)["values"] == {"v": "1"}
