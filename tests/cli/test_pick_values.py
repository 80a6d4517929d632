"""What a click in `htmlparse pick` gives."""

import json

import pytest
from htmlparse_cli._errors import UserError
from htmlparse_cli.pick._refusals import REFUSALS
from htmlparse_mp import FieldError, extract
from pick_support import Session


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_page(text, name="page.html"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return Session(name)

    return open_page


def read_later(card, page):
    field = {key: it for key, it in json.loads(card["json"]).items() if key != "publish"}
    return extract(page.encode(), {"it": field})["it"]


def test_a_value_comes_named_typed_and_classed(opened):
    card = opened("<table><tr><td>Today<td>53.6 kWh<tr><td>Now<td>5 W</table>").click("53.6 kWh")
    keys = ("name", "type", "device_class", "state_class", "error")
    assert [card[key] for key in keys] == ["today", "float", "energy", "total_increasing", None]
    assert json.loads(card["locator"]) == {"label": "Today"}


ZEROS = [
    "<table><tr><th>Port<th>In<th>Out<tr><td>A<td>{}<td>{}<tr><td>B<td>{}<td>{}</table>",
    "<div><span>{}</span><span>{}</span></div><div><span>{}</span><span>{}</span></div>",
    "<p>a: {}, b: {}<p>c: {}, d: {}",
    "<script>var a = [{}, {}], b = '{}'; b = '{}'</script>",
    "<script>var packed = '{}|{}|{}|{}'</script>",
    '{{"a": [{}, {}], "b": {{"c": {}, "d": "{}"}}}}',
    "<?xml version='1.0'?><r><p>{}</p><p>{}</p><q n='{}'/><q n='{}'/></r>",
    "<pre>a {0}\nb {1}\nc {2}\nd {3}</pre>".replace(" {", ": {"),
]


@pytest.mark.parametrize("page", ZEROS)
def test_of_equal_values_each_way_reads_the_one_that_was_clicked(opened, page):
    session = opened(page.format(0, 0, 0, 0))
    for number in range(4):
        card = session.click("0", number)
        for way in [at for at, it in enumerate(card["ways"]) if it["text"] == "0"]:
            session("choose", name=card["name"], number=way)
            assert float(read_later(session.card(card["name"]), page.format(5, 6, 7, 8))) == (
                5 + number
            )


@pytest.mark.parametrize(
    "page, text, name, value",
    [
        ("<table><tr><td>Load<td>12 %<tr><td>Fan<td>900 rpm</table>", "Fan", "fan", "900"),
        ("<p><b>Level:</b> 40 %", "Level:", "level", "40"),
        ("<p>Heat: <b>21<small>.5</small></b> °C", ".5", "heat", "21.5"),
        ("<p>Uptime: 2 hours, 5 minutes", "2 hours, 5 minutes", "uptime", "7500"),
        ("<div>Roof<br>- 0,5 °C ok<br>Tank<br>47,1 °C ok</div>", "- 0,5 °C ok", "roof", "-0.5"),
        ('{"rows": [{"snr": 38.5}, {"snr": 40}]}', "38.5", "snr_0", "38.5"),
    ],
)
def test_a_click_gives_the_whole_reading(opened, page, text, name, value):
    card = opened("<meta charset=utf-8>" * page.startswith("<") + page).click(text)
    assert (card["name"], card["value"], card["error"]) == (name, value, None)


def test_a_null_gets_a_default(opened):
    card = opened('{"Site": {"P_PV": null, "P_Grid": 5}}', "flow.json").click("null")
    assert float(read_later(card, '{"Site": {"P_Grid": 5, "P_PV": 812}}')) == 812
    assert json.loads(card["json"])["default"] is None
    assert (card["error"], card["note"]) == (None, "Its default is used: it is null")


def test_rows_past_a_limit_say_what_to_do(opened):
    rows = json.dumps([{"id": n, "name": "x" * 40} for n in range(300)])
    assert "take fewer rows" in opened(rows, "rows.json").click("add as records")["error"]


@pytest.mark.parametrize(
    "page, text",
    [
        ("<table><tr><th>Port<th>Sent<tr><td>1<td>5 B<tr><td>2<td>7 B</table>", "Sent"),
        ('{"ports": [{"id": 1, "sent": 5}, {"id": 2, "sent": 7}]}', "add as records"),
        ("<script>var p = '1^up^5.5|+|2^up^7.5'</script>", "add as records"),
        (
            "<?xml version='1.0'?><r><port id='1'><sent>5</sent></port>"
            "<port id='2'><sent>7</sent></port></r>",
            "add all 2 as records",
        ),
    ],
)
def test_rows_give_keyed_records(opened, page, text):
    card = opened(page).click(text)
    assert (list(read_later(card, page)), card["table"]["count"]) == (["1", "2"], 2)


def test_a_second_click_adds_nothing(opened):
    session = opened("<p>Power: 5 W")
    session.click("5 W")
    session.click("5 W")
    assert (session.said, len(session.state["fields"])) == ("That is power already.", 1)


def test_a_password_is_neither_shown_nor_read(opened):
    session = opened("<p>Key: <input type=password name=key value=hunter2>")
    assert "hunter2" not in json.dumps([session.get("view"), session.state])
    with pytest.raises(UserError, match="password"):
        session.click("<input>")


def test_a_secret_in_plain_text_gets_a_warning(opened):
    card = opened("<table><tr><td>WLAN-Passwort:<td>hunter2!x</table>").click("hunter2!x")
    assert "secret" in card["warnings"][0]


def test_a_page_of_frames_says_where_its_values_are(opened):
    session = opened("<frameset><frame src=data.htm><frame src='reboot.cgi'></frameset>")
    (note,) = session.state["notes"]
    assert "/data.htm" in note and "reboot" not in note


def test_a_page_that_is_too_large_is_refused(opened):
    with pytest.raises(UserError, match="up to 2 MB"):
        opened("<p>" + "x" * 2_000_000)


@pytest.mark.slow
def test_clicks_all_over_real_pages_give_values(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clicks, failures = 0, []
    for path in sorted([*shared.glob("pages/*"), *shared.glob("replies/*")]):
        if path.suffix == ".md":
            continue
        session = Session(path)
        numbers = [spot for text, spot in session.spots() if text[0].isdigit()]
        for spot in numbers[len(numbers) // 8 :: len(numbers) // 3 + 1]:
            clicks += 1
            try:
                (card,) = session("pick", spot=spot, version=session.state["version"])["state"][
                    "fields"
                ][-1:]
            except REFUSALS as error:
                failures.append((path.name, spot, str(error)))
                continue
            if card["error"] or session.state["problem"]:
                failures.append((path.name, card["error"], session.state["problem"]))
            session("undo")
    assert failures == [] and clicks > 100


@pytest.mark.parametrize(
    "page",
    [
        "<table><tr><td>Power<td>{}<td>{}<tr><td>Air<td>5<td>°C</table>",
        '{{"power": {{"value": {}, "unit": "{}"}}}}',
        '[{{"name":"Power","value":{},"unit":"{}"}}, {{"name":"Air","value":5,"unit":"C"}}]',
    ],
)
def test_a_click_checks_a_unit_that_stands_apart(opened, page):
    card = opened(page.format(900, "W")).click("900")
    assert (card["name"], card["device_class"]) == ("power", "power")
    assert read_later(card, page.format(7, "W")) == 7
    with pytest.raises(FieldError):
        read_later(card, page.format(1.2, "kW"))


def test_a_value_is_named_by_the_member_beside_it_and_so_known_as_a_secret(opened):
    page = '[{"name": "wifi_password", "value": "swordfish"}, {"name": "host", "value": "a"}]'
    card = opened(page).click("swordfish")
    assert card["name"] == "wifi_password" and "may be a secret" in json.dumps(card)
