"""HAR files as browsers save them, and which of their requests are safe to repeat."""

import base64
import json

import pytest
from cli_support import htmlparse
from htmlparse_cli._errors import UserError
from htmlparse_cli.har import _reader, is_recording, read_recording
from htmlparse_cli.har._changes import may_change
from recordings import entry, save


def only(tmp_path, one, **options):
    return read_recording(str(save(tmp_path, one, **options))).exchanges[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(tmp_path, encoding):
    assert only(tmp_path, entry("/", "5 °C"), encoding=encoding).body == "5 °C".encode()


LATIN = "<meta charset=iso-8859-1>5 °C"


@pytest.mark.parametrize(
    "text, more, body, charset",
    [
        (base64.b64encode(b"5 \xb0C").decode(), {"encoding": "base64"}, b"5 \xb0C", None),
        ("NSBX\n", {"encoding": "base64"}, b"5 W", None),
        ("N", {"encoding": "base64"}, None, None),
        (None, {"size": 900}, None, None),
        (None, {"size": 0}, b"", None),
        ("5 °C", {"kind": "text/html; charset=windows-1252"}, b"5 \xb0C", "windows-1252"),
        ("温度", {"kind": "text/html; charset=GBK"}, "温度".encode("gbk"), "gbk"),
        (LATIN, {}, LATIN.encode("latin-1"), None),
        ("5 Ω", {"kind": "text/html; charset=latin1"}, "5 Ω".encode(), "utf-8"),
        ("5 Â°C", {"size": 5}, "5 °C".encode(), None),
        ("5 °C", {"size": 4}, b"5 \xb0C", "windows-1252"),
        ("5 °C", {"size": 5}, "5 °C".encode(), "utf-8"),
    ],
)
def test_a_body_is_what_the_device_sent(tmp_path, text, more, body, charset):
    exchange = only(tmp_path, entry("/", text, **more))
    assert (exchange.body, exchange.charset) == (body, charset)


def test_a_304_has_the_body_last_sent(tmp_path):
    path = save(
        tmp_path, entry("/a", "5 W"), entry("/a", None, status=304), entry("/b", None, status=304)
    )
    assert [it.body for it in read_recording(str(path)).exchanges] == [b"5 W", b"5 W", None]


def test_odd_entries_are_passed_over(tmp_path):
    odd = [None, {}, {"request": {"url": "data:,x"}}, {"request": {"url": "http://[/"}}]
    bare = {"request": {"url": "http://192.0.2.5/x", "headers": 3}, "response": {"status": "200"}}
    exchanges = read_recording(str(save(tmp_path, *odd, bare))).exchanges
    assert [(it.number, it.method, it.status, it.body) for it in exchanges] == [
        (5, "GET", 200, None)
    ]


def test_a_form_may_be_saved_as_params_alone(tmp_path):
    posted = entry("/x", post="")
    posted["request"]["postData"]["params"] = [{"name": "a", "value": "1 2"}]
    assert only(tmp_path, posted).request_body == "a=1+2"


def test_the_device_is_the_host_whose_page_was_opened(tmp_path):
    tracker = [entry(f"https://stats.example/{n}", {"n": n}) for n in range(5)]
    page = entry("http://192.0.2.5:80/", "x", sent={"Accept": "text/html,*/*"})
    assert read_recording(str(save(tmp_path, *tracker, page))).origin == "http://192.0.2.5"


def test_a_recording_is_known_by_its_content_but_a_devices_log_is_none(tmp_path):
    assert is_recording(str(save(tmp_path, entry("/"), name="saved.json", encoding="utf-8-sig")))
    (log := tmp_path / "log.json").write_text(json.dumps({"log": {"entries": [{"text": "up"}]}}))
    assert not is_recording(str(log))


@pytest.mark.parametrize(
    "content, cause",
    [
        (b'{"log": {"entries": [{"req', "breaks off"),
        (b"", "breaks off"),
        (b"\xff\xff\xff\xff\xff", "not JSON"),
        (b"[" * 200_000, "not JSON"),
        (b"[1]", "no log.entries"),
        (b'{"log": {"entries": []}}', "holds no request"),
        (b"PK\x03\x04", "unpack it"),
        (b" " * 200_001, "the most allowed"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(_reader, "LARGEST_RECORDING", 200_000)
    (path := tmp_path / "bad.har").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_recording(str(path))


def test_commands_for_one_page_say_which_take_a_recording(tmp_path):
    path = save(tmp_path, entry("/", "<p>x"))
    assert "suggest, extract and pick" in htmlparse("outline", path).refusal
    assert "as a file" in htmlparse("suggest", "-", page=path.read_bytes()).refusal


@pytest.mark.parametrize(
    "path, post",
    [
        ("/reboot.cgi", None),
        ("/cgi-bin/dologout", None),
        ("/Log_Out.htm", None),
        ("/set?x=1", None),
        ("/connect.cgi", None),
        ("/start.htm?pump=2", None),
        ("/reboot.htm", None),
        ("/setrelay?n=1", None),
        ("/relay/0?turn=on", None),
        ("/relay/0/on", None),
        ("/relay?state=1", None),
        ("/outlet?1=ON", None),
        ("/leds.cgi?id=2", None),
        ("/cm?cmnd=Power1%201", None),
        ("/status.cgi?relay=1", None),
        ("/status.cgi?action=clear", None),
        ("/status.cgi?cmd=7", None),
        ("/stats?clear=1", None),
        ("/x.cgi?q=7", None),
        ("/rpc/Switch.Set?id=0", None),
        ("/rpc/Switch.Toggle?id=0", None),
        ("/status.htm", "limit=50"),
        ("/status.htm", "page=1&submit=Apply"),
        ("/api", {"cmd": 5}),
        ("/api", {"method": "Switch.Set", "params": {"id": 0}}),
        ("/HNAP1/", {"GetMultipleHNAPs": {"SetStatusSecuritySettings": ""}}),
        ("/xml/setter.xml", "fun=8"),
        ("/get_config.cgi", "factory=1"),
        ("/data.lua", "page=overview&led=0"),
        ("/api/relay/0/1", None),
        *((path, None) for path in "/gpio/1 /gpio/0/ /relay/0 /api/led/1 /servo/90 /H".split()),
        *((path, None) for path in "/digital/6/1 /pwm=128 /gpio5 /ledon /relay2off".split()),
        ("/cover/up", None),
        ("/win&T=2", None),
        ("/status.cgi?clearcounters=1", None),
        ("/garage/trigger", None),
        ("/api/reiniciar", None),
        ("/rpc", [{"method": "Switch.GetStatus"}, {"method": "Light.Fade"}]),
    ],
)
def test_what_may_change_something(tmp_path, path, post):
    assert may_change(only(tmp_path, entry(path, post=post)))


@pytest.mark.parametrize(
    "path, post",
    [
        ("/", None),
        ("/default.asp", None),
        ("/settings.htm", None),
        ("/RgConnect.asp", None),
        ("/status/relay/0", None),
        ("/sensor/1", None),
        ("/api/power", None),
        ("/production.json?details=1", None),
        ("/walk?oids=1.3.6.1.2.1.10;&_n=12345", None),
        ("/cgi-bin/docsis", ""),
        ("/switch_info.htm", None),
        ("/status_update.json?_=1767225600000", None),
        ("/port.cgi?page=stats", None),
        ("/setup.cgi?todo=RF_DS_param", None),
        ("/cm?cmnd=Status%208", None),
        ("/rpc/Switch.GetStatus?id=0", None),
        ("/solar_api/v1/GetInverterRealtimeData.cgi?Scope=Device&DeviceId=1", None),
        ("/api/v1/modem/exUSTbl,exDSTbl", None),
        ("/HNAP1/", {"GetMultipleHNAPs": {"GetMotoStatusStartupSequence": ""}}),
        ("/rpc", {"id": 7, "method": "Shelly.GetStatus"}),
        ("/xml/getter.xml", "token=123456789&fun=10"),
        ("/data.lua", "xhr=1&sid=0123456789abcdef&lang=de&page=docInfo"),
        ("/goform/AppCommand.xml", '<tx><cmd id="1">GetAllZonePowerStatus</cmd></tx>'),
    ],
)
def test_what_only_reads(tmp_path, path, post):
    assert may_change(only(tmp_path, entry(path, post=post))) is None


def test_other_methods_may_change_something(tmp_path):
    assert may_change(only(tmp_path, entry("/status", post={"get": 1}, method="PUT")))
