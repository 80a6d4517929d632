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
DEVICES = [sites.made_up_device(profile) for profile in sites.THREE_PROFILES]
WITH_ACTIONS = [sites.with_actions(DEVICES[0]), *DEVICES[1:]]


@pytest.mark.parametrize("name", ["ESP32_GENERIC", "ESP32_GENERIC_C3", "ESP32_GENERIC_S3"])
@pytest.mark.parametrize("devices", [DEVICES, WITH_ACTIONS], ids=["reading", "acting"])
def test_three_devices_leave_room_for_the_network(name, devices):
    safe_heap = load_board(name).safe_heap
    with gateway.flashed(name, devices) as board:
        report = board.run_growing(safe_heap, POOL, ROUNDS)

    assert report.heap_peak and "no connection" not in report.console, report.console
    for device in devices:
        assert len(report.payloads(f"{device.name}/state")) >= ROUNDS - 1, report.console
        assert set(report.payloads(f"{device.name}/availability")) == {"online"}, report.console
        results = [json.loads(it)["kind"] for it in report.payloads(f"{device.name}/result")]
        assert results == ["done"] * len(device.commands), report.console
    assert 6454.5 in json.loads(report.payloads("omnik/state")[-1]).values()
    assert report.heap_peak <= safe_heap
    taken = report.heap_peak - safe_heap // 2 + report.machine_code
    assert report.machine_code and POOL - taken >= WIFI + 2 * SOCKET


def test_growth_past_the_safe_figure_is_seen():
    too_little = 60_000
    with gateway.flashed("ESP32_GENERIC_C3", DEVICES) as board:
        assert board.run_growing(too_little, 2 * POOL, 1).heap_peak > too_little
