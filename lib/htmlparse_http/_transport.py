"""Do the I/O that an exchange asks for: find the device, connect, send, and read lines.

These generators never wait. They yield, and whoever drives them waits in its own way.
"""

import errno
import socket
import sys

import htmlparse_http

from ._base import HttpError, const, fault
from ._exchange import exchange

if sys.implementation.name == "micropython":
    from select import poll

    Stream = look_up_in_thread = None  # its sockets are streams already
else:
    from ._cpython import Stream, look_up_in_thread, poll  # type: ignore[no-redef]

if False:
    from collections.abc import Generator, Iterator
    from typing import Any

    from ._base import Headers
    from ._connection import Connection
    from ._page import Page

_POLLIN = const(1)
_POLLOUT = const(4)
_POLLERR = const(8)
_POLLHUP = const(16)
_EINPROGRESS_NEWLIB = const(119)
_EWOULDBLOCK_WINDOWS = const(10035)

# Only MicroPython's own binding of lwIP has this function: a Pico's sockets, but not an ESP32's.
_IS_LWIP = hasattr(socket, "print_pcbs")


def open_page(
    page: "Page", method: str, url: str, data: "Any", headers: "Headers | None"
) -> "Iterator[None]":
    """Carry out the exchange, and leave the page at the start of its body."""
    connection = page._connection
    session = connection.session
    steps = exchange(session, page, method, url, data, headers)
    line = None
    while True:
        try:
            wanted = steps.send(line)
        except StopIteration:
            break
        if isinstance(wanted, int):
            connection.tick()
            while (line := connection.transfer(_POLLIN, None, wanted)) is None:
                yield
        else:
            target = wanted[0]
            if target.secure and not session._trust:
                session._trust = htmlparse_http._tls.Trust(session._ssl)
            connection.device = target.authority
            trust = session._trust if target.secure else None
            yield from send(connection, target.host, target.port, trust, wanted[1], page._may_block)
    if page._is_gzip:
        page._inflater = htmlparse_http._gzip.Inflater(connection, page._receive, page._may_block)


def send(
    connection: "Connection", host: str, port: int, trust: "Any", data: bytes, may_block: bool
) -> "Generator[None, None, None]":
    """Send the data over a new socket."""
    connection.hang_up()
    connection.tick()
    try:
        if look_up_in_thread and not may_block:
            addresses = yield from look_up_in_thread(host, port)
        elif _IS_LWIP:
            addresses = htmlparse_http._lwip.look_up(host, port, connection.session.on_wait)
        else:
            addresses = socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)
    except (OSError, ValueError):
        addresses = []
    if not addresses:
        raise HttpError("connect", "Cannot find the address of " + host)
    for address in addresses:
        failure = yield from _connect(connection, address)
        if not failure:
            break
        connection.hang_up()
    if failure:
        raise failure
    # From here on no other address is tried: the device may have acted on what it was sent.
    connection.trust, connection.explain = trust, _explain
    if trust:
        try:
            connection.stream = trust.wrap(connection.stream, host)
        except (OSError, ValueError, MemoryError) as error:
            raise connection.failure(error)
        connection.poller = poll()
    unsent = memoryview(data)
    while unsent:
        if count := connection.transfer(_POLLOUT, unsent):
            unsent = unsent[count:]
            # The errors of `_explain` promise that the device has no request.
            connection.explain = _IS_LWIP and htmlparse_http._lwip.explain
        else:
            yield


def _connect(connection: "Connection", address: "Any") -> "Generator[None, None, HttpError | None]":
    """Give the reason if there is no connection."""
    device = connection.device
    try:
        plain = connection.socket = socket.socket(address[0], socket.SOCK_STREAM)
        plain.setblocking(False)
        plain.connect(address[-1])
    except OSError as error:
        if error.errno not in (errno.EINPROGRESS, _EINPROGRESS_NEWLIB, _EWOULDBLOCK_WINDOWS):
            return _explain(device, error)
    connection.stream = Stream(plain) if Stream else plain
    connection.poller = poll()
    connection.events = _POLLIN | _POLLOUT | _POLLHUP  # an ESP32 reports a failure only if asked
    give_up = connection.tick() + connection.timeout_ms
    while not (flags := connection.wait(0)) or (
        _IS_LWIP and flags == _POLLOUT and htmlparse_http._lwip.is_connecting(plain, address[-1])
    ):
        if connection.tick() >= give_up:
            seconds = connection.timeout_ms / 1000
            return fault(device, "connect", "is unreachable (no answer in %g s)", seconds)
        yield
    if flags & (_POLLERR | _POLLHUP):
        try:
            connection.stream.readinto(bytearray(1), 1)  # raises the reason
            raise OSError(errno.ECONNRESET)
        except OSError as error:
            return _explain(device, error)
    return None


def _explain(device: str, error: Exception) -> HttpError:
    code = getattr(error, "errno", None)
    if code in (errno.ENOMEM, errno.ENOBUFS):
        return fault(device, "memory", "needs a socket, and there is no memory for one")
    if code in (errno.ECONNREFUSED, errno.ECONNRESET):  # lwIP reports a refusal as a reset
        return fault(device, "connect", "refused the connection")
    return fault(device, "connect", "is unreachable (%s)", error)
