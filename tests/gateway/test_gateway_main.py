"""firmware/main.py as a program: on the unix port, and laid out as on a board."""

import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
from gateway_support import BOARDS, WIFI, exact, write_config
from runtimes import ROOT
from standin_devices import STATUS_FIELDS, Device

AS_ON_A_BOARD = ("-c", "import sys; sys.argv.clear(); import main; print('at the REPL')")


@contextmanager
def started(runtime, *arguments, folder, standins=False):
    env = dict(runtime.env)
    if standins:
        env["MICROPYPATH"] = f"{ROOT / 'tests/standins'}:{env['MICROPYPATH']}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # `timeout` passes SIGINT on, and ends a run that would leave the test waiting for a line.
    command = ["timeout", "--foreground", "60", *runtime.command, *arguments]
    with subprocess.Popen(command, cwd=folder, env=env, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def press_ctrl_c(process):
    # Wait until it is idle: a signal inside the unix port's collector leaves the heap locked.
    time.sleep(0.6)
    process.send_signal(signal.SIGINT)


def test_without_mqtt_values_go_to_the_console(micropython, tmp_path):
    page = '<title>a\x1b[2J"b</title><table><tr><td>Power<td>219 W</table>'
    with Device({"/": page}) as device:
        fields = {**STATUS_FIELDS, "title": "title"}
        entry = {"name": "roof", "url": device.url, "fields": fields}
        config = write_config(tmp_path, wifi=WIFI, devices=[{**entry, "name": "shed"}, entry])
        main = micropython.library[1] / "main.py"
        board = [] if main.parent.parent == ROOT else [BOARDS / "unix.json"]
        with started(micropython, main, config, *board, folder="/") as process:
            lines = [process.stdout.readline() for _ in range(2)]
            press_ctrl_c(process)
            assert (process.communicate()[1], process.returncode) == ("", 0)
    line = exact(lines[1])
    assert line["values"] == {"power": 219, "total": None, "title": 'a\x1b[2J"b'}
    assert (line["device"], line["problem"], list(line["errors"])) == ("roof", None, ["total"])
    assert "\x1b" not in lines[0]


def test_a_bad_config_is_one_line_and_a_failure(micropython, tmp_path):
    config = write_config(tmp_path, devices=[{"name": "roof", "ulr": "x"}])
    main = micropython.library[1] / "main.py"
    with started(micropython, main, config, BOARDS / "unix.json", folder=tmp_path) as process:
        output, log = process.communicate()
    assert (output, process.returncode) == ("", 2)
    assert log == f'cannot start: {config}, device "roof": unknown key "ulr"; did you mean "url"?\n'


def test_on_a_board_a_bad_config_ends_at_the_repl(micropython, tmp_path):
    shutil.copy(BOARDS / "RPI_PICO_W.json", tmp_path / "board.json")
    write_config(tmp_path, wifi=WIFI, devices=[{"name": "roof"}])
    with started(micropython, *AS_ON_A_BOARD, folder=tmp_path, standins=True) as process:
        assert process.communicate() == (
            "at the REPL\n",
            'cannot start: config.json, device "roof": "url" is missing\n',
        )


@pytest.mark.slow
def test_ctrl_c_under_the_watchdog_makes_the_next_start_wait(micropython, tmp_path):
    shutil.copy(BOARDS / "RPI_PICO_W.json", tmp_path / "board.json")
    with Device() as device:
        entry = {"name": "roof", "url": device.url, "fields": STATUS_FIELDS}
        write_config(tmp_path, wifi=WIFI, devices=[entry])
        with started(micropython, *AS_ON_A_BOARD, folder=tmp_path, standins=True) as process:
            assert "starting in 3 s" in process.stderr.readline()
            assert exact(process.stdout.readline())["values"]["power"] == 219
            press_ctrl_c(process)
            assert process.communicate()[0] == "at the REPL\n"
    with started(micropython, *AS_ON_A_BOARD, folder=tmp_path, standins=True) as process:
        assert "starting in 60 s" in process.stderr.readline()
    assert not (tmp_path / "interrupted").exists()
