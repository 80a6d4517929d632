"""The MicroPython side of emulators/qemu/gateway.py: a board whose network is a folder.

A request reads the file network/PORT/PATH, or else network/PORT/page. The broker answers a
subscription to commands with network/commands. What it is sent is kept in network/sent, and not
on the heap. Each class below stands in for the module of its name.
"""

import gc
import sys
import time

import _emu  # type: ignore[import-not-found]

if False:
    from typing import Any

_MQTT_PORT = 1883
_POLLIN, _POLLOUT = 1, 4
_PING, _PING_ANSWER = b"\xc0\0", b"\xd0\0"
_SUBSCRIBE, _SUBSCRIBED = 0x82, b"\x90\x03\0\1\0"
_UNSUBSCRIBE, _UNSUBSCRIBED = 0xA2, b"\xb0\x02\0\2"
_ACCEPTED = b"\x20\x02\0\0"

_sent = open("/network/sent", "wb")
_requests_left = 0


class _Finished(BaseException):
    pass


def _nothing(*_: object, **__: object) -> None:
    pass


def _reply(port: int, path: str) -> "Any":
    global _requests_left
    try:
        return open("/network/%d%s" % (port, path), "rb")
    except OSError:
        if not _requests_left:
            raise _Finished
        _requests_left -= 1
        return open("/network/%d/page" % port, "rb")


class _Connection:
    setblocking = settimeout = setsockopt = _nothing

    def __init__(self, *_: int) -> None:
        self.reply: Any = None
        self.from_broker = b""

    def connect(self, address: "tuple[str, int]") -> None:
        self.port = address[1]
        if self.port == _MQTT_PORT:
            self.from_broker = _ACCEPTED

    def write(self, data: "Any", size: int = -1) -> int:
        size = len(data) if size < 0 else size
        if self.port == _MQTT_PORT:
            if isinstance(data, bytes) and data == _PING:
                self.from_broker += _PING_ANSWER
            elif data[0] == _SUBSCRIBE:
                with open("/network/commands", "rb") as file:
                    self.from_broker += _SUBSCRIBED + file.read() * (b"/set/" in data)
            elif data[0] == _UNSUBSCRIBE:
                self.from_broker += _UNSUBSCRIBED
            return int(_sent.write(memoryview(data)[:size] if size < len(data) else data))
        self.reply = self.reply or _reply(self.port, bytes(data[:40]).split()[1].decode())
        return size

    def read(self, size: int) -> "bytes | None":
        data, self.from_broker = self.from_broker[:size], self.from_broker[size:]
        return self.reply.read(size) if self.reply else data or None

    def readinto(self, buffer: bytearray, size: int = -1) -> "Any":
        size = len(buffer) if size < 0 else size
        if self.reply:
            return self.reply.readinto(buffer, size)
        data = self.read(size)
        if data:
            buffer[: len(data)] = data
        return data and len(data)

    def readline(self, size: int = -1) -> "Any":
        return self.reply.readline(size)

    def close(self) -> None:
        if self.reply:
            self.reply.close()

    send, recv = write, read


class _Poller:
    unregister = _nothing

    def register(self, stream: _Connection, events: int = _POLLOUT) -> None:
        self._stream, self._events = stream, events

    def poll(self, timeout_ms: int = 0) -> "Any":
        readable = _POLLIN if self._stream.reply or self._stream.from_broker else 0
        if ready := self._events & (readable | _POLLOUT):
            return ((self._stream, ready),)
        time.sleep_ms(timeout_ms)
        return ()

    modify, ipoll = register, poll


class _Part:
    """The radio, which joins at once, or the watchdog."""

    __init__ = active = config = disconnect = feed = _nothing
    _joined = False

    def connect(self, *_: object, **__: object) -> None:
        _Part._joined = True

    def isconnected(self) -> bool:
        return bool(_Part._joined)

    def status(self) -> int:
        return 1010

    def ifconfig(self) -> "tuple[str]":
        return ("192.0.2.2",)


class socket:
    AF_INET, SOCK_STREAM = 2, 1
    socket = _Connection

    @staticmethod
    def getaddrinfo(host: str, port: int, *_: int) -> "Any":
        return [(2, 1, 0, "", (host, port))]


class select:
    POLLIN, POLLOUT, POLLERR, POLLHUP = _POLLIN, _POLLOUT, 8, 16
    poll = _Poller


class network:
    STA_IF = 0
    WLAN = _Part
    country = hostname = _nothing


class machine:
    WDT = _Part

    @staticmethod
    def unique_id() -> bytes:
        return b"serial"

    @staticmethod
    def reset() -> None:
        raise SystemExit("The gateway restarted the board.")


def run(requests: int) -> None:
    """Run main.py until it wants more than so many pages, and print the figures."""
    global _requests_left
    _requests_left = requests
    modules: Any = sys.modules
    modules.update(socket=socket, usocket=socket, select=select, network=network, machine=machine)
    sys.argv.clear()
    sys.path[:] = ["", "/lib"]
    gc.collect()
    own_heap = gc.mem_alloc()
    try:
        if requests:
            with open("/main.py") as main:
                exec(main.read(), {"__name__": "__main__"})
    except _Finished:
        pass
    print(own_heap, _emu.heap_peak(), _emu.exec_used())
