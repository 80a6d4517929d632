"""The habits of particular firmware, for a gateway that booting_probe is about to boot."""

import socket
import sys
import time

import booting_probe
import tls

machine, network = booting_probe.machine, booting_probe.network


def set_network(**settings):
    for name, value in settings.items():
        setattr(network, name, value)


class _Context:
    def __init__(self, protocol):
        self._real = tls.SSLContext(protocol)
        self._real.verify_mode = tls.CERT_NONE
        self.wrap_socket = self._real.wrap_socket

    def load_cert_chain(self, certificate, key):
        self._real.load_cert_chain(certificate, key + b"\0")


class _Tls:
    PROTOCOL_TLS_CLIENT, CERT_NONE = tls.PROTOCOL_TLS_CLIENT, tls.CERT_NONE
    SSLContext = _Context


def read_keys_as_1_23():
    """It gives mbed TLS a key with the zero that ends every string, as only PEM should have."""
    sys.modules["tls"] = _Tls


class _Timer:
    running = []

    def __init__(self, _):
        pass

    def init(self, period, callback):
        self.period, self.callback = period, callback
        _Timer.running.append(self)

    def deinit(self):
        _Timer.running.remove(self)


class _SlowLookUps:
    """A Pico's `socket`, whose first DNS server is silent. No look-up leaves this process."""

    print_pcbs = None
    socket, SOCK_STREAM = socket.socket, socket.SOCK_STREAM
    asked = []

    @staticmethod
    def getaddrinfo(host, port, *options):
        if host.strip("0123456789."):
            _SlowLookUps.asked.append(host)
            for elapsed in range(100, 9001, 100):  # it runs scheduled callbacks as it waits
                machine.watchdog._fed = time.ticks_add(machine.watchdog._fed, -100)
                for timer in _Timer.running:
                    if not elapsed % timer.period:
                        timer.callback(timer)
        if port == 123:
            return [(2, 1, 0, "", ("127.0.0.1", port))]
        return socket.getaddrinfo("127.0.0.1", port, *options)


def slow_down_look_ups():
    machine.Timer = _Timer
    sys.modules["socket"] = _SlowLookUps


def join_with_no_date():
    """Gives the names that were looked up."""

    class Clock:
        """Stands in for both `time` and `ntptime`."""

        gmtime = staticmethod(lambda: (2021, 1, 1))
        settime = staticmethod(lambda: _SlowLookUps.getaddrinfo(Clock.host, 123))

    hardware = sys.modules["gateway._overlay"].load("gateway._hardware")
    hardware.time = sys.modules["ntptime"] = Clock
    assert booting_probe.gateway.board.online()
    machine.watchdog.feed()
    return _SlowLookUps.asked
