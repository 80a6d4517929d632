"""A draft is fit to use unedited: what it publishes, as what, and what it leaves out."""

import json

import pytest
from fields_support import outcome
from htmlparse_cli._settings import without_comments
from htmlparse_cli.suggest._draft import draft
from htmlparse_fields._compile.program import compile_fields
from htmlparse_fields._compile.shapes import warnings_for
from htmlparse_mp import Limits
from test_suggest import table
from test_suggest_later import read, survey_of

SECRET = "Tr0ub4dor"


def fields_of(page):
    drafted = draft(survey_of(page), None).profile["fields"]
    fields = {name: without_comments(field) for name, field in drafted.items()}
    assert not warnings_for(compile_fields(fields, Limits(), True)["shapes"])
    assert SECRET not in json.dumps(drafted)
    return fields


def values_of(page, later=None):
    """What the draft of `page` gives, on a later copy if there is one."""
    return read(later or page, fields_of(page))


PLACES = {
    "label": table("{name}:|{value}", "Level|5"),
    "line": "<p>{name}: {value}<br>Level: 5",
    "input": "<label>{name} <input name=a value='{value}'></label><p>Level: 5",
    "column": table("!No|{name}|Level", "1|{value}|5", "2|{value}x|5"),
    "row": table("!Setting|Left|Right", "{name}|{value}|{value}", "Level|5|5"),
    "json": '{{"{name}": "{value}", "level": 5}}',
    "json pairs": '[{{"name": "{name}", "value": "{value}"}}, {{"name": "Level", "value": 5}}]',
    "xml": '<?xml version="1.0"?><r><p name="{name}" value="{value}"/><p name="L" value="5"/></r>',
}
SECRET_NAMES = (
    "WLAN-Schlüssel|Contraseña|SNMP Community|Access Code|Key|Clé WPA|Hasło Wi-Fi|Wachtwoord|Пароль"
    "|无线密码|暗号化キー|비밀번호|PPPoE PW|Recovery phrase|HomeKit Code|API token|WPS PIN|Latitude"
    "|Authentication Phrase|LOID|ppp_pap|Verkkoavain|验证码|コミュニティ名|Comunità SNMP"
    "|Registration ID|Check code|Registration No.|Prüfcode|Code de vérification|校验码"
).split("|")


@pytest.mark.parametrize("place", PLACES)
def test_no_secret_is_drafted_and_its_neighbour_is(place):
    for name in SECRET_NAMES:
        page = PLACES[place].format(name=name, value=SECRET)
        values = json.dumps(values_of(page))
        assert SECRET not in values, name
        assert "5" in values, name


@pytest.mark.parametrize(
    "source",
    [
        *(
            f"<script>var {name} = '{SECRET}';</script>"
            for name in "pw key1 sid stok adminPass wpapsk snmp_ro_comm userpin guestpw5g".split()
        ),
        "<script>var http_id = 'TID3a4b5c6d7e8f9012';</script>",
        f"<input type=hidden name=csrf value={SECRET}>",
        f"<input type=password name=p value={SECRET}><p>Reminder: {SECRET}",
        table(f"Stream|rtsp://me:{SECRET}@192.0.2.7/"),
        table(f"Login|admin / {SECRET}"),
        table("Fachmann-Code|445566"),
        table("WPS|12345670"),
        table(f"PPPoE Kennw.|{SECRET}"),
        table(f"Trap string|{SECRET}"),
        table("Webhook|https://example.com/a8F3kQ9zL2mX7pR4tV6w"),
        table(f"Camera|rtsp://192.0.2.7/user=me_password={SECRET}_channel=1"),
        table("Update|http://example.com/u/0f8fad5b-d9cb-469f-a165-70867728950e"),
        table("Standort|48,137212 / 11,575612"),
        table("Site|48.137212, 11.575612"),
        table("Position|48°08.232' N"),
    ],
)
def test_a_secret_is_known_by_a_short_name_or_by_its_look(source):
    assert values_of(source + table("Level|5")) == {"level": 5}


