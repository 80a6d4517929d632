"""Texts and markup whose digits look like a reading, beside their like that must still read."""

import pytest
from fields_support import error, outcome, value

XML = '<?xml version="1.0"?>'
CELL = "<table><tr><td>L<td>"
THEAD = "<table><thead><tr><th>Ch<th colspan=2>MER<tr><th><th>1<th>2"
LABEL = {"label": "L", "type": "int"}
T = {"css": "t", "type": "int"}
BETWEEN = {"between": ["T:", "C"], "type": "int"}


def numbers(runtime, texts, **shape):
    reply = "[" + ",".join(f'"{text}"' for text in texts) + "]"
    values, _ = outcome(runtime, reply, {"x": {"json": "$", "type": "int", **shape}})
    return dict(zip(texts, values["x"], strict=True))


@pytest.mark.parametrize(
    "expected",
    [
        {"<font size=2></font>": None, "<img src=1.gif>": None, "<font size=2>7</font>": 7},
        {"-<b>5</b>": -5, "<b>1</b><b>2</b>": None, "<b>>5</b>": None},
        {"&amp;#176;C": None, "&amp;minus;5": None, "&amp;nbsp;5": 5, "5&amp;deg;": 5},
        {"%02d": None, "%5.0f V": None, "{{1}}": None, "~t(0)~": None, "%20": 20, "Up(100)": 100},
        {"Error 5": None, "Fan 2 not found": None, "no data for 5 min": None, "Errors: 5": 5},
        {"Sensor 1: offline": None, "Fan 2 failed": None, "Ch 3 N/A": None, "Load 5 offset": 5},
        {"Error #5": None, "ERR(5)": None, "<%= t[1] %>": None, "No signal loss: 5": 5},
        {"Sensor 2 error": None, "Packets 0 errors": 0},
        {"of 100": None, "% (24 h)": None, "°C (max 40)": None, "Good (45 dB)": 45, "Max: 9": 9},
        {"below 5": None, "less than 5": None, "Turnover 5": 5, "0 not in use": 0},
    ],
)
def test_digits_that_are_no_reading(runtime, expected):
    assert numbers(runtime, list(expected)) == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"T (\d+)", {"T 21.5": None, "T 21,5": None, "T 1,200": None, "T 1,200,000": None}),
        (r"T (\d+)", {"T 21.0": 21, "T 21. Next": 21, "T 21, 5": 21, "T 10.0.0.1": 10}),
        (r"T (\d+)\.", {"T 21.5": 21}),
        (r"T ([^,]+)", {"T 21,5": 21}),
        (r"T.*?(\d+)", {"T -5": None, "T Ch-5": 5, "T 55": 55}),
        (r"T\D*(\d+)", {"T: −5": None, "T: 5": 5}),
        (r"T.*(\d+) W", {"T 125 W": None, "T 15 V 5 W": 5}),
        (r"T[^0-9]*(\d+)", {"T -5": None, "T 5": 5}),
        (r"\s*(\d+) W", {"-5 W": None, ".5 W": None, "1'200 W": None, "L1 200 W": 200}),
        (r"(\d+) W", {"1 200 W": None, "P: -1 200 W": None, "P=1 200 000 W": None, "1 20 W": 20}),
        (
            r"(\d+) W",
            {"−1 200 W": None, "1\xa0200 W": None, "Phase 1 230 W": 230},
        ),
        (r"(\d+) W", {"12:30 200 W": 200, "2024 200 W": 200, "0.5 200 W": 200, "#1 200 W": 200}),
        (r"([\d.]+) W", {"1 200.0 W": None, "1 2000 W": 2000}),
        (r"^\d (\d+) W", {"1 200 W": 200}),
        (r"(\d+)$", {"T -5": None, "T 21.5": None, "10.0.0.7": 7}),
        (r"T\d\d(\d+)", {"T1234": 34}),
    ],
)
def test_a_pattern_may_not_cut_a_number_unasked(runtime, pattern, expected):
    assert numbers(runtime, list(expected), match=pattern) == expected


