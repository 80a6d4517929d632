"""On an ESP32, the heap grows into the RAM that Wi-Fi and the sockets need."""

import json

import pytest
from emulators import sites
from emulators.qemu import gateway
from htmlparse_cli._boards import load_board

POOL = 150 * 1024  # What the system has left beside the heap's first area, before Wi-Fi starts.
WIFI = 35 * 1024
SOCKET = 7 * 1024
ROUNDS = 3
SMALL = [sites.made_up_device(profile) for profile in sites.SMALL_PROFILES]
WITH_MODEM = [sites.made_up_device(profile) for profile in sites.THREE_PROFILES]
CONFIGS = {
    "small": SMALL,
    "small, acting": [sites.with_actions(SMALL[0]), *SMALL[1:]],
    "modem": WITH_MODEM,
    "modem, acting": [sites.with_actions(WITH_MODEM[0]), *WITH_MODEM[1:]],
}


def check_work(report, devices):
    assert report.heap_peak and "no connection" not in report.console, report.console
    for device in devices:
        assert len(report.payloads(f"{device.name}/state")) >= ROUNDS - 1, report.console
        assert set(report.payloads(f"{device.name}/availability")) == {"online"}, report.console
        results = [json.loads(it)["kind"] for it in report.payloads(f"{device.name}/result")]
        assert results == ["done"] * len(device.commands), report.console
    assert 6454.5 in json.loads(report.payloads("omnik/state")[-1]).values()


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("ESP32_GENERIC", "small"),
        ("ESP32_GENERIC_C3", "modem"),
        ("ESP32_GENERIC_S3", "modem, acting"),
    ],
)
def test_three_devices_leave_room_for_the_network(name, config):
    safe_heap = load_board(name).safe_heap
    with gateway.flashed(name, CONFIGS[config]) as board:
        report = board.run_growing(safe_heap, POOL, ROUNDS)

    check_work(report, CONFIGS[config])
    assert report.heap_peak <= safe_heap
    taken = report.heap_peak - safe_heap // 2 + report.machine_code
    assert report.machine_code and POOL - taken >= WIFI + 2 * SOCKET


def test_a_page_that_outgrows_the_safe_heap_still_gets_its_machine_code():
    fields = {
        "css": {"css": "#a", "type": "float"},
        "label": {"label": "Power", "type": "int"},
        "js": {"js": "x", "type": "float"},
        "input": {"input": "mode"},
        "table": {"table": "Channel", "fields": {"p": {"column": "SNR", "type": "float"}}},
        "each": {"each": "li", "fields": {"n": "b"}},
    }
    device = sites.Device("a", {"pages": [{"path": "/x", "fields": fields}]}, b"<p id=a>1.5</p>")
    with gateway.flashed("ESP32_GENERIC_C3", [device]) as board:
        report = board.run_growing(load_board("ESP32_GENERIC_C3").safe_heap, POOL, ROUNDS)
    assert report.payloads("a/state"), report.console
    assert json.loads(report.payloads("a/state")[-1])["css"] == 1.5


@pytest.mark.parametrize("config", CONFIGS)
def test_what_check_says_is_enough_and_a_tenth_less_is_not(config):
    with gateway.flashed("ESP32_GENERIC_C3", CONFIGS[config], swaps_all=True) as board:
        report = board.run_growing(board.estimate, POOL, ROUNDS)
        check_work(report, CONFIGS[config])
        assert report.heap_peak <= board.estimate
        too_little = board.estimate * 9 // 10
        assert board.run_growing(too_little, 2 * POOL, ROUNDS).heap_peak > too_little
