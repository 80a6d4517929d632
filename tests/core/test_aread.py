"""aread() reads a page or stream under asyncio."""

import socket
import threading

import pytest
import runtimes

FIELDS = {"v": "p"}


@pytest.fixture(scope="module", params=["cpython", "micropython"])
def runtime(request):
    """The emulated processors have no asyncio."""
    with runtimes.start(request.param) as started:
        yield started


def test_it_stops_when_the_fields_are_settled_and_closes_the_page(runtime):
    result = runtime.call("aread_probe.page", [b"<p>1", b"2</p>", b"<p>3"], FIELDS)
    assert result[:3] == ({"v": "12"}, True, 1)


def test_other_tasks_run_though_the_page_never_waits(runtime):
    *_, turns = runtime.call("aread_probe.page", [b"<br>"] * 50, FIELDS)
    assert turns >= 50


@pytest.mark.parametrize(
    ("body", "headers", "expected"),
    [
        (b"<p>\xe9", {"charset": "latin1"}, "é"),
        (b"<r><p/>1</r>", {"content_type": "text/xml"}, ""),
        (b"<b>x</b><p>1", {}, "1"),
        (b"<b>x</b><p>1", {"sized": False}, None),
    ],
)
def test_what_the_page_says_of_itself_counts(runtime, body, headers, expected):
    assert runtime.call("aread_probe.page", [body], FIELDS, **headers)[0] == {"v": expected}


def test_a_page_that_fails_is_closed(runtime):
    assert runtime.call("aread_probe.page", [b"<p>1", 104], FIELDS)[:2] == ("SourceError", True)


def test_so_is_one_whose_task_is_cancelled(runtime):
    result = runtime.call("aread_probe.page", [b"<br>"] * 50, FIELDS, cancel_at=5)
    assert result[:2] == ("CancelledError", True)


def test_a_stream(runtime):
    def serve():
        for _ in range(2):
            with server.accept()[0] as connection:
                connection.sendall(b"<h1>" + b"x" * 1000 + b"</h1><p>12")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        fields = {"heading": "h1", "cut": "p"}
        values, names = runtime.call("aread_probe.stream", server.getsockname()[1], fields)
    assert values == {"heading": "x" * 1000, "cut": None}
    assert names == [b"html", b"head", b"body", b"h1", b"p"]


@pytest.mark.parametrize(
    ("sharing", "first"),
    [("nothing", {"v": "111"}), ("buffers", "HtmlParseError"), ("extractor", "HtmlParseError")],
)
def test_pages_that_are_read_at_once_never_mix(runtime, sharing, first):
    assert list(runtime.call("aread_probe.at_once", sharing)) == [first, {"v": "222"}]


def test_bytes_are_refused(runtime):
    assert runtime.call("aread_probe.of_bytes") == "TypeError"


def test_its_code_is_not_loaded_by_read():
    with runtimes.start("micropython") as fresh:
        assert fresh.call("aread_probe.is_loaded_by_read") is False
