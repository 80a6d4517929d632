"""Bytes, streams and responses as sources. The probe checks that each response gets closed."""

import gzip

import pytest
from http_devices import HOLD, RESET, Device, chunked, reply
from runtimes import Raised

FILLER = b"<i></i>" * 100
PAGE = b"<title>a</title>" + FILLER + b"<p>219</p>"
EARLY, BOTH = {"title": "title"}, {"title": "title", "p": "p"}
VALUES = {"title": "a", "p": "219"}
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"


@pytest.mark.parametrize("kind", ["bytes", "bytearray", "memoryview", "file"])
def test_page_in_memory(runtime, kind):
    assert runtime.call("source_probe.from_memory", kind, PAGE, BOTH) == VALUES
    assert runtime.call("source_probe.from_memory", kind, PAGE, None) == b"a219"
    assert runtime.call("source_probe.from_memory", kind, b"", None) == b""


def test_a_file_is_left_open_where_reading_stopped(runtime, tmp_path):
    path = tmp_path / "page.html"
    path.write_bytes(PAGE)
    read = runtime.call("source_probe.from_file", str(path), "rb", EARLY)
    assert read == ({"title": "a"}, len(PAGE) - 256)


@pytest.mark.parametrize("source", ["<p>a", "http://device.invalid/", None, 7, [b"<p>a"]], ids=str)
@pytest.mark.parametrize("fields", [BOTH, None], ids=["extract", "Parser"])
def test_what_is_no_source_is_refused(runtime, source, fields):
    with pytest.raises(Raised, match="TypeError.*bytes"):
        runtime.call("source_probe.given", source, fields)


def test_short_reads_go_through_one_buffer(runtime):
    steps = [b"<tit", b"le>a</title", b">", b"<p>21", b"9"]
    assert runtime.call("source_probe.from_steps", steps, BOTH, chunk=16) == (VALUES, 0, [16])


def test_reading_stops_once_nothing_more_is_wanted(runtime):
    steps = [b"<title>a</title>", 104, b"<p>"]
    assert runtime.call("source_probe.from_steps", steps, EARLY)[:2] == ({"title": "a"}, 2)
    assert runtime.call("source_probe.stopped", steps) == 2


@pytest.mark.parametrize(("step", "cause"), [(104, "could not be read"), (None, "block")])
@pytest.mark.parametrize("fields", [BOTH, None], ids=["extract", "Parser"])
def test_a_stream_that_fails_is_no_shorter_page(runtime, step, cause, fields):
    with pytest.raises(Raised, match=f"SourceError.*{cause}"):
        runtime.call("source_probe.from_steps", [b"<title>a</title><p>21", step, b"9"], fields)


@pytest.fixture(params=["requests", "before 1.29", "session"])
def client(request, runtime):
    if request.param == "requests" and not runtime.is_micropython:
        pytest.importorskip("requests", reason="needs `requests` for CPython")
    return request.param


@pytest.fixture
def fetch(runtime, client):
    def fetch(answer, fields=BOTH, **options):
        with Device(answer) as device:
            return runtime.call("source_probe.fetched", client, device.url + "/", fields, **options)

    return fetch


def failure(fetch, answer, *arguments, **options):
    with pytest.raises(Raised) as caught:
        fetch(answer, *arguments, **options)
    return caught.value


def test_response(fetch):
    assert fetch(reply(body=PAGE)) == VALUES
    assert fetch(reply(body=PAGE), None) == b"a219"


def test_body_that_ends_with_the_connection(fetch):
    assert fetch(b"HTTP/1.0 200 OK\r\n\r\n" + PAGE, None) == b"a219"


@pytest.mark.parametrize("length", [0, 5, 256, 300])
@pytest.mark.parametrize("header", [b"Content-Length", b"content-length"])
def test_whole_body_from_a_device_that_stays_connected(fetch, header, length):
    answer = reply(body=b"x" * length).replace(b"Content-Length", header)
    assert fetch([answer, HOLD], None) == b"x" * length


