"""Boot the whole gateway on the stand-in board, and step it by a clock that skips every sleep.

This is all that the soak needs. A probe's names share the gateway's table, which doubles when it
is full, so the rest is in gateway_probe.py.
"""

import gc
import os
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


def wifi(in_range):
    network.in_range = in_range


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
