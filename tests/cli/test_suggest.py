"""`htmlparse suggest SOURCE VALUE`: the first field works, is the sturdiest, and keeps working."""

import json
import re

import pytest
from fields_support import outcome
from htmlparse_cli._main import main
from htmlparse_cli._page_stream import Page
from htmlparse_cli.suggest._absent import loaded
from htmlparse_cli.suggest._suggestions import suggest
from htmlparse_cli.suggest._survey import Survey
from htmlparse_mp import extract


def fields_for(page, value, script=False, places=10):
    data = page.encode() if isinstance(page, str) else page
    return suggest(Survey(Page(data, None, script, None)), value, places).fields()


def read(page, field, script=False):
    data = page.encode() if isinstance(page, str) else page
    return extract(data, {"value": field}, script=script)["value"]


def table(*rows):
    """Cells are split at |, and those of a row that starts with ! are headings."""
    markup = ""
    for row in rows:
        tag = "<th>" if row.startswith("!") else "<td>"
        markup += "<tr>" + tag + row.lstrip("!").replace("|", tag)
    return f"<table>{markup}</table>"


def versions(template):
    """The page now, the page later, and the wanted value in each.

    ⟦a¦b⟧ is the wanted value, and ⟨a¦b⟩ anything else that changes from a to b.
    """
    pages = [re.sub("[⟦⟨](.*?)¦(.*?)[⟧⟩]", rf"\{n}", template, flags=re.S) for n in (1, 2)]
    return *pages, *re.search("⟦(.*?)¦(.*?)⟧", template, re.S).groups()


FILLER = "Lorem ipsum dolor sit amet. " * 60

