"""Look into a booted gateway, and put it in tight spots."""

import gc
import struct
import sys

import booting_probe as booted
import micropython
from booting_probe import *  # noqa: F403
from booting_probe import heap, logged, machine, run

_pins = None


def swapped():
    return list(sys.modules["gateway._overlay"].swapped)


def busiest_heap(polls):
    """The most in use whenever the watchdog is fed, as it is at each read and each write."""
    most = [0]

    def feed():
        most[0] = max(most[0], heap())

    machine.watchdog.feed = feed
    run(polls=polls)
    return most[0]


def commands_waiting():
    return len(booted.gateway.output.inbox.waiting)


def seconds_to_polls():
    now = sys.modules["gateway._system"].now()
    return [(job.due - now) / 1000 for job in booted.gateway.jobs]


def take_log():
    lines = logged[:]
    logged.clear()
    return lines


def join_with_no_date():
    """Gives the servers that a board which has just woken asks for the date."""
    asked = []

    class Clock:
        """Stands in for both `time` and `ntptime`."""

        gmtime = staticmethod(lambda: (2021, 1, 1))
        settime = staticmethod(lambda: asked.append(Clock.host))

    sys.modules["time"] = sys.modules["ntptime"] = Clock
    try:
        assert booted.gateway.board.online()
    finally:
        del sys.modules["time"]
    return asked


def modules():
    return {name: getattr(module, "__file__", "") for name, module in sys.modules.items()}


def addresses():
    return {name: id(module) for name, module in sys.modules.items()}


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
    booted.gateway.jobs[index].due = -1
    booted.gateway._rest_ms = 0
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
        booted.gateway.step()
    finally:
        ballast = None


def step_with_a_locked_heap(steps):
    """Every allocation fails. The gateway's own log is used. Gives how many faults it counted."""
    sys.modules["gateway._app"].log = booted._real_log
    booted.gateway.jobs[0].due = 0
    step = booted.gateway.step
    micropython.heap_lock()
    try:
        while steps:
            steps -= 1
            step()
    finally:
        micropython.heap_unlock()
    return booted.gateway._faults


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
