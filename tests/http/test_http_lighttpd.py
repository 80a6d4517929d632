"""Authentication, gzip and TLS against a real server."""

import gzip
import ssl

import pytest
from http_devices import fingerprint, lighttpd
from runtimes import Raised

PAGE = b"".join(b"<tr><td>%d<td>%d" % (n, n * n) for n in range(3000))

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lighttpd")
    for name in ("page", "basic", "md5", "sha256"):
        (folder / f"{name}.html").write_bytes(PAGE)
    (folder / "gzip.html").write_bytes(gzip.compress(PAGE))
    (folder / "users").write_bytes("me:sécret\n".encode())
    return folder


@pytest.fixture(scope="module")
def urls(root):
    with lighttpd(root) as started:
        yield started


def visit(client, url, **options):
    """Twice, since a session keeps nonces and TLS contexts."""
    first, second = client.call("http_probe.visit", url, url, **options)
    assert first["kind"] == second["kind"]
    return second


@pytest.mark.parametrize("scheme", ["basic", "md5", "sha256"])
def test_logins(client, urls, scheme):
    url = f"{urls['http']}/{scheme}.html?a=b,c"
    assert visit(client, url, auth=("me", "sécret"))["body"] == PAGE
    refusal = visit(client, url, auth=("me", "wrong"))
    assert (refusal["kind"], refusal["status"]) == ("auth", 401)


def test_digest_on_firmware_without_md5(client, urls):
    url = urls["http"] + "/md5.html"
    assert (
        client.call("http_probe.with_fault", "no md5", url, auth=("me", "sécret"))["body"] == PAGE
    )


def test_gzip(client, urls):
    assert visit(client, urls["http"] + "/gzip.html")["body"] == PAGE


def test_each_way_to_trust(client, urls, root):
    own = (root / "own.pem").read_text()
    for server, option in [
        ("signed", str(root / "ca.pem")),
        ("own", own.replace("\n", "\r\n").encode("utf-8-sig")),
        ("own", ssl.PEM_cert_to_DER_cert(own)),
        ("misnamed", "SHA256:" + fingerprint(root / "misnamed.pem").upper()),
        ("misnamed", False),
    ]:
        result = visit(client, urls[server] + "/page.html", ssl=option)
        assert result.get("body") == PAGE, (server, option, result)


def test_untrusted_certificates_are_refused(client, urls, root):
    for server, option, words in [
        ("own", None, "turn verification off"),
        ("own", str(root / "ca.pem"), "turn verification off"),
        ("misnamed", str(root / "misnamed.pem"), "fingerprint"),
        ("own", "sha256:" + "0" * 64, fingerprint(root / "own.pem")),
        ("signed", "sha256:" + fingerprint(root / "ca.pem"), fingerprint(root / "signed.pem")),
        ("own", "sha256:12", "64 hex digits"),
        ("own", str(root / "absent"), "readable file"),
        ("own", str(root / "users"), "readable file"),
    ]:
        result = visit(client, urls[server] + "/page.html", ssl=option)
        assert result["kind"] == "tls" and words in result["message"], (server, option, result)


def test_https_on_a_plain_port(client, urls):
    assert visit(client, urls["http"].replace("http", "https"), ssl=False)["kind"] == "tls"


def test_a_stream_for_another_protocol(runtime, urls):
    def first_line(server, verify=None):
        port, request = int(urls[server].rpartition(":")[2]), b"GET /page.html HTTP/1.0\r\n\r\n"
        return runtime.call("http_probe.send_on_own_stream", port, request, verify)

    assert first_line("http") == first_line("own", False) == b"HTTP/1.0 200 OK\r\n"
    with pytest.raises(Raised, match="failed in TLS"):
        first_line("own", True)