# Each page, and its first field; or None where any will do that survives the change.
PAGES = [
    ("<td>SSID<td><input id=a name=ssid value='⟦home¦away⟧'>", {"input": "ssid"}),
    ("<textarea name=motd>⟦a  b¦c⟧</textarea>", {"input": "motd"}),
    ("<input name=p value=⟨1¦2⟩><input name=p value=⟦77¦8⟧>", {"input": "p", "index": 1}),
    ("<input name=pair value='⟨1¦22⟩|⟦77¦8⟧|3'>", {"input": "pair", "split": "|", "part": 1}),
    ("<script>var watts = ⟦219¦3⟧;</script><p id=w>219", {"js": "watts"}),
    ("<script>// x = '7'\nre = /x='/; a.b[2].x = '⟦on air¦off⟧'</script>", {"js": "a.b[2].x"}),
    ("<script>t = new Array(f(1,2), ⟨3¦4⟩, '⟦21.5¦9⟧')</script>", {"js": "t", "part": 2}),
    (
        "<script>function lan(){var v='⟨1¦2⟩'} function wan(){var v='⟦up 3¦x⟧'}</script>",
        {"js": "v", "after": "function wan("},
    ),
    (
        "<script>d = {lan: {rx: ⟨10¦11⟩}, wan: {tx: ⟨4¦5⟩, rx: ⟦20¦21⟧}}</script>",
        {"js": "d", "path": "wan.rx"},
    ),
    (
        '<script>p=[{"id":1,"rx":⟨5¦6⟩},{"id":2,"rx":⟦70¦8⟧}]</script>',
        {"js": "p", "path": "[1].rx"},
    ),
    (
        '<script>show([{"id":1,"rx":⟨5¦6⟩},{"id":2,"rx":⟦70¦8⟧}])</script>',
        {"js": "rx", "after": '"id":2,'},
    ),
    (
        "<script>document.getElementById('a').innerHTML='⟨1¦2⟩';"
        "document.getElementById('b').innerHTML='⟦34¦5⟧';</script>",
        {"js": "innerHTML", "after": "'b'"},
    ),
    ("<script>var s = 'rx=⟨1¦22⟩;tx=⟦345¦6⟧;err=0'</script>", None),
    ("<script>var s = ['⟨a¦b⟩', '⟨1¦22⟩,⟦345¦6⟧,7']</script>", None),
    ("<script>var s = [[⟨1¦22⟩, 2], [⟨3¦44⟩, ⟦345¦6⟧]]</script>", None),
    ("<script>row('Load', '⟨1¦22⟩'); row('Uptime', '⟦3 days¦1 day⟧')</script>", None),
    ("<script>port(⟨1¦22⟩, '⟨Up¦Down⟩', ⟦345¦6⟧, ⟨0¦1⟩)</script>", None),
    ("<script>document.write('<td>⟨Up¦Down⟩</td><td>Fan:</td><td>⟦900¦85⟧</td>')</script>", None),
    ("<script>document.write('Clients: ⟦12¦7⟧<br>')</script>", None),
    (table("Model|⟨Falcon¦Hawk⟩", "Power|<span id=p>⟦5 W¦6 W⟧</span>"), {"label": "Power"}),
    (table("Power:|⟨5 W¦6 W⟩|Voltage:|⟦230 V¦9 V⟧"), {"label": "Voltage"}),
    (table("Power|⟨5¦6⟩|W|Voltage|⟦230¦9⟧|V"), {"label": "Voltage"}),
    (table("Boot|⟨Waiting¦Done⟩|⟦Phase two¦x⟧"), {"label": "Boot", "offset": 2}),
    (
        table("Model|⟨Falcon¦Hawk⟩|Owner|⟨Ann¦Bo⟩", "Power|⟨5 W¦6 W⟩|Voltage|⟦230 V¦9 V⟧"),
        {"label": "Voltage"},
    ),
    (table("Modulation|⟨QPSK¦OFDM⟩|⟨QAM¦x⟩", "SNR|3|⟦40¦5⟧"), {"label": "SNR", "offset": 2}),
    (table("Modulation|⟨QPSK¦OFDM⟩|⟦QAM¦x⟧", "SNR|3|4"), {"label": "Modulation", "offset": 2}),
    (
        table("!Port|Link|Rate", "1|⟨Up¦Down⟩|⟨10¦0⟩", "⟨¦9|Up|5<tr><td>⟩2|⟨Fast¦Slow⟩|⟦100¦7⟧"),
        {"column": "Rate", "row": "2"},
    ),
    (
        table("Host|Address|Lease", "tv|192.0.2.1|⟨1 h¦2 h⟩", "pc|192.0.2.2|⟦3 h¦4 h⟧"),
        {"column": "Lease", "row": "pc"},
    ),
    (
        table("!Link|Name|Rate", "⟨Up¦Down⟩|lan|⟨1¦2⟩", "⟨Down¦Up⟩|wan|⟦30¦4⟧"),
        {"label": "wan"},
    ),
    (
        table("!Time|Level", "⟨10:00¦10:05⟩|⟨1¦2⟩", "⟨10:01¦10:06⟩|⟦30¦4⟧"),
        {"column": "Level", "index": 1},
    ),
    (table("!Watts|Volts", "⟨120¦130⟩|⟦230¦9⟧"), {"column": "Volts"}),
    (table("!Watts|Volts", "⟦120¦130⟧|⟨230¦9⟩"), {"column": "Watts"}),
    (
        "<table><tr><th rowspan=2>Port<th colspan=2>Speed<th colspan=2>Flow"
        "<tr><th>Set<th>Real<th>Set<th>Real<tr><td>1<td>Auto<td>1G<td>On<td>⟦Paused¦On⟧"
        "<tr><td>2<td>Auto<td>1G<td>On<td>On</table>",
        {"column": "Flow", "offset": 1, "row": "1"},
    ),
    (
        f"<h2>LAN</h2>{table('Rate|⟨1¦2⟩')}<h2>WAN</h2>{table('Rate|⟦30¦4⟧')}",
        {"label": "Rate", "section": "WAN"},
    ),
    (
        f"<h2>Uptime 3 h</h2>{table('Rate|1')}<h2>Load ⟨45¦9⟩ %</h2>{table('Rate|⟦30¦4⟧')}",
        {"label": "Rate", "index": 1},
    ),
    (
        f"<div id=lan>{table('Rate|⟨1¦2⟩')}</div><div id=wan>{table('Rate|⟦30¦4⟧')}</div>",
        {"label": "Rate", "within": "#wan"},
    ),
    (table("Fan 1|⟨900 rpm¦0⟩|⟨Whisper¦Gale⟩|⟦36 W¦4 W⟧"), {"label": "Fan 1", "offset": 3}),
    (
        "<p><b>⟨21¦3⟩</b><i>Heat</i><b>⟦45¦9⟧</b><i>Damp</i>",
        {"css": "body > p:nth-of-type(1) > b:nth-of-type(2)"},
    ),
    ("Line: 0 W<br>" * 200 + "Last: ⟦42.5¦6⟧ W", None),
    ("<r><u><![CDATA[⟨1¦2⟩]]></u><v><![CDATA[⟦45¦6⟧]]></v></r>", None),
    ("<script>⟨¦n = parseInt('0');⟩ u = parseInt('⟨1¦2⟩'); t = parseInt('⟦345¦6⟧')</script>", None),
    ("<script>⟨¦$('#n').text('0');⟩ $('#a').text('1'); $('#t').text('⟦345¦6⟧')</script>", None),
    ("<dl><dt>Mode<dd>⟨Eco¦Turbo⟩<dt>Fan<dd>⟦Quiet¦Loud⟧</dl>", {"label": "Fan"}),
    ("<p><b>Mode:</b> ⟨Eco¦Turbo⟩<br><b>Fan</b>: ⟦3 of 4¦off⟧<br>", {"label": "Fan"}),
    ("<p><b>Mode</b> ⟨Eco¦Turbo⟩<br><b>Fan</b> ⟦Quiet¦Loud⟧<br>", {"label": "Fan"}),
    ("<div><div>Flow</div><div><span>⟦4.5¦12⟧</span> l/min</div></div>", None),
    ("<p><b>Mode:</b> ⟦Eco¦Very fast⟧ <b>Fan:</b> ⟨3¦4⟩", None),
    ("<p>Mode: <b>⟨Eco¦Turbo⟩</b>, Fan: <b>⟦Quiet¦Loud⟧</b>", {"css": "b", "after": "Fan:"}),
    ("<ul><li>⟨Ann¦Cy⟩<li>⟦Bob¦Di⟧</ul>", None),
    ("<div>⟨Ann¦Cy⟩</div><div>⟨Eve¦Flo⟩</div><div>⟦Bob¦Di⟧</div>", None),
    ("<div><span>⟨Charging¦Idle⟩</span><span id=soc>⟦80 %¦9 %⟧</span></div>", {"css": "#soc"}),
    ("<p>⟨1¦2⟩<p id='a.b:c'>⟦30¦4⟧", {"css": '[id="a.b:c"]'}),
    ("<p>1<p id=⟨x8f3a9c21d¦x77aa01b2e⟩ class='⟨ok¦error⟩ level'>⟦30¦4⟧", {"css": "p.level"}),
    ("<i data-key=rx>1</i><i data-key=tx>⟦30¦4⟧</i>", {"css": 'i[data-key="tx"]'}),
    ("<response><led0>⟨1¦0⟩</led0><pot0>⟦512¦3⟧</pot0></response>", {"css": "pot0"}),
    (
        "<probe name='a' value='⟨1¦2⟩'/><probe name='b' value='⟦21.5¦3⟧'/>",
        {"css": 'probe[name="b"]', "attr": "value"},
    ),
    ("<img src=logo.png><img id=ink src=k.png height=⟦13¦50⟧>", {"css": "#ink", "attr": "height"}),
    (
        table("Fan|<img src=⟨a¦b⟩.gif>", "Link|<img src=⟦up.gif¦down.gif⟧>"),
        {"label": "Link", "attr": "src"},
    ),
    (
        table("!Port|Link", "1|<img alt=⟨off¦on⟩>", "2|<a href=#><img alt=⟦green¦off⟧></a>"),
        {"column": "Link", "row": "2", "attr": "alt"},
    ),
    (
        "<dl><dt>Fan<dd><img src=⟨a¦b⟩.gif><dt>Link<dd><img src=⟦up.gif¦x⟧></dl>",
        {"label": "Link", "attr": "src"},
    ),
    (table("Floor|<input value=⟨1¦2⟩>", "Top|<input value=⟦77¦8⟧>"), {"label": "Top"}),
    (
        table("!Port|Limit", "1|<input name=n value=⟨1¦2⟩>", "2|<input name=n value=⟦77¦8⟧>"),
        {"column": "Limit", "row": "2"},
    ),
    (
        table("Fan|<select><option>⟨a¦b⟩</select>", "Mode|<select><option>⟦Eco¦Hot⟧</select>"),
        None,
    ),
    (
        "<p id=l>⟨08:15¦9:01⟩ up ⟦12 days, 21:40¦5 min⟧, ⟨0¦12⟩ users, load: ⟨0.10¦1.5⟩, 0.20",
        None,
    ),
    ("<div class=bar style='height:4px;width:⟦45¦100⟧%'></div>", None),
    ("<p><i>⟨1¦2⟩</i><i>⟨3¦4⟩</i><p><i>⟨5¦6⟩</i><i>⟦70¦8⟧</i>", None),
    ("<template><p class=v>1</p></template><p class=v>2<p class=v>⟦30¦4⟧", None),
    ("<p>Temp: ⟨21.5¦-3⟩ C<br>Humidity: ⟦45¦100⟧ %<br>Mode: ⟨Eco¦Very fast⟩", None),
    ("<p>Mode: ⟨Eco¦Very fast⟩<br>Name: ⟦Big tank¦Well⟧<br>Last seen: ⟨1¦2⟩", None),
    ("<p>Inside ⟨21,5¦9⟩ °C, outside ⟦3,5¦-12,25⟧ °C", None),
    ("<p id=l>⟨Linked¦Not yet linked⟩ ⟦100¦2500⟧ Mbps", None),
    ("<p id=l>⟨230¦9⟩ V / ⟦50¦49.9⟧ Hz", None),
    ("<p id=l>up ⟨3¦12⟩ days, load average: ⟨0.1¦12.5⟩, ⟦0.25¦3.0⟧, ⟨0.3¦1⟩", None),
    ("<p id=l>⟨1¦1063⟩-⟦901525430¦7⟧", None),
    ("<p id=l>Wi-Fi-⟦72¦144⟧Mbps", None),
    ("<title>⟦Falcon 9¦Hawk⟧ - Status</title>", None),
    ("<pre>Total:   ⟨1000¦9⟩ kB\nFree:    ⟦345¦12345⟧ kB\n</pre>", None),
    ("<pre>eth0  ⟨1000¦9⟩   ⟨4¦55⟩\neth1  ⟨7¦123⟩   ⟦345¦6⟧\n</pre>", None),
    ("<pre>" + "a line of the log\n" * 90 + "Free:  ⟦345¦6⟧ kB\nUsed: 1</pre>", None),
    (f"<p>{FILLER}<br>Uptime: ⟦3 days¦1 day⟧<br>{FILLER}", None),
    ("⟨12¦3⟩,⟨0.5¦11⟩,⟦345¦6⟧,OK", None),
    ("<p>Nothing<!-- build: ⟦r4711¦r5⟧ -->", None),
    (table("Außen (°C)|⟦17,9¦-3⟧"), {"label": "Außen (°C)"}),
    (table("温度|⟦二十度¦十度⟧"), {"label": "温度"}),
]