def test_nothing_harmless_is_lost_for_looking_like_a_secret():
    rows = (
        "Key Index|1;Keypad|Locked;Key Renewal|3600 s;Bypass valve|Open;Passive mode|On;Pin 3|High"
        ";Latency|12 ms;Tests passed|12;Error code|1204;Password protection|Enabled;Low pass|80 Hz"
        ";Active sessions|3;Valve position|45 %;Tokens left|5;Authentication|WPA2-PSK"
        ";Auth|WPA2-PSK;Default password|true;Webhooks|2"
        ";BPI+ Authorization|Authorized;Power key|Pressed"
        ";Registration|Complete;Registration status|Registered;Self check|Passed;Grid|5 W"
        ";Unique ID|00112233445566778899AABBCCDDEEFF"
    ).split(";")
    assert len(values_of(table(*rows))) == len(rows)


@pytest.mark.parametrize(
    "row",
    [
        "Serial number|12345",
        "Seriennummer|A1",
        "Matricola|883311",
        "Adapter|02:00:00:00:00:01",
        "Adresse MAC|0200.0000.0001",
        "SSID|attic",
        "Nombre de red|casa",
    ],
)
def test_what_tells_whose_device_it_is_starts_disabled(row):
    (field,) = fields_of(table(row)).values()
    assert field["publish"]["enabled_by_default"] is False and "type" not in field


@pytest.mark.parametrize(
    ("row", "value", "publish"),
    [
        ("Today|1.5 kWh", 1500, "Wh energy total_increasing"),
        ("Yesterday|1.5 kWh", 1500, "Wh energy"),
        ("Énergie|1 234,5 kWh", 1234500, "Wh energy total_increasing"),
        ("Input|229.0 VAC", 229, "V voltage measurement"),
        ("Luftfeuchte|45 %", 45, "% humidity measurement"),
        ("Battery|80 % (charging)", 80, "% battery measurement"),
        ("Case|25°C / 77°F", 25, "°C temperature measurement"),
        ("Rate (Kbps)|16000", 16000, "kbit/s data_rate measurement"),
        ("Input|229.0 VAC @ 50.0 Hz", 229, "V voltage measurement"),
        ("active_power_l1_w|-676", -676, "W power measurement"),
        ("total_gas_m3|25.5", 25.5, "m³ gas total_increasing"),
        ("Compteur de pages|12 345", 12345, "total_increasing"),
        ("Hash rate|512.5", 512.5, "measurement"),
        ("Libre|900 Mo", 900, "MB data_size measurement"),
        ("CRC errors|7", 7, "total_increasing"),
        ("Pages printed|12,345", 12345, "total_increasing"),
        ("Seiten|12.345", 12345, "total_increasing"),
        ("Toner|40%*", 40, "% measurement"),
        ("CPU|45 degrees C", 45, "°C temperature measurement"),
        ("Alarm|No", False, "problem"),
        ("Grid|7", 7, "measurement"),
        ("Uptime|2 days 01:00:05", 176405, "s duration"),
        ("Relay|OFF", False, ""),
        ("WAN|Up", True, "connectivity"),
        ("Internet|Connecté", True, "connectivity"),
        ("继电器|关", False, ""),
        ("Mode|Off", "Off", ""),
    ],
)
def test_a_value_gets_its_type_unit_and_classes(row, value, publish):
    (field,), (given,) = fields_of(table(row)).values(), values_of(table(row)).values()
    assert (given, isinstance(given, bool)) == (value, isinstance(value, bool))
    assert " ".join(field.get("publish", {}).values()) == publish


def test_a_unit_member_joins_its_value_and_a_null_is_awaited():
    page = '{"PAC": {"Unit": "W", "Value": 5}, "P_PV": %s, "isOpen": 0}'
    assert fields_of(page % "null")["pac"]["publish"]["device_class"] == "power"
    assert values_of(page % "null", page % 7.5) == {"pac": 5, "p_pv": 7.5, "is_open": False}


