"""The gateway on the emulated Pico W, in seconds in which its processor did not sleep."""

import argparse

from emulators import sites
from emulators.pico import firmware, gateway

from .report import Figure, table

_POLL_TARGETS = {"omnik": 0.4, "arris-sb8200": 1.0, "stiebel-isg": 0.4}
_MODEM = "arris-sb8200"
_ROUNDS = 4


def measure(_: argparse.Namespace) -> list[Figure]:
    image, reports = firmware.plain(), {}
    configs = {
        "Three profiles": (sites.profile_devices(), False),
        "The same, with every stage swapped": (sites.profile_devices(), True),
        "92 CSS fields": (sites.css_devices(92), False),
    }
    for name, (devices, swaps_all) in configs.items():
        storage = gateway.laid_out(sites.config_for(devices), swaps_all)
        reports[name] = gateway.watch(image, storage, devices, _ROUNDS, watchdog_bites=False)
        if reports[name].problem or any(len(it) < _ROUNDS for it in reports[name].polls.values()):
            print(reports[name].console, reports[name].problem or "")
            return [Figure(f"{name} on the Pico W: polls", None, _ROUNDS)]
    table(
        "The emulated Pico W",
        ("start-up, s", "longest unfed, s", "peak stack", "first; later polls, s"),
        (
            (name, f"{it.startup:.2f}", f"{it.longest_unfed:.2f}", f"{it.peak_stack:,}")
            + (", ".join(f"{it.polls[n][0]:.2f}; {it.later_poll(n):.2f}" for n in it.polls),)
            for name, it in reports.items()
        ),
    )
    three = reports["Three profiles"]
    unfed = max(it.longest_unfed for it in reports.values())
    stack = max(it.peak_stack for it in reports.values())
    return [
        *(
            Figure(f"A poll of {name} on the Pico W", three.later_poll(name), target, "s")
            for name, target in _POLL_TARGETS.items()
        ),
        Figure("The modem's first poll, with discovery", three.polls[_MODEM][0], 6, "s"),
        Figure("The longest that the watchdog goes unfed", unfed, 2, "s"),
        Figure("The Pico W's peak stack", stack, gateway.MOST_STACK, "bytes"),
    ]
