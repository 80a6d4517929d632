"""Sessions against scripted devices. The probe checks each time that no socket stays open."""

import gzip
import itertools
import socket

import pytest
from http_devices import HOLD, RESET, Device, chunked, reply
from runtimes import Raised

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
GZIP = reply(200, b"Content-Encoding: gzip", body=gzip.compress(b"ok"))
BASIC = reply(401, b'WWW-Authenticate: Basic realm="r"')
DIGEST = reply(401, b'WWW-Authenticate: Digest realm="r", nonce="n", qop="auth"')
STALE = reply(401, b'WWW-Authenticate: Digest realm="r", nonce="m", qop=auth, stale=TRUE')
AUTH, TOKEN = ("me", "secret@"), b"Basic bWU6c2VjcmV0QA=="


def visit(client, *steps, **options):
    result = client.call("http_probe.visit", *steps, **options)[-1]
    assert "secret" not in result.get("message", "")
    return result


def endless(start, piece, *pause):
    return lambda _: itertools.chain([start], itertools.cycle([piece, *pause]))


def redirect(status, location, *headers):
    return reply(status, b"Location: " + location.encode(), *headers)


@pytest.mark.parametrize("end", [HOLD, RESET])
@pytest.mark.parametrize("answer", [reply(), CHUNKED + chunked(b"ok", 1), GZIP])
def test_what_follows_the_body_does_not_matter(client, answer, end):
    with Device([answer, end]) as device:
        assert visit(client, device.url)["body"] == b"ok"


@pytest.mark.parametrize(
    ("answer", "options", "kind", "words"),
    [
        ([HOLD], {"timeout": 0.2}, "timeout", "silent for 0.2 s"),
        (endless(OK, b"x", 0.02), {"deadline": 0.3}, "timeout", "deadline"),
        (endless(OK + b"\r\n", b"x", 0.02), {"deadline": 0.3}, "timeout", "deadline"),
        (reply()[:-1], {}, "truncated", "before its reply was complete"),
        ([OK + b"\r\nx", 0.05, RESET], {}, "truncated", "before its reply was complete"),
        (endless(OK, b"x" * 999), {}, "limit", "16384"),
        (endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n"), {}, "limit", "16384"),
        (endless(OK + b"\r\n", b"x" * 999), {"max_body": 5000}, "limit", "max_body"),
        (redirect(302, "?secret"), {}, "redirect", "more than 10"),
        (BASIC, {}, "auth", "set auth"),
        (BASIC, {"auth": AUTH}, "auth", "rejected"),
        (STALE, {"auth": AUTH}, "auth", "rejected"),
        (reply(401, b"WWW-Authenticate: Bearer"), {"auth": AUTH}, "unsupported", "HTTP 401"),
        (reply(503), {"auth": AUTH}, "status", "busy or faulty (HTTP 503)"),
        (reply(404), {}, "status", "404"),
    ],
)
def test_faults(client, answer, options, kind, words):
    with Device(answer) as device:
        result = visit(client, device.url + "/?secret", **options)
    assert result["kind"] == kind and words in result["message"]


def test_refused(client):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        for scheme in ("http", "https"):
            url = f"{scheme}://me:secret@127.0.0.1:{not_listening.getsockname()[1]}"
            result = visit(client, url, ssl=False)
            assert result["kind"] == "connect" and "refused" in result["message"]


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("lookup", "connect", "Cannot find"),
        ("EHOSTUNREACH", "connect", "unreachable"),
        ("ENOMEM", "memory", "socket"),
        ("no memory for TLS", "memory", "TLS"),
    ],
)
def test_simulated_faults(client, fault, kind, words):
    with Device(DIGEST) as device:
        url = device.url.replace("http", "https") if "TLS" in fault else device.url
        result = client.call("http_probe.with_fault", fault, url, auth=AUTH)
    assert result["kind"] == kind and words in result["message"]


@pytest.mark.parametrize("mark", "/?#")
def test_part_of_a_password_is_not_taken_for_the_host(client, mark):
    url = f"http://me:P@secret{mark}1@127.0.0.1/"
    result = client.call("http_probe.with_fault", "lookup", url)
    assert result["kind"] == "url" and "secret" not in result["message"]


def test_an_at_sign_may_follow_the_host(client):
    with Device(reply()) as device:
        visit(client, device.url.replace("//", "//me:secret@") + "/a@b?c@d")
    assert device.requests[0].path == "/a@b?c@d"