@pytest.mark.parametrize(("template", "expected"), PAGES, ids=range(len(PAGES)))
def test_the_first_field_keeps_working_when_the_page_changes(template, expected):
    now, later, value, later_value = versions(template)
    first = fields_for(now, value)[0]
    assert first == (expected or first)
    assert read(now, first) == value
    assert read(later, first) == later_value, first


@pytest.mark.slow
def test_every_field_of_every_page_works_on_a_board(micropython):
    for template, _ in PAGES:
        now, _, value, _ = versions(template)
        fields = {json.dumps(f): f for f in fields_for(now, value) if "type" not in f}
        assert outcome(micropython, now, fields, [256]) == (dict.fromkeys(fields, value), {})


def test_the_kinds_of_field_come_in_order():
    page = (
        "<p><i>1</i><i>42</i></p><p id=answer>42</p>"
        + table("Answer|42")
        + "<script>var answer = 42</script><input name=guess value=42>"
    )
    best = [next(iter(field.items())) for field in fields_for(page, "42")]
    wanted = [("input", "guess"), ("js", "answer"), ("label", "Answer"), ("css", "#answer")]
    positions = [best.index(locator) for locator in wanted]
    assert positions == sorted(positions)
    assert positions[-1] < next(n for n, (_, css) in enumerate(best) if "i:nth-of-type(2)" in css)


