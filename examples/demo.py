"""`make demo`: read an example device's page under MicroPython, publish it, and change a setting.

The device, the broker and the gateway all run on loopback, and end with this program.
"""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parent
ROOT = EXAMPLES.parent
MOSQUITTO = ROOT / ".tools/mosquitto"
MICROPYTHON = os.environ.get("MICROPYTHON") or ROOT / ".tools/micropython/bin/micropython"
MICROPYPATH = f"{ROOT}/lib:{ROOT}/firmware:.frozen"
LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 60
STATES_SHOWN = 3


class DemoError(Exception):
    pass


class Inverter(BaseHTTPRequestHandler):
    """Serves inverter.html, with a little more power each time, until it is switched off."""

    watts = 1840
    is_off = False

    def do_GET(self) -> None:
        page = (EXAMPLES / "inverter.html").read_bytes()
        page = page.replace(b"1.84", b"0.00" if self.is_off else b"%.2f" % (Inverter.watts / 1000))
        if self.is_off:
            page = page.replace(b" SELECTED", b"").replace(b"value=off", b"value=off SELECTED")
        Inverter.watts += 30
        head = f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nContent-Length: {len(page)}\r\n\r\n"
        self.wfile.write(head.encode() + page)

    def do_POST(self) -> None:
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        print(f"  {'the inverter receives':34}POST {self.path} {form}")
        Inverter.is_off = form == "mode=off"
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 5\r\n\r\nSaved")


@contextmanager
def inverter() -> Iterator[str]:
    with HTTPServer((LOOPBACK, 0), Inverter) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def running(*command: str | Path, **streams: Any) -> Iterator["subprocess.Popen[str]"]:
    environment = {**os.environ, "MICROPYPATH": MICROPYPATH}
    with subprocess.Popen(command, env=environment, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def extract_from(url: str) -> None:
    print(f"An imaginary inverter serves examples/inverter.html at {url}\n")
    print("1. MicroPython runs extract(requests.get(url), fields), in examples/read_inverter.py")
    with running(MICROPYTHON, EXAMPLES / "read_inverter.py", url) as reader:
        if reader.wait():
            raise DemoError("examples/read_inverter.py failed")


def publish_from(url: str, folder: Path) -> None:
    print("\n2. The gateway polls it, with the profile examples/inverter.json. Mosquitto receives")
    port = free_port()
    address = ("-h", LOOPBACK, "-p", str(port))
    (folder / "mosquitto.conf").write_text(
        f"user {getpass.getuser()}\nlistener {port} {LOOPBACK}\nallow_anonymous true\n"
    )
    device = {"name": "roof", "url": url, "profile": "inverter", "interval": 1, "allow": ["mode"]}
    config = {"name": "demo", "mqtt": {"host": LOOPBACK, "port": port}, "devices": [device]}
    (folder / "config.json").write_text(json.dumps(config))
    shutil.copy(EXAMPLES / "inverter.json", folder)

    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))

        def start(*command: str | Path, stdout: Any = log) -> "subprocess.Popen[str]":
            return stack.enter_context(running(*command, stdout=stdout, stderr=log))

        start(MOSQUITTO / "sbin/mosquitto", "-c", folder / "mosquitto.conf")
        # A retained message shows when the broker is up, and then when the listener is.
        hello = (MOSQUITTO / "bin/mosquitto_pub", *address, "-r", "-t", "hello", "-m", "hello")
        give_up = time.monotonic() + PATIENCE_SECONDS
        while subprocess.run(hello, capture_output=True).returncode:
            if time.monotonic() > give_up:
                raise DemoError("Mosquitto did not start:\n" + (folder / "log").read_text())
            time.sleep(0.05)
        everything = ("-v", "-t", "#", "-W", str(PATIENCE_SECONDS))
        listener = start(
            MOSQUITTO / "bin/mosquitto_sub", *address, *everything, stdout=subprocess.PIPE
        )
        assert listener.stdout
        listener.stdout.readline()
        start(MICROPYTHON, ROOT / "firmware/main.py", folder / "config.json")
        for _ in range(STATES_SHOWN):
            show_until("/state", listener.stdout, folder)

        print("\n3. A command switches it off, as Home Assistant would send it")
        command = ("-t", "htmlparse/demo/roof/set/mode", "-m", "Off")
        subprocess.run((MOSQUITTO / "bin/mosquitto_pub", *address, *command), check=True)
        if not json.loads(show_until("/result", listener.stdout, folder))["ok"]:
            raise DemoError("the setting was not changed")


def show_until(ending: str, lines: Iterator[str], folder: Path) -> str:
    """Print the messages up to the first whose topic ends so, and give its payload."""
    for line in lines:
        topic, _, payload = line.rstrip().partition(" ")
        if topic.startswith("homeassistant/"):
            if topic.endswith("power/config"):
                print(f"  {topic}  (discovery, one for each value)")
        elif not topic.endswith(("/health", "/errors")):
            print(f"  {topic:34}{payload}")
        if topic.endswith(ending):
            return payload
    raise DemoError("the gateway's messages did not arrive:\n" + (folder / "log").read_text())


def main() -> None:
    with inverter() as url, tempfile.TemporaryDirectory(prefix="htmlparse-demo-") as folder:
        extract_from(url)
        publish_from(url, Path(folder))
    print("\nFor your own devices, start from examples/config.json and docs/gateway.md.")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too cleans up
    try:
        main()
    except (DemoError, OSError) as error:
        sys.exit(f"The demo failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
