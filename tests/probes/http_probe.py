"""Drive a Session. MicroPython and CPython run this same file."""

import errno
import gc
import os
import sys

import htmlparse_http
from htmlparse_http import HttpError


def descriptors():
    return len(os.listdir("/proc/self/fd"))


def read(page, size=256):
    body, buffer = bytearray(), bytearray(size)
    while True:
        count = page.readinto(buffer)
        if not count:
            return bytes(body)
        body.extend(buffer[:count])


def visit(*steps, cookies=None, **options):
    """Take each step, a URL or (URL, data), on one session. No page is closed from here."""
    waits = []
    session = htmlparse_http.Session(on_wait=lambda: waits.append(1), **options)
    session.cookies.update(cookies or {})
    before, results = descriptors(), []
    for step in steps:
        try:
            page = session.get(step) if isinstance(step, str) else session.post(*step)
            result = {n: getattr(page, n) for n in ("status", "url", "charset", "content_type")}
            result.update(body=read(page), kind=None)
        except HttpError as error:
            result = {"kind": error.kind, "message": str(error), "status": error.status}
        assert descriptors() == before, "a socket was left open"
        result.update(cookies=dict(session.cookies.items()), waits=len(waits))
        results.append(result)
    return results


def helper(name, *args):
    result = getattr(htmlparse_http, name)(*args)
    if name != "split_url":
        return result
    parts = "scheme user password host port path query fragment"
    return tuple(getattr(result, part) for part in parts.split())


def loaded():
    return [name.split(".")[1] for name in sys.modules if name.startswith("htmlparse_http.")]


def forget_a_page(url):
    session, before = htmlparse_http.Session(), descriptors()
    forgotten = session.get(url)
    with session.get(url):
        pass
    assert descriptors() == before
    read(forgotten)


def interrupt(url):
    calls = []

    def on_wait():
        calls.append(1)
        if len(calls) == 6:
            raise OSError("the caller's own")

    before = descriptors()
    try:
        read(htmlparse_http.Session(on_wait=on_wait).get(url))
    finally:
        assert descriptors() == before


class Mock:
    def __init__(self, **attributes):
        for name, value in attributes.items():
            setattr(self, name, value)


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def with_fault(fault, url, **options):
    """Visit with a part of the firmware replaced by one that fails."""
    name, replacement = "socket", Mock(SOCK_STREAM=1, getaddrinfo=failing(OSError(-2)))
    module = "htmlparse_http._connection"
    if fault == "no md5":
        module, name, replacement = "htmlparse_http._digest", "hashlib", Mock()
    elif fault == "no memory for TLS":
        import socket as replacement

        options["ssl"] = Mock(wrap_socket=failing(MemoryError()))
    elif fault != "lookup":
        connect = failing(OSError(getattr(errno, fault), "simulated"))
        dead = Mock(setblocking=bool, connect=connect, close=int)
        replacement.getaddrinfo, replacement.socket = lambda *_: [(2, None)], lambda *_: dead
    __import__(module)
    original = getattr(sys.modules[module], name)
    setattr(sys.modules[module], name, replacement)
    try:
        return visit(url, **options)[0]
    finally:
        setattr(sys.modules[module], name, original)


def gzip_in_a_crowded_heap(url):
    page, buffer, blocks = htmlparse_http.Session().get(url), bytearray(256), [None] * 400
    try:
        for index in range(400):
            blocks[index] = bytearray(4096)
    except MemoryError:
        for index in range(0, 400, 2):
            blocks[index] = None
    page.readinto(buffer)


def allocated_by_reading(url):
    """The body's length, and the bytes allocated while it was read."""
    page, buffer = htmlparse_http.Session().get(url), bytearray(256)
    total, count = 0, 1
    gc.collect()
    gc.disable()
    before = gc.mem_alloc()
    while count:
        count = page.readinto(buffer)
        total += count
    allocated = gc.mem_alloc() - before
    gc.enable()
    return total, allocated


def heap():
    gc.collect()
    return gc.mem_alloc()


def soak(urls, rounds):
    """The failures in that many rounds, and the growth of the heap and the descriptors."""
    session = htmlparse_http.Session(auth=("a", "b"), timeout=0.5)

    def poll():
        failures = 0
        for url in urls:
            try:
                read(session.get(url))
            except HttpError:
                failures += 1
        return failures

    poll()
    poll()
    opened, before = descriptors(), heap()
    failures = sum(poll() for _ in range(rounds))
    return failures, heap() - before, descriptors() - opened


def resident(url):
    before = heap()
    session = htmlparse_http.Session(auth=("a", "b"))
    read(session.get(url))
    read(session.get(url))
    return heap() - before


def unload_while_reading(url):
    """Two bodies, and how much less heap is held after them than without unload()."""
    session, bodies = htmlparse_http.Session(auth=("a", "b")), []
    for _ in range(2):
        page = session.get(url)
        htmlparse_http.unload()
        bodies.append(read(page))
    del page
    unloaded = heap()
    read(session.get(url))
    return bodies, heap() - unloaded
