"""What the command has for logins: `run --trace`, `fingerprint`, and the notes of `check`."""

import gzip
import re
import ssl
from urllib.parse import quote_plus

import pytest
from cli_support import Watched, htmlparse, start, write_json
from computed_logins import (
    BEARER,
    FRITZ_DEVICES,
    HUAWEI_PAGES,
    MOTOROLA,
    BearerApi,
    FritzBox,
    HnapModem,
    HuaweiRouter,
)
from http_devices import fingerprint, make_certificate
from runtimes import ROOT
from standin_devices import (
    PASSWORD,
    STATUS,
    STATUS_FIELDS,
    USER,
    BasicDevice,
    Device,
    FormDevice,
    Guarded,
    Reply,
)

FORM = {
    "fields": STATUS_FIELDS,
    "login": [
        {
            "form": "[name=loginform]",
            "data": {"loginName": "${user}", "loginPassword": "${password}"},
        }
    ],
}


def test_a_trace_shows_every_exchange_and_no_secret(tmp_path):
    wifi = (
        "<form id=f><input type=password name=k value=attic-wifi></form><title>attic-wifi</title>"
    )
    odd = {
        "path": "/?a=${base64:${password}}&apikey=literal1",
        "data": '{"a": ${json:${url:${password}}}}',
        "headers": {"X-Api-Key": "literal2", "X-A": "${upper:${password}}"},
        "fields": {"a": "form"},
    }
    devices = {
        "form": (FormDevice(), FORM),
        "basic": (BasicDevice(), {"fields": STATUS_FIELDS}),
        "bearer": (BearerApi(), BEARER),
        "modem": (HnapModem(MOTOROLA), {"profile": "motorola-hnap"}),
        "fritz": (FritzBox(FRITZ_DEVICES), {"profile": "fritzbox-smarthome"}),
        "huawei": (HuaweiRouter(HUAWEI_PAGES), {"profile": "huawei-lte"}),
        "odd": (Device(), {"pages": [odd, {"path": "/${cookie.c}"}]}),
        "picky": (Device(), {"pages": [{"json": {"pw": "literal4"}, "fields": {"a": "p"}}]}),
        "reset": (Device(), {"fields": STATUS_FIELDS}),
    }
    headers = {"Set-Cookie": "c=crumbs; Path=/", "Content-Location": "http://me:literal3@a/"}
    devices["odd"][0].answer = lambda _: Reply(wifi, 200, headers)
    refusal = gzip.compress(f"no user; you sent {quote_plus(PASSWORD)}".encode())
    devices["picky"][0].answer = lambda _: Reply(refusal, 400, {"Content-Encoding": "gzip"})
    devices["reset"][0].fault = "reset"
    entries = [
        {"name": name, "url": device.__enter__().url, "auth": [USER, PASSWORD], **entry}
        for name, (device, entry) in devices.items()
    ]
    config = write_json(tmp_path / "config.json", {"name": "attic", "devices": entries})
    try:
        with Watched(start("run", config, "--trace")) as gateway:
            gateway.wait_for('"problem"', len(devices))
            assert gateway.stop() == 0
    finally:
        for device, _ in devices.values():
            device.__exit__()
    trace = gateway.err
    assert gateway.out.count('"problem":null') == len(devices) - 2
    for name, (device, _) in devices.items():
        sent = [request.method for request in device.requests]
        assert re.findall(rf"^{name} > (\w+) http", trace, re.MULTILINE) == sent
        hashed = re.findall(
            r"[0-9a-fA-F]{32}", str([(*it[1:4], it.body) for it in device.requests])
        )
        for secret in [*getattr(device, "sessions", ()), *hashed]:
            assert secret not in trace
    for secret in ("s3cr", "S3CR", "czNjc", "YWRtaW46", "literal", "attic-wifi", "crumb"):
        assert secret not in trace and quote_plus(secret) not in trace
    for line in (
        "form[name='loginform'], POST goform",
        ": token (hidden), loginName, loginPassword (password)",
        "&loginName=admin&loginPassword=HIDDEN",
        "form = found power, total",
        "basic < 401",
        "bearer >   Authorization: Bearer HIDDEN",
        '"LoginResult": "OK"',
        "modem >   Cookie: uid=HIDDEN; PrivateKey=HIDDEN",
        "modem = found challenge, public_key, uid",
        "fritz = failed old_challenge",
        "picky <   no user; you sent HIDDEN",
        "reset ! 127.0.0.1",
    ):
        assert line in trace


