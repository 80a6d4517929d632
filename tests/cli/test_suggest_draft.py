"""`htmlparse suggest SOURCE`: the draft is a profile that works as it is."""

import json
import random

import pytest
from gateway.build import Entities, build_device
from gateway.config import check_device
from htmlparse_cli._main import main
from htmlparse_cli._settings import without_comments
from htmlparse_cli.suggest._draft import draft
from htmlparse_cli.suggest._worth import parts_of
from test_cli_xml_json import BARE, HOUSE, PLUG
from test_suggest import PAGES, fields_for, read, table, versions
from test_suggest_later import read as read_later
from test_suggest_later import survey_of

PAGE = f"""<title>Boiler</title>
<h2>Water</h2>{table("Temperature:|47,5 °C", "Mode|Eco", "Serial number|12345")}
<h2>Zones</h2>{table("!Zone|State|Flow", "1|On|0.4 l/min", "2|Off|0.0 l/min")}
{table("Pump|12 W|14 W|9 W")}
<p>Uptime: 2 days 01:00:05<br>Burner starts: 311</p><span id=pressure>1.8 bar</span>
<input name=target value=55><input type=checkbox name=boost checked><input type=submit value=Go>
<select name=unit><option value=c>Celsius<option value=f selected>Fahrenheit</select>
<input type=password name=p value=hunter2><input name=wpa_psk value=hunter2>
<script>var rssi = -67, token = "hunter2"; for (var i = 0; i < 3; i++) {{ var n = 1 }}</script>"""


@pytest.fixture
def drafted(tmp_path, capsys):
    """Draft a page, check it as the gateway does, and run it with `htmlparse extract`."""

    def run(page, *options, name="page.html", board="RPI_PICO2_W"):
        source, profile = tmp_path / name, tmp_path / "mine.json"
        source.write_bytes(page.encode() if isinstance(page, str) else page)
        status = main(["suggest", str(source), "--board", board, *options])
        text, notes = capsys.readouterr()
        if status:
            assert text == ""
            return None, None, notes
        profile.write_text(text, encoding="utf-8")
        entry = {"name": "device", "url": "http://192.0.2.7/", "profile": "mine"}
        build_device(check_device(entry, str(tmp_path), [], "test"), entities=Entities())
        assert main(["extract", str(source), str(profile)]) == 0
        values, errors = capsys.readouterr()
        for line in errors.splitlines():  # a value may be absent for now
            assert '"default"' in json.dumps(json.loads(text)["fields"][line.partition(":")[0]])
        return text, json.loads(values), notes

    return run


def test_a_draft_has_all_that_the_page_offers(drafted):
    text, values, _ = drafted(PAGE)
    assert values == {
        "zones": {
            "1": {"zone": "1", "state": True, "flow": 0.4},
            "2": {"zone": "2", "state": False, "flow": 0},
        },
        "temperature": 47.5,
        "mode": "Eco",
        "serial_number": "12345",
        "pump": [12, 14, 9],
        "target": 55,
        "boost": True,
        "unit": "Fahrenheit",
        "pressure": 1.8,
        "uptime": 176405,
        "burner_starts": 311,
        "rssi": -67,
    }
    assert "hunter2" not in text
    assert (
        '\n    "temperature": {"label": "Temperature", "type": "float", "decimal": ",",'
        ' "si_unit": "°C", "publish": {"unit": "°C", "device_class": "temperature",'
        ' "state_class": "measurement"}, "comment": "now: 47,5 °C"},\n'
    ) in text


def test_a_draft_follows_a_unit_that_is_rescaled(drafted):
    _, values, _ = drafted(table("!|Power|Energy", "East|900 W|2 kWh", "West|1.2 kW|3 kWh"))
    assert list(values.values()) == [
        {
            "East": {"name": "East", "power": 900, "energy": 2000},
            "West": {"name": "West", "power": 1200, "energy": 3000},
        }
    ]


def test_secrets_are_named_and_words_that_look_like_them_are_kept(drafted):
    secret = "Wi-Fi passphrase", "Kennwort", "WPA2 key", "Network Key", "sim_pin"
    plain = "Bypass", "Compass", "Sessions", "Ping"
    rows = [f"{name}:|hunter2" for name in secret] + [f"{name}:|5" for name in plain]
    text, values, notes = drafted(table(*rows))
    assert values == {name.lower(): 5 for name in plain}
    assert "wi_fi_passphrase, kennwort, wpa2_key, network_key, sim_pin" in notes
    assert "hunter2" not in text + notes