@pytest.mark.parametrize(
    ("page", "field"),
    [
        # Digits of two elements.
        (XML + "<t><value>21</value><places>1</places></t>", T),
        (XML + "<t><a><b>2</b></a><a><b>1</b></a></t>", T),
        (CELL + "21<a href=#note>1</a>", LABEL),
        (CELL + "21<sub>1</sub>", LABEL),
        (CELL + "21<small>5</small>", LABEL),
        ("<t><big>21</big><small>5 °C</small></t>", T),
        ("<b>L:</b> 21<small>5</small><br>", LABEL),
        ("T: 21<small>5</small> C", BETWEEN),
        (CELL + "<s>20</s>21", LABEL),
        (CELL + "<del>20</del>21", LABEL),
        (CELL + "<span class=hidden>1024</span>1 KB", LABEL),
        # What follows a blank.
        ("<span>L</span><span class=value></span><span>21</span>", LABEL),
        ("<div>L</div><div class=clear></div><div>Fan 2</div><div>21</div>", LABEL),
        ("<b>L:</b> <br>Updated 5 minutes ago", LABEL),
        ("<b>L:</b> <h2>Zone 2</h2>", LABEL),
        ("<b>L:</b> <p>Page 2", LABEL),
        ("<b>L:</b> <a href=/>Last 24 h</a>", LABEL),
        ("<b>L:</b> , Fan: 900", LABEL),
        (XML + "<r><i><n>L</n></i><i><n>M</n><v>3</v></i></r>", {"label": "L"}),
        (XML + "<r><n>L</n><n>Fan 2</n><v>3</v></r>", LABEL),
        ("T: \nOut: 45 C", BETWEEN),
        ("<table><tr><td>T:</td><td></td></tr><tr><td>45 C", BETWEEN),
        ("<r><t/><u>4</u></r>", T),
        # A dash, and a comma, that may mean something else.
        ("<b>L</b> - 5", LABEL),
        ('{"a":1,200.5}', {"json": "a"}),
        # Controls.
        (CELL + "Enable <input type=checkbox>", {"label": "L", "type": "bool"}),
        (CELL + "On <input type=radio> Off <input type=radio checked>", {"label": "L"}),
        ("<select name=s size=2><option>a</select>", {"input": "s"}),
    ],
)
def test_an_error_in_place_of_a_wrong_value(runtime, page, field):
    error(runtime, page, field)


