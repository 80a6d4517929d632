"""`make demo`, as a newcomer runs it."""

import ast
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from gateway_support import exact
from runtimes import ROOT


@contextmanager
def leaving_nothing_behind(folder, *command):
    env = {**os.environ, "TMPDIR": str(folder)}
    pipes = {"stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=env, start_new_session=True, **pipes) as demo:
        yield demo
    assert not list(folder.iterdir())
    with pytest.raises(ProcessLookupError):  # or else this ends what was left running
        os.killpg(demo.pid, signal.SIGKILL)


def test_the_demo_extracts_publishes_and_changes_a_setting(tmp_path):
    with leaving_nothing_behind(tmp_path, "make", "demo") as demo:
        output = demo.stdout.read()
    assert demo.returncode == 0
    extracted = re.findall(r"^  (\w+) +(.*)$", output.partition("\n2. ")[0], re.M)
    assert {name: ast.literal_eval(value) for name, value in extracted} == {
        "model": "Sunbeam SB-3000",
        "watts": 1840,
        "celsius": 41.5,
        "uptime": ((12 * 24 + 4) * 60 + 31) * 60 + 7,
        "mode": "grid",
        "west_volts": 298,
        "total_kwh": 18342.75,
    }
    assert re.search(r"Heap used: [1-9]\d+ KB", output)
    states = re.findall(r"htmlparse/demo/roof/state +(.*)", output)
    assert [exact(state) for state in states[:3]] == [
        {"power": watts, "energy": 18342.75, "mode": "grid"} for watts in (1870, 1900, 1930)
    ]
    assert exact(states[-1]) == {"power": 0, "energy": 18342.75, "mode": "off"}
    assert output.count("POST /apply.cgi mode=off") == 1
    assert exact(re.search(r"roof/result +(.*)", output)[1])["ok"]
    assert "homeassistant/sensor/" in output


def test_an_interrupted_demo_cleans_up(tmp_path):
    with leaving_nothing_behind(tmp_path, sys.executable, "examples/demo.py") as demo:
        assert any("/status" in line for line in demo.stdout)
        demo.terminate()
    assert demo.returncode == 130