def test_a_whole_value_comes_before_a_part_and_a_fragment_only_alone():
    page = "<script>var help = 'Wait 15 s', id = 'a2150'</script><p><i>1</i><i>15</i>"
    fields = fields_for(page, "15")
    assert "css" in fields[0]
    assert {field.get("js") for field in fields} == {None, "help"}
    assert read(page, fields_for(page, "215")[0]) == "215"


def test_a_select_is_found_by_the_text_that_the_browser_shows():
    page = "<select name=u><option value=0>m/s<option value=1 selected>km/h</select>"
    assert fields_for(page, "km/h")[0] == {"input": "u", "map": {"0": "m/s", "1": "km/h"}}
    assert fields_for(page, "1")[0] == {"input": "u"}


def test_part_of_a_chosen_option_follows_the_choice():
    page = "<select name=r><option value=1 {}>Rate 54 Mbps<option value=2 {}>Rate 11 Mbps</select>"
    first = fields_for(page.format("selected", ""), "54")[0]
    assert read(page.format("", "selected"), first) == "11"


def test_radio_buttons_are_read_by_their_group():
    page = (
        "<input type=radio name=m id=a value=eco><input type=radio name=m id=b value=hot checked>"
    )
    assert fields_for(page, "hot") == [{"input": "m"}]


