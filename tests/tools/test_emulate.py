"""`make emulate` names a mistake before it builds anything. tests/boards runs the emulators."""

import os
import subprocess
import sys

import pytest
from runtimes import ROOT


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("install", "needs gcc, g++, xz"),
        ("cases absent.json", "absent.json is no file of cases"),
        ("cases examples/inverter.json", "inverter.json is no file of cases"),
        ("cases tests/boards/cases.json --on esp32", "esp32 is none of xtensawin"),
        ("cases tests/boards/cases.json -k absent!", "no case with 'absent!'"),
    ],
)
def test_a_mistake_is_named(words, cause):
    env = {"PATH": "", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "emulators", *words.split()]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr
