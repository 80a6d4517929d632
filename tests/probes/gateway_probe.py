"""Boot the whole gateway on the stand-in board, and step it by a clock that skips every sleep."""

import gc
import os
import struct
import sys
import time

import micropython

sys.path.insert(0, __file__.rsplit("/", 2)[0] + "/standins")
import machine  # noqa: E402
import network  # noqa: E402

# Each module's path stays on the heap: make it about as short as on a board.
_firmware = [folder for folder in sys.path if folder.endswith("/firmware")][0]
os.chdir(_firmware)
sys.path.insert(sys.path.index(_firmware) - 1, "../lib")
sys.path[sys.path.index(_firmware)] = ""

gateway = None
logged = []
_keep_log = True
_pins = None
_faults = 0


class _Time:
    """Stands in for `time` during start-up, to skip the wait for Ctrl-C."""

    gmtime, ticks_ms, ticks_diff = time.gmtime, time.ticks_ms, time.ticks_diff
    sleep_ms = time.sleep_ms
    sleep = id


def heap():
    gc.collect()
    return gc.mem_alloc()


def whole_heap():
    gc.collect()
    return gc.mem_alloc() + gc.mem_free()


def own_faults():
    """How often the gateway has failed or run out of memory, other than by run_out_of_memory()."""
    return _faults


def _counting(count_fault):
    def counted(lacks_memory):
        global _faults
        _faults += 1
        return count_fault(lacks_memory)

    return counted


def _log(subject, sentence):
    global _faults
    if subject == "MQTT" and "emory" in sentence:
        _faults += 1
    if _keep_log:
        logged.append("%s: %s" % (subject, sentence))


def print_names():
    micropython.qstr_info()


def become_board(folder):
    """Before `boot`. The folder has `lib` and `gateway`, and a board has no arguments."""
    os.chdir(folder)
    sys.path[sys.path.index("../lib")] = "lib"
    sys.argv.clear()
    machine.soft_reset = lambda: logged.append("restart")


def swapped():
    return list(sys.modules["gateway._overlay"].swapped)


def boot(arguments, keep_log=True):
    """Gives the reason, if the gateway did not start."""
    global gateway, _keep_log, _real_log
    from gateway import _overlay, _system

    _real_log, _system.log = _system.log, _log
    sys.modules["time"] = _Time
    gateway = _overlay.start(arguments)
    del sys.modules["time"]
    if not gateway:
        return "\n".join(logged)
    _keep_log = keep_log
    gateway._count_fault = _counting(gateway._count_fault)
    _overlay.call("gateway._hardware", "start", gateway.board)


def busiest_heap(polls):
    """The most in use whenever the watchdog is fed, as it is at each read and each write."""
    most = [0]

    def feed():
        most[0] = max(most[0], heap())

    machine.watchdog.feed = feed
    run(polls=polls)
    return most[0]


def run(seconds=0, polls=0, settle=True):
    """Step until that much time has gone by and that many polls have been made."""
    from gateway import _system

    until, enough = _system.now() + seconds * 1000, gateway.polls + polls
    give_up = until + 4 * 3600 * 1000
    while _system.now() < until or gateway.polls < enough:
        if _system.now() > give_up:
            raise RuntimeError("the gateway no longer polls")
        slept = gateway.step()
        _system._elapsed += slept
        if machine.watchdog:
            machine.watchdog._fed = time.ticks_ms()  # the test's own pauses are not the gateway's
    if settle and getattr(gateway.output, "connected", False):
        _settle(gateway.output)
    return gateway.polls


def _settle(publisher):
    """Wait until the broker and the gateway have each had all that the other sent.

    A ping cannot tell, since its answer looks like that of an earlier one.
    """
    try:
        publisher.ping()
        publisher.write(b"\xa2\x05\0\x09\0\x01x")  # UNSUBSCRIBE from a topic that it never had
        is_answered = False
        while not is_answered:
            publisher.wait(1)
            for kind, body in publisher.read():
                publisher.receive(kind, body)
                is_answered |= kind == 0xB0
    except Exception as error:
        publisher.close(error)