@pytest.mark.parametrize(
    ("page", "field", "expected"),
    [
        (XML + "<t><sign>-</sign><v>21</v><unit>C</unit></t>", T, -21),
        (XML + "<t><a>1</a><b>2</b></t>", "t", "12"),
        (XML + "<sms><body>5</body><id>6</id></sms>", "body", "5"),
        (XML + "<sms><id>6</id></sms>", "body", "6"),
        (XML + "<r><s>L</s><s>21</s></r>", LABEL, 21),
        ("<r><t/></r>", "t", ""),
        (CELL + "<span class=digit>2</span><span class=digit>1</span>", LABEL, 21),
        (CELL + "21<a href=/>.0</a>", LABEL, 21),
        (CELL + "<span class=hidden-xs>21</span>", LABEL, 21),
        (THEAD + "<tbody><tr><td>1<td>30<td>31", {"column": "MER"}, "30"),
        ("<b>L:</b> - 5", LABEL, -5),
        ("<b>L:</b><span class='glyphicon glyphicon-ok'></span> Up", {"label": "L"}, "Up"),
        ("<div>L</div><div class=clearfix></div><div>21</div>", LABEL, 21),
        (CELL + "21.<sup>5</sup>", {"label": "L", "type": "float"}, 21.5),
        (CELL + "21.<small>5</small>", {"label": "L", "type": "float"}, 21.5),
        (CELL + "21<small>.5</small>", {"label": "L", "type": "float"}, 21.5),
        (CELL + "<small>21</small><small>W</small>", LABEL, 21),
        ("<b>L:</b> Ch 6<br>", LABEL, 6),
        ("<b>L:</b><br>6", LABEL, 6),
        ("<div>L</div><div>EUR 5</div>", LABEL, 5),
        ("<div>L</div><div>Last 24 hours</div>" + CELL + "21", LABEL, 21),
        ("<button>L</button><button>Zone 2</button>" + CELL + "21", LABEL, 21),
        ("<table><tr><th>T:</th></tr><tr><td>45 C", BETWEEN, 45),
        (
            "<input type=hidden name=a value=N><input type=checkbox name=a checked>",
            {"input": "a"},
            True,
        ),
        ("<input type=hidden name=a><select name=a><option>3</select>", {"input": "a"}, "3"),
    ],
)
def test_the_right_value(runtime, page, field, expected):
    assert value(runtime, page, field) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<td rowspan=2>Port<td colspan=2>Sent<tr><td>Good<td>Bad", ["5"]),
        ("<th rowspan=2>Port<th colspan=2>Sent<tr><th>2.4 GHz<th>5 GHz", ["5"]),
        ("<th>Port<th colspan=2>Sent<tr><td>&nbsp;<th>Phase 1<th>Phase 2", ["5"]),
        ("<th>Port<th>Sent<tr><th><th>[kB]", ["5"]),
        ("<td rowspan=2>WAN<td colspan=2>Sent<tr><td>4<td>kB", ["4", "5"]),
        ("<th>Port<th colspan=2>Sent<tr><td><td>Up<td>Full", ["Up", "5"]),
        ("<td rowspan=3>WAN<td colspan=2>Sent<tr><td>Up<td>Full", ["Up", "1"]),
    ],
)
def test_sub_headings_are_no_record(runtime, rows, expected):
    page, column = f"<table><tr>{rows}<tr><td>1<td>5<td>6</table>", {"column": "Sent"}
    assert value(runtime, page, {**column, "all": True}) == expected
    records = value(runtime, page, {"table": "Sent", "fields": {"n": column}})
    assert [record["n"] for record in records] == expected
    assert [record["Sent"] for record in value(runtime, page, {"table": "Sent"})] == expected


CONTROLS = [
    "<input id={0} value={1}>",
    "<input name={0} value={1}>",
    "<input type=checkbox id={0} checked>",
    "<input type=radio name=m id={0} value={1} checked>",
    "<select id={0}><option>{1}</select>",
    "<textarea id={0}>{1}</textarea>",
]


@pytest.mark.parametrize(
    "layout",
    [
        "{a}<label for=a>L</label>{b}",
        "{a}<label for=a>L</label> {b} <label for=b>M</label>",
        "{a}<label for=a><b>L:</b></label><br>{b}<br>",
        "<div>{a}<label for=a>L</label></div><div>{b}</div>",
        "<table><tr><td>{a}<td><label for=a>L</label><td>{b}<td><label for=b>M</label>",
        "<table><tr><td>{a}<label for=a>L</label><td>{b}",
        "<label><input type=checkbox> L</label>{b}",
    ],
)
def test_a_label_after_its_control_does_not_give_the_next_one(runtime, layout):
    fields = {"text": {"label": "L"}, "int": LABEL, "attr": {"label": "L", "attr": "value"}}
    for control in CONTROLS:
        page = layout.format(a="<input id=a>", b=control.format("b", 7))
        values, errors = outcome(runtime, page, fields)
        assert values == dict.fromkeys(fields), page
        assert "`input`" in errors["text"], page


@pytest.mark.parametrize(
    "layout",
    [
        "<label for=b>M</label><input id=b><label for=a>L</label>{}",
        "<label for=b>M</label><input id=b><label>L</label>{}",
        "<label for=b>M</label><input id=b><x-y>L</x-y>{}",
        "<table><tr><td><label for=a>L</label><td>{}",
    ],
)
def test_a_label_before_its_control_gives_it(runtime, layout):
    for control in "<input id=a name=n value=7>", "<select name=a><option>7</select>", "<p id=c>7":
        assert value(runtime, layout.format(control), LABEL) == 7


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        *((it, None) for it in ("a=21,5", "var a=-21,5,b=1;a=3", "a=1.021,5\nf()", "d={a:21,5}")),
        ("function f(){return 1} a=21,5;", None),
        *((it, 21) for it in ("var a=21,b=5", "a=21,'x'", "d={a:21,5:3}", "f(a=21,5)")),
        *((it, 21) for it in ("a=21,5==b&&f()", "function f(){return a=21,0}", "[a=21,5]")),
    ],
)
def test_a_comma_in_a_scripts_number(runtime, script, expected):
    values, errors = outcome(
        runtime, f"<script>{script}</script>", {"a": {"js": "a", "type": "int"}}
    )
    assert values == {"a": expected}
    assert ("`decimal`" in errors.get("a", "")) == (expected is None)


