"""`htmlparse logs`, and how it treats a board's port."""

import os
import pty
import re
import select
import shutil
import signal
import tty
from types import SimpleNamespace

import pytest
import runtimes
from cli_support import Watched, start
from htmlparse_cli import _ports
from serial.tools.list_ports_common import ListPortInfo
from serial.urlhandler import protocol_loop
from simulated_board import SimulatedBoard, put

FAILING = b"""
import time
from htmlparse_mp import Limits
while "go" not in __import__("os").listdir():
    time.sleep_ms(20)
Limits(chunk=0)
"""


class Cable:
    """A serial port under a name that stays, as in /dev/serial/by-id."""

    def __init__(self, name):
        self.name = name

    def plug_in(self):
        self.board, self._computer = pty.openpty()
        tty.setraw(self._computer)
        self.name.symlink_to(os.ttyname(self._computer))

    def pull(self):
        assert not select.select([self.board], [], [], 0)[0], "the board was sent something"
        self.name.unlink()
        os.close(self.board)
        os.close(self._computer)


def test_it_only_listens_and_outlasts_a_restart(tmp_path):
    cable = Cable(tmp_path / "port")
    cable.plug_in()
    with Watched(start("logs", "--port", cable.name)) as logs:
        logs.wait_for("Listening")
        os.write(cable.board, b"Wi-Fi: joined\r\nK\xc3")
        logs.wait_for("joined\nK")
        os.write(cable.board, b"\xbcche \x1b[2J\xff\r\n>>> ")
        logs.wait_for(">>> ")
        cable.pull()
        logs.wait_for("is gone")
        cable.plug_in()
        logs.wait_for("again")
        os.write(cable.board, b"gateway: starting\r\n")
        logs.wait_for("starting\n")
        assert logs.stop(signal.SIGINT) == 130
    cable.pull()
    assert logs.out == "Wi-Fi: joined\nKüche \\u001b[2J\ufffd\n>>> \ngateway: starting\n"


def test_a_boards_traceback_has_the_sources_names(tmp_path):
    shutil.copytree(runtimes.built("unix") / "lib", tmp_path / "lib")
    put(tmp_path, {"main.py": FAILING})
    with SimulatedBoard(tmp_path) as board, Watched(start("logs", "--port", board.port)) as logs:
        logs.wait_for("Listening")
        put(tmp_path, {"go": b""})
        logs.wait_for("SpecError")
    assert re.search(rb"in _\d+\s", board.console)
    assert re.search(r'"lib/htmlparse_core/_limits.py", lines \d+ to \d+, in _checked', logs.out)


def test_the_lines_that_reset_an_esp32_are_never_set_so(monkeypatch):
    states = []
    for setter in ("_update_dtr_state", "_update_rts_state"):
        monkeypatch.setattr(
            protocol_loop.Serial, setter, lambda it: states.append((it.dtr, it.rts))
        )
    with _ports.open_port("loop://") as port:
        assert port.read(0.01) == b""
        assert states[-1] == (True, True), "a Pico is silent without DTR"
    assert states[-1] == (False, False) and (False, True) not in states


@pytest.fixture
def usb(monkeypatch):
    """The computer's USB serial ports: serial numbers by name."""
    ports = {}
    monkeypatch.setattr(_ports, "_usb_ports", lambda: ports)
    return ports


def test_a_board_is_found_again_under_another_name(usb, monkeypatch):
    monkeypatch.setattr(_ports, "open_port", lambda name: name)
    usb["/absent/0"] = "E661"
    port = _ports.Port(SimpleNamespace(device_name="/absent/0"))
    assert port.reopened() == "port:/absent/0"
    usb.update({"/absent/0": "other", "/absent/1": "E661"})
    assert port.reopened() == "id:E661"


def test_a_port_that_does_not_open_has_its_cause_named(usb, tmp_path):
    with pytest.raises(_ports.PortError, match="no USB serial port"):
        _ports.open_port("")
    cable = Cable(tmp_path / "port")
    cable.plug_in()
    usb[os.path.realpath(cable.name)] = "E661"
    with pytest.raises(_ports.PortError, match="no port .*COM9.* give --port /dev/"):
        _ports.open_port(str(tmp_path / "COM9"))
    with _ports.open_port(str(cable.name)), pytest.raises(_ports.PortError, match="holds it"):
        _ports.open_port(str(cable.name))
    cable.pull()


def listed(device, vendor):
    port = ListPortInfo(device, skip_link_detection=True)
    port.vid = port.pid = vendor
    return port


def test_a_board_comes_before_other_usb_ports_and_is_not_passed_over(tmp_path, monkeypatch):
    radio, board = Cable(tmp_path / "a"), Cable(tmp_path / "b")
    radio.plug_in()
    board.plug_in()
    ports = [listed(str(radio.name), 0x10C4), listed(str(board.name), 0x2E8A)]
    monkeypatch.setattr(_ports.list_ports, "comports", lambda: ports)
    with _ports.open_port("") as port:
        assert port.name == str(board.name)
        with pytest.raises(_ports.PortError, match=f"holds it.* --port .*{radio.name}"):
            _ports.open_port("")
    radio.pull()
    board.pull()


def test_a_port_may_be_written_as_windows_does():
    with pytest.raises(_ports.PortError, match="there is no port COM10"):
        _ports.open_port(r"\\.\COM10")