@pytest.mark.parametrize(
    "layout",
    [
        table("Used|{} {}", "Free|5 MB"),
        table("Used|{}|{}", "Free|5|MB"),
        table("!Name|Value|Unit", "Used|{}|{}", "Free|5|MB"),
        "<table><tr>\r\n<td class=a> Used </td>\r\n<td align=right>{}</td>\r\n<td>&nbsp;{}</td>",
        "<p><b>Used:</b> <span>{}</span> <span>{}</span></p>",
        "<p>Used: <span id=u>{}</span> {}</p>",
        "<p>Used: {} {}<br>Free: 5 MB",
        '{{"used": "{} {}"}}',
        '<?xml version="1.0"?><r><used unit="{1}">{0}</used></r>',
        '<?xml version="1.0"?><r><used><value>{}</value> <unit>{}</unit></used></r>',
        '{{"used": {{"value": {}, "unit": "{}"}}}}',
        '{{"Used" : {{\n\t"Unit" : "{1}",\n\t"Value" : "{0}"\n}}}}',
        '[{{"name":"Used","value":{},"unit":"{}"}}, {{"name":"Air","value":5,"unit":"C"}}]',
    ],
)
@pytest.mark.parametrize(("now", "later"), [("MB", "GB"), ("W", "kW")])
def test_a_changed_prefix_scales_or_fails(layout, now, later):
    page = layout.format(900, now)
    assert values_of(page, layout.format(7, now))["used"] == 7
    assert values_of(page, layout.format(1.2, later))["used"] in (1200, None)


def test_a_member_that_checks_its_unit_never_reads_its_neighbour():
    page = '{"PAC": %s, "SAC": {"Unit": "W", "Value": 7}}'
    now = page % '{"Unit": "W", "Value": 5}'
    assert values_of(now, now.replace(" ", "")) == {"pac": 5, "sac": 7}
    for absent in "null", "{}", '{"Unit": "W", "Value": null}':
        assert values_of(now, page % absent) == {"pac": None, "sac": 7}


def test_a_list_is_a_secret_by_any_of_its_items():
    page = '{"gps": [48.13711, 11.57542], "urls": ["a", "ftp://me:%s@192.0.2.7"], "level": 5}'
    assert values_of(page % SECRET) == {"level": 5}


def test_a_repeated_label_checks_its_unit_too():
    phase = "<table><tr><td><b>{}</b><tr><td>\n Power</td><td>{}</td><td>{}</td></table>"
    page = "<p>AC-Power</p>" + phase.format("L1", 5, "W") + phase.format("L2", 7, "W")
    assert list(values_of(page).values()) == [5, 7]
    assert list(values_of(page, page.replace(">W<", ">kW<", 1)).values()) == [None, 7]
    assert list(values_of(page, page.replace(">W<", ">kW<")).values()) == [None, None]


def test_a_line_of_columns_that_gains_a_cell_gives_no_neighbour_s_value():
    page = "<pre>Ch State Power SNR\n1 Locked 2.5 38.5\n2 %s 1.5 39.5\n</pre>"
    rows = values_of(page % "Locked", page % "Not Locked")["rows"]
    assert [row["snr"] for row in rows.values()] == [38.5, None]


def test_a_guarded_field_survives_other_rows_and_line_ends():
    page = "<table>\r\n<tr><td>Used</td>\r\n<td class=ok>900</td>\r\n<td>MB</td></tr>"
    later = page.replace("<tr>", "<tr><td>Not Used<td>1<td>MB<tr>").replace("ok", "bad")
    assert values_of(page, later.replace("\r", "")) == {"used": 900}


def test_drafted_patterns_work_on_a_board(micropython):
    page = (
        "<table><tr><td>Used</td> <td class=a>900</td> <td>&nbsp;MB</td><tr><td>Sum<td>1 234,5 kWh"
        "<tr><td>Ink<td><p class=tank style='background:gradient(#000 0%, #000 34%, red 34%)'>"
        "</table><div><div>80 W</div><div>Solar</div></div><div><div>5 W</div><div>Pump</div></div>"
    )
    expected = {"used": 900, "sum": 1234500, "ink_level": 34, "solar": 80, "pump": 5}
    assert outcome(micropython, page, fields_of(page), [256]) == (expected, {})
    page = '{"a": {"unit": "W", "value": 5}, "b": {"value": -1.5,\n "at": 1, "unit": "kWh"}}'
    expected = {"a": 5, "b": -1.5, "at": 1}
    assert outcome(micropython, page, fields_of(page), [256]) == (expected, {})


