"""Flash the gateway onto the board, and watch it poll stand-in devices and publish to Mosquitto."""

import asyncio
import contextlib
import functools
import json
import statistics
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from broker import Broker, Message
from htmlparse_cli._build import Code
from htmlparse_cli.flash.delivery import prepare_delivery
from installing import ROOT

from emulators import mqtt, sites
from emulators.sites import Device

from .board import Crash, Pico
from .firmware import BOARD
from .storage import Storage

MOST_STACK = 6750  # Of 8,192 bytes. Wi-Fi's interrupts, which are not emulated, take the rest.

_PATIENCE = 60  # Emulated seconds in which some poll must end.
_Handler = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


class NotFlashed(Exception):
    """With what `make flash` printed."""


@dataclass
class Report:
    """Polls and start-up are in seconds in which the processor did not sleep.

    A poll lasts from the state message before it to its own, and the very first from its request.
    """

    problem: str | None
    console: str
    messages: list[Message]  # As Mosquitto passed them on.
    requests: list[tuple[str, bytes]]  # The path and the body of each.
    startup: float | None
    polls: dict[str, list[float]]
    watchdog_running: bool
    longest_unfed: float
    peak_stack: int
    storage: Storage

    def latest(self, topic: str) -> str | None:
        """The last payload on one of the gateway's own topics, such as "omnik/state"."""
        payloads = [it.payload for it in self.messages if it.topic == f"{sites.TOPIC}/{topic}"]
        return payloads[-1] if payloads else None

    def later_poll(self, device: str) -> float:
        return statistics.median(self.polls[device][1:])


def flash(
    firmware: Path, config: dict[str, Any], storage: Storage | None = None, project: Path = ROOT
) -> tuple[Storage, str]:
    """Run `make flash` on a board that holds `storage`. Gives its files then, and the output."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "config.json")
        path.write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
        return asyncio.run(_flash(firmware, storage, project, path))


def laid_out(config: dict[str, Any], swaps_all: bool = False) -> Storage:
    """The files that `flash` would leave on a blank board, in a fraction of the time."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "config.json")
        path.write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
        delivery = prepare_delivery(Code(), sites.board(BOARD, swaps_all, Path(scratch)), path)
    plan, storage = delivery.plans[False], Storage()
    if plan.refusal:
        raise NotFlashed(plan.refusal)
    for name, content in {**delivery.packed_files, **plan.files}.items():
        storage.write(name, content)
    return storage


def watch(
    firmware: Path,
    storage: Storage,
    devices: Sequence[Device],
    rounds: int = 3,
    watchdog_bites: bool = True,
) -> Report:
    """Switch the board on, until each device is offline or has been read `rounds` times.

    Then each of their commands is sent, and its result awaited.
    """
    with tempfile.TemporaryDirectory() as scratch, Broker(Path(scratch)) as broker:

        async def run() -> Report:
            async with Pico(firmware, storage) as pico:
                pico.watchdog.bites = watchdog_bites
                return await _Surroundings(pico, devices, broker).follow(rounds)

        return asyncio.run(run())