@pytest.mark.parametrize(
    ("source", "value"),
    [
        (r"<script>s = 'caf\u00e9 \'A\'' + " + '"\\x21"</script>', "café 'A'!"),
        (table("Tank|R&amp;D&nbsp;&#176;\n two"), "R&D ° two"),
        ("<a id=k href='?a=1&amp;b=é'>x</a>", "?a=1&b=é"),
        ("<a id=k href='?é=1&copy=2&amp;n=&notit;'>x</a>", "?é=1&copy=2&n=&notit;"),
        ("<p id=k title='é\r\nb'>", "é\nb"),
        (b"<meta charset=latin1><p id=k title='\x81\x80&#176;'>", "\x81€°"),
        ("<meta charset=gbk><p id=k>€𠀀".encode("gb18030"), "€𠀀"),
        ("<meta charset=cp437><p id=k>5 °C".encode("cp437"), "5 °C"),
        (b"<meta charset=x1><p>\xb0<p id=k>ASCII", "ASCII"),
        pytest.param(f"<input name=k value={'1|' * 9000}777|2>", "777", id="long attribute"),
        (table("Power|112|W"), "112 W"),
        ("<p>1<b>2</b><i>.5</i></p>", "12.5"),
        ("<table><b id=x>stray</b><tr><td><font>a<td>b", "stray"),
    ],
)
def test_a_value_is_found_however_the_source_spells_it(source, value):
    assert read(source, fields_for(source, value)[0]) == value


@pytest.mark.parametrize(
    ("charset", "label", "value"), [("iso-8859-1", "Außen", "5 °C"), ("gbk", "Mode", "自动")]
)
def test_the_declared_charset_is_followed(charset, label, value):
    page = f"<title>{value}x</title><meta charset={charset}>{table(f'{label}|{value}')}"
    assert fields_for(page.encode(charset), value)[0] == {"label": label}


def test_a_label_that_a_board_cannot_decode_comes_after_an_id():
    page = f"<meta charset=gbk>{table('温度|<b id=t>21</b>')}".encode("gbk")
    assert fields_for(page, "21")[0] == {"css": "#t"}


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        ("39.4 dB", [39.4]),
        ("17,9 °C", [17.9]),
        ("1.234,5", [1234.5]),
        ("21,145", [21145, 21.145]),
        ("6.63 kW", [6.63, 6630]),
        ("9876543.21", ["9876543.21"]),
        ("2 days 01:00:05", [176405]),
        ("0000FF00", [0xFF00]),
        ("Enabled", [True]),
        ("192.0.2.1", []),
        ("V2.06", []),
    ],
)
def test_typed_variants_follow_the_texts(value, typed):
    page = table(f"Reading|{value}")
    fields = fields_for(page, value)
    count = len(fields) - len(typed)
    assert [read(page, field) for field in fields] == [value] * count + typed
    assert all(field["label"] == "Reading" for field in fields[count:])


@pytest.mark.slow
def test_every_text_value_of_the_saved_pages(shared):
    tried = 0
    for case in json.loads((shared / "cases" / "pages.json").read_text(encoding="utf-8")):
        data = (shared / "pages" / case["page"]).read_bytes()
        script = case.get("options", {}).get("script", False)
        survey = Survey(Page(data, None, script, None))
        texts = {
            value
            for name, value in case["expect"].items()
            if value and isinstance(value, str) and '"type"' not in json.dumps(case["fields"][name])
        }
        firsts = {value: suggest(survey, value, 1).fields()[0] for value in texts}
        assert extract(data, firsts, script=script) == {value: value for value in texts}
        tried += len(texts)
    assert tried > 100


