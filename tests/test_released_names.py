"""A build numbers many names. Those that the first release's manual gives must keep theirs."""

from gateway_support import BOARDS
from standin_devices import Device


def test_fields(compiled):
    values = {"a": "Log"}
    found = compiled.call("released_probe.fields", str(BOARDS / "unix.json"))
    assert found == [True, values, values, {}, values, 1024]


def test_parser(compiled):
    assert compiled.call("released_probe.parser") == [
        b"/log",
        1,
        [(b"href", b"/log")],
        3,
        0,
        13,
        False,
    ]


def test_urls(compiled):
    parts = "http", "u", "p", "h", 81, "/a", "q", "f"
    assert compiled.call("released_probe.urls") == [parts, "http://h/a/c", "a=b+c", "a/%20b", b"A"]


def test_session(compiled):
    with Device() as device:
        url = device.url + "/"
        found = compiled.call("released_probe.session", url)
    assert found == [200, url, "text/html", None, 1, "status", 404, {}]


def test_a_hooks_arithmetic(compiled):
    assert compiled.call("released_probe.arithmetic") == ("3.50", 3.5, None)