def test_a_decimal_comma_holds_for_the_whole_page():
    values = values_of(table("Heat|21,5 °C", "Yield|12.345 kWh", "Starts|1.234", "Run|1.000 h"))
    assert values == {"heat": 21.5, "yield": 12345000, "starts": 1234, "run": 3600000}


def test_levels_that_are_drawn_are_keyed_records():
    tank = "<li class=tank><img class=ink src=ink.png height={}><div class=colour>{}</div>"
    values = values_of(tank.format(13, "BK") + tank.format(40, "Cyan"))
    assert {key: it["level"] for key, it in values["tank"].items()} == {"BK": 13, "Cyan": 40}


def test_a_bar_goes_by_its_label():
    bar = "<div class=track><div class=fill style='width:{}%'></div></div>"
    page = table(f"Cyan|{bar}", f"Black|{bar}")
    assert values_of(page.format(35, 9), page.format(0, 100)) == {
        "cyan_level": 0,
        "black_level": 100,
    }


def test_a_number_over_its_caption_is_never_another_caption_s():
    tile = "<div class=tile><div>{}</div><div>{}</div></div>"
    solar, battery = tile.format("1.2 kW", "Solar (east)"), tile.format("80 W", "Battery")
    assert values_of(solar + battery) == {"solar_east": 1200, "battery": 80}
    assert values_of(solar + battery, battery + solar)["battery"] in (80, None)


def test_a_sensor_may_be_named_like_a_reading():
    page = table("!Sensor|Reading|Max", "CPU|45 °C|", "Fan|1200 RPM|", "12V|12.1 Volts|")
    assert values_of(page) == {"cpu": 45, "fan": 1200, "12v": 12.1}


def test_a_name_over_its_number_is_drafted():
    page = "<div>1:&nbsp;Dach<br>-0,1 °C<br>2:&nbsp;Speicher<br>47,1 °C<br></div>"
    assert values_of(page) == {"dach": -0.1, "speicher": 47.1}


def test_rows_that_are_each_a_quantity_keep_their_units():
    fields = fields_of(table("|Receive|Send", "Rate (Kbps)|16000|1000", "SNR (dB)|6.1|8.0"))
    assert {name: field["publish"]["unit"] for name, field in fields.items()} == {
        "rate_kbps_receive": "kbit/s",
        "rate_kbps_send": "kbit/s",
        "snr_db_receive": "dB",
        "snr_db_send": "dB",
    }


def test_icons_are_states_and_a_banner_is_no_record():
    rows = "!No|Name|State|Load", "1|NAS|<img src=on.gif>|5 W", "2|TV|<img src={}.gif>|0 W"
    page = table(*rows).replace("<tr><td>2", "<tr><th colspan=2>Bus B<th colspan=2>9 V<tr><td>2")
    (records,) = values_of(page.format("on"), page.format("off")).values()
    assert {key: it["state"] for key, it in records.items()} == {"1": True, "2": False}


@pytest.mark.parametrize(
    "furniture",
    [
        "<a id=skip href=#main>Skip to content</a>",
        "<nav><ul><li id=m1>Status<li id=m2>Wireless</ul></nav>",
        "<p><b>Note:</b> Values refresh every 10 s",
        "<div class=sidebar><div><span id=n1>Übersicht</span></div><div>Netzwerk</div></div>",
        "<p>Hinweis: Seite neu laden",
        "<p id=text>Click Apply to save the changes that you made.",
        "<script>var timer = 5, helpUrl = 'help.htm'; function f() { var n = 1 }</script>",
        "<select name=mode><option value=1>Eco<option value=2>Boost</select>",
        "<form><label><input type=checkbox name=a>Select all</label>"
        "<input type=checkbox name=b></form>",
        table("!Date|Event", "2024-01-02|Power failure", "2024-01-03|Self test"),
        table("!Date|Source|Event", "2024-01-02|UPS|Power failure", "2024-01-03|UPS|Self test"),
    ],
)
def test_what_says_nothing_of_the_device_is_left_out(furniture):
    assert values_of(furniture + table("Level|5")) == {"level": 5}


