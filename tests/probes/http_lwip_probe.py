"""A Session over a model of a Pico's sockets, after MicroPython's extmod/modlwip.c.

It stands in for whole modules, so it needs a fresh process.
"""

import errno
import sys
import time

_NEW, _CONNECTING, _CONNECTED, _PEER_CLOSED, _RESET, _ABORTED = range(6)
_POLLIN, _POLLOUT, _POLLERR, _POLLHUP = 1, 4, 8, 16
_EISCONN = 106
_REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
_ROUND_TRIP_MS = 30


class Namespace:
    def __init__(self, **attributes):
        for name, value in attributes.items():
            setattr(self, name, value)


class Socket:
    version = device = None
    written = []  # by each socket

    def __init__(self, *_):
        self.state, self.incoming, self.since = _NEW, b"", 0
        self.request = bytearray()
        Socket.written.append(self.request)

    def advance(self):
        """What the network does in the background."""
        if time.ticks_diff(time.ticks_ms(), self.since) < _ROUND_TRIP_MS:
            return
        if self.state == _CONNECTING:
            outcomes = {
                "refuses": _RESET,
                "is absent": _CONNECTING,
                "is given up": _ABORTED,
                "hangs up": _PEER_CLOSED,
            }
            self.state = outcomes.get(self.device, _CONNECTED)
        if self.state == _CONNECTED and self.request.endswith(b"\r\n\r\n"):
            self.state = _RESET if self.device == "answers and resets" else _PEER_CLOSED
            if self.state == _PEER_CLOSED or self.version >= (1, 28):
                self.incoming = _REPLY

    def raise_any_error(self):
        if self.state >= _RESET:
            raise OSError(errno.ECONNRESET if self.state == _RESET else errno.ECONNABORTED)

    def connect(self, _):
        self.advance()
        if self.state >= _RESET:
            raise OSError(errno.EBADF)
        if self.state != _NEW:
            raise OSError(_EISCONN if self.state == _CONNECTED else errno.EALREADY)
        self.state, self.since = _CONNECTING, time.ticks_ms()
        raise OSError(errno.EINPROGRESS)

    def write(self, data):
        self.advance()
        self.raise_any_error()
        if self.device == "resets during the request":
            data, self.state = data[:20], _RESET
        self.request.extend(data)  # even while connecting
        return len(data)

    def read(self, size):
        self.advance()
        data, self.incoming = self.incoming[:size], self.incoming[size:]
        if not data:
            self.raise_any_error()
        return data if data or self.state == _PEER_CLOSED else None

    def readline(self, size):
        return self.read(min(size, self.incoming.find(b"\n") + 1 or 1))

    def readinto(self, buffer, size):
        data = self.read(size)
        if data is None:
            return None
        buffer[: len(data)] = data
        return len(data)

    def poll(self, events):
        self.advance()
        if self.state == _CONNECTING and self.version >= (1, 25):
            return 0
        if self.state == _RESET:
            return events & _POLLOUT | _POLLHUP
        if self.state == _ABORTED:
            return _POLLERR
        return events & (_POLLOUT | (_POLLIN if self.state == _PEER_CLOSED else 0))

    def close(self, *_):
        pass

    setblocking = close


class Poll:
    def register(self, socket, events):
        self.socket, self.events = socket, events

    def ipoll(self, milliseconds):
        for _ in range(milliseconds + 1):
            if flags := self.socket.poll(self.events):
                return [(self.socket, flags)]
            time.sleep_ms(1)
        return []


class Timer:
    running = []

    def __init__(self, _):
        pass

    def init(self, period, callback):
        self.period, self.callback = period, callback
        Timer.running.append(self)

    def deinit(self):
        Timer.running.remove(self)


def visit(driver, version, device, url="http://192.0.2.7/"):
    """Give the result, the requests sent, and the longest that DNS went without `on_wait`."""
    import asyncio  # noqa: F401 (it must have the real `select`)

    unfed = [0]

    def getaddrinfo(host, port, *_):
        if device == "has no DNS":
            for millisecond in range(1, 14_001):  # it runs scheduled callbacks as it waits
                unfed[-1] += 1
                for timer in Timer.running:
                    if not millisecond % timer.period:
                        timer.callback(timer)
            raise OSError(-2)
        return [(2, 1, 0, "", (host, port)), (2, 1, 0, "", ("192.0.2.8", port))]

    Socket.version, Socket.device = version, device
    sys.modules["select"] = Namespace(poll=Poll)
    sys.modules["machine"] = Namespace(Timer=Timer)
    sys.modules["socket"] = Namespace(
        SOCK_STREAM=1, socket=Socket, getaddrinfo=getaddrinfo, print_pcbs=None
    )
    import http_probe
    from htmlparse_http import HttpError, _lwip

    _lwip.sys = Namespace(implementation=Namespace(version=version + (0, "")))
    http_probe.use_driver(driver)
    session = http_probe.new_session(timeout=0.2, on_wait=lambda: unfed[-1] and unfed.append(0))
    try:
        result = "page", http_probe.read(session.get(url)).decode()
    except HttpError as error:
        result = error.kind, str(error)
    assert not Timer.running
    return result, len([request for request in Socket.written if request]), max(unfed)