@pytest.mark.parametrize("unit", ["&deg C", "ºC", "°C"])
def test_degrees_are_published_as_home_assistant_spells_them(drafted, unit):
    text, _, _ = drafted(table(f"Heat|41 {unit}"))
    assert json.loads(text)["fields"]["heat"]["publish"]["unit"] == "°C"


def test_a_draft_says_what_cannot_be_decoded(drafted):
    page = table("Level|5", "Mode|自动")
    assert "a board reads only ASCII" in drafted(f"<meta charset=gbk>{page}".encode("gbk"))[2]
    _, values, notes = drafted(page.encode("gbk"))
    assert values == {"level": 5} and "--charset" in notes


def test_a_draft_remembers_how_to_read_the_page(drafted):
    _, values, _ = drafted('{"lan": {"rx": 1}, "wan": {"rx": 2, "fields": "x"}}', name="a.json")
    assert values == {"lan_rx": 1, "wan_rx": 2, "fields": "x"}
    _, values, _ = drafted(table("Außen|kühl").encode("cp1252"), "--charset", "latin1")
    assert values == {"außen": "kühl"}


def test_what_a_board_cannot_hold_is_left_out_and_named(drafted):
    rows = (f"{n}|{'x' * 40}|{n}" for n in range(300))
    _, values, notes = drafted(f"<h2>Log</h2>{table('!No|Text|Size', *rows)}{table('Level|5')}")
    assert values == {"level": 5}
    assert "log" in notes


def test_a_page_that_offers_too_much_is_drafted_in_part(drafted):
    _, values, notes = drafted("".join(f"<input name=v{n} value={n}>" for n in range(300)))
    assert values == {f"v{n}": n for n in range(128)}
    assert "v128" in notes


def test_a_page_of_frames_names_them(drafted):
    text, _, notes = drafted("<frameset><frame src=menu.htm><frame src=data.htm></frameset>")
    assert text is None
    assert "data.htm" in notes


@pytest.mark.slow
def test_the_draft_of_each_saved_page_works(shared, drafted):
    cases = json.loads((shared / "cases" / "pages.json").read_text(encoding="utf-8"))
    pages = [shared / "pages" / case["page"] for case in cases]
    drafts = [drafted(p.read_bytes(), name=p.name)[1] for p in pages if p.stat().st_size < 20_000]
    assert sum(map(bool, drafts)) >= len(drafts) - 3  # one is all frames, and two are logins


@pytest.mark.slow
def test_scrambled_pages_give_only_what_works(drafted):
    chance = random.Random(6)
    sources = [versions(template)[0] for template, _ in PAGES if len(template) < 400]
    for _ in range(60):
        pieces = [s[chance.randrange(len(s)) :][:150] for s in chance.sample(sources, 5)]
        page = "".join(pieces)
        drafted(page)
        for field in fields_for(page, "30"):
            assert read(page, field) in ("30", 30), page


def test_a_draft_of_xml(drafted):
    text, values, notes = drafted(HOUSE)
    assert values == {
        "house_total": 12.5,
        "zone": {
            "1": {"id": "1", "mode": "eco", "temp": 21.5},
            "2": {"id": "2", "mode": "off", "temp": 18},
        },
        "fan": 3,
        "probe": {"Tank": {"name": "Tank", "level": 40}, "Well": {"name": "Well", "level": 7}},
    }
    profile = json.loads(text)
    assert profile["fields"]["house_total"]["publish"]["unit"] == "kWh" and "xml" not in profile
    assert "hunter2" not in text and "psk" in notes


def test_a_draft_carries_xml_where_the_reply_does_not_say_so(drafted):
    text, values, _ = drafted(BARE, "--xml")
    assert json.loads(text)["xml"] is True
    assert values == {"trim": 4, "link": True}
    assert "--xml" in drafted(BARE)[2]


def test_a_draft_of_json(drafted):
    text, values, _ = drafted(PLUG)
    for record in values["switch"].values():
        record.pop("@name", None)
    assert values == {
        "switch": {"switch:0": {"volts": 230.1}, "switch:1": {"volts": 229}},
        "uptime": 90,
        "ip": "192.168.100.200",
        "ok": True,
        "power": 1500,
        "channels": {"7": {"snr": 38.5, "channel_id": "7"}, "9": {"snr": None, "channel_id": "9"}},
        "loads": [1, 2.5],
    }
    assert json.loads(text)["fields"]["power"]["publish"]["unit"] == "W"
    assert "hunter2" not in text


