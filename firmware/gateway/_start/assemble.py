"""Turn the files on a board, or those named on the command line, into a gateway's objects."""

import binascii
import hashlib
import os

from htmlparse_core._buffers import Buffers
from htmlparse_core._limits import Limits

from .. import _overlay
from .._app import Gateway
from .._board import Board
from .._config import passwords
from .._config.files import find, load_json, read_bytes
from .._device.extractors import Extractors
from .._plan import Parts
from .link import link_job

if False:
    from typing import Any

    from .._config.settings import Settings


def from_plan(path: str, header: "Settings", parts: Parts) -> Gateway:
    """`path` is the config's."""
    _overlay.safe_heap = header["board"]["safe_heap"]
    extractors = Extractors(Buffers(Limits(**header["limits"])), parts)
    passwords.put_back(header, load_json(path))
    identity = _overlay.call("gateway._hardware", "unique_id") or _unix_id(path)
    return assemble(header, parts, extractors, binascii.hexlify(identity).decode())


def assemble(header: "Settings", parts: Parts, extractors: Extractors, identity: str) -> Gateway:
    """All that stays on the heap whatever is swapped."""
    for device in header["devices"]:
        for key, (start, stop) in device["stored"].items():
            device[key] = parts.between(start, stop)
    jobs = [link_job(device, extractors, parts) for device in header["devices"]]
    output: "Any"
    if header["mqtt"]:
        link_publisher = _overlay.load("gateway._start.mqtt").link_publisher
        output = link_publisher(header["mqtt"], header["name"] or identity, identity)
        if any(job.actions is not None for job in jobs):
            output.inbox = _overlay.load("gateway._mqtt.inbox").Inbox(output)
    else:
        output = _overlay.load("gateway._console").Console()
    gateway = output.gateway = Gateway(Board(header["board"]), output, jobs)
    on_wait = gateway.on_wait
    for job in jobs:
        job.device.on_wait = on_wait
    _overlay.feed = gateway.board.feed
    return gateway


def _unix_id(path: str) -> bytes:
    """The same at every start, and different for each computer and config."""
    digest = hashlib.sha256((path if path.startswith("/") else os.getcwd() + "/" + path).encode())
    for name in ("machine-id", "hostname"):
        if find(name, ["/etc"]):
            digest.update(read_bytes("/etc/" + name))
    return bytes(digest.digest()[:6])
