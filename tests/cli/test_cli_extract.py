"""`htmlparse extract`, with a fields file and with a profile."""

import gzip
import json
import socket
import ssl
from urllib.parse import quote

import pytest
import standin_devices as standins
from cli_support import htmlparse, write_json
from gateway_support import exact
from http_devices import fingerprint, make_certificate
from standin_devices import PASSWORD, STATUS, STATUS_FIELDS, USER, Device, Reply

VALUES = {"power": 219, "total": 9876543.21}
LOGIN = {"loginName": "${user}", "loginPassword": "${password}"}
FORM_PROFILE = {
    "login": [{"path": "/", "form": "form[name=loginform]", "data": LOGIN}],
    "login_page": "form[name=loginform]",
    "pages": [{"path": "/", "fields": STATUS_FIELDS}],
}


@pytest.fixture(params=[STATUS_FIELDS, {"fields": STATUS_FIELDS}], ids=["fields", "profile"])
def fields(request, tmp_path):
    return write_json(tmp_path / "my #1.json", request.param)


def test_a_file_standard_input_and_a_url_agree(fields, tmp_path):
    (tmp_path / "page.html").write_text(STATUS)
    with Device({"/a?b=1": STATUS}) as device:
        for source in (tmp_path / "page.html", "-", device.url + "/a?b=1"):
            assert htmlparse("extract", source, fields, page=STATUS).json == VALUES


def test_a_fields_file_may_keep_the_comments_of_a_draft(tmp_path):
    noted = {"css": "b", "comment": "now: 1"}
    fields = {
        "comment": noted,
        "any": {"any": [noted]},
        "all": {"each": "p", "fields": {"b": noted}},
    }
    done = htmlparse("extract", "-", write_json(tmp_path / "f.json", fields), page="<p><b>1")
    assert done.json == {"comment": "1", "any": "1", "all": [{"b": "1"}]}


@pytest.mark.parametrize("field", [{"label": "Power"}, {"label": "Power", "offset": 1}])
def test_a_field_that_was_pasted_with_no_name_is_explained(tmp_path, field):
    done = htmlparse("extract", "-", write_json(tmp_path / "f.json", field), page=STATUS)
    assert done.status and "give it a name" in done.err


def test_a_device_that_sends_utf_16_is_read_with_a_warning(tmp_path):
    fields = write_json(tmp_path / "f.json", {"a": "p"})
    with Device({"/": Reply("<p>é".encode("utf-16"))}) as device:
        done = htmlparse("extract", device.url, fields)
    assert json.loads(done.out) == {"a": "é"} and "a board cannot" in done.err


def test_a_device_that_wants_a_login_names_the_options(fields):
    with Device({"/": Reply("", 401, {"WWW-Authenticate": 'Basic realm="x"'})}) as device:
        assert "give --user" in htmlparse("extract", device.url, fields).refusal


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (b"From: <Saved by Blink>\r\n\r\n<table><td>Power<td>21=\r\n9 W", "HTML only"),
        (b"bplist00\xd1<table><td>Power<td>219 W", "HTML only"),
        (gzip.compress(STATUS.encode()), "gzip"),
    ],
    ids=["mhtml", "webarchive", "gzip"],
)
def test_a_page_in_a_wrapper_is_refused(fields, page, cause):
    assert cause in htmlparse("extract", "-", fields, page=page).refusal


def test_failed_fields_go_to_standard_error(fields):
    done = htmlparse("extract", "-", fields, page="<table><td>Power<td>7 W")
    assert (done.status, json.loads(done.out)) == (1, {"power": 7, "total": None})
    assert done.err.startswith("total: not found") and done.err.count("\n") == 1


@pytest.mark.parametrize("wrap", [dict, lambda fields: {"fields": fields}])
def test_a_default_is_told_of_but_is_no_failure(tmp_path, wrap):
    fields = {"a": {"css": "b", "default": None}, "fields": "p"}
    done = htmlparse("extract", "-", write_json(tmp_path / "f.json", wrap(fields)), page="<p>x")
    assert (done.status, json.loads(done.out)) == (0, {"a": None, "fields": "x"})
    assert done.err.startswith("a: not found")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(fields, codec):
    fields.write_bytes(fields.read_text().replace("\n", "\r\n").encode(codec))
    assert htmlparse("extract", "-", fields, page=STATUS.encode(codec)).json == VALUES


@pytest.mark.parametrize("wrap", [dict, lambda fields: {"fields": fields}])
def test_charset_script_and_limits(tmp_path, wrap):
    fields = write_json(tmp_path / "f.json", wrap({"a": {"js": "a"}}))
    (tmp_path / "page.js").write_text("a = 'x'")
    assert htmlparse("extract", tmp_path / "page.js", fields).json == {"a": "x"}
    options = ("extract", "-", fields, "--script")
    gbk = "a = '中'".encode("gbk")
    assert htmlparse(*options, "--charset", "gbk", page=gbk).json == {"a": "中"}
    long = f"a = '{'x' * 2000}'"
    refused = htmlparse(*options, page=long)
    assert refused.status == 1 and "--limit value=N" in refused.err
    assert htmlparse(*options, "--limit", "value=2000", page=long).json == {"a": "x" * 2000}
    assert "no limit" in htmlparse(*options, "--limit", "size=1").refusal


def test_a_limit_keeps_the_values_found_before_it(fields):
    done = htmlparse("extract", "-", fields, page="<table><td>Power<td>7</table>" + "<div>" * 200)
    assert (done.status, json.loads(done.out)) == (1, {"power": 7, "total": None})
    assert "--limit depth=N" in done.err


