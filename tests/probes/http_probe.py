"""Drive a Session. MicroPython and CPython run this same file."""

import errno
import gc
import os
import sys

import htmlparse_http
from htmlparse_http import HttpError


class Awaited:
    """An asyncio Session or page behind the blocking interface, so that one test serves both."""

    loop = None

    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        value = getattr(self.inner, name)
        if name not in ("get", "post", "request", "readinto"):
            return value

        def call(*args):
            result = Awaited.loop.run_until_complete(value(*args))
            return result if name == "readinto" else Awaited(result)

        return call

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


driver = "blocking"


def use_driver(name):
    global driver
    driver = name


def new_session(**options):
    if driver == "blocking":
        return htmlparse_http.Session(**options)
    import asyncio

    from htmlparse_http.aio import Session

    Awaited.loop = Awaited.loop or asyncio.new_event_loop()
    return Awaited(Session(**options))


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
    """Take each step, a URL or the arguments of `post` or `request`. No page is closed here."""
    waits = []
    session = new_session(on_wait=lambda: waits.append(1), **options)
    session.cookies.update(cookies or {})
    before, results = descriptors(), []
    for step in steps:
        try:
            if isinstance(step, str):
                page = session.get(step)
            else:
                page = session.post(*step) if "://" in step[0] else session.request(*step)
            facts = "status url charset content_type sized headers"
            result = {name: getattr(page, name) for name in facts.split()}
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
    session, before = new_session(), descriptors()
    forgotten = session.get(url)
    with session.get(url):
        pass
    assert descriptors() == before
    read(forgotten)


def interrupt(url):
    calls = []

    def on_wait():
        calls.append(1)
        if len(calls) == 20:
            raise OSError("the caller's own")

    session, before = new_session(on_wait=on_wait), descriptors()
    try:
        read(session.get(url))
    finally:
        assert descriptors() == before


class Mock:
    def __init__(self, **attributes):
        for name, value in attributes.items():
            setattr(self, name, value)


class Replaced:
    """Swap names that a module has imported. A mock of `socket` also does all the look-ups."""

    def __init__(self, module, **names):
        __import__(module)
        self.module, self.names = sys.modules[module], names
        if "socket" in names:
            names["look_up_in_thread"] = None

    def __enter__(self, *_):
        for name, value in list(self.names.items()):
            self.names[name] = getattr(self.module, name)
            setattr(self.module, name, value)

    __exit__ = __enter__


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def with_fault(fault, url, **options):
    """Visit with a part of the firmware replaced by one that fails."""
    name, replacement = "socket", Mock(SOCK_STREAM=1, getaddrinfo=failing(OSError(-2)))
    module = "htmlparse_http._transport"
    if fault == "no md5":
        module, name, replacement = "htmlparse_http._digest", "hashlib", Mock()
    elif fault == "no memory for TLS":
        import socket as replacement

        options["ssl"] = Mock(wrap_socket=failing(MemoryError()))
    elif fault != "lookup":
        connect = failing(OSError(getattr(errno, fault), "simulated"))
        dead = Mock(setblocking=bool, connect=connect, close=int)
        replacement.getaddrinfo, replacement.socket = lambda *_: [(2, None)], lambda *_: dead
    with Replaced(module, **{name: replacement}):
        return visit(url, **options)[0]


def with_two_addresses(ports, *step):
    """Visit a name that has an address on loopback for each port."""
    import socket

    found = [socket.getaddrinfo("127.0.0.1", port, 0, socket.SOCK_STREAM)[0] for port in ports]
    mock = Mock(SOCK_STREAM=socket.SOCK_STREAM, socket=socket.socket, getaddrinfo=lambda *_: found)
    with Replaced("htmlparse_http._transport", socket=mock):
        return visit(step)[0]


def send_on_own_stream(port, data, verify=None):
    """What the gateway does for its broker. Give the answer's first line."""
    context = None
    if verify is not None:
        tls = htmlparse_http._tls.tls
        context = tls.SSLContext(tls.PROTOCOL_TLS_CLIENT)
        context.verify_mode = tls.CERT_REQUIRED if verify else tls.CERT_NONE
    before, line = descriptors(), b""
    try:
        opened = htmlparse_http._stream.open_stream("127.0.0.1", port, data, context, int, 5)
        while not line.endswith(b"\n"):
            line += opened[0].readline(99) or b""
        for each in opened[:2]:
            each.close()
        return line
    finally:
        assert descriptors() == before


def gzip_in_a_crowded_heap(url):
    page, buffer, blocks = new_session().get(url), bytearray(256), [None] * 400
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
    session = new_session(auth=("a", "b"), timeout=0.5)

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


def modules_of_a_request(url):
    """What is loaded by the package's own lists, and then after a plain request."""
    session = htmlparse_http.Session()
    for name in htmlparse_http._FOR_PAGE + htmlparse_http._FOR_REQUEST:
        getattr(htmlparse_http, name)
    listed = loaded()
    read(session.get(url))
    return listed, loaded()


def unload_while_waiting(url):
    return read(new_session(on_wait=htmlparse_http.unload).get(url))


def unload_while_reading(url):
    """Two bodies, and how much less heap is held after them than without unload()."""
    session, bodies = new_session(auth=("a", "b")), []
    for _ in range(2):
        page = session.get(url)
        htmlparse_http.unload()
        bodies.append(read(page))
    del page
    unloaded = heap()
    read(session.get(url))
    return bodies, heap() - unloaded
