"""The real Mosquitto on a free loopback port, and a record of all that is published to it."""

import getpass
import json
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from runtimes import MOSQUITTO

_Result = TypeVar("_Result")


class Message(NamedTuple):
    topic: str
    payload: str
    retained: bool


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], _Result], what: str, seconds: float = 30) -> _Result:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


class Broker:
    """`with Broker(folder) as broker:` then `broker.port`, `.messages`, `.wait_for(topic)`.

    `login` is the (user, password) that `port` asks for, and `options` are more lines for that
    listener. The record is made through a second listener, which asks for nothing.
    """

    def __init__(
        self,
        folder: Path,
        login: tuple[str, str] | None = None,
        options: Iterable[str] = (),
        other_users: dict[str, str] | None = None,
    ) -> None:
        self.port = free_port()
        self.messages: list[Message] = []
        self.log = Path(folder, "mosquitto.log")
        self._open_port = free_port()
        self._config = Path(folder, "mosquitto.conf")
        self._server: subprocess.Popen[bytes] | None = None
        self._listener: subprocess.Popen[bytes] | None = None
        lines = [f"user {getpass.getuser()}", "per_listener_settings true"]
        lines += [f"listener {self._open_port} 127.0.0.1", "allow_anonymous true"]
        lines += [f"listener {self.port} 127.0.0.1", *options]
        if login:
            passwords = Path(folder, "mosquitto.passwords")
            program = MOSQUITTO / "bin/mosquitto_passwd"
            passwords.write_text("")
            passwords.chmod(0o600)
            for user in (login, *(other_users or {}).items()):
                subprocess.run([program, "-b", passwords, *user], check=True, capture_output=True)
            lines.append(f"password_file {passwords}")
        else:
            lines.append("allow_anonymous true")
        self._config.write_text("\n".join(lines) + "\n")

    def start(self) -> None:
        with self.log.open("ab") as log:
            program = MOSQUITTO / "sbin/mosquitto"
            self._server = subprocess.Popen([program, "-c", self._config], stdout=log, stderr=log)
        wait_until(lambda: self._publish("test/start").returncode == 0, "Mosquitto")
        # MQTT 5 can show a subscriber whether the publisher asked for a message to be retained.
        command = self._client("mosquitto_sub", "-V", "5", "--retain-as-published", "-t", "#")
        self._listener = subprocess.Popen([*command, "-F", "%r %x %t"], stdout=subprocess.PIPE)
        self._heard = threading.Event()
        self._reader = threading.Thread(target=self._record, args=(self._listener.stdout,))
        self._reader.start()
        assert self._heard.wait(30), "mosquitto_sub hears nothing"

    def stop(self) -> None:
        """Kill it, so that it forgets what it retained."""
        for process in (self._listener, self._server):
            if process:
                process.kill()
                process.wait()
        if self._listener:
            self._reader.join()
        self._server = self._listener = None

    def signal(self, number: int) -> None:
        assert self._server
        self._server.send_signal(number)

    def settle(self) -> None:
        """Wait until all that the broker has already passed on is in `messages`."""
        self._heard.clear()
        self._publish("test/settle")
        assert self._heard.wait(30), "mosquitto_sub hears nothing"

    def send(
        self, topic: str, *payloads: str, retain: bool = False, login: tuple[str, str] | None = None
    ) -> None:
        """Publish each payload, and wait until the broker has passed them on."""
        source = ["-l"] if len(payloads) > 1 else ["-s"] if payloads[0] else ["-n"]
        command = self._client("mosquitto_pub", "-q", "1", "-t", topic, *source, *["-r"] * retain)
        if login:
            command += ["-p", str(self.port), "-u", login[0], "-P", login[1]]
        data = "\n".join(payloads).encode(errors="surrogateescape")
        subprocess.run(command, input=data, check=True)
        self.settle()

    def on(self, topic: str) -> list[Message]:
        return [message for message in list(self.messages) if message.topic == topic]

    def wait_for(self, topic: str, payload: str | None = None) -> Message:
        """The latest message on `topic`, once there is one, with that payload if one is given."""

        def latest() -> list[Message]:
            return [m for m in self.on(topic)[-1:] if payload in (None, m.payload)]

        return wait_until(latest, f"{payload or 'a message'} on {topic}")[0]

    def json(self, topic: str) -> Any:
        return json.loads(self.wait_for(topic).payload)

    def _client(self, program: str, *arguments: str) -> list[str]:
        address = ("-h", "127.0.0.1", "-p", str(self._open_port))
        return [str(MOSQUITTO / "bin" / program), *address, *arguments]

    def _publish(self, topic: str) -> subprocess.CompletedProcess[bytes]:
        command = self._client("mosquitto_pub", "-r", "-t", topic, "-m", "x")
        return subprocess.run(command, capture_output=True)

    def _record(self, lines: IO[bytes]) -> None:
        for line in lines:
            retained, payload, topic = line.decode().rstrip("\n").split(" ", 2)
            if topic.startswith("test/"):
                self._heard.set()
            else:
                text = bytes.fromhex(payload).decode(errors="surrogateescape")
                self.messages.append(Message(topic, text, retained == "1"))
        lines.close()

    def __enter__(self) -> "Broker":
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