def test_a_profile_keeps_every_digit(tmp_path):
    profile = write_json(tmp_path / "p.json", {"fields": {"n": {"css": "p", "type": "exact"}}})
    out = htmlparse("extract", "-", profile, page="<p>12345678901234567.891").out
    assert str(exact(out)["n"]) == "12345678901234567.891"


def test_each_way_to_give_a_password(fields):
    with standins.BasicDevice() as device:
        inline = device.url.replace("//", f"//{USER}:{quote(PASSWORD)}@")
        for words, variable in [
            ((device.url, "--user", USER, "--password", PASSWORD), "other"),
            ((device.url, "--user", f"{USER}:{PASSWORD}"), "other"),
            ((device.url, "--user", USER), PASSWORD),
            ((inline,), "other"),
        ]:
            done = htmlparse("extract", *words, fields, env={"HTMLPARSE_PASSWORD": variable})
            assert done.json == VALUES
        wrong = htmlparse("extract", device.url, fields, "--user", USER, "--password", "hunter2")
        assert "hunter2" not in wrong.refusal and "next try" not in wrong.refusal


def test_a_header_is_sent_as_typed(fields):
    with Device() as device:
        assert htmlparse("extract", device.url, fields, "--header", "X-A: ${b}").json == VALUES
        broken = htmlparse("extract", device.url, fields, "--header", "X-A: b\r\nX-C: d")
    assert "control character" in broken.refusal
    assert [request.headers["X-A"] for request in device.requests] == ["${b}"]


def test_https_is_verified(fields, tmp_path):
    certificate = make_certificate(tmp_path, "device", "IP:127.0.0.1")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with Device(tls=context) as device:
        assert "certificate" in htmlparse("extract", device.url, fields).refusal
        pin = "sha256:" + fingerprint(certificate)
        for trust in (("--ssl", certificate), ("--ssl", pin), ("--insecure",)):
            assert htmlparse("extract", device.url, fields, *trust).json == VALUES


def test_a_profile_logs_in(tmp_path):
    profile = write_json(tmp_path / "p.json", FORM_PROFILE)
    with standins.FormDevice() as device:
        command = ("extract", device.url, profile)
        assert "--user" in htmlparse(*command).refusal
        assert htmlparse(*command, "--user", USER, "--password", PASSWORD).json == VALUES
        assert "login failed" in htmlparse(*command, "--user", USER, "--password", "no").refusal
        assert device.attempts == 2
        saved = device.login_page()
    assert htmlparse("extract", "-", profile, page=STATUS).json == VALUES
    assert "login page" in htmlparse("extract", "-", profile, page=saved).refusal


def test_a_ready_profile_by_name():
    with Device({"/cmconnectionstatus.html": standins.modem_page()}) as device:
        live = htmlparse("extract", device.url, "arris-sb8200").json
    assert len(live["downstream"]) == 32
    assert htmlparse("extract", "-", "arris-sb8200", page=standins.modem_page()).json == live
    assert "arris-sb8200" in htmlparse("extract", "-", "arris").refusal


def test_a_saved_page_must_be_named_among_several(tmp_path):
    pages = [{"path": "/a", "fields": {"a": "p"}}, {"path": "/b", "fields": {"b": "p"}}]
    command = ("extract", "-", write_json(tmp_path / "p.json", {"pages": pages}))
    assert "--page 1 for /a, 2 for /b" in htmlparse(*command, page="<p>x").refusal
    assert htmlparse(*command, "--page", 2, page="<p>x").json == {"b": "x"}
    assert "1 to 2" in htmlparse(*command, "--page", 3).refusal


def test_a_hook_beside_the_profile_runs(tmp_path):
    (tmp_path / "double.py").write_text("def adjust(values, _):\n    values['power'] *= 2\n")
    write_json(tmp_path / "p.json", {"hook": "double", "fields": STATUS_FIELDS})
    assert htmlparse("extract", "-", "p.json", page=STATUS, cwd=tmp_path).json["power"] == 438


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("busy", "503"), ("reset", "127.0.0.1"), ("cut", "127.0.0.1"), ("hang", "127.0.0.1")],
)
def test_a_failing_device_gets_one_line(fields, fault, cause):
    with Device() as device:
        device.fault = fault
        assert cause in htmlparse("extract", device.url, fields, "--timeout", 0.3).refusal


def test_an_unreachable_device_gets_one_line(fields):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{deaf.getsockname()[1]}/"
        refusal = htmlparse("extract", url, fields).refusal
    assert "refused" in refusal and "hunter2" not in refusal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"a": "p",\n"b": q}', "line 3"),
        ("{“a”: “p”}", "curly"),
        ("", "line 1"),
        ("[" * 100_000, "nests too deeply"),
        ('["title"]', "an object"),
        ("{}", "an object"),
        ('{"a": 1}', "a"),
        ('{"a": {"lable": "x"}}', "lable"),
        ('{"a": "td:contains(x)"}', "label"),
        ('{"a": {"css": "p", "type": "bytes"}}', "JSON cannot carry"),
        ('{"fields": {"a": "p"}, "loginn": []}', "login"),
        ('{"devices": []}', "config"),
    ],
)
def test_a_bad_fields_file_gets_one_line(tmp_path, text, cause):
    (tmp_path / "f.json").write_text(text, encoding="utf-8")
    assert cause in htmlparse("extract", "-", "f.json", page="<p>x", cwd=tmp_path).refusal


@pytest.mark.slow
def test_the_shared_pages(shared, tmp_path):
    for case in json.loads((shared / "cases/pages.json").read_bytes()):
        options = case.get("options", {})
        words = ["--script"] * options.get("script", False)
        words += ["--charset", options["charset"]] if "charset" in options else []
        fields = write_json(tmp_path / "f.json", case["fields"])
        done = htmlparse("extract", shared / "pages" / case["page"], fields, *words)
        assert json.loads(done.out) == case["expect"], case["page"]
