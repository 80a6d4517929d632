"""Each kind of source, read by extract() or by a Parser."""

import gc
import io
import os
import socket

from htmlparse_mp import Limits, Parser, extract


class ResponseBefore129:
    """What `requests` gave up to 1.28: `raw` is the socket, whatever the headers say."""

    def __init__(self, url):
        host, port = url.split("/")[2].split(":")
        self._socket = socket.socket()
        self._socket.settimeout(5)
        self._socket.connect(socket.getaddrinfo(host, int(port))[0][-1])
        self._socket.send(b"GET / HTTP/1.0\r\n\r\n")
        self.raw = self._socket if hasattr(self._socket, "read") else self._socket.makefile("rb")
        self.status_code = int(self.raw.readline().split()[1])
        self.headers = {}
        while line := self.raw.readline().decode().strip():
            name, value = line.split(":", 1)
            self.headers[name] = value.strip()

    @property
    def content(self):
        if self.raw:
            self._cached = self.raw.read()
            self.close()
        return self._cached

    def close(self):
        if self.raw:
            self.raw.close()
            self._socket.close()
            self.raw = None


def _get(client, url):
    if client == "requests":
        return __import__("requests").get(url, timeout=5, stream=True)
    if client == "session":
        return __import__("htmlparse_http").Session(timeout=5).get(url)
    return ResponseBefore129(url)


def _is_open(descriptor):
    try:
        os.stat("/dev/fd/%d" % descriptor)
    except OSError:
        return False
    return True


def _descriptors():
    return [number for number in range(64) if _is_open(number)]


def _read(source, fields, **options):
    """The values, or without `fields` the text that a Parser hears."""
    if fields is not None:
        return extract(source, fields, **options)
    pieces = []
    Parser(on_text=lambda data: pieces.append(bytes(data)), **options).read(source)
    return b"".join(pieces)


def fetched(client, url, fields, read_first=False, callback_raises=False):
    """Whatever comes of it, no socket may stay open."""
    gc.collect()
    before = _descriptors()
    response = _get(client, url)
    assert _descriptors() != before
    if read_first:
        assert response.content
    try:
        return _read(response, fields, **{"on_field": lambda *_: 1 / 0} if callback_raises else {})
    finally:
        # CPython's requests keeps a connection that it has read to the end, for the next request.
        is_pooled = hasattr(response, "iter_content") and response.raw.closed
        assert is_pooled or _descriptors() == before, "the response was left open"


def from_memory(kind, page, fields):
    kinds = {"bytes": bytes, "bytearray": bytearray, "memoryview": memoryview, "file": io.BytesIO}
    return _read(kinds[kind](page), fields)


def from_file(path, mode, fields):
    """The values, and how many bytes the file's owner can still read."""
    with open(path, mode) as file:
        return _read(file, fields), len(file.read())


def given(source, fields):
    return _read(source, fields)


class _Stream:
    """Gives its steps in turn: bytes, an error's number, or None as if it would block."""

    def __init__(self, steps):
        self.steps = list(steps)
        self.buffers = []

    def readinto(self, buffer):
        self.buffers.append(buffer)
        step = self.steps.pop(0) if self.steps else b""
        if isinstance(step, int):
            raise OSError(step)
        if step is not None:
            buffer[: len(step)] = step
            return len(step)


def from_steps(steps, fields, chunk=256):
    """The outcome, how many steps were left, and the length of each buffer that was offered."""
    stream = _Stream(steps)
    outcome = _read(stream, fields, limits=Limits(chunk=chunk))
    buffers = {id(buffer): len(buffer) for buffer in stream.buffers}
    return outcome, len(stream.steps), list(buffers.values())


def stopped(steps):
    """How many steps are left by a Parser that stops at the first text."""
    stream = _Stream(steps)
    parser = Parser(on_text=lambda data: parser.stop())
    parser.read(stream)
    return len(stream.steps)
