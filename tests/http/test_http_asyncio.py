"""What only the asyncio Session does. The other files here test both Sessions alike."""

import gzip
import random
import subprocess
import threading
import zlib

import pytest
from http_devices import HOLD, Device, chunked, reply
from runtimes import ROOT, Raised

PAGE = random.Random(1).randbytes(3000).hex().encode()
GZIP = b"Content-Encoding: gzip"
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n"


def flushed_at_every_byte(data):
    packer = zlib.compressobj(wbits=31)
    pieces = [packer.compress(bytes([byte])) + packer.flush(zlib.Z_SYNC_FLUSH) for byte in data]
    return b"".join(pieces) + packer.flush()


@pytest.mark.parametrize(
    "answer",
    [
        reply(body=PAGE),
        CHUNKED + b"\r\n" + chunked(PAGE, 700),
        reply(200, GZIP, body=gzip.compress(PAGE)),
        CHUNKED + GZIP + b"\r\n\r\n" + chunked(gzip.compress(PAGE), 700),
        reply(200, GZIP, body=flushed_at_every_byte(PAGE)),
    ],
    ids=["length", "chunks", "gzip", "chunked gzip", "flushed gzip"],
)
def test_a_dripping_reply_leaves_other_tasks_running(runtime, answer):
    """Each drip waits for a request from another task, so a read that blocks times out."""
    heard = threading.Event()

    def drip(_):
        cuts = [0, 9, *range(100, len(answer), len(answer) // 7), len(answer)]
        for start, end in zip(cuts, cuts[1:], strict=False):
            for _ in range(2):  # the first may have been on its way
                heard.clear()
                heard.wait(10)
            yield answer[start:end]

    with Device(drip) as device, Device(lambda _: heard.set() or reply()) as other:
        assert runtime.call("http_asyncio_probe.beside_another_task", device.url, other.url) == PAGE


def test_a_quick_reply_leaves_other_tasks_running(runtime):
    with Device(reply(body=PAGE)) as device:
        turns = runtime.call("http_asyncio_probe.turns_of_another_task", device.url)
    assert turns >= len(PAGE) // 256


def test_gzip_that_stays_empty_is_refused_rather_than_waited_for(runtime):
    empty_blocks = gzip.compress(b"")[:10] + b"\0\0\0\xff\xff" * 1000
    with Device([CHUNKED[:17] + GZIP + b"\r\n\r\n" + empty_blocks, HOLD]) as device:
        with pytest.raises(Raised, match="empty gzip data"):
            runtime.call("http_asyncio_probe.share_a_session", device.url)


@pytest.mark.parametrize(
    "start", [b"", reply()[:-1], reply(200, GZIP, body=gzip.compress(PAGE))[:2500]]
)
def test_cancelling_closes_the_socket(runtime, start):
    with Device([start, HOLD], reply()) as device:
        assert runtime.call("http_asyncio_probe.cancel", device.url) == (1, 0, b"ok")


def test_tasks_that_share_a_session_take_turns(runtime):
    def echo(request):
        answer = reply(body=request.path.encode())
        return [0.03, answer[:-1], 0.03, answer[-1:]]

    with Device(echo) as device:
        urls = [f"{device.url}/{name}" for name in "abc"]
        assert runtime.call("http_asyncio_probe.share_a_session", *urls) == [b"/a", b"/b", b"/c"]


def test_a_request_waits_for_all_of_another_tasks_aread(runtime):
    with Device(reply(body=b" " * 1500 + b"<p>1</p>")) as device:
        values = runtime.call("http_asyncio_probe.extract_while_others_wait", device.url, 2)
    assert values == [{"v": "1"}] * 2


def test_aread_says_that_a_blocking_page_is_the_wrong_kind(runtime):
    with Device(reply()) as device, pytest.raises(Raised, match="page of the asyncio Session"):
        runtime.call("http_asyncio_probe.aread_a_blocking_page", device.url)


def test_the_example_in_the_docs(runtime):
    docs = (ROOT / "docs/http.md").read_text(encoding="utf-8")
    example = docs.partition("## asyncio")[2].split("```")[1].removeprefix("python")
    with Device([0.05, reply(body=b"<title>Inverter</title>")]) as device:
        command = [*runtime.command, "-c", example.replace("http://192.0.2.7", device.url)]
        assert "192.0.2" not in command[-1]
        printed = subprocess.run(command, env=runtime.env, capture_output=True, text=True).stdout
    assert printed.startswith("still running\n") and printed.endswith("{'model': 'Inverter'}\n")
