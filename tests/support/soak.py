"""Poll five stand-in devices 10,000 times, with commands and faults of every kind mixed in.

The gateway runs from .mpy files on 32-bit ARM MicroPython, whose objects are as large as a
board's, in the heap that is safe on an ESP32-S3: a plain ESP32 has too little for these five.
Its sleeps are skipped; its timeouts are real.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import runtimes
import standin_devices as standins
from broker import Broker
from gateway_support import BOARDS, NotStarted, exact, flashed
from standin_devices import FAULTS, PASSWORD, STATUS, STATUS_FIELDS, USER

BOARD = "ESP32_GENERIC"
SAFE_HEAP = json.loads((BOARDS / "ESP32_GENERIC_S3.json").read_text())["safe_heap"]
DRIFT = 1024  # what stale pointers on the C stack and the length of a cookie can account for
POLLS_A_ROUND = 10
MOST_SAMPLES = 10
# Only a device that is made to stall gets short limits: on a busy computer, any would miss them.
PATIENT = {"timeout": 30, "deadline": 60}
IMPATIENT = {"timeout": 0.2, "deadline": 0.5}
TROUBLES = (*FAULTS, "lapse", "password", "zero", "broker", "wifi", "memory")
COMMANDED = ("basic", "form")
# Each command has a number of its own, so one that ran twice shows.
NUMBERED = {"type": "number", "min": 0, "max": 10**6, "requests": [{"path": "/set?n=${value}"}]}


class Pages(dict):
    """Keeps the numbers that were set. A device looks here only for a request that it admits."""

    def __init__(self, pages):
        super().__init__(pages)
        self.numbers = []

    def get(self, path, default=None):
        if not path.startswith("/set?n="):
            return super().get(path, default)
        self.numbers.append(int(path.partition("=")[2]))
        return "<p>Saved"


@dataclass
class Outcome:
    polls: int = 0
    heaps: list = field(default_factory=list)
    faults: Counter = field(default_factory=Counter)
    own_faults: int = 0  # failures and lacks of memory that the soak did not cause
    states: int = 0
    commands: int = 0
    carried_out: int = 0
    results: Counter = field(default_factory=Counter)  # by kind
    failures: list = field(default_factory=list)


def soak(runtime, folder, polls, heap, seed=1, progress=lambda outcome: None):
    outcome = Outcome()
    chance = random.Random(seed)
    with ExitStack() as stack:
        broker = stack.enter_context(Broker(folder))
        devices, entries = _devices(stack)
        mqtt = {"host": "127.0.0.1", "port": broker.port}
        settings = {"board": BOARD, "heap": heap, "keep_log": False, "probe": "booting_probe"}
        gateway = stack.enter_context(
            flashed(runtime, folder, **settings, mqtt=mqtt, devices=entries)
        )

        def command():
            for name in COMMANDED:
                outcome.commands += 1
                topic = f"htmlparse/attic/{name}/set/n"
                broker.send(topic, str(outcome.commands), retain=chance.random() < 0.1)

        def trouble(kind, device):
            outcome.faults[kind] += 1
            command()
            _cause(kind, device, broker, gateway)
            if kind in ("hang", "drip"):
                gateway.set_patience(devices.index(device), **IMPATIENT)
            outcome.polls = gateway.run(polls=POLLS_A_ROUND, settle=False)
            gateway.set_patience(devices.index(device), **PATIENT)
            device.fault, device.password = None, PASSWORD
            device.pages["/"] = STATUS

        def sample():
            """Let all recover, check what was published, and measure."""
            gateway.run(polls=5)
            gateway.skip(3 * 3600)  # past any back-off, and the life of any session
            for device in devices:
                _cause("lapse", device, broker, gateway)
            gateway.run(polls=5)
            command()
            gateway.run()
            outcome.polls = gateway.run(polls=15)
            broker.settle()
            _check_messages(broker, entries, outcome)
            outcome.heaps.append(gateway.heap_at_rest())
            outcome.own_faults = gateway.own_faults()
            progress(outcome)

        # Each kind of fault loads the code that handles it: the heap is flat only after that.
        for kind in TROUBLES:
            trouble(kind, devices[2])
        sample()
        begun = outcome.polls
        samples = max(1, min(MOST_SAMPLES, polls // 50))
        for part in range(1, samples + 1):
            while outcome.polls < begun + polls * part / samples:
                if chance.random() < 0.3:
                    trouble(chance.choice(TROUBLES), chance.choice(devices))
                else:
                    command()
                    outcome.polls = gateway.run(polls=POLLS_A_ROUND, settle=False)
            sample()
        numbers = Counter(number for device in devices for number in device.pages.numbers)
        outcome.carried_out = len(numbers)
        if twice := [number for number, count in numbers.items() if count > 1]:
            outcome.failures.append(f"these commands ran twice: {twice}")
        # A garbling device answers 200 without acting, which an action with no `expect` believes.
        if not 0 < outcome.results["done"] <= len(numbers) + outcome.faults["garbled"]:
            outcome.failures.append(f"{len(numbers)} commands ran, with results {outcome.results}")
        if faults := outcome.own_faults:
            outcome.failures.append(f"the gateway failed or ran out of memory {faults} times")
        if gateway.hardware()["resets"]:
            outcome.failures.append("the gateway restarted the board")
    if max(outcome.heaps) - min(outcome.heaps) > DRIFT:
        outcome.failures.append(f"the heap is not flat: {outcome.heaps}")
    return outcome


def _devices(stack):
    status = {"/": STATUS}
    total = {**STATUS_FIELDS["total"], "publish": {"state_class": "total_increasing"}}
    page = {"auth": [USER, PASSWORD], "pages": [{"fields": {**STATUS_FIELDS, "total": total}}]}
    typed = {"loginName": "${user}", "loginPassword": "${password}"}
    form = {"login": [{"form": "[name=loginform]", "data": typed}], "login_page": "[name=token]"}
    kinds = {
        "basic": (standins.BasicDevice(dict(status)), page),
        "modem": (
            standins.Device({"/cmconnectionstatus.html": standins.modem_page()}),
            {"profile": "arris-sb8200"},
        ),
        "form": (standins.FormDevice(dict(status)), {**page, **form}),
        "netgear": (standins.NetgearSwitch(dict(status)), {**page, "profile": "netgear-gs308ep"}),
        "cookie": (standins.CookieSwitch(dict(status)), {**page, "profile": "port-cgi-switch"}),
    }
    devices = [stack.enter_context(device) for device, _ in kinds.values()]
    entries = []
    for name, (device, entry) in kinds.items():
        device.pages = Pages(device.pages)
        actions = {"n": NUMBERED} if name in COMMANDED else {}
        entries.append(
            {
                "name": name,
                "url": device.url,
                "interval": 30,
                "actions": actions,
                **PATIENT,
                **entry,
            }
        )
    return devices, entries


def _cause(kind, device, broker, gateway):
    if kind in FAULTS:
        device.fault = kind
    elif kind == "lapse":
        getattr(device, "sessions", set()).clear()
    elif kind == "password":
        device.password = "changed"
    elif kind == "zero":
        device.pages["/"] = STATUS.replace("9876543.21", "0.0")
    elif kind == "broker":
        broker.stop()
        gateway.run(seconds=20)
        broker.start()
    elif kind == "wifi":
        gateway.wifi(False)
        gateway.run(seconds=30)
        gateway.wifi(True)
    else:
        gateway.run_out_of_memory(1)


def _check_messages(broker, entries, outcome):
    """No state may hold a wrong value, and in the end every device must be whole again."""
    for entry in entries:
        topic = f"htmlparse/attic/{entry['name']}"
        states = [exact(message.payload) for message in broker.on(topic + "/state")]
        outcome.states += len(states)
        outcome.results.update(exact(it.payload)["kind"] for it in broker.on(topic + "/result"))
        right = _right_values(entry["name"])
        for state in states:
            if any(state[name] not in (None, value) for name, value in right.items()):
                outcome.failures.append(f"{topic} had a wrong value: {state}")
        if not states or {name: states[-1][name] for name in right} != right:
            outcome.failures.append(
                f"{topic} has not recovered: {broker.on(topic + '/errors')[-1:]}"
            )
        if any(message.payload != "online" for message in broker.on(topic + "/availability")[-1:]):
            outcome.failures.append(
                f"{topic} is still offline: {broker.on(topic + '/errors')[-1:]}"
            )
    broker.messages.clear()


def _right_values(name):
    if name != "modem":
        return {"power": 219, "total": Decimal("9876543.21")}
    channels = {
        str(n): {
            "id": str(n),
            "power": Decimal(n - 10) / 10,
            "snr": Decimal(380 + n) / 10,
            "uncorrectable": n * 123457,
        }
        for n in range(1, 33)
    }
    return {"connectivity": "OK", "downstream": channels}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polls", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--heap", type=int, default=SAFE_HEAP, help="in bytes")
    parser.add_argument("--runtime", default="arm", help="or mpy, which is 64-bit but far quicker")
    options = parser.parse_args()

    def progress(outcome):
        heap = f"{outcome.heaps[-1]:,} of {options.heap:,} bytes at rest"
        print(
            f"{outcome.polls:6} polls: {heap}, {outcome.own_faults} unprovoked faults", flush=True
        )

    with tempfile.TemporaryDirectory() as folder, runtimes.start(options.runtime) as mpy:
        try:
            outcome = soak(mpy, Path(folder), options.polls, options.heap, options.seed, progress)
        except NotStarted as refusal:
            sys.exit(f"In {options.heap:,} bytes the gateway {refusal}")
    print("Faults:", ", ".join(f"{count} {kind}" for kind, count in outcome.faults.items()))
    print(f"{outcome.states} states checked.")
    print(f"{outcome.carried_out} of {outcome.commands} commands ran: {dict(outcome.results)}")
    sys.exit("\n".join(outcome.failures) or None)


if __name__ == "__main__":
    main()