def test_a_comma_in_a_number_at_a_scripts_path(runtime):
    field = {"js": "d", "path": "a", "type": "int"}
    error(runtime, "<script>d={a:21,5}</script>", field)
    assert value(runtime, "<script>d={a:21,5:3}</script>", field) == 21


@pytest.mark.parametrize("tag", ["th", "td"])
@pytest.mark.parametrize(
    "heading",
    [
        "<th>Ch<th>SNR<th rowspan=2>Note",
        "<th rowspan=2>Ch<th colspan=2>SNR<tr><th>Rx<th>Tx",
        "<th>Ch<th rowspan=2>SNR<tr><td>id",
    ],
)
def test_a_heading_that_spans_rows_reads_the_same_when_repeated(runtime, heading, tag):
    part = "<tr>" + heading.replace("th", tag) + "<tr><td>1<td>38"
    fields = {
        "table": {"table": "SNR"},
        "records": {"table": "SNR", "fields": {"snr": {"column": "SNR"}}},
        "column": {"column": "SNR", "all": True},
    }
    once, _ = outcome(runtime, "<table>" + part, fields)
    assert once["column"] == ["38"]
    twice = {name: rows * 2 for name, rows in once.items()}
    assert outcome(runtime, "<table>" + part * 2, fields) == (twice, {})
    error(runtime, "<table>" + part * 2, {"column": "SNR", "row": "id"})


def test_sub_headings_in_one_thead_cost_no_row_of_another(runtime):
    page = "<table><thead><tr><th rowspan=2>Ch<th colspan=2>SNR<tr><td>Rx<td>Tx"
    page += "<thead><tr><td>1<td>38<tr><td>2<td>39"
    assert value(runtime, page, {"column": "SNR", "all": True}) == ["38", "39"]


def test_html_that_is_asked_for_leaves_an_empty_element_open(runtime):
    assert value(runtime, "<r><t/><u>4</u></r>", T, xml=False) == 4


@pytest.mark.parametrize(("key", "is_told"), [("0", False), ("1" * 2000, True)], ids=["0", "long"])
def test_a_filter_is_silent_only_about_what_it_could_read(runtime, key, is_told):
    fields = {"id": {"json": "i", "match": "^([1-9]+)$", "default": None}, "p": {"json": "p"}}
    reply = f'[{{"i": 1, "p": 2}}, {{"i": "{key}", "p": null}}]'
    values, errors = outcome(runtime, reply, {"x": {"json": "$", "key": "id", "fields": fields}})
    assert values == {"x": {"1": {"id": "1", "p": "2"}}}
    assert ("limits.value" in errors.get("x", ""), bool(errors)) == (is_told, is_told)


@pytest.mark.parametrize("text", ["", "&nbsp;", "--", "N/A", "&minus;5", "$5", ".5"])
def test_a_row_of_th_cells_that_names_nothing_does_not_end_a_column(runtime, text):
    page = f"<table><tr><th>N<th>W<tr><td>a<td>1<tr><th>Sum<th>{text}<tr><td>c<td>3</table>"
    assert value(runtime, page, {"column": "W", "row": "c"}) == "3"
    assert value(runtime, page, {"table": "W"})[2] == {"N": "c", "W": "3"}


def test_a_total_in_a_th_that_spans_does_not_end_another_column(runtime):
    page = "<table><tr><th>N<th>W<th>V<tr><td>a<td>1<td>2<tr><th>Sum<th colspan=2>3<tr><td>b<td>4"
    assert value(runtime, page, {"column": "N", "all": True}) == ["a", "Sum", "b"]