async def _flash(
    firmware: Path, storage: Storage | None, project: Path, config: Path
) -> tuple[Storage, str]:
    async with Pico(firmware, storage) as pico:
        await pico.until(lambda: pico.serial.connected, 10)
        make = await asyncio.create_subprocess_exec(
            *("make", "--silent", "--assume-old=.tools/venv/installed", "flash"),
            *(f"BOARD={BOARD}", f"CONFIG={config}", f"PORT={pico.serial.port()}"),
            cwd=project,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        output = (await make.communicate())[0].decode()
        if make.returncode:
            raise NotFlashed(output)
        await pico.until(lambda: pico.resets, 10)
        return pico.storage(), output


class _Surroundings:
    """Plays the devices, and times what the board sends on its way to the broker."""

    def __init__(self, pico: Pico, devices: Sequence[Device], broker: Broker) -> None:
        self._pico = pico
        self._devices = devices
        self._broker = broker
        self._startup: float | None = None
        self._poll_began = 0.0
        self._polls: dict[str, list[float]] = {device.name: [] for device in devices}
        self._availability: dict[str, str] = {}
        self._requests: list[tuple[str, bytes]] = []
        self._results = 0

    async def follow(self, rounds: int) -> Report:
        pico, problem = self._pico, None
        async with contextlib.AsyncExitStack() as servers:
            handlers: dict[int, _Handler] = {sites.MQTT_PORT: self._relay}
            for port, device in sites.by_port(self._devices).items():
                handlers[port] = functools.partial(self._serve, device)
            for port, handler in handlers.items():
                server = await asyncio.start_server(functools.partial(_quiet, handler), "127.0.0.1")
                servers.callback(server.close)
                pico.network.routes[port] = server.sockets[0].getsockname()[1]
            try:
                while not self._finished(rounds):
                    await self._next_event()
                for device in self._devices:
                    for action, payload in device.commands.items():
                        await self._command(f"{device.name}/set/{action}", payload)
            except Crash as crash:
                problem = str(crash)
            self._broker.settle()
        return Report(
            problem=problem,
            console=pico.serial.received.decode(errors="replace"),
            messages=list(self._broker.messages),
            requests=self._requests,
            startup=self._startup,
            polls=self._polls,
            watchdog_running=pico.watchdog.running,
            longest_unfed=pico.watchdog.longest_unfed,
            peak_stack=pico.processor.peak_stack,
            storage=pico.storage(),
        )

    def _finished(self, rounds: int) -> bool:
        return all(
            self._availability.get(name) == "offline"
            or (name in self._availability and len(polls) >= rounds)
            for name, polls in self._polls.items()
        )

    async def _command(self, topic: str, payload: str) -> None:
        results = self._results
        self._broker.send(f"{sites.TOPIC}/{topic}", payload)
        give_up = self._pico.now + _PATIENCE
        while self._results == results:
            await self._next_event()
            if self._pico.now > give_up:
                raise Crash(f"no result for {topic}")

    async def _next_event(self) -> None:
        pico = self._pico

        def progress() -> object:
            if pico.resets:
                raise Crash(f"reset by {pico.resets[0]}")
            if pico.serial.received.endswith(b">>> "):
                raise Crash("the gateway ended")
            return list(map(len, self._polls.values())), dict(self._availability), self._results

        before = progress()
        await pico.until(lambda: progress() != before, _PATIENCE)

    async def _serve(
        self, device: Device, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        head = await reader.readuntil(b"\r\n\r\n")
        if self._startup is None:
            self._startup = self._poll_began = self._pico.busy
        _, has_body, rest = head.lower().partition(b"content-length:")
        body = await reader.readexactly(int(rest.split()[0])) if has_body else b""
        path = head.split()[1].decode()
        self._requests.append((path, body))
        writer.write(device.reply(path))

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        replies, to_broker = await asyncio.open_connection("127.0.0.1", self._broker.port)

        async def pass_back() -> None:
            while reply := await replies.read(4096):
                writer.write(reply)

        passing = asyncio.create_task(pass_back())
        unread = bytearray()
        try:
            while sent := await reader.read(4096):
                to_broker.write(sent)
                unread += sent
                for topic, payload in mqtt.take_publications(unread):
                    self._note(topic, payload)
        finally:
            passing.cancel()
            to_broker.close()

    def _note(self, topic: str, payload: str) -> None:
        match topic.removeprefix(sites.TOPIC).split("/"):
            case ["", name, "availability"]:
                self._availability[name] = payload
            case ["", _, "result"]:
                self._results += 1
            case ["", name, "state"]:
                self._polls[name].append(self._pico.busy - self._poll_began)
                self._poll_began = self._pico.busy


async def _quiet(
    handler: _Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """The board may hang up, or be switched off, at any time."""
    with (
        contextlib.closing(writer),
        contextlib.suppress(EOFError, ConnectionError, asyncio.CancelledError),
    ):
        await handler(reader, writer)
