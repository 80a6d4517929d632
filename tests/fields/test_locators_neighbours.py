"""A field gives its own value or an error, and never the text beside it."""

import random
import re

import pytest
import shared_cases
from fields_support import error, outcome, value

# A label, and its value.
LAYOUTS = [
    "<b>{}:</b> {}<br>",
    "<b>{}</b>: {}<br>",
    "<b>{}</b> {}<br>",
    "<b>{}</b><br>{}<br>",
    "<b>{}:</b> {} ",
    "<span>{}</span>: {}<br>",
    "<span>{}</span> {}<br>",
    "<span>{}</span><span>{}</span>",
    "<label>{}</label><span>{}</span><br>",
    "<p><b>{}:</b> {}</p>",
    "<p><strong>{}</strong> {}</p>",
    "<li><b>{}</b>: {}",
    "<div><span>{}:</span><span>{}</span></div>",
    "<div><span>{}</span> <span>{}</span></div>",
    "<div><div>{}</div><div>{}</div></div>",
    "<div>{}</div><div>{}</div>",
    "<div><div><b>{}</b></div><div><i>{}</i></div></div>",
    "<dt>{}<dd>{}",
    "<h3>{}</h3><p>{}</p>",
    "<h3>{}</h3>{}",
    "<tr><td>{}<td>{}",
    "<tr><th>{}:<td><b>{}</b>",
    "<td><b>{}:</b> {}",
    "<td><span>{}:</span> <span>{}</span>",
]
LABELS = ["Temp", "Fan 2", "Alarm", "Phase 1", "Mode", "Up time"]
VALUES = ["21.5", "-3 dBm", "Eco", "900 rpm", "on", "10:15"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_blanked_value_gives_nothing(runtime, layout):
    choose = random.Random(layout)
    for _ in range(3):
        labels, texts = choose.sample(LABELS, 4), choose.sample(VALUES, 4)
        texts[choose.randrange(4)] = choose.choice(["", " ", "&nbsp;"])
        # The same labels come again, as in a page's second section.
        rows = [*zip(labels, texts, strict=True), *((label, "77") for label in labels)]
        page = "<table>" * ("<td" in layout) + "".join(layout.format(*row) for row in rows)
        values, _ = outcome(runtime, page, {it: {"label": it} for it in labels}, sizes=(256,))
        expected = {label: text * (text in VALUES) for label, text in rows[:4]}
        assert {label: text or "" for label, text in values.items()} == expected, page


# The body, each entry of it, the field for an entry, and the ways to leave its value out.
SOURCES = [
    ("<?xml version='1.0'?><r>%s</r>", "<{0}>{1}</{0}>", "css", ["<{0}/>", "<{0}></{0}>"]),
    ("<?xml version='1.0'?><r>%s</r>", "<n>{0}</n><v>{1}</v>", "label", ["<n>{0}</n><v/>"]),
    ("<script>%s</script>", "var {0} = {1};", "js", ["var {0} = null;", "var {0} = ;", "var {0};"]),
    ("<script>%s</script>", "{0} = '{1}'\n", "js", ["{0} = ''\n", "{0} = undefined\n"]),
    ("<script>d = {%s}</script>", "{0}: {1},", "js", ["{0}: null,", "{0}: NaN,", "{0}: ,"]),
    ("<form>%s</form>", "<input name={0} value={1}>", "input", ["<input name={0}>"]),
]


@pytest.mark.parametrize(("body", "entry", "locator", "blanks"), SOURCES)
def test_nor_does_one_in_xml_a_script_or_a_form(runtime, body, entry, locator, blanks):
    choose = random.Random(entry)
    for _ in range(10):
        names = choose.sample(["temp", "trim", "fan", "watts", "mode"], 4)
        numbers = {name: choose.choice([None, choose.randrange(-99, 999)]) for name in names}
        page = body % "".join(
            (choose.choice(blanks) if number is None else entry).format(name, number)
            for name, number in numbers.items()
        )
        fields = {name: {locator: name, "type": "int"} for name in names}
        values, errors = outcome(runtime, page, fields, sizes=(choose.choice([1, 256]),))
        assert values == numbers, page
        assert errors.keys() == {name for name in names if numbers[name] is None}, page


@pytest.mark.slow
def test_a_value_blanked_in_a_real_page_gives_nothing(shared, micropython):
    blanked = 0
    for case in shared_cases.load("pages"):
        options = case.get("options", {})
        fields = {
            name: {key: field[key] for key in field.keys() & _WHERE}
            for name, field in case["fields"].items()
            if isinstance(field, dict) and field.keys() & {"label", "column"}
        }
        texts, _ = outcome(micropython, case["body"], fields, sizes=(256,), **options)
        for name, text in texts.items():
            if not isinstance(text, str) or not text:
                continue
            around = rb"(?<=>)\s*%s\s*(?=<)" % re.escape(text.encode())
            page, count = re.subn(around, b"", case["body"])
            if count == 1:
                blanked += 1
                values, _ = outcome(micropython, page, {name: fields[name]}, (256,), **options)
                assert values[name] in (None, ""), (case["name"], name)
    assert blanked > 20


_WHERE = {"label", "column", "row", "offset", "within", "section", "after", "index"}
POWER = {"label": "Power", "type": "int"}
CELLS = "<table><tr><td>Power<td>731</table>"
L = "<table><tr><td>L<td>"
INT = {"label": "L", "type": "int"}
FLOAT = {"label": "L", "type": "float"}
SNR = "<table><tr><th>Ch<th>SNR<tr><td>1<td>38"
UNITS = (
    "<table><tr><th>Unit<th>Port<th>Rx<tr><td rowspan=2>1<td>1<td>10<tr><td>2<td>20"
    "<tr><td>2<td>1<td>30</table>"
)
SPANNED = "<table><tr><th>Ch<th>SNR<tr><td>1<td rowspan=2>38<tr><td>2<tr><td>3<td>40</table>"
BANNER = SNR + "<tr><td colspan=2>Total: 77<tr><td>2<td>39"
AGAIN = SNR + "<tr><th>Ch<th>SNR<tr><td>2<td>39"
SWAPPED = SNR + "<tr><th>SNR<th>Ch<tr><td>39<td>2"
OTHER = SNR + "<tr><th>Ch<th>Power<tr><td>2<td>45"
ALL_SNR = {"column": "SNR", "all": True}
RECORDS = {"table": "SNR", "fields": {"Ch": {"column": "Ch"}, "SNR": {"column": "SNR"}}}
ROWS = [{"Ch": "1", "SNR": "38"}, {"Ch": "2", "SNR": "39"}]
NUMBER = {"between": ["T:", ";"], "type": "int"}


@pytest.mark.parametrize(
    "before",
    [
        "<ul><li><a href=/>Power</a><li><a href=/>Setup 2</a></ul>",
        "<a href=/>Power</a> | <a href=/>Log</a>",
        "<table><tr><td><a href=/>Power</a><td><a href=/>Port 2</a></table>",
        "<ul><li>Power<li>Setup</ul>",
        "<h2>Power</h2>",
        "<h2>Power</h2><p>Readings of meter 1</p>",
        "<p>Press <b>Power</b> for 3 seconds</p>",
        "<table><tr><td><b>Power</b> phase 1<td>5000</table>",
        "<table><tr><td><b>Power</b> (W)<td>5000</table>",
        "<table><tr><th>Power<th>Phase 2</table>",
    ],
)
def test_a_labels_word_elsewhere_gives_way(runtime, before):
    fields = {"int": POWER, "text": {"label": "Power"}, "all": {**POWER, "all": True}}
    expected = {"int": 731, "text": "731", "all": [731]}
    assert outcome(runtime, before + CELLS, fields) == (expected, {})
    assert value(runtime, CELLS + before, {"label": "Power", "index": -1}) == "731"


@pytest.mark.parametrize(
    ("page", "field", "expected"),
    [
        # What only might be a sentence or a heading stands where nothing clearer comes.
        ("<b>L</b> link is up<br>", {"label": "L"}, "link is up"),
        ("<b>L</b> is up<br><b>L</b> 5", {"label": "L", "all": True}, ["is up", "5"]),
        ("<table><tr><th>L<th>Eco", {"label": "L"}, "Eco"),
        ("<h2>L</h2><p>Rx 5 Tx 6", {**INT, "match": r"Tx (\d+)"}, 6),
        ("<span>L</span><i class=icon></i><span>5</span>", INT, 5),
        # A number that goes on.
        ("<b>L:</b> <span>21</span><small>.5</small> °C<br>", FLOAT, 21.5),
        ("<b>L:</b> <span>21</span>.<span>5</span>", FLOAT, 21.5),
        ("<b>L:</b> <span>21.</span>5", FLOAT, 21.5),
        ("<b>L:</b> <span>21</span><sup>1</sup>", FLOAT, 21),
        ("<b>L:</b> <span>21</span>. Next", FLOAT, 21),
        # Controls.
        (L + "<select><option>Off<option selected>Eco</select>", {"label": "L"}, "Eco"),
        (L + "<select multiple><option selected>1<option>2</select>", INT, [1]),
        (L + "<font><input value=80></font> <input type=submit value=Set>", INT, 80),
        (L + "<input type=hidden value=0><input type=checkbox checked>", {"label": "L"}, True),
        (L + "<input type=radio value=a><input type=radio value=b checked>", {"label": "L"}, "b"),
        (L + "<textarea> a  b</textarea>", {"label": "L"}, " a  b"),
        (L + "<input value=1.2.3>", {**INT, "split": ".", "part": 1}, 2),
        (L + "5 <select><option>6</select>", INT, 5),
        (L + "<input type=hidden value=5>", {"label": "L"}, ""),
        (L + "<input value=1><td>2<td><input value=3>", {**INT, "offset": "all"}, [1, 2, 3]),
        ("<p><label>L</label> <input value=5></p><p>6", {**INT, "all": True}, [5]),
        ("<table><td><b>L</b> <input value=5><td>6", {**INT, "all": True}, [5]),
        ("<label>L</label><input type=checkbox><br>", {"label": "L"}, False),
        (SNR + "<tr><td>2<td><input value=39>", ALL_SNR, ["38", "39"]),
        (SNR + "<tr><td>2<td><input value=39>", {"table": "SNR"}, ROWS),
        (SNR + "<tr><td><input type=checkbox> 2<td>39", {"table": "SNR"}, ROWS),
        # Attributes.
        (L + "<b><img alt=a><img src=on><img src=x></b>", {"label": "L", "attr": "src"}, "on"),
        ("<table><td>L<td bgcolor=red>x", {"label": "L", "attr": "bgcolor"}, "red"),
        ("<b>L</b> <img src=a/on><br>", {"label": "L", "attr": "src", "split": "/"}, ["a", "on"]),
        (SNR + "<img width=4>", {"column": "SNR", "row": "1", "attr": "width", "type": "int"}, 4),
        # Hidden and raised text.
        (L + "<span style='DISPLAY: none'>1024</span>1 KB", INT, 1),
        (L + "1<span hidden>0<b>2</b></span>5", INT, 15),
        (L + "<span style=color:red>1</span>5", INT, 15),
        ("<table><td>L<td hidden>5", INT, 5),
        ("<div hidden><p hidden>5<i hidden>6</i></div>", {"css": "p", "type": "int"}, 5),
        ("<p>5<i hidden>6</i>", "p", "56"),
        (L + "5 m<sup>3</sup>", {**INT, "match": "(.*) m3"}, 5),
        (L + "21<sup>.5</sup>", FLOAT, 21.5),
        (L + "230<sup>1</sup> V", {**INT, "match": r"(\d+)"}, 230),
        # Spans and heading rows.
        (UNITS, {"column": "Rx", "row": "2"}, "30"),
        (SPANNED, {"column": "SNR", "row": "2"}, "38"),
        (SPANNED, ALL_SNR, ["38", "40"]),
        (
            SPANNED,
            RECORDS,
            [{"Ch": c, "SNR": s} for c, s in ("1 38".split(), "2 38".split(), "3 40".split())],
        ),
        (
            SPANNED,
            {"table": "SNR", "type": "int"},
            [{"Ch": c, "SNR": s} for c, s in ((1, 38), (2, 38), (3, 40))],
        ),
        *((page, ALL_SNR, ["38", "39"]) for page in (BANNER, AGAIN, SWAPPED)),
        *((page, RECORDS, ROWS) for page in (BANNER, AGAIN, SWAPPED)),
        *((page, {"table": "SNR"}, ROWS) for page in (BANNER, AGAIN, SWAPPED)),
        (AGAIN.replace("th", "td"), ALL_SNR, ["38", "39"]),
        (AGAIN.replace("th", "td"), RECORDS, ROWS),
        (AGAIN, {"column": "SNR", "index": 1}, "39"),
        (AGAIN, {"column": "Ch", "all": True}, ["1", "2"]),
        (OTHER, ALL_SNR, ["38"]),
        (OTHER, RECORDS, ROWS[:1]),
        (OTHER, {"table": "Ch"}, [ROWS[0], {"Ch": "2", "Power": "45"}]),
        (SNR + "<tr><th>Sum<th>38<tr><td>2<td>39", ALL_SNR, ["38", "38", "39"]),
        ("<table><tr><th>A<th>SNR<tr><th>a<th>good", ALL_SNR, ["good"]),
        ("<table><tr><th>A<th colspan=2>SNR<tr><th><th>Rx<th>Tx<tr><td><td>5", ALL_SNR, ["5"]),
        ("<table><tr><td>On<tr><td>On<tr><td>Off<tr><td>On", {"column": "On", "index": 2}, "On"),
        # A checkbox's twin.
        ("<input type=hidden name=a value=0><input type=checkbox name=a>", {"input": "a"}, False),
        (
            "<input type=checkbox name=a checked><input type=hidden name=a>",
            {"input": "a", "all": True},
            [True],
        ),
        (
            "<form><input type=hidden name=a value=0></form><form><input type=checkbox name=a>",
            {"input": "a"},
            "0",
        ),
        ("<input type=hidden name=a value=1><input type=checkbox name=a>", {"input": "a"}, "1"),
        ("<input type=hidden name=a value=0>", {"input": "a"}, "0"),
        # between.
        ("T: <font size=2>21</font>;", NUMBER, 21),
        ("T: -<b>5</b>;", NUMBER, -5),
        ("<table><td>T:</td><td width=5>21</td>;", NUMBER, 21),
        ("T: <img width=40>;", {**NUMBER, "match": r"width=(\d+)"}, 40),
        ("<p id=a>T: 5</p>", {"between": ["T: ", "</p>"], "within": "#a"}, "5"),
        ("<p id=a>T: 5<p>6", {"between": ["T: ", "<p>"], "within": "#a"}, "5"),
        # any.
        ("<i>-</i><b>5</b>", {"any": ["i", "b"], "all": True, "type": "int"}, [5]),
        ("<i>-</i><b>5</b>", {"any": ["i", "b"], "all": True, "type": "int", "default": 0}, [5]),
    ],
)
def test_the_right_value(runtime, page, field, expected):
    assert value(runtime, page, field) == expected


@pytest.mark.parametrize(
    ("page", "field"),
    [
        ("<table><tr><td><b>Power</b> phase 1<td>5000", POWER),
        ("<a href=/>L</a><a href=/>Setup</a>", {"label": "L"}),
        ("<b>L</b><span></span><span>5</span><span>6</span>", {**INT, "offset": 2}),
        ("<b>L:</b> <br>Fan 2: 900", {"label": "L"}),
        ("<b>L:</b> <span>2</span><span>1</span>", INT),
        (L + "<input value=5> max 60", INT),
        (L + "<input value=5><input value=6>", INT),
        (L + "<input type=checkbox> Enabled", {"label": "L", "type": "bool"}),
        (L + "<input type=radio checked>On <input type=radio>Off", {"label": "L"}),
        ("<input type=checkbox><b>L</b><input type=checkbox><b>M</b>", {"label": "L"}),
        ("<label>L <input value=5></label><label>M <input value=6></label>", {"label": "L"}),
        (L + "<td><img src=x>", {"label": "L", "attr": "src"}),
        ("<p><b>L</b></p><p><b>M</b><img src=x></p>", {"label": "L", "attr": "src"}),
        (L + "<span hidden>1024</span>", INT),
        (L + "10<sup>3</sup>", INT),
        (L + "n/a<sup>1</sup>", INT),
        (L + "<sup>1</sup> V", INT),
        (L + "1<sup>2</sup>/3", {**INT, "split": "/"}),
        (OTHER, {"column": "SNR", "row": "2"}),
        ("T: <font size=2>--</font>;", NUMBER),
        ("T: <font size=2>--</font>;", {**NUMBER, "match": r"(\d+)"}),
        ("<p>T: </p><p>Fan 2;", NUMBER),
        ("<p id=a>T: </p><p>55;", {**NUMBER, "within": "#a"}),
        ("<p id=a>T: </p><p>55;", {"between": ["T:", ";"], "within": "#a"}),
        ("<i>-</i>", {"any": ["i", "b"], "all": True, "type": "int"}),
    ],
)
def test_an_error_in_place_of_a_wrong_value(runtime, page, field):
    error(runtime, page, field)


@pytest.mark.parametrize(
    "field",
    [
        {"label": "L"},
        {"label": "L", "attr": "value"},
        {"column": "H"},
        {"between": ["L<td>", "</table>"]},
        {"between": ["L<td>", "</table>"], "split": "="},
    ],
)
def test_the_rules_for_passwords_hold(runtime, field):
    page = "<table><tr><td><td>H<tr><td>L<td><input value=s3cret TYPE = 'password'></table>"
    assert "s3cret" in str(value(runtime, page, field))
    assert "password" in error(runtime, page, field, passwords=False)
    assert "s3cret" not in str(outcome(runtime, page, {"x": {**field, "type": "bool"}}))


@pytest.mark.parametrize(
    "field",
    [
        {"css": "p", "type": "int"},
        {"css": "p", "type": "int", "all": True},
        {"label": "L"},
        {"any": ["p"], "type": "int"},
        {"each": "p", "fields": {"v": {"type": "int"}}},
    ],
)
def test_a_field_with_a_default_is_not_advised_to_have_one(runtime, field):
    page = "<p>--</p><b>L:</b>"
    _, errors = outcome(runtime, page, {"with": {**field, "default": 0}, "without": field})
    assert "default" not in errors["with"]
    assert "default" in errors["without"] or "any" in field
