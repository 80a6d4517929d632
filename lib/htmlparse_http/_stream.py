"""Connect for another protocol than HTTP, with the same care for time limits and the watchdog."""

import htmlparse_http

from ._base import BaseSession

if False:
    from collections.abc import Callable
    from typing import Any


def open_stream(
    host: str,
    port: int,
    first_bytes: bytes,
    context: "Any",
    on_wait: "Callable[[], object]",
    timeout: float,
) -> "tuple[Any, Any, Any]":
    """Connect and send `first_bytes`. Give the non-blocking stream, its socket and its poller.

    With a TLS context the handshake is made, which MicroPython finishes only within a write.
    """
    connection = htmlparse_http._page.Connection(BaseSession(timeout=timeout, on_wait=on_wait))
    connection.device = host
    BaseSession._requests += 1
    try:
        trust = context and htmlparse_http._tls.Trust(context)
        for _ in htmlparse_http._transport.send(connection, host, port, trust, first_bytes, True):
            connection.wait()
    except BaseException:
        connection.close()
        raise
    finally:
        BaseSession._requests -= 1
    return connection.stream, connection.socket, connection.poller