@pytest.mark.slow
def test_the_draft_of_each_saved_reply_works(shared, drafted):
    replies = [p for p in (shared / "replies").iterdir() if p.suffix not in (".har", ".md")]
    assert len(replies) > 8
    for path in replies:
        assert len(drafted(path.read_bytes(), name=path.name)[1]) > 2, path.name


def check(tmp_path, board):
    device = {"name": "device", "url": "http://192.0.2.7/", "profile": "mine"}
    config = {"name": "attic", "wifi": {"ssid": "attic", "password": "a long one"}}
    config |= {"mqtt": {"host": "192.0.2.2"}, "devices": [device]}
    (tmp_path / "config.json").write_text(json.dumps(config))
    return main(["check", str(tmp_path / "config.json"), "--board", board])


def test_a_draft_counts_its_entities_and_is_cut_to_fit_its_board(drafted, tmp_path):
    rows = (f"{n}|Locked|QAM256|{500 + n} MHz|{n}.5 dBmV|38.{n} dB|{n}|0" for n in range(1, 33))
    page = table("!Channel|Lock|Modulation|Frequency|Power|SNR|Corrected|Uncorrected", *rows)
    text, values, notes = drafted(page + PAGE, board="ESP32_GENERIC")
    assert [it["snr"] for it in values["channel"].values()][:2] == [38.1, 38.2]
    assert "within 200 entities: " in notes and "channel.modulation" in notes
    records = [it for value in values.values() if isinstance(value, dict) for it in value.values()]
    singles = [value for value in values.values() if not isinstance(value, dict)]
    count = sum(len(it) - 1 for it in records)
    count += sum(len(it) if isinstance(it, list) else 1 for it in singles)
    summary = json.loads(text)["comment"]
    assert f"makes {count} entities" in summary and "ESP32_GENERIC," in summary and summary in notes
    assert check(tmp_path, "ESP32_GENERIC") == 0


def test_a_ready_profile_lends_the_units_that_a_reply_lacks(drafted):
    site = {"Mode": "meter", "P_PV": None, "P_Grid": 5, "P_Load": -5, "E_Day": 7, "P_Other": 1}
    text, _, _ = drafted(json.dumps({"Body": {"Data": {"Site": site}}}))
    fields = json.loads(text)["fields"]
    assert fields["p_pv"]["publish"]["device_class"] == "power"
    assert fields["e_day"]["publish"]["unit"] == "Wh"
    assert "unit" not in fields["p_other"]["publish"]


@pytest.mark.parametrize(("count", "fits"), [(4, True), (40, False)])
def test_no_unit_check_is_given_up_for_a_small_board(drafted, count, fits):
    powers = {f"load_{n}_now": 900 for n in range(count)}
    reply = {name: {"Value": it, "Unit": "W"} for name, it in powers.items()}
    reply |= {f"note_{letter}": "text" for letter in "abcdefghijklmnop"}
    text, values, notes = drafted(json.dumps(reply), board="ESP32_GENERIC")
    assert list(values.values()).count(900) == count
    assert ("ESP32_GENERIC," in json.loads(text)["comment"]) == fits
    assert ("more heap than ESP32_GENERIC has" in notes) != fits
    fields = {name: without_comments(it) for name, it in json.loads(text)["fields"].items()}
    assert set(read_later(json.dumps(reply).replace('"W"', '"kW"'), fields).values()) <= {
        None,
        "text",
    }


def test_a_meter_reading_and_the_power_are_the_last_to_go():
    page = table("Power|5 W", "Heat|40 °C", "Grid|230 V") + "<script>var total_kwh = 12</script>"
    fields = draft(survey_of(page), None).profile["fields"]
    assert [it.name for it in parts_of(fields, {})[-2:]] == ["power", "total_kwh"]


def test_a_script_s_flag_and_a_second_scale_are_the_first_to_go():
    rows = "Firmware|1.2a", "Case|25 °C", "Case F|77 °F", "Pool|84 °F", "Relay|ON", "Uptime|2 days"
    drafted = draft(survey_of(table(*rows) + "<script>var has_sntp = 1</script>"), None)
    order = [it.name for it in parts_of(drafted.profile["fields"], drafted.values)]
    assert order == ["has_sntp", "firmware", "case_f", "uptime", "relay", "pool", "case"]