@pytest.mark.parametrize(
    ("file", "name", "count"),
    [
        ("pages/epson-et8500-status.html", "tank", 7),
        ("pages/epson-xp2205-status.html", "tank", 4),
        ("pages/ta-blnet-analog.html", None, 8),
        ("pages/dli-epcr6-index.html", "individual_control", 8),
        ("replies/zyxel-gs1200-link.js", "stats", 8),
    ],
)
def test_what_a_saved_page_is_for_is_there(shared, file, name, count):
    survey = survey_of((shared / file).read_bytes(), script=file.endswith(".js"))
    values = draft(survey, None).values
    assert len(values[name] if name else values) == count


def test_two_numbers_under_one_name_are_two_entities():
    rows = (
        "SNR (Up/Down)|6.1 / 9.5 dB",
        "Sent/Received|1.2 GB / 900 MB",
        "Noise (Up/Down) [dB/dB]|3/4",
    )
    page = table(*rows, "Rate (Up/Down)|1,024 / 16,384 kbps", "Mem Tx/Rx|5 MB/s / 7 MB/s")
    assert list(values_of(page).values()) == [6.1, 9.5, 1.2, 900, 3, 4, 1024, 16384, 5, 7]
    units = [field["publish"]["unit"] for field in fields_of(page).values()]
    assert units == "dB dB GB MB dB dB kbit/s kbit/s MB/s MB/s".split()
    later = values_of(page, page.replace("1,024 / 16,384 kbps", "1.5 / 20 Mbps"))
    assert (later["rate_up"], later["rate_down"]) == (None, 20000)


def test_minutes_are_no_metres():
    assert "distance" not in str(fields_of(table("Uptime|5 m")))


def test_an_abbreviated_unit_joins_its_value():
    fields = fields_of('{"Power": {"v": 312.5, "u": "W", "d": 1}}')
    assert list(fields) == ["power"] and fields["power"]["publish"]["unit"] == "W"


def test_a_value_is_named_for_the_banner_over_it():
    banner = "<tr><th colspan=2>{}"
    rows = "".join(f"<tr><td>Zone {it}<td>5 kWh" for it in "ABCDEFGH")
    page = f"<table>{banner.format('Air')}<tr><td>Out<td>5 °C{banner.format('Heat')}{rows}</table>"
    assert list(fields_of(page))[-1] == "heat_zone_h"


def test_a_long_run_of_digits_is_drafted_like_any_text():
    text = "8" * 60 + "X"
    assert values_of(table(f"Card|{text}", "Level|5")) == {"card": text, "level": 5}


@pytest.mark.parametrize("separator", [",", "&", "\n", "\r\n"])
@pytest.mark.parametrize("gives", ["=", "  : "])
def test_a_reply_of_plain_pairs_is_drafted(separator, gives):
    pairs = "outtemp=5.5", "temp=21.5", f"pw={SECRET}", "relay=ON", "power=9 W"
    page = separator.join(pairs).replace("=", gives)
    values = {"outtemp": 5.5, "temp": 21.5, "relay": True, "power": 9}
    assert values_of(page) == values
    assert values_of(page, page.replace(separator + "temp", separator + "x"))["temp"] is None


def test_a_constructor_s_arguments_go_by_their_names():
    page = """<script>function Optic(path, rxPower, temperature, password, width) {}
    var optic = new Array(new Optic("A.1", "-19.31", 45, "12345678", 7), null);
    drawBox(1, 2, 3); drawBox(4, 5, 6); drawBox(7, 8, 9); drawBox(1, 2, 3);</script>"""
    assert values_of(page) == {"rx_power": -19.31, "temperature": 45}


def test_a_file_of_translations_is_no_reply_of_pairs():
    assert fields_of("save=Speichern\nback=Zurück\nhelp=Hilfe\n") == {}


def test_a_unit_stays_one_word_of_a_name():
    assert list(fields_of(table("Energy (kWh)|5", "totalPages|7"))) == ["energy_kwh", "total_pages"]
