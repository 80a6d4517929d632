"""The reply reader, over bytes in memory."""

import gzip
import zlib
from types import SimpleNamespace

import pytest
from htmlparse_core._response import ResponsePage
from http_devices import chunked, reply
from hypothesis import given
from hypothesis import strategies as st

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"transfer-encoding: Chunked\r\n\r\n"
GZIP = b"Content-Encoding: gzip"
PACKED = gzip.compress(b"<p>1", mtime=0)

LENIENT = {
    "length": reply(body=b"<p>1") + b"excess",
    "close": OK + b"\r\n<p>1",
    "chunks": CHUNKED + b"003;x=y\r\n<p>\r\n1 \n1\n0\r\n",
    "chunks outrank length": OK + b"Content-Length: 1\r\n" + CHUNKED[17:] + chunked(b"<p>1", 2),
    "no status line": b"<p>1",
    "headers but no status line": b"Content-Length: 4\n\n<p>1",
    "no blank line": OK + b"Content-Length: 4\r\n<p>1",
    "LF only, any case": b"\r\nhttp/1.0 200\nCONTENT-LENGTH : 4\n\n<p>1x",
    "folded": OK + b"Content-Length:\r\n\t4\r\nX: a\r\n Content-Length: 1\r\n\r\n<p>1x",
    "not UTF-8": reply(200, b"Server: \xe4\xff", b"no colon", body=b"<p>1"),
    "continue": b"HTTP/1.1 100 Continue\r\nContent-Length: 0\r\n\r\n" + reply(body=b"<p>1"),
    "long unused header": reply(200, b"X: " + b"<" * 9000, body=b"<p>1"),
    "gzip": reply(200, GZIP, body=PACKED),
    "chunked gzip": OK + GZIP + CHUNKED[15:] + chunked(PACKED, 5),
    "deflate": reply(200, b"Content-Encoding: deflate", body=zlib.compress(b"<p>1")),
    "charset as encoding": reply(200, b"Content-Encoding: UTF-8", body=b"<p>1"),
}
FAULTS = {
    "nothing": (b"", "truncated"),
    "bad status": (b"HTTP/1.1 OK\r\n\r\n", "protocol"),
    "TLS alert": (b"\x15\x03\x03\x00\x02\x02\x28", "protocol"),
    "negative length": (OK + b"Content-Length: -1\r\n\r\n", "protocol"),
    "two lengths": (reply(200, b"Content-Length: 1"), "protocol"),
    "bad chunk size": (CHUNKED + b"<p>\r\n", "protocol"),
    "overlong chunk": (CHUNKED + b"1\r\nab\r\n0\r\n\r\n", "protocol"),
    "endless chunk line": (CHUNKED + b"1;" + b"x" * 2000, "protocol"),
    "corrupt gzip": (reply(200, GZIP, body=b"this is not gzip"), "protocol"),
    "bad CRC": (reply(200, GZIP, body=PACKED[:-8] + bytes(4) + PACKED[-4:]), "protocol"),
    "cut gzip": (reply(200, GZIP, body=PACKED[:-3]), "truncated"),
    "gzip bomb": (reply(200, GZIP, body=gzip.compress(bytes(200_000))), "limit"),
    "brotli": (reply(200, b"Content-Encoding: br"), "unsupported"),
    "long cookie": (reply(200, b"Set-Cookie: a=" + b"x" * 2100), "limit"),
    "no location": (reply(302), "redirect"),
    "ftp location": (reply(302, b"Location: ftp://device.invalid/"), "redirect"),
    "NTLM": (reply(401, b"WWW-Authenticate: NTLM"), "unsupported"),
}
WORDS = [
    *(OK, CHUNKED, GZIP, PACKED, b"HTTP/1.0 401\n", b"HTTP/1.0 302\n", b"HTTP/1.0 100\n\n"),
    *(b"Content-Length:", b"Set-Cookie:", b"Location:", b"Content-Type:", b";charset=", b"\r\n"),
    *(b"WWW-Authenticate: Digest nonce=", b";expires=", b"1 Jan 70"),
    *(bytes([byte]) for byte in b'\n\r <"\\,=;01a\xff\0'),
]


def replay(client, data, step=256):
    return client.call("http_reply_probe.replay", data, step)


@pytest.mark.parametrize("step", [1, 256])
@pytest.mark.parametrize("case", LENIENT)
def test_odd_replies_are_read(client, case, step):
    assert replay(client, LENIENT[case], step) == (200, None, None, b"<p>1")


@pytest.mark.parametrize("case", FAULTS)
def test_faults_have_their_kind(client, case):
    assert replay(client, FAULTS[case][0]) == FAULTS[case][1]


@pytest.mark.parametrize("body", [b"Power: 5 W\n\nx", b"42", b"Hi\n", b"x" * 5000])
def test_a_bare_body_is_not_taken_for_headers(client, body):
    assert replay(client, body)[3] == body


@pytest.mark.parametrize("whole", [reply(), LENIENT["chunks"], LENIENT["gzip"]])
def test_every_cut_is_noticed(client, whole):
    assert {replay(client, whole[:end]) for end in range(len(whole))} == {"truncated"}


def test_content_type(client):
    data = reply(200, b'Content-Type: Text/HTML ; a=b;\r\n CharSet="ISO-8859-1"')
    assert replay(client, data)[1:3] == ("text/html", "iso-8859-1")


@pytest.mark.parametrize(
    ("algorithm", "response"),
    [
        (b"MD5", b"8ca523f5e9506fed4657c9700eebdbec"),
        (b"SHA-256", b"753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"),
    ],
)
def test_digest_examples_of_rfc_7616(runtime, algorithm, response):
    challenge = (
        b'Basic realm="a, \\"b", Digest realm="http-auth@example.org", qop="auth, auth-int",'
        b' nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v", algorithm=' + algorithm
    )
    cnonce = b"f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ"
    request = b"Mufasa", b"Circle of Life", b"GET", b"/dir/index.html"
    assert response in runtime.call("http_reply_probe.answer", challenge, cnonce, *request)


@given(st.lists(st.sampled_from(WORDS), max_size=20).map(b"".join), st.sampled_from(WORDS[:7]))
def test_any_reply_reads_the_same_in_any_steps(client, data, start):
    data = start + data + b"\n\n"
    assert replay(client, data, 1) == replay(client, data, 256)


@given(st.binary(max_size=600), st.integers(1, 300), st.integers(1, 300))
def test_any_body_survives_chunks_and_gzip(client, body, size, step):
    data = OK + GZIP + CHUNKED[15:] + chunked(gzip.compress(body), size)
    assert replay(client, data, step)[3] == body


@pytest.mark.parametrize(
    ("headers", "sized"),
    [({"Content-Length": "2"}, True), ({"transfer-encoding": "Chunked"}, True), ({}, False)],
)
def test_a_response_of_requests_knows_whether_a_cut_would_show(headers, sized):
    assert ResponsePage(SimpleNamespace(headers=headers)).sized is sized