class DocumentedHeater(Guarded):
    def login_page(self):
        return (
            f"<form id=signin method=post action=/session><input type=hidden name=csrf"
            f" value={self.new_nonce()}><input name=name><input type=password name=pass></form>"
        )

    def answer(self, request):
        if request.path == "/login.htm":
            return self.login_page()
        if request.path == "/session":
            form = {"csrf": self.nonce, "name": USER, "pass": PASSWORD}
            return self.admit(request.form == form, "session")
        is_known = request.cookies.get("session") in self.sessions
        return STATUS if is_known else Reply("", 302, {"Location": "/login.htm"})


@pytest.mark.parametrize("step", [0, 1])
def test_the_worked_login_in_the_docs(tmp_path, step):
    page = (ROOT / "docs/logins.md").read_text(encoding="utf-8")
    with DocumentedHeater() as device:
        page = page.replace("http://192.0.2.9", device.url).replace('"..."', f'"{PASSWORD}"')
        config = tmp_path / "config.json"
        config.write_text(re.findall(r"```json\n(.*?)```", page, re.S)[step], encoding="utf-8")
        with Watched(start("run", config, "--trace")) as gateway:
            gateway.wait_for('"problem"')
            assert gateway.stop() == 0
    shown = iter((gateway.err + gateway.out).splitlines())
    for line in re.findall(r"--trace\n(.*?)```", page, re.S)[step].splitlines():
        assert re.sub(r"(< \d+) .*", r"\1 X", line) in shown  # the stand-in's word for any status
    assert ("redirects to a login page" in gateway.out) == (step == 0)


def test_a_trace_changes_nothing_and_shows_a_devices_text_as_text(tmp_path):
    pem = make_certificate(tmp_path, "modem", "DNS:elsewhere.example")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, pem.with_suffix(".key"))
    body = gzip.compress(b'{"a": 5, "b": "\x1b[2J", "c": "' + b"long " * 20_000 + b'"}')
    with Device({"/": Reply(body, 200, {"Content-Encoding": "gzip"})}, context) as device:
        entry = {"name": "d", "url": device.url, "ssl": f"sha256:{fingerprint(pem)}"}
        entry["fields"] = {"a": {"json": "a", "type": "int"}}
        config = write_json(tmp_path / "config.json", {"name": "attic", "devices": [entry]})
        with Watched(start("run", config, "--trace")) as gateway:
            gateway.wait_for('"problem"')
            assert gateway.stop() == 0
    assert '"values":{"a":5}' in gateway.out and len(device.requests) == 1
    assert f"d > GET {device.url}/" in gateway.err and len(gateway.err) < 2000
    assert r'{"a": 5, "b": "\u001b[2J", "c": "long' in gateway.err


def test_check_gives_the_line_of_a_stray_comma_once(tmp_path):
    config = tmp_path / "config.json"
    config.write_text(
        '{"devices": [\n{"name": "d", "url": "http://192.0.2.7",\n"fields": {"a": "p",}}]}'
    )
    done = htmlparse("check", config, "--board", "unix")
    assert (done.status, done.err.count("config.json, line 3: warning")) == (0, 1), done.err


def test_the_fingerprint_is_one_that_a_config_takes(tmp_path):
    pem = make_certificate(tmp_path, "modem", "DNS:elsewhere.example")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, pem.with_suffix(".key"))
    with Device(tls=context) as device, Device() as plain:
        done = htmlparse("fingerprint", f"me:hunter2@127.0.0.1:{device.port}/status")
        assert (done.out, done.err) == (f'"ssl": "sha256:{fingerprint(pem)}"\n', "")
        assert device.requests == []
        assert "only an https://" in htmlparse("fingerprint", plain.url).refusal
    assert "refused" in htmlparse("fingerprint", device.url).refusal


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "entry", "expected"),
    [
        (
            "RPI_PICO_W",
            {"profile": "fritzbox-smarthome"},
            "12 s on a Pico W for each 10,000 rounds",
        ),
        (
            "ESP32_GENERIC",
            {"fields": {"a": "p"}, "cookies": {"k": "${pbkdf2_sha1:${password},s,5000,32}"}},
            "(not measured on this board) for its 10,000 rounds",
        ),
    ],
)
def test_check_says_what_pbkdf2_costs(tmp_path, board, entry, expected):
    device = {"name": "box", "url": "http://192.0.2.7", "auth": ["a", "b"], **entry}
    config = {"wifi": {"ssid": "home"}, "devices": [device]}
    done = htmlparse("check", write_json(tmp_path / "config.json", config), "--board", board)
    assert (done.status, expected in done.out) == (0, True), done.err
