"""XML and JSON in `extract`, `outline`, `-tag` and `suggest`."""

import json
import threading
from socketserver import StreamRequestHandler, TCPServer

import pytest
from cli_support import htmlparse, on_terminal, write_json
from htmlparse_cli._main import main
from test_suggest import fields_for, read

DECLARATION = '<?xml version="1.0"?>'
BARE = "<r><temp/><trim>4</trim><link>up</link></r>"
HOUSE = f"""{DECLARATION}<house xmlns:s="urn:x">
<s:Total unit="kWh">12.5</s:Total><psk>hunter2</psk>
<zone id="1" mode="eco"><temp unit="°C">21.5</temp><fan>3</fan></zone>
<zone id="2" mode="off"><temp unit="°C"><![CDATA[18]]></temp></zone>
<probe><name>Tank</name><level>40</level></probe><probe><name>Well</name><level>7</level></probe>
</house>"""
PLUG = """{"sys": {"uptime": 90, "ip": "192.168.100.200", "ok": true, "note": null},
"wifi": {"password": {"now": "hunter2"}}, "Power": {"Value": 1.5e3, "Unit": "W"},
"switch:0": {"volts": 230.1}, "switch:1": {"volts": 229},
channels: [{snr: 38.5, channelId: 7}, {snr: null, channelId: 9}], 'loads': [1, 2.5],}"""


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(words, name, page):
        (tmp_path / name).write_bytes(page.encode() if isinstance(page, str) else page)
        status = main(words.format(name).split())
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "wrap", [dict, lambda fields: {"fields": fields}], ids=["fields", "profile"]
)
@pytest.mark.parametrize(
    ("name", "page", "option", "link"),
    [
        ("a.xml", BARE, "", "up"),
        ("a.txt", BARE, "--xml", "up"),
        ("a.txt", DECLARATION + BARE, "", "up"),
        ("a.txt", BARE, "", ""),
        ("a.xml", DECLARATION + BARE, "--no-xml", ""),
    ],
)
def test_extract_knows_xml(command, tmp_path, wrap, name, page, option, link):
    write_json(tmp_path / "f.json", wrap({"link": "link"}))
    _, out, _ = command("extract {} f.json " + option, name, page)
    assert json.loads(out) == {"link": link}


def test_the_content_type_and_a_missing_length_reach_the_fields(tmp_path):
    replies = {
        "/xml": b"Content-Type: text/xml\r\n\r\n" + BARE.encode(),
        "/cut": b"Content-Type: text/html\r\n\r\n<p><b>Level</b><span>12",
    }

    class Device(StreamRequestHandler):
        def handle(self):
            path = self.rfile.readline().split()[1].decode()
            while self.rfile.readline().strip():
                pass
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + replies[path])

    fields = write_json(tmp_path / "f.json", {"v": "link, span"})
    with TCPServer(("127.0.0.1", 0), Device) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_address[1]}"
        try:
            assert htmlparse("extract", f"{url}/xml", fields).json == {"v": "up"}
            assert htmlparse("suggest", f"{url}/xml", "up", "--json").json[0] == {"css": "link"}
            assert json.loads(htmlparse("extract", f"{url}/cut", fields).out) == {"v": None}
        finally:
            server.shutdown()


def test_events_are_those_of_xml_only_with_the_option(tmp_path):
    page = '<?xml version="1.0" encoding="windows-1250"?><r><link>žár</link></r>'.encode("cp1250")
    assert htmlparse("outline", "-", "--xml", page=page).out.endswith('<link>\n        "žár"\n')
    assert htmlparse("-", "-tag", "link", "--xml", page=page).json == {"link": [{"text": "žár"}]}
    source = tmp_path / "status.cgi"
    source.write_text(DECLARATION + BARE)
    assert htmlparse(source, "-tag", "link").json == {"link": [{"text": ""}]}
    assert "give --xml" in on_terminal("outline", source)


def test_the_outline_of_json_is_its_paths():
    page = '{"a": {"b c": [1.50, null, "x\\u001b"]}, d: {}, e: true}'
    assert htmlparse("outline", "-", page=page).out.splitlines() == [
        'a["b c"][0] = 1.50',
        'a["b c"][1] = null',
        'a["b c"][2] = "x\\u001b"',
        "d = {}",
        "e = true",
    ]
    assert htmlparse("outline", "-", "--json", page="[5, null]").json["children"] == [
        {"type": "number", "path": "[0]", "text": "5"},
        {"type": "null", "path": "[1]"},
    ]
    assert "<b>" in htmlparse("outline", "-", page="[1] <b>Pump</b>").out


@pytest.mark.parametrize(
    ("page", "value", "first"),
    [
        (PLUG, "229", {"json": '["switch:1"].volts'}),
        (PLUG, "38.5", {"json": "channels[0].snr"}),
        ('[["a", "café \\u00b0"]]', "café °", {"json": "[0][1]"}),
        ('{"$": {"a.b": 77}}', "77", {"json": '["$"]["a.b"]'}),
        ('{"a": 77, "b": [1, 2', "77", {"json": "a"}),
        ("<script>t = [[1, 2], [3, 77]]</script>", "77", {"js": "t", "path": "[1][1]"}),
        ("<script>t = {f: g(1, 2), v: 77}</script>", "77", {"js": "t", "path": "v"}),
        ("<script>t = {f() { u = {v: 77} }}</script>", "77", {"js": "u", "path": "v"}),
        (HOUSE, "12.5", {"css": "s\\:total"}),
        (HOUSE, "18", {"css": 'zone[id="2"] > temp'}),
        (HOUSE, "eco", {"css": 'zone[id="1"]', "attr": "mode"}),
        (HOUSE, "40", {"label": "Tank"}),
        (f"{DECLARATION}<r><a>1</a><a>77</a></r>", "77", {"css": "r > a:nth-of-type(2)"}),
    ],
    ids=lambda item: str(item)[:20],
)
def test_the_first_field_goes_by_names(page, value, first):
    assert fields_for(page, value)[0] == first
    assert read(page, first) == value


def test_the_texts_of_two_elements_are_not_one_value():
    assert fields_for(f"{DECLARATION}<r><a>7</a><b>8</b></r>", "78") == []
