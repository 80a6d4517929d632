"""What `htmlparse check` knows of Home Assistant is true."""

import re
import subprocess

from house import HERE, PYTHON, wait_for
from publish_cases import CASES, PAGE
from runtimes import ROOT
from standin_devices import Device


def test_the_classes_and_units_are_those_of_the_installed_version():
    command = [PYTHON, "-I", "-X", "utf8", HERE / "read_vocabulary.py"]
    stored = ROOT / "tools/htmlparse_cli/_home_assistant/vocabulary.json"
    assert stored.read_text("utf-8") == subprocess.check_output(command, encoding="utf-8")


def test_it_complains_of_just_the_cases_that_get_a_warning(home, gateway, broker):
    cases = {f"case{number:02}": case for number, case in enumerate(CASES)}
    logged = []

    def blamed():
        logged.extend(home.warnings())
        return set(re.findall(r"case\d\d", "".join(logged)))

    def polls_seen():
        return home.states("last").get("sensor.last_polls")

    with Device({"/": PAGE}) as device, Device() as last:
        devices = [{"name": name, "url": device.url, **cases[name][0]} for name in cases]
        devices.append({"name": "last", "url": last.url, "fields": {"polls": "p"}})
        last.answer = lambda _: f"<p>{min(len(last.requests), 3)}"
        with gateway("cases", *({**it, "interval": 4} for it in devices)):
            expected = {name for name, (_, warning) in cases.items() if warning}
            wait_for(lambda: expected - blamed(), set())
            # One more whole round, for a complaint about a case that should be right.
            last.requests.clear()
            wait_for(lambda: polls_seen() in ("1", "2"), True)
            wait_for(polls_seen, "3")
        home.wait_for({"sensor.last_polls": "unavailable"})
    # Or a later restart would meet them again.
    for topic in {it.topic for it in broker.messages if "/htmlparse_cases/" in it.topic}:
        broker.send(topic, "", retain=True)
    assert blamed() == expected, "\n".join(logged)