def skip(seconds):
    sys.modules["gateway._system"]._elapsed += seconds * 1000


def commands_waiting():
    return len(gateway.output.inbox.waiting)


def seconds_to_polls():
    now = sys.modules["gateway._system"].now()
    return [(job.due - now) / 1000 for job in gateway.jobs]


def take_log():
    lines = logged[:]
    logged.clear()
    return lines


def wifi(in_range):
    network.in_range = in_range


def join_with_no_date():
    """Gives the servers that a board which has just woken asks for the date."""
    asked = []

    class Clock:
        """Stands in for both `time` and `ntptime`."""

        gmtime = staticmethod(lambda: (2021, 1, 1))
        settime = staticmethod(lambda: asked.append(Clock.host))

    sys.modules["time"] = sys.modules["ntptime"] = Clock
    try:
        assert gateway.board.online()
    finally:
        del sys.modules["time"]
    return asked


def hardware():
    watchdog = machine.watchdog
    return {
        "watchdog": watchdog and watchdog.timeout,
        "longest_gap": watchdog and watchdog.longest_gap,
        "resets": machine.resets,
        "joins": network.joins,
        "radio_restarts": network.radio_restarts,
        "settings": network.settings,
        "modules_at_start": network.modules_at_start,
    }


def modules():
    return {name: getattr(module, "__file__", "") for name, module in sys.modules.items()}


def addresses():
    return {name: id(module) for name, module in sys.modules.items()}


def set_patience(index, timeout, deadline):
    device = gateway.jobs[index].device
    device.session.timeout, device._deadline_ms = timeout, int(deadline * 1000)


def run_out_of_memory(polls):
    """Make that many polls of the first device raise MemoryError from deep inside."""
    session = gateway.jobs[0].device.session
    waiting, left = session.on_wait, [polls]

    def on_wait():
        global _faults
        _faults -= 1
        left[0] -= 1
        if left[0] <= 0:
            session.on_wait = waiting
        bytearray(1 << 29)

    session.on_wait = on_wait


def fill_heap_for_a_while(seconds):
    """Step with next to no free heap, so that MemoryError strikes wherever it likes."""
    ballast = None
    reserve = bytearray(1500)
    try:
        while True:
            ballast = (ballast, bytes(200))
    except MemoryError:
        del reserve
    run(seconds, settle=False)


def poll_with_only(index, free):
    """Poll that device with the rest of the heap filled."""
    gateway.jobs[index].due = -1
    gateway._rest_ms = 0
    gc.collect()
    room = ballast = None
    try:
        for size in [1000] * (free // 1024) + [free % 1024]:
            room = room, bytes(size)
        while True:
            ballast = (ballast,)
    except MemoryError:  # before any ballast, if less than `free` is free
        del room
    try:
        gateway.step()
    finally:
        ballast = None


def step_with_a_locked_heap(steps):
    """Every allocation fails. The gateway's own log is used. Gives how many faults it counted."""
    sys.modules["gateway._app"].log = _real_log
    gateway.jobs[0].due = 0
    step = gateway.step
    micropython.heap_lock()
    try:
        while steps:
            steps -= 1
            step()
    finally:
        micropython.heap_unlock()
    return gateway._faults


def fragment_heap(largest):
    """Leave no free block above `largest` bytes. Gives whether a larger one is now refused."""
    global _pins
    _pins = [None] * 1024
    stride = largest // (8 * struct.calcsize("P"))
    cells = None
    gc.collect()
    try:
        while True:
            cells = [cells]  # two blocks of four words
    except MemoryError:
        pass
    # Keep one cell in each stretch of that size.
    count = 0
    while cells:
        cell = cells
        cells, cell[0] = cell[0], None
        if count % stride == 0:
            _pins[count // stride] = cell
        count += 1
    try:
        bytearray(largest + 1)
    except MemoryError:
        return True
    return False