def test_request_as_sent(client):
    with Device(reply()) as device:
        form = [("b", "x y"), ("a", [1, 2])]
        visit(client, (device.url + "/é %41?q#f", form), headers={"user-agent": "mine"})
    [request] = device.requests
    assert (request.path, request.body) == ("/%C3%A9%20%41?q", b"b=x+y&a=1&a=2")
    assert device.sent("host") == [device.url[7:].encode()]
    assert device.sent("user-agent") == [b"mine"]


def test_ipv6(client):
    try:
        device = Device(reply(), host="::1")
    except OSError:
        pytest.skip("needs IPv6 on loopback")
    with device:
        assert visit(client, device.url)["url"] == device.url + "/"


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("/\r\nX: secret", {}),
        ("", {"headers": {"A": "b\nX: secret"}}),
        ("", {"headers": {"A: b\rX": "secret"}}),
        ("", {"cookies": {"a": "b\r\nX: secret"}}),
        ("", {"cookies": {"a": "b; c=secret"}}),
    ],
)
def test_text_cannot_start_a_header(client, path, options):
    with Device(reply()) as device:
        assert visit(client, device.url + path, **options)["kind"] in ("url", "protocol")
    assert not device.requests


@pytest.mark.parametrize(
    ("step", "length", "body"),
    [
        (("put", {"a": b"\xe4 b", b"\xf6": "ä"}), 18, {b"a=%E4+b", b"%F6=%C3%A4"}),
        (("PATCH", b"\xff"), 1, {b"\xff"}),
        (("POST",), 0, {b""}),
        (("DELETE",), None, {b""}),
    ],
)
def test_any_method(client, step, length, body):
    with Device(reply()) as device:
        assert visit(client, (step[0], device.url, *step[1:]))["body"] == b"ok"
    [request] = device.requests
    assert (request.method, set(request.body.split(b"&"))) == (step[0].upper(), body)
    assert device.sent("content-length") == [length if length is None else b"%d" % length]


@pytest.mark.parametrize("method", ["", "GET / HTTP/1.1\r\nX:", "GÉT"])
def test_a_method_is_one_word(client, method):
    with Device(reply()) as device:
        assert visit(client, (method, device.url))["kind"] == "protocol"
    assert not device.requests


def test_head_waits_for_no_body(client):
    with Device(redirect(302, "/b"), [GZIP.partition(b"\x1f")[0], HOLD]) as device:
        result = visit(client, ("HEAD", device.url), reply_headers=["Content-Encoding"])
    assert (result["body"], result["headers"]) == (b"", {"Content-Encoding": "gzip"})
    assert [request.method for request in device.requests] == ["HEAD", "HEAD"]


def test_reply_headers_by_name(client):
    first = redirect(302, "/b", b"ETag: old")
    final = reply(200, b"x-token: a", b"X-TOKEN: b", b" c", b"Server: \xe4", b"Other: 1")
    with Device(first, final) as device:
        headers = visit(client, device.url, reply_headers=["X-Token", "server", "ETag"])["headers"]
    assert headers == {"X-Token": "a, b c", "server": b"\xe4", "ETag": None}


@pytest.mark.parametrize(
    ("answer", "sized"),
    [
        (reply(), True),
        (reply(body=b""), True),
        (CHUNKED + chunked(b"ok", 1), True),
        (OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"ok"), True),
        (OK + b"Content-Encoding: utf-8\r\n\r\nok", False),
        (OK + b"\r\nok", False),
        (b"ok", False),
    ],
)
def test_a_page_knows_whether_a_cut_would_show(client, answer, sized):
    with Device(answer) as device:
        assert visit(client, device.url)["sized"] is sized


@pytest.mark.parametrize("end", [HOLD, RESET])
def test_gzip_marks_its_own_end(client, end):
    answer = OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"ok")
    with Device([answer, 0.1, end]) as device:
        assert visit(client, device.url, timeout=0.3)["body"] == b"ok"


@pytest.mark.parametrize("answer", [[RESET], b"", reply(503)])
def test_a_request_that_was_sent_goes_to_no_second_address(client, answer):
    with socket.socket() as refusing, Device(answer) as first, Device(reply()) as second:
        refusing.bind(("127.0.0.1", 0))
        ports = [refusing.getsockname()[1], first.server_address[1], second.server_address[1]]
        result = client.call("http_probe.with_two_addresses", ports, "http://device.invalid/", "a")
    assert result["kind"] in ("truncated", "status")
    assert (len(first.requests), len(second.requests)) == (1, 0)