def test_bytes_past_the_length_are_no_part_of_the_page(fetch):
    assert fetch(reply(body=b"<p>21") + b"9", {"p": "p"}) == {"p": "21"}


@pytest.mark.parametrize("missing", [1, 5, len(PAGE) - 256, len(PAGE)])
@pytest.mark.parametrize("fields", [BOTH, None], ids=["extract", "Parser"])
def test_body_cut_short(fetch, client, missing, fields):
    error = failure(fetch, reply(body=PAGE)[:-missing], fields)
    if client == "session":
        assert (error.type, error.details["kind"]) == ("HttpError", "truncated")
    else:
        assert error.type == "SourceError" and "cut short" in error.message


def test_connection_reset_in_a_body_with_no_length(fetch, client):
    error = failure(fetch, [b"HTTP/1.0 200 OK\r\n\r\n" + PAGE[:-5], 0.1, RESET])
    assert error.type == ("HttpError" if client == "session" else "SourceError")


@pytest.mark.parametrize("sent", [20, 300])
def test_cut_after_the_last_field_does_not_matter(fetch, sent):
    assert fetch(reply(body=PAGE)[: sent - len(PAGE)], EARLY) == {"title": "a"}


def test_charset_comes_from_the_content_type(fetch):
    answer = reply(200, b'content-type: Text/HTML; Charset="ISO-8859-1"', body=b"<p>21\xb0")
    assert fetch(answer, {"p": "p"}) == {"p": "21°"}


def test_script_comes_from_the_content_type(fetch):
    answer = reply(200, b"Content-Type: application/javascript", body=b"var watts = 219;")
    assert fetch(answer, {"watts": {"js": "watts", "type": "int"}}) == {"watts": 219}


@pytest.mark.parametrize(
    ("fields", "options", "error"),
    [
        ({"p": "p:hover"}, {}, "SpecError"),
        ({"h": "h1"}, {}, "FieldError"),
        (BOTH, {"callback_raises": True}, "ZeroDivisionError"),
    ],
)
def test_response_is_closed_whatever_is_raised(fetch, fields, options, error):
    assert failure(fetch, [reply(body=PAGE), HOLD], fields, **options).type == error


@pytest.mark.parametrize("client", ["requests", "before 1.29"], indirect=True)
class TestRequests:
    def test_error_page_is_not_read_as_the_page(self, fetch):
        error = failure(fetch, reply(401, body=PAGE))
        assert error.type == "SourceError" and "401" in error.message

    def test_compressed_body_points_to_session(self, fetch):
        error = failure(fetch, reply(200, b"Content-Encoding: gzip", body=gzip.compress(PAGE)))
        assert error.type == "SourceError" and "Session" in error.message

    def test_body_that_the_caller_has_read(self, fetch):
        assert fetch(reply(body=PAGE), read_first=True) == VALUES


@pytest.mark.parametrize("client", ["requests", "before 1.29"])
@pytest.mark.parametrize("header", [b"transfer-encoding: chunked", b"Transfer-Encoding: Chunked"])
def test_size_lines_never_get_into_a_value(micropython, client, header):
    with Device(b"HTTP/1.1 200 OK\r\n%s\r\n\r\n" % header + chunked(b"<p>219</p>", 4)) as device:
        try:
            values = micropython.call("source_probe.fetched", client, device.url + "/", {"p": "p"})
        except Raised as error:
            assert error.type == "SourceError" and "Session" in error.message
        else:
            assert values == {"p": "219"}


@pytest.mark.parametrize("client", ["requests"], indirect=True)
def test_chunked_body_through_requests(runtime, fetch):
    if runtime.name in ("mpy-1.28", "arm"):
        pytest.skip("`requests` decodes chunks from 1.29 on")
    assert fetch(CHUNKED + chunked(PAGE, 100)) == VALUES
    assert failure(fetch, CHUNKED + chunked(PAGE, 100)[:-12]).type == "SourceError"