@pytest.fixture
def command(tmp_path, capsys):
    def run(page, *arguments, name="page.html"):
        (tmp_path / name).write_bytes(page.encode() if isinstance(page, str) else page)
        status = main(["suggest", str(tmp_path / name), *arguments])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("value", ["--.-", "-5dB", "-10.80 dBmV", "-3", "-"])
def test_a_value_may_look_like_an_option(command, value):
    status, out, _ = command(table(f"Level|{value}"), value, "--json")
    assert (status, json.loads(out)[0]) == (0, {"label": "Level"})


@pytest.mark.parametrize("pasted", [" 5\xa0W\t", "5 W ", " 5 W"])
def test_a_value_may_be_pasted_with_stray_spaces(command, pasted):
    _, out, err = command(table("Level| 5 W ", "Mode|Eco"), pasted, "--json")
    assert json.loads(out)[0] == {"label": "Level"}
    assert 'These give "5 W"' in err


@pytest.mark.parametrize("value", [["5"], []])
def test_a_page_that_was_saved_after_its_scripts_ran_is_pointed_out(command, value):
    page = table("Level|5")
    assert "HTML only" not in command(page, *value)[2]
    status, _, err = command(f"<!-- saved from url=(0017)http://192.0.2.7/ -->{page}", *value)
    assert status == 0 and "HTML only" in err


def test_each_place_is_shown_with_its_context(command):
    page = table(*(f"Fan {n}|900 rpm\n" for n in range(1, 5)))
    status, out, err = command(page, "900 rpm", "--places", "3")
    assert status == 0
    assert re.search(r'Line 2, <td>: .*Fan 2 «900 rpm».*\n  {"label": "Fan 2"}\n', out)
    assert '{"label": "Fan 3", "type": "int"}  gives 900' in out
    assert '"Fan 4"' not in out
    assert "1 more place" in err


def test_an_absent_value_is_explained(command):
    page = (
        "<iframe src=data.htm></iframe><script src=status.js></script>"
        "<script>var t = 215; fetch('/api/now')</script><input type=password>"
    )
    status, out, err = command(page, "21.5 °C", "--json")
    assert (status, json.loads(out)) == (1, [])
    for hint in '"215"', "login", "frame    data.htm", "script   status.js", "request  /api/now":
        assert hint in err


@pytest.mark.parametrize(
    ("page", "value", "hint"),
    [
        ("", "5", "empty"),
        ("<p>Connected", "CONNECTED", '"Connected"'),
        ("<p>Con&shy;nected", "Connected", '"Con\xadnected"'),
        ("<input name=rx value=0000FF00>", "65280", "hexadecimal"),
        (b"<p>5 \xb0C", "5 °C", "--charset"),
        ("<meta charset=x1><p>5 °C", "5 °C", "'x1' is not known"),
        ("<div>" * 200 + "deep", "deep", "limits.depth"),
        ("<p>" + "x" * 2000, "x" * 2000, "limits.value"),
    ],
    ids=lambda item: str(item)[:12],
)
def test_the_cause_is_named(command, page, value, hint):
    status, out, err = command(page, value)
    assert (status, out) == (1, "")
    assert hint in err


def test_what_a_page_loads_is_named_by_its_whole_address():
    page = Page(b"<frameset><frame src=../data.htm>", None, False, "http://192.0.2.7/a/b/c.htm")
    assert loaded(Survey(page)) == [("frame", "http://192.0.2.7/a/data.htm")]


def test_a_value_before_the_page_gets_too_deep_is_found():
    assert fields_for(table("Level|55") + "<div>" * 200, "55")[0] == {"label": "Level"}


def test_an_empty_value_is_refused(command):
    status, _, err = command("<p>x", " ")
    assert (status, err.count("\n")) == (2, 1)


def test_the_text_of_a_page_stays_text(command):
    page = table("[red]Fan\x1b[2J|900") + "<iframe src='a\x1b[2J'></iframe>"
    for arguments in ["900"], ["900", "--json"], ["absent"], []:
        _, out, err = command(page, *arguments)
        assert "\x1b" not in out + err
        assert r"\u001b[2J" in out + err
    assert "[red]Fan" in command(page, "900")[1]