def test_a_change_is_not_passed_on_to_another_origin(client):
    with Device(reply()) as other, Device(redirect(307, other.url)) as device:
        assert visit(client, ("DELETE", device.url))["kind"] == "redirect"
    assert not other.requests


def test_a_cookie_that_is_not_ascii_goes_back_as_it_came(client):
    pair = b"\xf6=\xe4\xc3\xa4\xa0\x85"
    with Device(reply(200, b"Set-Cookie: " + pair)) as device:
        jar = visit(client, device.url, device.url)["cookies"]
    assert (jar, device.sent("cookie")[1]) == ({b"\xf6": pair[2:]}, pair)


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_redirect_after_a_post(client, status):
    cookies = b'Set-Cookie: a="x;y"; Path=/', b"set-cookie: b=\xe4"
    with Device(redirect(status, "../next", *cookies), reply()) as device:
        assert visit(client, (device.url + "/a/b", "x=1"))["url"] == device.url + "/next"
    assert device.requests[1].method == ("POST" if status > 303 else "GET")
    assert device.sent("content-length")[1] == (b"3" if status > 303 else None)
    assert device.sent("cookie")[1] == b'a="x;y"; b=\xe4'


def test_secrets_stay_with_their_origin(client):
    secrets = {"auth": AUTH, "cookies": {"a": "1"}, "headers": {"X-Key": "k"}}
    with Device(reply(401, b"Set-Cookie: a=2")) as other:
        with Device(BASIC, redirect(307, other.url)) as device:
            result = visit(client, device.url, **secrets)
            assert (result["kind"], result["cookies"]) == ("auth", {"a": "1"})
            assert visit(client, (device.url, "secret"))["kind"] == "redirect"
    assert other.sent("authorization") == other.sent("cookie") == other.sent("x-key") == [None]


def test_each_origin_has_its_jar(client):
    with (
        Device(reply(200, b"Set-Cookie: a=1")) as one,
        Device(reply(200, b"Set-Cookie: a=2")) as two,
    ):
        visit(client, one.url, two.url, one.url, two.url)
    assert one.sent("cookie") + two.sent("cookie") == [None, b"a=1", None, b"a=2"]


@pytest.mark.parametrize(
    ("attributes", "kept"),
    [
        (b"Max-Age=0", False),
        (b"Expires=Thu, 01-Jan-70 00:00:01 GMT", False),
        (b"Expires=Thu, 01 Jan 1970 00:00:01 GMT; Max-Age=9", True),
        (b"Expires=Sat, 01 Jan 2000 01:00:00 GMT\r\nDate: Sat, 01 Jan 2000 00:00:00 GMT", True),
    ],
)
def test_cookie_deletion(client, attributes, kept):
    with Device(reply(200, b"Set-Cookie: a=2; " + attributes)) as device:
        result = visit(client, device.url, cookies={"a": "1"})
    assert result["cookies"] == ({"a": "2"} if kept else {})


@pytest.mark.parametrize(("size", "kept"), [(1, 16), (900, 2)])
def test_a_full_jar_drops_its_oldest(client, size, kept):
    answers = [reply(200, b"Set-Cookie: c%d=%s" % (n, b"x" * size)) for n in range(20)]
    with Device(*answers) as device:
        jar = visit(client, *[device.url] * 20)["cookies"]
    assert set(jar) == {f"c{n}" for n in range(20 - kept, 20)}


def test_basic_waits_to_be_asked_unless_told(client):
    with Device(BASIC, reply()) as device:
        url = device.url.replace("//", "//me:secret%40@")
        assert visit(client, url, url)["url"] == device.url + "/"
        visit(client, device.url, auth=[*AUTH, "basic"])
    assert device.sent("authorization") == [None, TOKEN, TOKEN, TOKEN]


def test_a_realm_named_digest_is_still_basic(client):
    with Device(BASIC.replace(b'"r"', b'"digest"'), reply()) as device:
        visit(client, device.url, auth=AUTH)
    assert device.sent("authorization") == [None, TOKEN]


