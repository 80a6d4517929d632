"""The unix port made to look like a board on a serial port, for the real mpremote.

A loopback socket is bridged to a pseudo-terminal, and a folder or a LittleFS image is the board's
file system. Each reset is a new process. As on a chip, the watchdog outlives all but a hard reset,
and it bites.
"""

import os
import pty
import select
import signal
import socket
import subprocess
import threading
import time
import tty

import runtimes

CTRL_A, CTRL_C = b"\x01", b"\x03"


class SimulatedBoard:
    """Powered on by `with`. `port` is for mpremote, and `console` is all that it has sent."""

    def __init__(self, folder, watchdog_seconds=8, free_blocks=500):
        self.folder = folder
        self.console = bytearray()
        self.resets = self.bites = 0
        self.unplug_at = None  # The cable is pulled when these bytes go down it.
        self._watchdog_seconds = watchdog_seconds
        self._settings = {"free_blocks": free_blocks}
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"
        self._client = self._process = self._fed = None
        self._powered = True
        self._thread = threading.Thread(target=self._run)

    @property
    def watchdog_runs(self):
        return self._fed is not None

    def __enter__(self):
        self._boot("power-on")
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._powered = False
        self._thread.join()
        self._halt()
        self._hang_up()
        self._listener.close()

    def _boot(self, start):
        self._halt()
        self._terminal, inside = pty.openpty()
        tty.setraw(inside)
        self._events, tell = os.pipe()
        arguments = (self.folder, runtimes.ROOT / "tests/standins", tell, start, self._settings)
        self._process = subprocess.Popen(
            [runtimes.MICROPYTHON, "-i", runtimes.PROBES / "board_boot.py", *map(str, arguments)],
            stdin=inside,
            stdout=inside,
            stderr=inside,
            pass_fds=[tell],
        )
        os.close(inside)
        os.close(tell)
        self._state = "booting"
        self._typed = b""
        self._raw_again = start == "soft"

    def _halt(self):
        if self._process:
            self._process.kill()
            self._process.wait()
            os.close(self._terminal)
            os.close(self._events)

    def _hang_up(self):
        if self._client:
            self._client.close()
            self._client = None

    def _soft_reset(self):
        self._send(b"MPY: soft reboot\r\n")
        self._boot("soft")

    def _hard_reset(self):
        self._fed = None
        self._hang_up()  # A board's USB port goes away.
        self._boot("power-on")
        self.resets += 1

    def _run(self):
        while self._powered:
            sources = [self._events, self._terminal, self._client or self._listener]
            ready = select.select(sources, [], [], 0.02)[0]
            if self._events in ready:
                self._on_events()
            elif self._terminal in ready:
                self._from_board()
            elif self._listener in ready:
                self._client = self._listener.accept()[0]
                self._client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            elif ready:
                self._from_client()
            elif self._fed and time.monotonic() > self._fed + self._watchdog_seconds:
                self.bites += 1
                self._hard_reset()
            self._to_board()

    def _on_events(self):
        events = os.read(self._events, 65536).decode().split()
        if not events:  # Ctrl-D ended the process, where a board would start afresh.
            return self._soft_reset()
        for event in events:
            if event == "feed":
                if self._fed and time.monotonic() > self._fed + self._watchdog_seconds:
                    self.bites += 1
                    return self._hard_reset()
                self._fed = time.monotonic()
            elif event == "reset":
                return self._hard_reset()
            else:
                self._state = event

    def _from_board(self):
        try:
            self._send(os.read(self._terminal, 65536))
        except OSError:
            return self._soft_reset()
        # What is typed before the prompt shows would be flushed as the REPL starts. A REPL that
        # never got as far as "mounted" would have this computer's files, and is given nothing.
        if self._state not in ("booting", "prompt") and self.console.endswith(b">>> "):
            self._state = "prompt"
            if self._raw_again:
                self._typed = CTRL_A + self._typed

    def _send(self, sent):
        self.console += sent
        if self._client:
            try:
                self._client.sendall(sent)
            except OSError:
                self._hang_up()

    def _from_client(self):
        try:
            typed = self._client.recv(65536)
            if hasattr(socket, "TCP_QUICKACK"):  # pyserial's socket waits for each acknowledgement.
                self._client.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, True)
        except OSError:
            typed = b""
        if not typed or self.unplug_at and self.unplug_at in typed:
            self._hang_up()
        else:
            self._typed += typed

    def _to_board(self):
        if self._state == "running" and CTRL_C in self._typed:
            self._state = "interrupted"
            self._process.send_signal(signal.SIGINT)
        elif self._state == "prompt" and self._typed:
            self._typed = self._typed[os.write(self._terminal, self._typed) :]


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
