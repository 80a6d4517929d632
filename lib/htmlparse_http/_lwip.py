"""Make up for the habits of MicroPython's lwIP sockets, which a Pico has (extmod/modlwip.c)."""

import errno
import socket
import sys

import machine

from ._base import const, fault

if False:
    from collections.abc import Callable
    from typing import Any

    from ._base import HttpError

_FEED_MS = const(100)


def look_up(host: str, port: int, on_wait: "Callable[[], Any] | None") -> "Any":
    """`getaddrinfo` waits 7 s for each of two silent DNS servers, longer than a watchdog can.

    It does run scheduled callbacks meanwhile, so a timer can call `on_wait`.
    """
    timer = None
    if on_wait and host.strip("0123456789."):  # an address needs no look-up
        timer = machine.Timer(-1)
        timer.init(period=_FEED_MS, callback=lambda _: on_wait())
    try:
        return socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)
    finally:
        if timer:
            timer.deinit()


def is_connecting(plain: "Any", address: "Any") -> bool:
    """Before 1.25 a socket polls as writable at once. A second `connect` only reports its state."""
    try:
        plain.connect(address)
    except OSError as error:
        # EBADF: it has failed since it was polled, and the next poll says so.
        return error.errno in (errno.EALREADY, errno.EBADF)
    return False


def explain(device: str, error: Exception) -> "HttpError | None":
    """lwIP frees what is unread as the reset arrives, so no way of reading can save it."""
    code = getattr(error, "errno", None)
    if code == errno.ECONNRESET and sys.implementation.version < (1, 28):
        return fault(
            device,
            "truncated",
            "reset the connection, and this firmware then drops the reply:"
            " update MicroPython to 1.28 or later",
        )
    return None