def test_digest_reuses_its_nonce_and_renews_a_stale_one(client):
    with Device(DIGEST, STALE, reply()) as device:
        assert visit(client, device.url, device.url, auth=AUTH)["status"] == 200
    last = device.sent("authorization")[3]
    assert b'nonce="m"' in last and b"nc=00000002" in last


def test_on_wait_is_called_while_the_device_is_silent(client):
    with Device([1.0, reply()]) as device:
        assert visit(client, device.url)["waits"] >= 8


@pytest.mark.parametrize("start", [b"", GZIP[:-9]])
def test_an_error_from_on_wait_passes_through(client, start):
    with Device([start, HOLD]) as device, pytest.raises(Raised, match="OSError: the caller's own"):
        client.call("http_probe.interrupt", device.url)


def test_a_forgotten_page_is_closed_and_says_so(client):
    with Device(reply()) as device, pytest.raises(Raised, match="the page was closed"):
        client.call("http_probe.forget_a_page", device.url)


def test_no_memory_for_gzip(compiled, driver):
    with Device(GZIP) as device, compiled.fresh("-X", "heapsize=200K") as small:
        small.call("http_probe.use_driver", driver)
        with pytest.raises(Raised, match="HttpError.*32 KB") as caught:
            small.call("http_probe.gzip_in_a_crowded_heap", device.url)
    assert caught.value.details["kind"] == "memory"


@pytest.mark.parametrize("frame", [lambda b: reply(body=b), lambda b: CHUNKED + chunked(b, 700)])
def test_a_long_body_allocates_no_more_than_a_short_one(micropython, frame):
    short, long = frame(bytes(10_000)), frame(bytes(1_000_000))
    with Device([short[:999], 0.2, short[999:]], long) as device:
        small, large = (
            micropython.call("http_probe.allocated_by_reading", device.url) for _ in "12"
        )
    assert (small[0], large[0]) == (10_000, 1_000_000)
    assert large[1] <= small[1] <= 64


@pytest.mark.slow
def test_a_thousand_requests_leak_nothing(micropython, driver):
    good = [reply(200, b"Set-Cookie: a=1"), GZIP, CHUNKED + chunked(b"ok", 1), redirect(302, "0")]
    bad = [reply()[:-1], [RESET], reply(503), DIGEST, CHUNKED + b"x\n", GZIP[:-9] + bytes(9)]
    with Device(lambda request: (good + bad)[int(request.path[1:])]) as device:
        urls = [f"{device.url}/{n}" for n in range(10)]
        with micropython.fresh() as fresh:
            fresh.call("http_probe.use_driver", driver)
            failures, heap, descriptors = fresh.call("http_probe.soak", urls, 100)
    assert (failures, descriptors) == (600, 0)
    assert heap <= 512  # a single block left by each request would be 16,000


def test_plain_http_loads_only_what_it_needs(arm):
    with Device(BASIC, reply(200, b"Set-Cookie: a=1")) as device, arm.fresh() as fresh:
        resident = fresh.call("http_probe.resident", device.url)
        loaded = fresh.call("http_probe.loaded")
    print("resident:", resident)
    assert not {"_digest", "_gzip", "_tls", "_join", "_redirect", "_chunked"} & set(loaded)
    assert resident <= 18 * 1024


def test_the_package_lists_what_a_request_loads(micropython):
    with Device(reply()) as device, micropython.fresh() as fresh:
        listed, loaded = fresh.call("http_probe.modules_of_a_request", device.url)
    assert set(loaded) == set(listed)


def test_unloading_spares_a_request_in_progress(micropython, driver):
    with Device(redirect(302, "/b"), GZIP) as device, micropython.fresh() as fresh:
        fresh.call("http_probe.use_driver", driver)
        assert fresh.call("http_probe.unload_while_waiting", device.url) == b"ok"


def test_unloading_frees_the_heap_and_keeps_pages_logins_and_cookies(micropython, driver):
    page = reply(200, b"Set-Cookie: a=1", body=b"page")
    with Device(BASIC, page, page, page) as device, micropython.fresh() as fresh:
        fresh.call("http_probe.use_driver", driver)
        bodies, freed = fresh.call("http_probe.unload_while_reading", device.url)
    assert bodies == [b"page"] * 2
    assert (device.sent("cookie")[2], device.sent("authorization")[2]) == (b"a=1", b"Basic YTpi")
    assert freed > 8000
